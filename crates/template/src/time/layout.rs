//! Go's layouts, which spell out one reference time: `Mon Jan 2 15:04:05 MST 2006`.

use super::{Civil, Time};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Year,
    ShortYear,
    Month,
    Day,
    DayOfYear,
    Hour,
    HalfDayHour,
    Minute,
    Second,
}

/// What a piece of a layout stands for. Its spelling gives the width, the padding and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Literal,
    Number(Unit),
    MonthName,
    WeekdayName,
    HalfDay,
    Abbreviation,
    Offset,
    Fraction,
}

/// Longer spellings come before their prefixes.
const SPELLINGS: [(Field, &[&str]); 14] = [
    (Field::MonthName, &["January", "Jan"]),
    (Field::WeekdayName, &["Monday", "Mon"]),
    (Field::Abbreviation, &["MST"]),
    (Field::HalfDay, &["PM", "pm"]),
    (Field::Number(Unit::Year), &["2006"]),
    (Field::Number(Unit::ShortYear), &["06"]),
    (Field::Number(Unit::Hour), &["15"]),
    (Field::Number(Unit::Month), &["01", "1"]),
    (Field::Number(Unit::Day), &["02", "_2", "2"]),
    (Field::Number(Unit::DayOfYear), &["002", "__2"]),
    (Field::Number(Unit::HalfDayHour), &["03", "3"]),
    (Field::Number(Unit::Minute), &["04", "4"]),
    (Field::Number(Unit::Second), &["05", "5"]),
    (
        Field::Offset,
        &[
            "-070000",
            "-07:00:00",
            "-0700",
            "-07:00",
            "-07",
            "Z070000",
            "Z07:00:00",
            "Z0700",
            "Z07:00",
            "Z07",
        ],
    ),
];

/// The field at the start of `layout`, and its length.
fn field_at(layout: &str) -> Option<(Field, usize)> {
    if let Some(digits) = layout.strip_prefix(['.', ',']) {
        let digits = digits.split(|c: char| !c.is_ascii_digit()).next()?;
        let only = |digit| !digits.is_empty() && digits.bytes().all(|byte| byte == digit);
        return (only(b'0') || only(b'9')).then_some((Field::Fraction, digits.len() + 1));
    }
    let (field, spelling) = SPELLINGS.iter().find_map(|(field, spellings)| {
        Some((*field, *spellings.iter().find(|spelling| layout.starts_with(**spelling))?))
    })?;
    let starts_word = matches!(spelling, "Jan" | "Mon")
        && layout[3..].starts_with(|c: char| c.is_ascii_lowercase());
    (!starts_word && !layout.starts_with("_2006")).then_some((field, spelling.len()))
}

pub fn fields(mut layout: &str) -> impl Iterator<Item = (Field, &str)> {
    std::iter::from_fn(move || {
        let (field, length) = field_at(layout).unwrap_or_else(|| {
            let mut starts = layout.char_indices().map(|(at, _)| at);
            let next = starts.find(|&at| field_at(&layout[at..]).is_some());
            (Field::Literal, next.unwrap_or(layout.len()))
        });
        let (spelling, rest) = layout.split_at(length);
        layout = rest;
        (length > 0).then_some((field, spelling))
    })
}

impl Time {
    pub fn format(&self, layout: &str) -> String {
        let civil = self.civil();
        fields(layout).map(|(field, spelling)| civil.spell(field, spelling)).collect()
    }
}

impl Civil {
    pub fn month_name(&self) -> &'static str {
        MONTHS[self.moment.month() as usize - 1]
    }

    pub fn weekday_name(&self) -> &'static str {
        WEEKDAYS[self.moment.weekday().to_sunday_zero_offset() as usize]
    }

    fn number(&self, unit: Unit) -> i64 {
        let moment = self.moment;
        match unit {
            Unit::Year => self.year,
            Unit::ShortYear => self.year.max(0) % 100,
            Unit::Month => moment.month().into(),
            Unit::Day => moment.day().into(),
            Unit::DayOfYear => moment.day_of_year().into(),
            Unit::Hour => moment.hour().into(),
            Unit::HalfDayHour => ((moment.hour() + 11) % 12 + 1).into(),
            Unit::Minute => moment.minute().into(),
            Unit::Second => moment.second().into(),
        }
    }

    fn spell(&self, field: Field, spelling: &str) -> String {
        let width = spelling.len();
        let name = |name: &str| if width == 3 { name[..3].into() } else { name.into() };
        match field {
            Field::Literal => spelling.into(),
            Field::Number(unit) => match self.number(unit) {
                number if spelling.starts_with('_') => format!("{number:width$}"),
                number => format!("{number:00$}", width + usize::from(number < 0)),
            },
            Field::MonthName => name(self.month_name()),
            Field::WeekdayName => name(self.weekday_name()),
            Field::HalfDay if self.moment.hour() >= 12 => spelling.into(),
            Field::HalfDay => spelling.replace('P', "A").replace('p', "a"),
            Field::Abbreviation if self.abbreviation.is_empty() => self.spell_offset("-0700"),
            Field::Abbreviation => self.abbreviation.clone(),
            Field::Offset => self.spell_offset(spelling),
            Field::Fraction => {
                let mut text = format!("{}{:09}", &spelling[..1], self.moment.subsec_nanosecond());
                text.truncate(width);
                if spelling.ends_with('9') {
                    text = text.trim_end_matches('0').trim_end_matches(['.', ',']).into();
                }
                text
            }
        }
    }

    fn spell_offset(&self, spelling: &str) -> String {
        if self.offset == 0 && spelling.starts_with('Z') {
            return "Z".into();
        }
        let size = self.offset.abs();
        let parts = [size / 3600, size / 60 % 60, size % 60].map(|part| format!("{part:02}"));
        let shown = spelling.bytes().filter(u8::is_ascii_digit).count() / 2;
        let sign = if self.offset <= -60 { '-' } else { '+' };
        format!("{sign}{}", parts[..shown].join(if spelling.contains(':') { ":" } else { "" }))
    }
}
