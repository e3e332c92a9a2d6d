//! The duration functions that Helm adds to Sprig's. All but `mustToDuration` take what is no
//! duration for zero.

use crate::syntax::parse_float;
use crate::time::Duration;
use crate::{Context, Fault, Helm, Kind, Value};
use helmloupe_formats::go_syntax::quoted;
use helmloupe_text::text;

functions! {
    "mustToDuration" => Derive, |c: &Context, value: &Value| duration(c, value).map(Value::object);
    "durationNanoseconds" => Derive, |c: &Context, value: &Value| or_zero(c, value).0;
    "durationMicroseconds" => Derive, |c: &Context, value: &Value| or_zero(c, value).0 / Duration::MICROSECOND.0;
    "durationMilliseconds" => Derive, |c: &Context, value: &Value| or_zero(c, value).0 / Duration::MILLISECOND.0;
    "durationSeconds" => Derive, |c: &Context, value: &Value| or_zero(c, value).count(Duration::SECOND);
    "durationMinutes" => Derive, |c: &Context, value: &Value| or_zero(c, value).count(Duration::MINUTE);
    "durationHours" => Derive, |c: &Context, value: &Value| or_zero(c, value).count(Duration::HOUR);
    "durationDays" => Derive, days;
    "durationWeeks" => Derive, |c: &Context, value: &Value| days(c, value) / 7.0;
    "durationRoundTo" => Derive, |c: &Context, value: &Value, unit: &Value| {
        Value::object(or_zero(c, value).round(or_zero(c, unit)))
    };
    "durationTruncateTo" => Derive, |c: &Context, value: &Value, unit: &Value| {
        Value::object(or_zero(c, value).truncate(or_zero(c, unit)))
    };
}

fn or_zero(context: &Context, value: &Value) -> Duration {
    duration(context, value).unwrap_or_default()
}

fn days(context: &Context, value: &Value) -> f64 {
    or_zero(context, value).count(Duration::HOUR) / 24.0
}

/// A number counts seconds, also when it is in a string.
fn duration(context: &Context, value: &Value) -> Result<Duration, Fault> {
    if context.settings.helm < Helm::V4_3 {
        context.note_difference(
            "Helm 4.2.4 itself lacks this function and refuses the chart; for a Helm that has it, \
             pass `--helm 4.3`",
        );
    }
    if let Some(duration) = value.as_object::<Duration>() {
        return Ok(*duration);
    }
    let nanoseconds = match (&value.kind, value.as_integer()) {
        (_, Some(seconds)) => i64::try_from(seconds * i128::from(Duration::SECOND.0)).ok(),
        (Kind::Float(seconds), _) => in_nanoseconds(*seconds),
        (Kind::String(text), _) => {
            let spelling = text.to_str();
            if let Ok(duration) = Duration::parse(spelling.trim()) {
                return Ok(duration);
            }
            let unreadable = || Fault::new(text!["could not parse duration ", quoted(text)]);
            in_nanoseconds(parse_float(spelling.trim()).ok_or_else(unreadable)?)
        }
        _ => return Err(Fault::new(format!("unsupported duration type {}", value.type_name()))),
    };
    nanoseconds.map(Duration).ok_or_else(|| Fault::new("the seconds do not fit in a duration"))
}

fn in_nanoseconds(seconds: f64) -> Option<i64> {
    let nanoseconds = seconds * 1e9;
    (nanoseconds.abs() <= i64::MAX as f64).then_some(nanoseconds as i64)
}
