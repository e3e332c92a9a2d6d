//! An instant in a zone, over Go's whole range of years.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::Duration;

const NANOSECONDS: i128 = 1_000_000_000;
const DAY: i128 = 86_400;
/// The calendar repeats every 400 years, weekdays included. jiff ends at the year 9999, which a
/// time in milliseconds that is read as seconds goes far beyond, so whole cycles are set aside.
const CYCLE_YEARS: i64 = 400;
const CYCLE_SECONDS: i128 = 146_097 * DAY;
const CYCLES_IN_RANGE: i64 = 18;
/// The first instant of the year 1.
const ZERO: i128 = -62_135_596_800 * NANOSECONDS;

#[derive(Clone, Debug)]
pub struct Zone {
    /// `UTC`, `Local` or an IANA name; for a fixed zone, its abbreviation or nothing.
    pub name: String,
    rules: TimeZone,
    is_fixed: bool,
}

impl Zone {
    pub fn utc() -> Self {
        Self::fixed("UTC", 0)
    }

    pub fn local() -> Self {
        let rules = TimeZone::try_system().unwrap_or(TimeZone::UTC);
        Self { name: "Local".into(), rules, is_fixed: false }
    }

    /// UTC if there is no zone of exactly that name.
    pub fn named(name: &str) -> Self {
        if name == "Local" {
            return Self::local();
        }
        let rules = TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name));
        rules.map_or_else(Self::utc, |rules| Self { name: name.into(), rules, is_fixed: false })
    }

    pub(super) fn fixed(name: &str, seconds: i32) -> Self {
        let offset = Offset::from_seconds(seconds).unwrap_or(Offset::UTC);
        Self { name: name.into(), rules: TimeZone::fixed(offset), is_fixed: true }
    }
}

#[derive(Clone, Debug)]
pub struct Time {
    /// Since 1970 began.
    pub nanoseconds: i128,
    pub zone: Zone,
}

/// What the calendar and the clock show.
pub struct Civil {
    pub year: i64,
    /// Right in all but its year.
    pub moment: DateTime,
    /// Seconds east of UTC.
    pub offset: i32,
    pub abbreviation: String,
    pub is_summer_time: bool,
}

impl Time {
    /// What Go gives for a time that it cannot read.
    pub fn zero() -> Self {
        Self { nanoseconds: ZERO, zone: Zone::utc() }
    }

    pub fn is_zero(&self) -> bool {
        self.nanoseconds == ZERO
    }

    pub fn from_unix(seconds: i64) -> Self {
        Self { nanoseconds: i128::from(seconds) * NANOSECONDS, zone: Zone::local() }
    }

    /// Months, days and nanoseconds beyond their range carry over, as October 32 is November 1.
    pub fn from_civil([year, month, day]: [i64; 3], clock: i128, zone: Zone) -> Self {
        let months = i128::from(year) * 12 + i128::from(month) - 1;
        let (cycles, months) = (months.div_euclid(4800), months.rem_euclid(4800));
        let first = Date::new((months / 12) as i16, (months % 12) as i8 + 1, 1).unwrap_or_default();
        let first = first.duration_since(Date::constant(1970, 1, 1)).as_secs();
        let seconds = cycles * CYCLE_SECONDS + i128::from(first) + (i128::from(day) - 1) * DAY;
        let as_if_utc = Self { nanoseconds: seconds * NANOSECONDS + clock, zone: Zone::utc() };
        let offset = match zone.rules.to_ambiguous_timestamp(as_if_utc.civil().moment).offset() {
            AmbiguousOffset::Unambiguous { offset } => offset.seconds(),
            // Go settles a skipped or repeated hour by the offset that holds at that hour in UTC.
            _ => {
                let guess = as_if_utc.in_zone(zone.clone());
                guess
                    .add(Duration(-i64::from(guess.civil().offset) * Duration::SECOND.0))
                    .civil()
                    .offset
            }
        };
        Self { nanoseconds: as_if_utc.nanoseconds - i128::from(offset) * NANOSECONDS, zone }
    }

    pub fn civil(&self) -> Civil {
        let cycles = (self.nanoseconds / NANOSECONDS / CYCLE_SECONDS) as i64;
        let set_aside = cycles - cycles.clamp(-CYCLES_IN_RANGE, CYCLES_IN_RANGE);
        let inside = self.nanoseconds - i128::from(set_aside) * CYCLE_SECONDS * NANOSECONDS;
        let instant = Timestamp::from_nanosecond(inside).unwrap_or_default();
        let info = self.zone.rules.to_offset_info(instant);
        let moment = info.offset().to_datetime(instant);
        let abbreviation = if self.zone.is_fixed { &self.zone.name } else { info.abbreviation() };
        Civil {
            year: i64::from(moment.year()).wrapping_add(set_aside.wrapping_mul(CYCLE_YEARS)),
            moment,
            offset: info.offset().seconds(),
            abbreviation: abbreviation.into(),
            is_summer_time: info.dst().is_dst(),
        }
    }

    /// Whole units since 1970.
    pub fn unix(&self, unit: Duration) -> i64 {
        self.nanoseconds.div_euclid(unit.0.into()) as i64
    }

    pub fn in_zone(&self, zone: Zone) -> Self {
        Self { nanoseconds: self.nanoseconds, zone }
    }

    pub fn add(&self, duration: Duration) -> Self {
        Self { nanoseconds: self.nanoseconds + i128::from(duration.0), zone: self.zone.clone() }
    }

    pub fn add_date(&self, [years, months, days]: [i64; 3]) -> Self {
        let Civil { year, moment, .. } = self.civil();
        let clock = moment.duration_since(moment.start_of_day()).as_nanos();
        let date = [
            year.wrapping_add(years),
            months.wrapping_add(moment.month().into()),
            days.wrapping_add(moment.day().into()),
        ];
        Self::from_civil(date, clock, self.zone.clone())
    }

    pub fn since(&self, earlier: &Self) -> Duration {
        Duration::saturating(self.nanoseconds - earlier.nanoseconds)
    }

    /// Down to a multiple of `unit` since the year 1.
    pub fn truncate(&self, unit: Duration) -> Self {
        let excess = (self.nanoseconds - ZERO).rem_euclid(unit.0.max(1).into());
        Self { nanoseconds: self.nanoseconds - excess, zone: self.zone.clone() }
    }

    pub fn round(&self, unit: Duration) -> Self {
        self.add(Duration(unit.0.max(0) / 2)).truncate(unit)
    }
}
