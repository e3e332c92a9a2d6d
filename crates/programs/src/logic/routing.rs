//! References inside a config: Traefik's routers, and the OpenTelemetry Collector's pipelines.

use super::Check;
use crate::Outcome;
use crate::check::{Checker, Setting};
use helmloupe_text::data::Node;

pub const CHECKS: &[Check] =
    &[Check::whole("traefik-routers", routers), Check::whole("otel-pipelines", pipelines)];

fn keys<'a>(config: Setting<'a>, sections: &[&str]) -> Vec<&'a Node> {
    sections
        .iter()
        .filter_map(|it| config.get(it))
        .flat_map(Setting::entries)
        .map(|it| it.key)
        .collect()
}

/// A name with an `@` is another provider's, and a file without services may share another's.
fn routers(checker: &mut Checker<'_>, protocol: Setting<'_>, _: &str) {
    let routers = || protocol.get("routers").into_iter().flat_map(Setting::entries);
    let services: Vec<_> = routers().filter_map(|it| it.get("service")).collect();
    let middlewares = routers().flat_map(|it| it.list("middlewares")).collect();
    for (noun, section, uses) in
        [("service", "services", services), ("middleware", "middlewares", middlewares)]
    {
        let defined = keys(protocol, &[section]);
        let own = uses.into_iter().filter(|it| !it.text().contains('@')).map(|it| it.value);
        if !defined.is_empty() {
            checker.with_outcome(Outcome::Dropped, |checker| checker.defined(noun, own, &defined));
        }
    }
}

/// The collector merges several files, so one that defines no receivers is only a part.
fn pipelines(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    let Some(service) = config.get("service").filter(|_| config.has("receivers")) else { return };
    checker.defined(
        "extension",
        service.list("extensions").map(|it| it.value),
        &keys(config, &["extensions"]),
    );
    for pipeline in
        service.get("pipelines").into_iter().flat_map(Setting::entries).filter(|it| it.is_set())
    {
        let roles: [(_, &[&str]); 3] = [
            ("receiver", &["receivers", "connectors"]),
            ("processor", &["processors"]),
            ("exporter", &["exporters", "connectors"]),
        ];
        for (noun, sections) in roles {
            checker.defined(
                noun,
                pipeline.list(sections[0]).map(|it| it.value),
                &keys(config, sections),
            );
        }
        checker
            .unique("processor in this pipeline", pipeline.list("processors").map(|it| it.value));
        checker.needs_one(pipeline, &["receivers"]);
        checker.needs_one(pipeline, &["exporters"]);
    }
}
