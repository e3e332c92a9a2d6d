//! The references in Traefik's configs.

use super::Check;
use crate::Outcome;
use crate::check::{Checker, Setting};
use crate::languages::traefik_rule;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};

pub const CHECKS: &[Check] = &[
    Check::whole("traefik-references", references),
    Check::whole("traefik-entry-points", entry_points),
    // Unlike those further in, an outermost key that it does not know is ignored.
    Check::whole("traefik-other-key", |checker, setting, _| {
        let inner = checker.style.unknown.replace(Outcome::Ignored);
        checker.unknown_if_slip(checker.here(), setting);
        checker.style.unknown = inner;
    }),
    Check::whole("traefik-router", |checker, router, _| {
        let is_parent = || checker.source.to_str().to_lowercase().contains("parentrefs");
        if router.get_any_case("service").is_none() && !is_parent() {
            checker.missing(router, "`service`");
        }
        started_entry_points(checker, router);
        if checker.is_since("3.0")
            && !checker.flags.is_empty()
            && !["defaultrulesyntax", "configfile"].iter().any(|it| checker.has_flag(it))
            && router.get_any_case("ruleSyntax").is_none()
            && let Some(rule) = router.get_any_case("rule")
        {
            traefik_rule::version_2(checker, rule);
        }
    }),
    // A service or a middleware is of one type, and a service may have middlewares beside that.
    Check::whole("traefik-one-type", |checker, whole, _| {
        let mut types = whole.entries().filter(|it| !it.name().eq_ignore_ascii_case("middlewares"));
        if let Some(second) = types.nth(1) {
            checker.conflict(second.key, "one service or middleware has two types");
        }
    }),
];

/// What is named, the section that defines it, and the paths of its uses.
const REFERENCES: [(&str, &str, &[&str]); 3] = [
    (
        "service",
        "services.*",
        &[
            "routers.*.service",
            "services.*.weighted.services.name",
            "services.*.mirroring.service",
            "services.*.mirroring.mirrors.name",
            "services.*.failover.service",
            "services.*.failover.fallback",
            "middlewares.*.errors.service",
        ],
    ),
    ("middleware", "middlewares.*", &["routers.*.middlewares", "middlewares.*.chain.middlewares"]),
    ("transport", "serversTransports.*", &["services.*.loadBalancer.serversTransport"]),
];

/// A name with an `@` is another provider's, and a file without services may share another's.
fn references(checker: &mut Checker<'_>, protocol: Setting<'_>, _: &str) {
    for (noun, section, paths) in REFERENCES {
        let defined: Vec<_> = protocol.all_at(section).iter().map(|it| it.key).collect();
        let uses = paths.iter().flat_map(|path| protocol.all_at(path));
        let own = uses.filter(|it| !it.text().contains('@')).map(|it| it.value);
        if !defined.is_empty() {
            checker.defined(noun, own, &defined);
        }
    }
}

/// Traefik adds the entry point `traefik` itself. A redirection may name a port instead.
fn entry_points(checker: &mut Checker<'_>, config: Setting<'_>, _: &str) {
    let defined: Vec<_> = config.all_at("entryPoints.*").iter().map(|it| it.key).collect();
    let paths = [
        "ping.entryPoint",
        "metrics.prometheus.entryPoint",
        "entryPoints.*.http.redirections.entryPoint.to",
        "certificatesResolvers.*.acme.httpChallenge.entryPoint",
    ];
    let uses = paths.iter().flat_map(|path| config.all_at(path));
    let own = uses.filter(|it| it.text() != "traefik" && !it.text().starts_with(':'));
    if !defined.is_empty() {
        let own = own.map(|it| it.value);
        checker.with_outcome(Outcome::Dropped, |it| it.defined("entry point", own, &defined));
    }
}

/// Where flags define the entry points, a router may use only those.
fn started_entry_points(checker: &mut Checker<'_>, router: Setting<'_>) {
    let names =
        checker.flags.iter().filter_map(|it| it.strip_prefix("entrypoints.")?.split('.').next());
    let names: Vec<_> = names.chain(["traefik"]).collect();
    if names.len() > 1 && !checker.has_flag("configfile") {
        let node = |name: &&str| Node::string(Text::plain(name), Style::Plain, 0..0);
        let defined: Vec<_> = names.iter().map(node).collect();
        let uses = router.all_at("entryPoints").into_iter();
        let others = uses
            .filter(|it| !it.text().contains(',') && !names.contains(&&*it.text().to_lowercase()));
        checker.defined("entry point", others.map(|it| it.value), &Vec::from_iter(&defined));
    }
}
