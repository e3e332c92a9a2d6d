//! Arithmetic and sequences. Integers wrap around, as in Go.

use super::Rest;
use super::conversion::{to_float, to_integer};
use super::decimal::Operation;
use crate::limits::check_count;
use crate::{Context, Fault, List, ListType, Value};

functions! {
    "add1" => Derive, |value: &Value| to_integer(value).wrapping_add(1);
    "add" => Derive, |values: &[Value]| values.iter().map(to_integer).fold(0, i64::wrapping_add);
    "sub" => Derive, |a: &Value, b: &Value| to_integer(a).wrapping_sub(to_integer(b));
    "mul" => Derive, |first: &Value, rest: &[Value]| integers(first, rest, i64::wrapping_mul);
    "div" => Derive, |a: &Value, b: &Value| divisor(b).map(|b| to_integer(a).wrapping_div(b));
    "mod" => Derive, |a: &Value, b: &Value| divisor(b).map(|b| to_integer(a).wrapping_rem(b));
    "max" | "biggest" => Derive, |first: &Value, rest: &[Value]| integers(first, rest, i64::max);
    "min" => Derive, |first: &Value, rest: &[Value]| integers(first, rest, i64::min);
    "add1f" => Derive, |c: &Context, value: &Value| decimals(c, value, &[1.0.into()], Operation::Add);
    "addf" => Derive, |c: &Context, values: &[Value]| decimals(c, &0.0.into(), values, Operation::Add);
    "subf" => Derive, |c: &Context, first: &Value, rest: &[Value]| decimals(c, first, rest, Operation::Subtract);
    "mulf" => Derive, |c: &Context, first: &Value, rest: &[Value]| decimals(c, first, rest, Operation::Multiply);
    "divf" => Derive, |c: &Context, first: &Value, rest: &[Value]| decimals(c, first, rest, Operation::Divide);
    "maxf" => Derive, |first: &Value, rest: &[Value]| extreme(first, rest, f64::INFINITY);
    "minf" => Derive, |first: &Value, rest: &[Value]| extreme(first, rest, f64::NEG_INFINITY);
    "floor" => Derive, |value: &Value| to_float(value).floor();
    "ceil" => Derive, |value: &Value| to_float(value).ceil();
    "round" => Derive, round;
    "until" => Derive, |stop: i64| sequence(0, stop, if stop < 0 { -1 } else { 1 }).map(list);
    "untilStep" => Derive, |start: i64, stop: i64, step: i64| sequence(start, stop, step).map(list);
    "seq" => Derive, seq;
}

fn integers(first: &Value, rest: &[Value], combine: fn(i64, i64) -> i64) -> i64 {
    rest.iter().map(to_integer).fold(to_integer(first), combine)
}

/// The number that is nearest to `end`. Only `end` itself wins over a NaN.
fn extreme(first: &Value, rest: &[Value], end: f64) -> f64 {
    rest.iter().map(to_float).fold(to_float(first), |best, number| match () {
        () if best == end || number == end => end,
        () if best.is_nan() || number.is_nan() => f64::NAN,
        () if number.total_cmp(&best) == end.total_cmp(&0.0) => number,
        () => best,
    })
}

fn decimals(
    context: &Context,
    first: &Value,
    rest: &[Value],
    operation: Operation,
) -> Result<f64, Fault> {
    operation.fold(context, to_float(first), rest.iter().map(to_float))
}

fn divisor(value: &Value) -> Result<i64, Fault> {
    match to_integer(value) {
        0 => Err(Fault::new("runtime error: integer divide by zero")),
        divisor => Ok(divisor),
    }
}

/// A negative number always rounds down, because its fraction is below any threshold.
fn round(value: &Value, places: i64, Rest(threshold): Rest<f64>) -> f64 {
    let scale = 10_f64.powf(places as f64);
    let scaled = to_float(value) * scale;
    let rounds_up = scaled.fract() >= threshold.first().copied().unwrap_or(0.5);
    (if rounds_up { scaled.ceil() } else { scaled.floor() }) / scale
}

/// From `start` towards `stop`, which is left out. Empty if `step` leads away from it.
fn sequence(start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64>, Fault> {
    let leads_there = step != 0 && (stop < start) == (step < 0);
    let count = if leads_there { start.abs_diff(stop).div_ceil(step.unsigned_abs()) } else { 0 };
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    check_count(count)?;
    Ok(std::iter::successors(Some(start), move |number| number.checked_add(step)).take(count))
}

fn list(numbers: impl Iterator<Item = i64>) -> List {
    List::new(ListType::Other("[]int"), numbers.map(Value::int).collect())
}

fn seq(Rest(limits): Rest<i64>) -> Result<String, Fault> {
    let (start, step, last) = match *limits {
        [last] => (1, None, last),
        [start, last] => (start, None, last),
        [start, step, last] => (start, Some(step), last),
        _ => return Ok(String::new()),
    };
    let direction = if last < start { -1 } else { 1 };
    let numbers = sequence(start, last.wrapping_add(direction), step.unwrap_or(direction))?;
    Ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}
