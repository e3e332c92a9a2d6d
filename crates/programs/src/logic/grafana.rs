//! The sections of grafana.ini, and Grafana's provisioning.

use super::Check;
use crate::check::{Checker, Setting};
use crate::table::Kind;
use crate::{Outcome, units};
use helmloupe_template::Duration;
use helmloupe_text::text;

pub const CHECKS: &[Check] = &[
    Check::whole("grafana-other-section", other_section),
    Check::whole("grafana-datasources", datasources),
    Check::whole("grafana-old-name", |checker, setting, _| {
        if checker.root.get("apiVersion").is_some() {
            checker.unknown_here(setting);
        }
    }),
    Check::whole("grafana-smtp", |checker, smtp, _| {
        let is_on = smtp.get("enabled").is_some_and(|it| it.text().eq_ignore_ascii_case("true"));
        if let Some(host) = smtp.get("host").filter(|_| is_on) {
            checker.value(&Kind::named("host-port"), host);
        }
    }),
    Check::whole("grafana-json-data", json_data),
    Check::whole("grafana-provider", |checker, provider, _| {
        let mirrors = provider.all_at("options.foldersFromFilesStructure").pop();
        if let Some(mirrors) = mirrors.filter(|it| it.is_true())
            && provider.has("folder")
            && provider.has("folderUid")
        {
            let why = "`foldersFromFilesStructure` is set beside `folder` and `folderUid`";
            checker.conflict(mirrors.key, why);
        }
    }),
    Check::whole("grafana-condition", |checker, rule, _| {
        let queries: Vec<_> = rule.all_at("data.refId").iter().map(|it| it.value).collect();
        checker.defined("query", rule.get("condition").map(|it| it.value), &queries);
    }),
    Check::text("grafana-duration", "a duration such as 30m, 12h, 7d, 2w or 1M", |text| {
        let (number, unit) = units::number_and_unit(text);
        let is_days = number.parse::<u64>().is_ok() && ["d", "w", "M", "y"].contains(&unit);
        text.is_empty() || is_days || Duration::parse(text).is_ok()
    }),
];

/// For a key that its section lacks, and one before the first section.
fn other_section(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    if setting.value.is_map() {
        return checker.unknown_if_slip(checker.here(), setting);
    }
    let sections = checker.with_parts("ini", false).into_iter().flat_map(|it| &it.fields);
    let mut holders = sections.filter(|section| {
        section.kind.inner_type().is_some_and(|it| checker.has_field(it, setting.name()))
    });
    // A single word, such as `domain`, may well be a setting of several sections.
    match (holders.next(), holders.next()) {
        (Some(only), None) if setting.name().contains('_') => checker.misplaced(setting, only.name),
        _ => checker.unknown_here(setting),
    }
}

/// A file without `apiVersion` has the oldest format, whose names are `json_data` and the like.
fn datasources(checker: &mut Checker<'_>, file: Setting<'_>, _: &str) {
    let own =
        file.list("datasources").filter(|it| it.get("orgId").is_none_or(|it| it.text() == "1"));
    let mut defaults = own.filter_map(|it| it.get("isDefault")).filter(|it| it.text() == "true");
    if file.has("apiVersion") {
        if let Some(second) = defaults.nth(1) {
            checker.conflict(second.key, "two data sources are the default");
        }
    } else if let Some(newer) = file.list("datasources").flat_map(Setting::entries).find(|it| {
        ["jsonData", "secureJsonData", "basicAuth", "isDefault", "uid"].contains(&it.name())
    }) {
        let why = text!["`", newer.key.text(), "` is read only in a file with `apiVersion: 1`"];
        checker.with_outcome(Outcome::Ignored, |it| it.conflict(newer.key, why));
    }
}

/// Links have variables of their own, such as `${__value.raw}`, which are filled in much later.
fn json_data(checker: &mut Checker<'_>, data: Setting<'_>, _: &str) {
    checker.value(&Kind::Any, data);
    data.value.walk(&mut |_, node| {
        let spelling = checker.source.as_bytes().get(node.range()).unwrap_or_default();
        let spelling = String::from_utf8_lossy(spelling).replace("$$", "");
        if node.as_scalar().is_some() && spelling.contains("${__") {
            let why = "`${__…}` is taken for an environment variable unless it begins with `$$`";
            checker.with_outcome(Outcome::Misread, |it| it.conflict(node, why));
        }
    });
}
