//! Reading a time by a layout.

use super::layout::{Field, MONTHS, Unit, WEEKDAYS, fields};
use super::{Duration, Time, Zone};

/// Why a text is not a time. Offsets are into that text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimeError {
    Mismatch { at: usize, expected: String },
    OutOfRange(&'static str),
    ExtraText { at: usize },
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    year: i64,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    /// Hour, minute and second.
    clock: [i64; 3],
    nanosecond: i64,
    afternoon: Option<bool>,
    offset: Option<i32>,
    abbreviation: Option<&'a str>,
    out_of_range: Option<&'static str>,
}

impl Time {
    /// In the local zone, unless the text names another.
    pub fn parse(layout: &str, text: &str) -> Result<Self, TimeError> {
        let mut reader = Reader { rest: text, ..Reader::default() };
        let layout: Vec<_> = fields(layout).collect();
        for (index, &(field, spelling)) in layout.iter().enumerate() {
            let at = text.len() - reader.rest.len();
            let matched = reader.field(field, spelling);
            if let Some(what) = reader.out_of_range {
                return Err(TimeError::OutOfRange(what));
            }
            matched.ok_or_else(|| TimeError::Mismatch { at, expected: spelling.into() })?;
            // Seconds may have a fraction that the layout does not mention.
            let mut later = layout[index + 1..].iter().map(|(field, _)| *field);
            if field == Field::Number(Unit::Second)
                && later.find(|field| *field != Field::Literal) != Some(Field::Fraction)
            {
                reader.fraction(None);
            }
        }
        match reader.rest.len() {
            0 => reader.finish(),
            left => Err(TimeError::ExtraText { at: text.len() - left }),
        }
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (front, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(front)
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(prefix)?;
        Some(())
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<i64> {
        let count = self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
        self.take((count >= least).then_some(count)?)?.parse().ok()
    }

    fn name(&mut self, names: &[&str], spelling: &str) -> Option<i64> {
        (1..).zip(names).find_map(|(number, name)| {
            let name = if spelling.len() == 3 { &name[..3] } else { name };
            self.rest.get(..name.len()).filter(|front| front.eq_ignore_ascii_case(name))?;
            self.take(name.len()).map(|_| number)
        })
    }

    fn field(&mut self, field: Field, spelling: &str) -> Option<()> {
        match field {
            Field::Literal => self.literal(spelling)?,
            Field::Number(unit) => self.number(unit, spelling)?,
            Field::MonthName => self.month = Some(self.name(&MONTHS, spelling)?),
            Field::WeekdayName => drop(self.name(&WEEKDAYS, spelling)?),
            Field::HalfDay => {
                let halves = if spelling == "PM" { ["AM", "PM"] } else { ["am", "pm"] };
                let found = self.take(2)?;
                self.afternoon = Some(halves.iter().position(|half| *half == found)? == 1);
            }
            Field::Abbreviation => self.abbreviation()?,
            Field::Offset => self.offset(spelling)?,
            Field::Fraction if spelling.ends_with('0') => {
                self.fraction(Some(spelling.len() - 1))?
            }
            Field::Fraction => drop(self.fraction(None)),
        }
        Some(())
    }

    /// A space in the layout stands for any number of them.
    fn literal(&mut self, spelling: &str) -> Option<()> {
        let mut after_space = false;
        for character in spelling.chars() {
            if character != ' ' {
                self.rest = self.rest.strip_prefix(character)?;
            } else if !after_space && !self.rest.is_empty() {
                self.rest = self.rest.strip_prefix(' ')?.trim_start_matches(' ');
            }
            after_space = character == ' ';
        }
        Some(())
    }

    fn number(&mut self, unit: Unit, spelling: &str) -> Option<()> {
        for _ in spelling.matches('_') {
            self.expect(" ");
        }
        let is_fixed = spelling.starts_with('0') || unit == Unit::Year;
        let number =
            self.digits(if is_fixed { spelling.len() } else { 1 }, spelling.len().max(2))?;
        let mut within = |what, range: std::ops::RangeInclusive<i64>| {
            self.out_of_range = (!range.contains(&number)).then_some(what);
            number
        };
        match unit {
            Unit::Year => self.year = number,
            Unit::ShortYear => self.year = number + if number >= 69 { 1900 } else { 2000 },
            Unit::Month => self.month = Some(within("month", 1..=12)),
            Unit::Day => self.day = Some(number),
            Unit::DayOfYear => self.day_of_year = Some(number),
            Unit::Hour => self.clock[0] = within("hour", 0..=23),
            Unit::HalfDayHour => self.clock[0] = within("hour", 0..=12),
            Unit::Minute => self.clock[1] = within("minute", 0..=59),
            Unit::Second => self.clock[2] = within("second", 0..=59),
        }
        Some(())
    }

    fn fraction(&mut self, exactly: Option<usize>) -> Option<()> {
        let digits = self.rest.strip_prefix(['.', ','])?;
        let available = digits.bytes().take_while(u8::is_ascii_digit).count();
        let count = Some(exactly.unwrap_or(available)).filter(|n| (1..=available).contains(n))?;
        self.nanosecond = format!("{:0<9.9}", &self.take(count + 1)?[1..]).parse().ok()?;
        Some(())
    }

    fn offset(&mut self, spelling: &str) -> Option<()> {
        if spelling.starts_with('Z') && self.expect("Z").is_some() {
            self.abbreviation = Some("UTC");
            return Some(());
        }
        let sign = self.expect("+").map(|()| 1).or_else(|| self.expect("-").map(|()| -1))?;
        let parts = spelling.bytes().filter(u8::is_ascii_digit).count() / 2;
        let mut seconds = 0;
        for (scale, most) in [(3600, 24), (60, 60), (1, 60)].into_iter().take(parts) {
            if scale != 3600 && spelling.contains(':') {
                self.expect(":")?;
            }
            let number = self.digits(2, 2)?;
            self.out_of_range = self.out_of_range.or((number > most).then_some("time zone offset"));
            seconds += number as i32 * scale;
        }
        self.offset = Some(sign * seconds);
        Some(())
    }

    fn abbreviation(&mut self) -> Option<()> {
        let signed_hours = |text: &str| {
            let digits =
                text.strip_prefix(['+', '-'])?.split(|c: char| !c.is_ascii_digit()).next()?;
            (digits.parse::<u32>().ok()? <= 23).then_some(digits.len() + 1)
        };
        let rest = self.rest;
        let capitals = &rest[..rest.bytes().take_while(u8::is_ascii_uppercase).count()];
        let length = match capitals.len() {
            _ if rest.starts_with("UTC") => 3,
            _ if rest.starts_with("GMT") => 3 + signed_hours(&rest[3..]).unwrap_or(0),
            _ if ["ChST", "MeST", "WITA"].iter().any(|name| rest.starts_with(name)) => 4,
            3 => 3,
            4 | 5 if capitals.ends_with('T') => capitals.len(),
            _ => signed_hours(rest).filter(|_| rest.len() >= 3)?,
        };
        self.abbreviation = self.take(length);
        Some(())
    }

    fn date(&self) -> Result<[i64; 3], TimeError> {
        let civil = |month, day| Time::from_civil([self.year, month, day], 0, Zone::utc()).civil();
        let (month, day) = (self.month.unwrap_or(1), self.day.unwrap_or(1));
        let Some(day_of_year) = self.day_of_year else {
            let exists = i64::from(civil(month, day).moment.day()) == day;
            return exists.then_some([self.year, month, day]).ok_or(TimeError::OutOfRange("day"));
        };
        let found = civil(1, day_of_year);
        let agrees = |given: Option<i64>, found: i8| given.is_none_or(|it| it == i64::from(found));
        let fits = found.year == self.year
            && agrees(self.month, found.moment.month())
            && agrees(self.day, found.moment.day());
        fits.then_some([self.year, 1, day_of_year]).ok_or(TimeError::OutOfRange("day-of-year"))
    }

    fn finish(self) -> Result<Time, TimeError> {
        let date = self.date()?;
        let [hour, minute, second] = self.clock;
        let hour = match (self.afternoon, hour) {
            (Some(true), ..12) => hour + 12,
            (Some(false), 12) => 0,
            _ => hour,
        };
        let clock = (hour * 3600 + minute * 60 + second) * Duration::SECOND.0 + self.nanosecond;
        let at = |zone| Time::from_civil(date, clock.into(), zone);
        let name = self.abbreviation.unwrap_or_default();
        // The local zone is kept wherever it agrees with what the text says.
        let is_local = |time: &Time| {
            let civil = time.in_zone(Zone::local()).civil();
            self.offset.is_none_or(|offset| offset == civil.offset)
                && (name.is_empty() || name == civil.abbreviation)
        };
        let time = match self.offset {
            _ if name == "UTC" => return Ok(at(Zone::utc())),
            Some(offset) => at(Zone::fixed(name, offset)),
            None if is_local(&at(Zone::local())) => at(Zone::local()),
            None => {
                let hours = name.strip_prefix("GMT").and_then(|hours| hours.parse().ok());
                at(Zone::utc()).in_zone(Zone::fixed(name, hours.unwrap_or(0) * 3600))
            }
        };
        Ok(if is_local(&time) { time.in_zone(Zone::local()) } else { time })
    }
}
