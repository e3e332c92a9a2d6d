//! Alertmanager: routes and their receivers, and what a receiver takes from `global`.

use super::Check;
use crate::Outcome;
use crate::check::{Checker, Setting};
use crate::languages::go_template;

pub const CHECKS: &[Check] = &[
    Check::whole("alertmanager-routes", routes),
    Check::whole("alertmanager-global", global),
    Check::whole("alertmanager-templates", |checker, receiver, _| {
        let integrations = receiver.entries().filter(|it| it.value.is_list());
        checker.with_outcome(Outcome::Fails, |checker| {
            integrations.for_each(|it| templates(checker, it))
        });
    }),
    Check::text("time-of-day", "a time such as 09:00", |text| minutes(text).is_some()),
    Check::whole("time-range", |checker, range, _| {
        let [start, end] =
            ["start_time", "end_time"].map(|key| range.get(key).and_then(|it| minutes(it.text())));
        if let Some((start, end)) = start.zip(end)
            && start >= end
        {
            checker.conflict(range.value, "`start_time` is not before `end_time`");
        }
    }),
    Check::text("weekdays", "a day, or days from Sunday on such as monday:friday", |text| {
        is_range(text, |day| WEEKDAYS.split(',').position(|it| it.eq_ignore_ascii_case(day)))
    }),
    // Days below 0 count from the month's end.
    Check::text("days-of-month", "a day from 1 to 31 or -1 to -31, or days such as 1:5", |text| {
        let day =
            |it: &str| it.parse::<i8>().ok().filter(|day| (1..=31).contains(&day.unsigned_abs()));
        text.splitn(2, ':').all(|it| day(it).is_some())
    }),
    Check::text("years", "a year, or years such as 2026:2028", |text| {
        is_range(text, |it| it.parse().ok())
    }),
    Check::text("months", "a month, or months such as may:august", |text| {
        let named = |month: &str| MONTHS.split(',').position(|it| it.eq_ignore_ascii_case(month));
        is_range(text, |month| named(month).map(|at| at + 1).or_else(|| month.parse().ok()))
    }),
];

const WEEKDAYS: &str = "sunday,monday,tuesday,wednesday,thursday,friday,saturday";
const MONTHS: &str =
    "january,february,march,april,may,june,july,august,september,october,november,december";

fn is_range(text: &str, position: impl Fn(&str) -> Option<usize>) -> bool {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    position(first).zip(position(last)).is_some_and(|(first, last)| first <= last)
}

fn minutes(time: &str) -> Option<u16> {
    let (hours, minutes) =
        time.split_once(':').filter(|_| time.len() == 5 && !time.contains('+'))?;
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u16>().ok()?);
    Some(u16::from(hours) * 60 + minutes).filter(|all| minutes < 60 && *all <= 24 * 60)
}

fn routes(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    let Some(root) = config.get("route").filter(|it| it.value.is_map()) else { return };
    checker.needs_one(root, &["receiver"]);
    let below_only =
        ["match", "match_re", "matchers", "mute_time_intervals", "active_time_intervals"];
    let is_filled = |it: &Setting<'_>| it.entries().chain(it.items()).next().is_some();
    let unwanted = below_only.iter().filter_map(|key| root.get(key)).filter(is_filled);
    for setting in unwanted.chain(root.get("continue").filter(|it| it.is_true())) {
        checker.conflict(setting.key, format!("the outermost route takes no `{}`", setting.name()));
    }
    let (mut all, mut at) = (vec![root], 0);
    while let Some(&route) = all.get(at) {
        all.extend(route.list("routes"));
        at += 1;
        route_alone(checker, route);
    }
    let names = |keys: &[&str]| -> Vec<_> {
        keys.iter()
            .flat_map(|key| config.list(key))
            .filter_map(|it| Some(it.get("name")?.value))
            .collect()
    };
    let receivers = all.iter().filter_map(|route| Some(route.get("receiver")?.value));
    checker.defined("receiver", receivers, &names(&["receivers"]));
    let intervals = names(&["mute_time_intervals", "time_intervals"]);
    checker.unique("time interval", intervals.iter().copied());
    let used = all
        .iter()
        .flat_map(|it| it.list("mute_time_intervals").chain(it.list("active_time_intervals")));
    checker.defined("time interval", used.map(|it| it.value), &intervals);
}

fn route_alone(checker: &mut Checker<'_>, route: Setting<'_>) {
    let labels = || route.list("group_by").filter(|label| label.text() != "...");
    checker.unique("label in `group_by`", labels().map(|label| label.value));
    if let Some(all) = route.list("group_by").find(|label| label.text() == "...")
        && labels().next().is_some()
    {
        checker.conflict(all.value, "`group_by` has both `...` and other labels");
    }
    for interval in ["group_interval", "repeat_interval"].iter().filter_map(|key| route.get(key)) {
        let is_zero = crate::units::prometheus_duration(interval.text()) == Some(0);
        checker.expect(interval, !is_zero, "a duration above 0");
    }
}

/// `alertmanager-global:PREFIX,KEY…`: one of the keys is set, or in `global` after the prefix.
fn global(checker: &mut Checker<'_>, receiver: Setting<'_>, argument: &'static str) {
    let mut keys = argument.split(',');
    let (prefix, first) =
        (keys.next().unwrap_or_default(), keys.clone().next().unwrap_or_default());
    let global = checker.root.get("global").map(|value| Setting { value, ..receiver });
    let is_set =
        |key: &str| receiver.has(key) || global.is_some_and(|it| it.has(&format!("{prefix}{key}")));
    if !keys.any(is_set) && !global.is_some_and(|it| checker.is_opaque(it.value)) {
        checker.missing(receiver, format!("`{first}`, or `{prefix}{first}` in `global`"));
    }
}

/// Nearly every string of a receiver is a template, which is parsed only when an alert is sent.
fn templates(checker: &mut Checker<'_>, setting: Setting<'_>) {
    if !["password", "secret", "token", "_key", "_config"]
        .iter()
        .any(|end| setting.name().ends_with(end))
    {
        go_template(checker, setting, "notification-template");
        setting.items().chain(setting.entries()).for_each(|inner| templates(checker, inner));
    }
}
