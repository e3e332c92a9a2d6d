//! Loki's schema and sizes, and what its retention needs.

use super::Check;
use crate::check::{Checker, Setting};
use crate::units;

pub const CHECKS: &[Check] = &[
    Check::text("loki-date", "a date such as 2024-04-01", |text| date(text).is_some()),
    Check::text("loki-size", "a whole size such as 512KB or 3MB", |text| {
        let (number, unit) = units::number_and_unit(text);
        let unit = unit.trim().to_lowercase();
        let is_spelt_out =
            ["byte", "kilo", "mega", "giga", "tera", "peta"].iter().any(|it| unit.starts_with(it));
        let is_short = matches!(unit.trim_start_matches(['k', 'm', 'g', 't', 'p', 'e']), "" | "b");
        !number.contains('.') && (is_spelt_out || is_short)
    }),
    Check::whole("loki-schema", schema),
    Check::whole("loki-retention", |checker, compactor, _| {
        if compactor.get("retention_enabled").is_some_and(Setting::is_true)
            && checker.is_since("3.0")
            && !checker.has_flag("delete-request-store")
        {
            checker.needs_one(compactor, &["delete_request_store"]);
        }
    }),
];

fn date(text: &str) -> Option<[u16; 3]> {
    let [year, month, day] = Vec::from_iter(text.split('-'))[..] else { return None };
    let date = [year.parse().ok()?, month.parse().ok()?, day.parse().ok()?];
    let is_padded = [year, month, day].map(str::len) == [4, 2, 2];
    (is_padded && (1..=12).contains(&date[1]) && (1..=31).contains(&date[2])).then_some(date)
}

fn schema(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    let periods = config.all_at("schema_config.configs");
    let starts: Vec<_> = periods.iter().filter_map(|it| it.get("from")).collect();
    for [one, next] in starts.array_windows() {
        if date(one.text()).zip(date(next.text())).is_some_and(|(one, next)| one >= next) {
            checker.conflict(next.value, "a period does not begin after the one before it");
        }
    }
    let is = |period: &Setting<'_>, key, word| period.get(key).is_some_and(|it| it.text() == word);
    for period in periods.iter().filter(|it| is(it, "store", "tsdb")) {
        for length in period.all_at("index.period") {
            let fits = units::prometheus_duration(length.text()).is_none_or(|it| it == 86_400_000);
            checker.expect(length, fits, "24h, since the store is tsdb");
        }
    }
    // Which period is in force depends on the day, so this is said only if none will do.
    let is_old = |it: &Setting<'_>| {
        is(it, "store", "boltdb-shipper")
            || ["v9", "v10", "v11", "v12"].iter().any(|old| is(it, "schema", old))
    };
    let allows =
        config.all_at("limits_config.allow_structured_metadata").pop().is_none_or(Setting::is_true);
    if let Some(schema) = periods.last().and_then(|it| it.get("schema"))
        && periods.iter().all(is_old)
        && allows
        && checker.is_since("3.0")
        && !checker.has_flag("allow-structured-metadata")
    {
        let why =
            "structured metadata needs tsdb and schema v13, or `allow_structured_metadata: false`";
        checker.conflict(schema.value, why);
    }
}
