//! Where one setting chooses what others may be, and the few checks of programs that have no more.

use super::Check;
use crate::check::{Checker, Setting};
use helmloupe_template::Duration;
use helmloupe_text::data::Type;

pub const CHECKS: &[Check] = &[
    Check::whole("thanos-provider", |checker, bucket, _| {
        let types = checker.with_parts("providers", false);
        let provider = bucket
            .get("type")
            .and_then(|it| checker.look_up(&types, &it.text().to_uppercase()).pop());
        if let Some((provider, config)) = provider.zip(bucket.get("config")) {
            checker.value(&provider.kind, config);
        }
    }),
    Check::whole("fluent-bit-plugin", fluent_bit_plugin),
    Check::whole("registry-storage", |checker, storage, _| {
        let shared = ["maintenance", "cache", "delete", "redirect", "tag"];
        if let Some(second) = storage.entries().filter(|it| !shared.contains(&it.name())).nth(1) {
            checker.conflict(second.key, "`storage` has more than one driver");
        }
    }),
    Check::whole("grafana-default", |checker, file, _| {
        let defaults =
            file.list("datasources").filter(|it| it.get("orgId").is_none_or(|it| it.text() == "1"));
        if let Some(second) =
            defaults.filter_map(|it| it.get("isDefault")).filter(|it| it.text() == "true").nth(1)
        {
            checker.conflict(second.key, "two data sources are the default");
        }
    }),
    Check::scalar("quoted", "a string", |checker, setting, _| {
        let is_string = setting.value.kind() == Some(Type::String);
        checker.expect(setting, is_string, "a string, so this needs quotes");
    }),
    // A key that the server does not know is a variable, as long as something uses it.
    Check::whole("nats-variable", |checker, setting, _| {
        if !checker.source.to_str().contains(&format!("${}", setting.name())) {
            checker.unknown_here(setting);
        }
    }),
    Check::whole("vault-listener", |checker, listener, _| {
        checker.one_of(Setting { value: listener.key, ..listener }, "tcp,unix", true);
    }),
    Check::text("vault-duration", "a duration such as 30s, 768h or 32d, or seconds", |text| {
        let is_number = |text: &str| text.parse::<f64>().is_ok();
        text.is_empty()
            || is_number(text.strip_suffix('d').unwrap_or(text))
            || Duration::parse(text).is_ok()
    }),
];

/// `plugins` is the type that has each plugin's properties under its name.
fn fluent_bit_plugin(checker: &mut Checker<'_>, section: Setting<'_>, plugins: &'static str) {
    let Some(name) = section.entries().find(|it| it.name().eq_ignore_ascii_case("name")) else {
        return checker.missing(section, "`Name`");
    };
    match checker.look_up(&checker.with_parts(plugins, false), name.text()).pop() {
        Some(plugin) => checker.value(&plugin.kind, section),
        None => checker.unknown_if_slip(plugins, Setting { key: name.value, ..name }),
    }
}
