//! Dates and durations.

use std::time::UNIX_EPOCH;

use crate::time::{Duration, Time, TimeError, Zone};
use crate::{Context, Fault, Kind, Outcome, Value};
use helmloupe_text::text;
use helmloupe_text::{Event, Origin, Text};

functions! {
    "now" => Unstable, |context: &Context| Value::object(now(context));
    "ago" => Unstable, ago;
    "date" => Move, |context: &Context, layout: &Text, time: &Value| {
        format(context, layout, time, &"Local".into())
    };
    "dateInZone" | "date_in_zone" => Move, format;
    "htmlDate" => Move, |context: &Context, time: &Value| {
        format(context, &DAY_LAYOUT.into(), time, &"Local".into())
    };
    "htmlDateInZone" => Move, |context: &Context, time: &Value, zone: &Text| {
        format(context, &DAY_LAYOUT.into(), time, zone)
    };
    "toDate" => Derive, |layout: &Text, text: &Text| {
        parse(layout, text).unwrap_or_else(|_| Value::object(Time::zero()))
    };
    "mustToDate" => Derive, parse;
    "dateModify" | "date_modify" => Derive, |change: &Text, time: &Time| {
        modify(change, time).unwrap_or_else(|_| Value::object(time.clone()))
    };
    "mustDateModify" | "must_date_modify" => Derive, modify;
    "unixEpoch" => Derive, |time: &Time| time.unix(Duration::SECOND).to_string();
    "duration" => Derive, duration;
    "durationRound" => Move, round_duration;
}

const DAY_LAYOUT: &str = "2006-01-02";

fn now(context: &Context) -> Time {
    let elapsed = context.settings.now.duration_since(UNIX_EPOCH).unwrap_or_default();
    Time::from_unix(0).add(Duration::saturating(elapsed.as_nanos().cast_signed()))
}

/// Any other value means now: a string, and also a number from a values file, which is a float.
fn given_time(value: &Value) -> Option<Time> {
    match value.kind {
        Kind::Int(seconds) | Kind::Int64(seconds) => Some(Time::from_unix(seconds)),
        _ => value.as_object().cloned(),
    }
}

/// The result of a function that reads the clock for some arguments only.
fn computed<'a>(
    context: &Context,
    function: &'static str,
    result: String,
    inputs: impl Iterator<Item = &'a Origin>,
    read_clock: bool,
) -> Text {
    let clock =
        (read_clock && context.settings.traced).then(|| Origin::new(Event::Unstable { function }));
    let inputs: Vec<_> = inputs.cloned().chain(clock).collect();
    Text::with_origin(result, Origin::derived(function, &inputs))
}

fn format(context: &Context, layout: &Text, value: &Value, zone: &Text) -> Text {
    let given = given_time(value);
    let read_clock = given.is_none();
    let time = given.unwrap_or_else(|| now(context)).in_zone(Zone::named(&zone.to_str()));
    let inputs = value.origins().chain(layout.origins()).chain(zone.origins());
    computed(context, "date", time.format(&layout.to_str()), inputs, read_clock)
}

fn ago(context: &Context, value: &Value) -> String {
    let elapsed = given_time(value).map(|time| now(context).since(&time));
    elapsed.unwrap_or_default().round(Duration::SECOND).to_string()
}

fn parse(layout: &Text, text: &Text) -> Outcome {
    let rest = |at| text.slice(at..text.len());
    Time::parse(&layout.to_str(), &text.to_str()).map(Value::object).map_err(|error| {
        let cause = match error {
            TimeError::Mismatch { at, expected } => {
                text![" as \"", layout, "\": cannot parse \"", rest(at), "\" as \"", expected, "\""]
            }
            TimeError::OutOfRange(what) => text![": ", what, " out of range"],
            TimeError::ExtraText { at } => text![": extra text: \"", rest(at), "\""],
        };
        Fault::new(text!["parsing time \"", text, "\"", cause])
    })
}

fn modify(change: &Text, time: &Time) -> Outcome {
    match Duration::parse(&change.to_str()) {
        Ok(duration) => Ok(Value::object(time.add(duration))),
        Err(error) => Err(Fault::new(text![error.to_string(), " \"", change, "\""])),
    }
}

/// Seconds count only as a string or an `int64`: `duration 90` is `0s`.
fn duration(seconds: &Value) -> String {
    let seconds = match &seconds.kind {
        Kind::Int64(seconds) => *seconds,
        Kind::String(text) => text.to_str().parse().unwrap_or(0),
        _ => 0,
    };
    Duration(seconds.wrapping_mul(Duration::SECOND.0)).to_string()
}

/// In the largest unit that the duration exceeds, so exactly one hour is `60m`.
fn round_duration(context: &Context, value: &Value) -> Text {
    const DAY: u64 = 86_400;
    const UNITS: [(u64, &str); 6] =
        [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (3600, "h"), (60, "m"), (1, "s")];
    let elapsed = value.as_object().map(|time| now(context).since(time));
    let duration = match &value.kind {
        Kind::Int64(nanoseconds) => Duration(*nanoseconds),
        Kind::String(text) => Duration::parse(&text.to_str()).unwrap_or_default(),
        _ => elapsed.unwrap_or_default(),
    };
    let size = duration.0.unsigned_abs();
    let mut units =
        UNITS.iter().map(|(seconds, name)| (seconds * Duration::SECOND.0.unsigned_abs(), name));
    let rounded = match units.find(|(unit, _)| size > *unit) {
        Some((unit, name)) => format!("{}{name}", size / unit),
        None => "0s".into(),
    };
    computed(context, "durationRound", rounded, value.origins(), elapsed.is_some())
}
