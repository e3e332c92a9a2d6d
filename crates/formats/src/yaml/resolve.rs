//! Which type a scalar without quotes has.

use std::fmt::LowerExp;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Flavor;
use crate::go_syntax;
use helmloupe_text::data::{Scalar, Style, Type};

pub fn resolve(spelling: &[u8], flavor: Flavor) -> Type {
    let old_words = !matches!(flavor, Flavor::V3 | Flavor::Serde);
    match spelling {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Type::Null,
        b"true" | b"True" | b"TRUE" => Type::Bool(true),
        b"false" | b"False" | b"FALSE" => Type::Bool(false),
        b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"on" | b"On" | b"ON" if old_words => {
            Type::Bool(true)
        }
        b"n" | b"N" | b"no" | b"No" | b"NO" | b"off" | b"Off" | b"OFF" if old_words => {
            Type::Bool(false)
        }
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => number(spelling, flavor).unwrap_or(Type::String),
        _ => Type::String,
    }
}

fn number(spelling: &[u8], flavor: Flavor) -> Option<Type> {
    let spelling = std::str::from_utf8(spelling).ok()?;
    match spelling.strip_prefix(['+', '-']).unwrap_or(spelling) {
        ".inf" | ".Inf" | ".INF" if spelling.starts_with('-') => Some(Type::Float(-f64::INFINITY)),
        ".inf" | ".Inf" | ".INF" => Some(Type::Float(f64::INFINITY)),
        ".nan" | ".NaN" | ".NAN" if spelling.starts_with('.') => Some(Type::Float(f64::NAN)),
        _ if !spelling.contains('_') => integer(spelling, flavor).or_else(|| float(spelling)),
        _ if spelling.starts_with('.') && !underscores_join_digits(spelling) => None,
        _ => {
            let digits = spelling.replace('_', "");
            integer(&digits, flavor).or_else(|| float(&digits))
        }
    }
}

fn underscores_join_digits(spelling: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let joins =
        |at: usize| spelling[..at].ends_with(is_digit) && spelling[at + 1..].starts_with(is_digit);
    spelling.match_indices('_').all(|(at, _)| joins(at))
}

fn integer(spelling: &str, flavor: Flavor) -> Option<Type> {
    let unsigned = spelling.strip_prefix(['+', '-']).unwrap_or(spelling);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        // go-yaml takes a sign after these prefixes: `0b-1`.
        let signed =
            spelling.starts_with("0b") || (flavor == Flavor::V3 && spelling.starts_with("0o"));
        return i64::from_str_radix(digits, radix).ok().filter(|_| signed).map(Type::Int);
    }
    let size = u64::from_str_radix(digits, radix).ok()?;
    if spelling.starts_with('-') {
        return 0_i64.checked_sub_unsigned(size).map(Type::Int);
    }
    let large = (!spelling.starts_with('+')).then_some(Type::Uint(size));
    i64::try_from(size).map(Type::Int).ok().or(large)
}

fn float(spelling: &str) -> Option<Type> {
    spelling.parse().ok().filter(|float: &f64| float.is_finite()).map(Type::Float)
}

/// Whether go-yaml takes it for a date or a time. Such a scalar stays a string in our trees.
pub fn is_timestamp(spelling: &[u8]) -> bool {
    static TIMESTAMP: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let time = "(?:[01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9](?:[.,][0-9]+)?";
        let zone = "(?:Z|[+-](?:[01][0-9]|2[0-4]):(?:[0-5][0-9]|60))";
        let date = "([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})";
        Regex::new(&format!("^{date}(?:[Tt]{time}{zone}| +{time})?$")).ok()
    });
    let date = || {
        let parts = TIMESTAMP.as_ref()?.captures(spelling)?;
        let part = |index| std::str::from_utf8(&parts[index]).ok();
        let (year, month, day) = (part(1)?.parse(), part(2)?.parse(), part(3)?.parse());
        jiff::civil::Date::new(year.ok()?, month.ok()?, day.ok()?).ok()
    };
    matches!(spelling, [b'0'..=b'9', _, _, b'0'..=b'9', b'-', ..]) && date().is_some()
}

/// The time that go-yaml v3 takes a scalar for, as it would write it.
pub fn time_in_v3(scalar: &Scalar) -> Option<String> {
    let is_time = scalar.style == Style::Plain && is_timestamp(scalar.text.as_bytes());
    let spelling = scalar.text.as_str().filter(|_| is_time)?;
    let (date, clock) = spelling.split_once(['T', 't', ' ']).unwrap_or((spelling, "0:0:0"));
    let (clock, zone) =
        clock.trim().split_at(clock.trim().find(['Z', '+', '-']).unwrap_or(clock.trim().len()));
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    let padded =
        |parts: &str, by| Vec::from_iter(parts.split(by).map(|it| format!("{it:0>2}"))).join(by);
    let fraction = format!(".{fraction:.9}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let zone = if matches!(zone, "" | "+00:00" | "-00:00") { "Z" } else { zone };
    Some(format!("{}T{}{fraction}{zone}", padded(date, "-"), padded(clock, ":")))
}

/// A float as go-yaml writes it.
pub fn float_spelling<F: LowerExp + ToString + Into<f64> + Copy>(float: F) -> String {
    let spelling = go_syntax::float(float);
    match spelling.as_str() {
        "+Inf" => ".inf".to_owned(),
        "-Inf" => "-.inf".to_owned(),
        "NaN" => ".nan".to_owned(),
        _ => spelling,
    }
}
