//! Making numbers of other things. What is no number becomes 0, without an error.

use crate::syntax::{parse_float, parse_integer};
use crate::{Fault, Kind, Value};
use helmloupe_text::Text;

functions! {
    "int" => Move, |value: &Value| converted(value, Value::int(to_integer(value)));
    "int64" => Move, |value: &Value| converted(value, to_integer(value).into());
    "float64" => Move, |value: &Value| converted(value, to_float(value).into());
    "atoi" => Move, |text: &Text| converted(&text.into(), Value::int(decimal(text)));
    "toDecimal" => Derive, |value: &Value| -> Result<i64, Fault> {
        Ok(i64::from_str_radix(&value.to_text()?.to_str(), 8).unwrap_or(0))
    };
}

/// The number is still the value that it was made from.
fn converted(value: &Value, number: Value) -> Value {
    number.with_origin(value.origins().find(|origin| origin.file().is_none()).cloned())
}

fn decimal(text: &Text) -> i64 {
    text.to_str().parse().unwrap_or_else(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => i64::MAX,
        std::num::IntErrorKind::NegOverflow => i64::MIN,
        _ => 0,
    })
}

pub fn to_integer(value: &Value) -> i64 {
    match &value.kind {
        Kind::Bool(truth) => (*truth).into(),
        Kind::Float(number) if number.abs() < i64::MAX as f64 => *number as i64,
        // What Go's conversion gives on x86-64 when the number does not fit.
        Kind::Float(_) => i64::MIN,
        Kind::String(text) => {
            let text = text.to_str();
            let is_zeros = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b == b'0');
            let whole = text.split_once('.').filter(|(_, fraction)| is_zeros(fraction));
            let number = parse_integer(whole.map_or(&text, |(whole, _)| whole));
            number.and_then(|number| number.try_into().ok()).unwrap_or(0)
        }
        Kind::Object(object) if !matches!(object.type_name(), "time.Month" | "time.Weekday") => 0,
        _ => value.as_integer().map_or(0, |number| number as i64),
    }
}

pub fn to_float(value: &Value) -> f64 {
    match &value.kind {
        Kind::Bool(truth) => u8::from(*truth).into(),
        Kind::Float(number) => *number,
        Kind::String(text) => parse_float(&text.to_str()).unwrap_or(0.0),
        Kind::Object(_) => 0.0,
        _ => value.as_integer().map_or(0.0, |number| number as f64),
    }
}
