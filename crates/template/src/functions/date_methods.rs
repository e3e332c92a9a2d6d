//! What a template can call on a time or a duration: `now.Unix`, `$expiry.Sub now`.

use super::adapter::Named;
use crate::time::{Civil, Duration, Time, Zone};
use crate::{Call, Object, Outcome, Value};
use helmloupe_text::Text;

impl Named for Time {
    const TYPE: &str = "time.Time";
}

impl Object for Time {
    fn type_name(&self) -> &'static str {
        Self::TYPE
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        Some(match name {
            "Format" => call.invoke(|layout: &Text| self.format(&layout.to_str())),
            "String" => call.invoke(|| self.display().unwrap_or_default()),
            "Unix" => call.invoke(|| self.unix(Duration::SECOND)),
            "UnixMilli" => call.invoke(|| self.unix(Duration::MILLISECOND)),
            "UnixMicro" => call.invoke(|| self.unix(Duration::MICROSECOND)),
            "UnixNano" => call.invoke(|| self.unix(Duration(1))),
            "IsZero" => call.invoke(|| self.is_zero()),
            "UTC" => call.invoke(|| Value::object(self.in_zone(Zone::utc()))),
            "Local" => call.invoke(|| Value::object(self.in_zone(Zone::local()))),
            "In" => call.invoke(|zone: &Zone| Value::object(self.in_zone(zone.clone()))),
            "Location" => call.invoke(|| Value::object(self.zone.clone())),
            "Add" => call.invoke(|duration: Duration| Value::object(self.add(duration))),
            "AddDate" => call.invoke(|years: i64, months: i64, days: i64| {
                Value::object(self.add_date([years, months, days]))
            }),
            "Truncate" => call.invoke(|unit: Duration| Value::object(self.truncate(unit))),
            "Round" => call.invoke(|unit: Duration| Value::object(self.round(unit))),
            "Sub" => call.invoke(|other: &Self| Value::object(self.since(other))),
            "Before" => call.invoke(|other: &Self| self.nanoseconds < other.nanoseconds),
            "After" => call.invoke(|other: &Self| self.nanoseconds > other.nanoseconds),
            "Equal" => call.invoke(|other: &Self| self.nanoseconds == other.nanoseconds),
            "Compare" => call.invoke(|other: &Self| Value::int(self.since(other).0.signum())),
            _ => {
                let part = calendar_part(&self.civil(), name)?;
                call.invoke(|| part.clone())
            }
        })
    }

    fn display(&self) -> Option<Text> {
        Some(self.format("2006-01-02 15:04:05.999999999 -0700 MST").into())
    }

    fn data(&self) -> Value {
        self.format("2006-01-02T15:04:05.999999999Z07:00").into()
    }
}

fn calendar_part(civil: &Civil, name: &str) -> Option<Value> {
    let moment = civil.moment;
    let named =
        |type_name, number: i8, name| Value::object(NamedNumber { type_name, number, name });
    Some(match name {
        "Year" => Value::int(civil.year),
        "Month" => named("time.Month", moment.month(), civil.month_name()),
        "Day" => Value::int(moment.day().into()),
        "YearDay" => Value::int(moment.day_of_year().into()),
        "Weekday" => {
            named("time.Weekday", moment.weekday().to_sunday_zero_offset(), civil.weekday_name())
        }
        "Hour" => Value::int(moment.hour().into()),
        "Minute" => Value::int(moment.minute().into()),
        "Second" => Value::int(moment.second().into()),
        "Nanosecond" => Value::int(moment.subsec_nanosecond().into()),
        "IsDST" => civil.is_summer_time.into(),
        _ => return None,
    })
}

/// A month or a weekday: a number that prints as its name.
struct NamedNumber {
    type_name: &'static str,
    number: i8,
    name: &'static str,
}

impl Object for NamedNumber {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        (name == "String").then(|| call.invoke(|| self.name))
    }

    fn underlying(&self) -> Option<Value> {
        Some(Value::int(self.number.into()))
    }

    fn display(&self) -> Option<Text> {
        Some(self.name.into())
    }
}

impl Named for Zone {
    const TYPE: &str = "*time.Location";
}

impl Object for Zone {
    fn type_name(&self) -> &'static str {
        Self::TYPE
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        (name == "String").then(|| call.invoke(|| self.name.as_str()))
    }

    fn display(&self) -> Option<Text> {
        Some(self.name.as_str().into())
    }
}

impl Object for Duration {
    fn type_name(&self) -> &'static str {
        "time.Duration"
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        Some(match name {
            "Hours" => call.invoke(|| self.count(Self::HOUR)),
            "Minutes" => call.invoke(|| self.count(Self::MINUTE)),
            "Seconds" => call.invoke(|| self.count(Self::SECOND)),
            "Milliseconds" => call.invoke(|| self.0 / Self::MILLISECOND.0),
            "Microseconds" => call.invoke(|| self.0 / Self::MICROSECOND.0),
            "Nanoseconds" => call.invoke(|| self.0),
            "Abs" => call.invoke(|| Value::object(Self(self.0.saturating_abs()))),
            "Round" => call.invoke(|unit: Self| Value::object(self.round(unit))),
            "Truncate" => call.invoke(|unit: Self| Value::object(self.truncate(unit))),
            "String" => call.invoke(|| self.to_string()),
            _ => return None,
        })
    }

    fn underlying(&self) -> Option<Value> {
        Some(self.0.into())
    }

    fn display(&self) -> Option<Text> {
        Some(self.to_string().into())
    }
}
