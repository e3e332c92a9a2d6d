//! The OpenTelemetry Collector's components and pipelines.

use super::Check;
use crate::check::{Checker, Setting};
use helmloupe_text::data::Node;
use helmloupe_text::text;

pub const CHECKS: &[Check] = &[
    Check::whole("otel-component", component),
    Check::whole("otel-pipelines", pipelines),
    Check::whole("otel-batch", |checker, batch, _| {
        let number = |it: Setting<'_>| it.text().parse::<u64>().ok();
        let least = batch.get("send_batch_size").map_or(Some(8192), number);
        if let Some((most, least)) = batch.get("send_batch_max_size").zip(least)
            && number(most).is_some_and(|most| most > 0 && most < least)
        {
            let why = format!("`send_batch_max_size` is below `send_batch_size`, which is {least}");
            checker.conflict(most.value, why);
        }
    }),
];

/// A key is a type, and perhaps a name after `/`. Types such as `filelog` have been given a second
/// name with underscores, release by release.
fn component(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    let (within, own) = (checker.here(), setting.name().split('/').next().unwrap_or_default());
    let all = checker.with_parts(within, true).into_iter().flat_map(|it| &it.fields);
    let named = |name: &str| all.clone().find(|it| it.name == name);
    let key = Setting { value: setting.key, ..setting }.part(0..own.len());
    let typed = Setting { key: &key, ..setting };
    match named(own).or_else(|| named(&own.replace('_', ""))) {
        Some(field) if checker.has_in_version(field) => checker.value(&field.kind, setting),
        Some(_) => checker.unknown_here(typed),
        None => checker.unknown_if_slip(within, typed),
    }
}

fn keys<'a>(config: Setting<'a>, sections: &[&str]) -> Vec<&'a Node> {
    sections.iter().flat_map(|it| config.under(it)).map(|it| it.key).collect()
}

/// The collector merges several files, so one that defines no receivers is only a part.
fn pipelines(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    let Some(service) = config.get("service").filter(|_| config.has("receivers")) else { return };
    let started: Vec<_> = service.list("extensions").map(|it| it.value).collect();
    checker.defined("extension", started.iter().copied(), &keys(config, &["extensions"]));
    let roles: [(_, &[&str]); 3] = [
        ("receiver", &["receivers", "connectors"]),
        ("processor", &["processors"]),
        ("exporter", &["exporters", "connectors"]),
    ];
    let pipelines = || service.under("pipelines").filter(|it| it.is_set());
    for pipeline in pipelines() {
        for (noun, sections) in roles {
            let uses = pipeline.list(sections[0]).map(|it| it.value);
            checker.defined(noun, uses, &keys(config, sections));
        }
        let processors = pipeline.list("processors").map(|it| it.value);
        checker.unique("processor in this pipeline", processors);
        checker.needs_one(pipeline, &["receivers"]);
        checker.needs_one(pipeline, &["exporters"]);
    }
    let used = |role: &'static str| pipelines().flat_map(move |it| it.list(role));
    if used("receivers").chain(used("exporters")).any(|it| checker.is_opaque(it.value)) {
        return;
    }
    let use_of = |role, component: Setting<'_>| used(role).find(|it| it.text() == component.name());
    for connector in config.under("connectors") {
        let (at, other) = match (use_of("exporters", connector), use_of("receivers", connector)) {
            (Some(at), None) => (at, "receives from"),
            (None, Some(at)) => (at, "exports to"),
            _ => continue,
        };
        checker.conflict(at.value, text!["no pipeline ", other, " `", at.value.text(), "`"]);
    }
    // Most components are validated whether they run or not. This one is only when it is built.
    for receiver in config.under("receivers").filter(|it| use_of("receivers", *it).is_some()) {
        if matches!(receiver.name().split('/').next(), Some("filelog" | "file_log")) {
            checker.needs_one(receiver, &["include"]);
        }
    }
    for role in ["receivers", "exporters"] {
        let paths = [
            "auth.authenticator",
            "protocols.*.auth.authenticator",
            "sending_queue.storage",
            "storage",
        ];
        let running = config.under(role).filter(|it| use_of(role, *it).is_some());
        let needed = running.flat_map(|it| paths.iter().flat_map(move |path| it.all_at(path)));
        checker.defined("entry of `service.extensions`", needed.map(|it| it.value), &started);
    }
}
