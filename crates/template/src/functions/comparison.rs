//! Go's built-in comparisons, which never convert between integers, floats and strings.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::{Context, Fault, Kind, Value};

functions! {
    "not" => Inspect, |value: &Value| !value.is_true();
    "eq" => Inspect, equals_any;
    "ne" => Inspect, |context: &Context, a: &Value, b: &Value| equals(context, a, b).map(|same| !same);
    "lt" => Inspect, |a: &Value, b: &Value| order(a, b).map(|order| order == Some(Ordering::Less));
    "le" => Inspect, |a: &Value, b: &Value| order(a, b).map(|order| order.is_some_and(Ordering::is_le));
    "gt" => Inspect, |a: &Value, b: &Value| order(a, b).map(|order| order.is_none_or(Ordering::is_gt));
    "ge" => Inspect, |a: &Value, b: &Value| order(a, b).map(|order| order.is_none_or(Ordering::is_ge));
}

fn equals_any(context: &Context, value: &Value, candidates: &[Value]) -> Result<bool, Fault> {
    if candidates.is_empty() {
        return Err(Fault::new("missing argument for comparison"));
    }
    for candidate in candidates {
        if equals(context, value, candidate)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn equals(context: &Context, a: &Value, b: &Value) -> Result<bool, Fault> {
    context.note_comparison(a, b);
    if let (Kind::String(a), Kind::String(b)) = (&a.kind, &b.kind) {
        return Ok(a == b);
    }
    let (a, b) = (a.underlying(), b.underlying());
    let is_nil = |value: &Value| match &value.kind {
        Kind::List(list) => list.is_nil(),
        Kind::Map(map) => map.is_nil(),
        _ => value.is_nil(),
    };
    match (&a.kind, &b.kind) {
        _ if is_nil(&a) || is_nil(&b) => Ok(is_nil(&a) && is_nil(&b)),
        (Kind::Bool(a), Kind::Bool(b)) => Ok(a == b),
        (Kind::Object(x), Kind::Object(y)) => {
            Ok(Rc::ptr_eq(x, y) || (a.kind_name() == "struct" && a.to_text()? == b.to_text()?))
        }
        (Kind::Map(_), Kind::Map(_)) | (Kind::List(_), Kind::List(_)) => {
            Err(Fault::new(format!("non-comparable type {}", b.type_name())))
        }
        _ => basic_order(&a, &b).map(|order| order == Some(Ordering::Equal)),
    }
}

/// `None` if either is not a number.
fn order(a: &Value, b: &Value) -> Result<Option<Ordering>, Fault> {
    let (a, b) = (a.underlying(), b.underlying());
    for value in [&a, &b] {
        if !matches!(value.kind, Kind::Float(_) | Kind::String(_)) && value.as_integer().is_none() {
            return Err(Fault::new("invalid type for comparison").about(value.path()));
        }
    }
    basic_order(&a, &b)
}

fn basic_order(a: &Value, b: &Value) -> Result<Option<Ordering>, Fault> {
    match (&a.kind, &b.kind, a.as_integer().zip(b.as_integer())) {
        (.., Some((a, b))) => Ok(Some(a.cmp(&b))),
        (Kind::Float(a), Kind::Float(b), _) => Ok(a.partial_cmp(b)),
        (Kind::String(a), Kind::String(b), _) => Ok(Some(a.cmp(b))),
        _ => {
            let (a, b) = (a.type_name(), b.type_name());
            Err(Fault::new(format!("incompatible types for comparison: {a} and {b}")))
        }
    }
}
