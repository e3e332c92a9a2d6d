//! Durations as Go spells them: `1h30m`, `1.5s`, `300ms`.

use std::fmt;

/// Nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub i64);

/// Go's wording, without the text that was given, which may be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DurationError {
    #[error("time: invalid duration")]
    Invalid,
    #[error("time: missing unit in duration")]
    MissingUnit,
    #[error("time: unknown unit {0:?} in duration")]
    UnknownUnit(String),
}

impl Duration {
    pub const MICROSECOND: Self = Self(1000);
    pub const MILLISECOND: Self = Self(1_000_000);
    pub const SECOND: Self = Self(1_000_000_000);
    pub const MINUTE: Self = Self(60 * Self::SECOND.0);
    pub const HOUR: Self = Self(60 * Self::MINUTE.0);

    pub fn parse(text: &str) -> Result<Self, DurationError> {
        let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
        if rest == "0" {
            return Ok(Self(0));
        }
        let mut total: i128 = 0;
        loop {
            let is_number = |c: char| c.is_ascii_digit() || c == '.';
            let (number, after) = rest.split_at(rest.find(|c| !is_number(c)).unwrap_or(rest.len()));
            let (unit, after) = after.split_at(after.find(is_number).unwrap_or(after.len()));
            total += Self::component(number, unit)?;
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
        let signed = if text.starts_with('-') { -total } else { total };
        i64::try_from(signed).map(Self).map_err(|_| DurationError::Invalid)
    }

    fn component(number: &str, unit: &str) -> Result<i128, DurationError> {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() && fraction.is_empty() {
            return Err(DurationError::Invalid);
        }
        let Self(unit) = match unit {
            _ if unit.is_empty() || fraction.contains('.') => Err(DurationError::MissingUnit)?,
            "ns" => Self(1),
            "us" | "µs" | "μs" => Self::MICROSECOND,
            "ms" => Self::MILLISECOND,
            "s" => Self::SECOND,
            "m" => Self::MINUTE,
            "h" => Self::HOUR,
            _ => Err(DurationError::UnknownUnit(unit.into()))?,
        };
        let read = |digits| format!("0{digits}").parse::<u64>().map_err(|_| DurationError::Invalid);
        let fraction = &fraction[..fraction.len().min(18)];
        let scale = 10_i128.pow(fraction.len() as u32);
        let unit = i128::from(unit);
        Ok(i128::from(read(whole)?) * unit + i128::from(read(fraction)?) * unit / scale)
    }

    /// The nearest that fits.
    pub fn saturating(nanoseconds: i128) -> Self {
        Self(nanoseconds.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// To the nearest multiple of `unit`, halves away from zero.
    pub fn round(self, unit: Self) -> Self {
        let half = i128::from(unit.0.max(0) / 2) * i128::from(self.0.signum());
        let shifted = i128::from(self.0) + half;
        Self::saturating(shifted - shifted % i128::from(unit.0.max(1)))
    }

    pub fn truncate(self, unit: Self) -> Self {
        Self(self.0 - self.0 % unit.0.max(1))
    }

    /// How many of `unit` this is.
    pub fn count(self, unit: Self) -> f64 {
        (self.0 / unit.0) as f64 + (self.0 % unit.0) as f64 / unit.0 as f64
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0 < 0 { "-" } else { "" })?;
        let all = self.0.unsigned_abs();
        let [minute, hour] = [Self::MINUTE, Self::HOUR].map(|unit| unit.0.unsigned_abs());
        if all >= hour {
            write!(f, "{}h", all / hour)?;
        }
        if all >= minute {
            write!(f, "{}m", all % hour / minute)?;
        }
        let (places, unit) = match all {
            1..1000 => (0, "ns"),
            1000..1_000_000 => (3, "µs"),
            1_000_000..1_000_000_000 => (6, "ms"),
            _ => (9, "s"),
        };
        let (rest, scale) = (all % minute, 10_u64.pow(places));
        let fraction = format!(".{:01$}", rest % scale, places as usize);
        write!(f, "{}{}{unit}", rest / scale, fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}
