//! Prometheus' config and rules, and the HTTP client that its relatives share.

use super::Check;
use crate::check::{Checker, Setting};
use crate::units;
use helmloupe_text::text;

pub const CHECKS: &[Check] = &[
    Check::scalar("label-name", "a label's name", label_name),
    Check::text("byte-size", "a size such as 512MB or 1GiB", is_size),
    Check::whole("label-keys", |checker, map, utf8_since| {
        map.entries().for_each(|it| {
            label_name(checker, Setting { value: it.key, key: map.key }, utf8_since)
        });
    }),
    Check::whole("prometheus-timeouts", timeouts),
    Check::whole("prometheus-endpoint", |checker, it, _| {
        timeout_within(checker, it, ["scrapeTimeout", "interval"], None)
    }),
    Check::whole("prometheus-relabeling", relabeling),
    Check::whole("prometheus-rule", rule),
    Check::whole("prometheus-dns", |checker, discovery, _| {
        let is_address =
            |it: Setting<'_>| ["A", "AAAA", "MX", "NS"].contains(&&*it.text().to_uppercase());
        if discovery.get("type").is_some_and(is_address) {
            checker.needs_one(discovery, &["port"]);
        }
    }),
    Check::whole("prometheus-selectors", |checker, discovery, _| {
        let roles = match discovery.get("role").map(Setting::text) {
            Some("pod") => "pod,node",
            Some("service") => "service",
            Some("node") => "node",
            Some("ingress") => "ingress",
            _ => return,
        };
        discovery
            .all_at("selectors.role")
            .into_iter()
            .for_each(|it| checker.one_of(it, roles, false));
    }),
    Check::whole("prometheus-targets", targets),
    Check::text("prometheus-sd-file", "a file name that ends in .json, .yml or .yaml", |text| {
        [".json", ".yml", ".yaml"].iter().any(|end| text.to_lowercase().ends_with(end))
    }),
];

fn is_name(text: &str, more: &str) -> bool {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || more.contains(c);
    !text.is_empty() && !text.starts_with(char::is_numeric) && text.chars().all(is_inside)
}

/// From the version `utf8_since`, any text is one.
fn label_name(checker: &mut Checker<'_>, setting: Setting<'_>, utf8_since: &str) {
    let fits = !checker.is_before(utf8_since) || is_name(setting.text(), "_");
    checker.expect(setting, fits, "a label's name, of letters, digits and `_`");
}

fn is_size(text: &str) -> bool {
    const UNITS: [&str; 13] =
        ["B", "KB", "MB", "GB", "TB", "PB", "EB", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let mut units =
        text.split(|c: char| c.is_ascii_digit() || c == '.').filter(|it| !it.is_empty());
    text == "0"
        || (text.starts_with(char::is_numeric)
            && text.ends_with('B')
            && units.all(|it| UNITS.contains(&it)))
}

fn timeouts(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    const KEYS: [&str; 2] = ["scrape_timeout", "scrape_interval"];
    let global = config.get("global");
    let usual = global.and_then(|it| it.get(KEYS[1])).map_or("1m", Setting::text);
    for section in global.into_iter().chain(config.list("scrape_configs")) {
        timeout_within(checker, section, KEYS, Some(usual));
    }
}

fn timeout_within(
    checker: &mut Checker<'_>,
    section: Setting<'_>,
    keys: [&str; 2],
    usual: Option<&str>,
) {
    let [timeout, interval] = keys.map(|key| section.get(key));
    let interval = interval.map(Setting::text).or(usual).unwrap_or_default();
    if let Some(timeout) = timeout
        && let [Some(long), Some(most @ 1..)] =
            [timeout.text(), interval].map(units::prometheus_duration)
        && long > most
    {
        let why = text![
            "the timeout of ",
            timeout.value.text(),
            " is longer than the interval of ",
            interval
        ];
        checker.conflict(timeout.value, why);
    }
}

fn relabeling(checker: &mut Checker<'_>, rule: Setting<'_>, _: &str) {
    if rule.get("action").is_some_and(|action| checker.is_opaque(action.value)) {
        return;
    }
    let action = rule.get("action").map_or("replace".into(), |it| it.text().to_lowercase());
    let (is_targeted, unwanted): (_, &[&str]) = match action.as_str() {
        "replace" | "hashmod" => (true, &[]),
        "lowercase" | "uppercase" => (true, &["replacement"]),
        "keepequal" | "dropequal" => (true, &["regex", "modulus", "separator", "replacement"]),
        "labeldrop" | "labelkeep" => {
            (false, &["source_labels", "target_label", "modulus", "separator", "replacement"])
        }
        _ => return,
    };
    match rule.get("target_label") {
        None if is_targeted => {
            checker.missing(rule, format!("`target_label` for the action {action}"))
        }
        Some(target) if is_targeted && !target.text().contains('$') => {
            label_name(checker, target, "3.0")
        }
        _ => {}
    }
    if action == "hashmod" {
        checker.needs_one(rule, &["modulus"]);
    }
    let is_default = |it: &Setting<'_>| {
        matches!(
            (it.name(), it.text()),
            ("replacement", "$1") | ("separator", ";") | ("modulus", "0") | ("regex", "(.*)")
        )
    };
    for setting in unwanted.iter().filter_map(|key| rule.get(key)).filter(|it| !is_default(it)) {
        checker.conflict(setting.key, format!("the action {action} takes no `{}`", setting.name()));
    }
}

fn rule(checker: &mut Checker<'_>, rule: Setting<'_>, _: &str) {
    let Some(record) = rule.get("record") else { return };
    let is_empty = |it: &Setting<'_>| {
        units::prometheus_duration(it.text()) == Some(0)
            || (it.value.is_map() && it.entries().count() == 0)
    };
    for setting in ["annotations", "for", "keep_firing_for"].iter().filter_map(|key| rule.get(key))
    {
        if !is_empty(&setting) {
            checker
                .conflict(setting.key, format!("a recording rule takes no `{}`", setting.name()));
        }
    }
    let fits = match checker.is_before("3.0") {
        true => is_name(record.text(), "_:"),
        false => !record.text().contains(['{', '}']),
    };
    checker.expect(record, fits, "a metric's name");
}

/// Relabeling may turn any text into an address, as it does for the blackbox exporter.
fn targets(checker: &mut Checker<'_>, job: Setting<'_>, _: &str) {
    if !job.has("relabel_configs") {
        for target in job.list("static_configs").flat_map(|group| group.list("targets")) {
            checker.expect(
                target,
                !target.text().contains('/'),
                "a host and a port, without a scheme or a path",
            );
        }
    }
}
