//! The schedule of a CronJob.

use crate::regex::matches;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const DAYS: &str = "sun mon tue wed thu fri sat";
/// Each field's least and greatest number, and the names of its numbers.
const FIELDS: [(u32, u32, &str); 5] =
    [(0, 59, ""), (0, 23, ""), (1, 31, ""), (1, 12, MONTHS), (0, 6, DAYS)];
const NAMED: [&str; 7] = ["yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly"];
const EVERY: &str = r"^every [-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$";

/// What follows the time zone, if it starts with one.
pub fn after_zone(text: &str) -> Option<&str> {
    let zoned = text.strip_prefix("CRON_TZ=").or_else(|| text.strip_prefix("TZ="))?;
    Some(zoned.split_once(' ')?.1.trim())
}

pub fn is_valid(text: &str) -> bool {
    let text = after_zone(text).unwrap_or(text);
    if let Some(name) = text.strip_prefix('@') {
        return NAMED.contains(&name) || matches(EVERY, name);
    }
    let fields = || text.split_whitespace();
    fields().count() == FIELDS.len()
        && fields().zip(FIELDS).all(|(field, numbers)| {
            field.split(',').filter(|it| !it.is_empty()).all(|range| is_range(range, numbers))
        })
}

fn is_range(text: &str, (least, greatest, names): (u32, u32, &str)) -> bool {
    let number = |text: &str| {
        let named = (least..).zip(names.split_whitespace());
        let named = named.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        let number = named.map(|it| it.0).or_else(|| text.parse().ok());
        number.filter(|it| (least..=greatest).contains(it))
    };
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let is_in_order = || number(first).zip(number(last)).is_some_and(|(first, last)| first <= last);
    step.parse::<u64>().is_ok_and(|step| step > 0) && (matches!(first, "*" | "?") || is_in_order())
}
