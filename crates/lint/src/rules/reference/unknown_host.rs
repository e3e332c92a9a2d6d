use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::words::words;
use crate::finding::{Report, Severity};
use crate::rules::escape::Verbatim;
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_kube::{Objects, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Text, text};

rule! {
    /// A host in a config, a variable or an argument is almost the name of one of the release's
    /// Services.
    ///
    /// The name does not resolve. Usually it is built from the release's name while the Service
    /// follows `fullnameOverride`, lacks an ending such as `-master`, or has a namespace hard-coded.
    /// A host that is like no Service of the release is left alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: {{ .Release.Name }}-redis-master
    /// spec:
    ///   ports:
    ///     - port: 6379
    /// ```
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: shop
    /// data:
    ///   CACHE_URL: redis://{{ .Release.Name }}-redis:6379
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: shop
    /// data:
    ///   CACHE_URL: redis://{{ .Release.Name }}-redis-master:6379
    /// ```
    pub struct UnknownHost = "reference/unknown-host";
}

/// Longer entries are dashboards and other data.
const LONGEST_CONFIG: usize = 32 << 10;

/// How the names of settings end that hold a host.
const HOST_KEYS: [&str; 7] = ["host", "hosts", "hostname", "addr", "address", "server", "endpoint"];

/// What charts add to a name for one of several Services of the same pods.
const ENDINGS: [&str; 8] =
    ["master", "primary", "headless", "hl", "server", "service", "svc", "http"];

/// After these, the name is a bucket's.
const BUCKETS: [&str; 5] = ["s3://", "s3a://", "gs://", "gcs://", "azure://"];

impl Rule for UnknownHost {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let services: Vec<_> =
            analysis.resources.iter().filter(|it| it.is_core("Service")).collect();
        if services.is_empty() || !analysis.is_whole() || analysis.input.neighbours.has_gaps {
            return;
        }
        let objects = analysis.objects();
        let search = Search { analysis, objects: &objects, services };
        let entries = analysis.configs().filter(|(_, it)| it.slot == Slot::Entry);
        let entries = entries.filter(|(_, it)| it.text.len() <= LONGEST_CONFIG);
        let in_containers = Verbatim::all(analysis).filter(|it| !matches!(it, Verbatim::Entry(_)));
        let mut reported = FxHashSet::default();
        for string in entries.map(|(id, _)| Verbatim::Entry(id)).chain(in_containers) {
            let (Some(from), text) = (string.resource(analysis), string.text(analysis)) else {
                continue;
            };
            let namespace = objects.namespace_of(from);
            for word in words(text.as_bytes(), |it| matches!(it, b'.' | b'_' | b'-')) {
                let is_host = is_host(text, &word, || string.title(analysis));
                let host = is_host.then(|| Host::at(text, word.clone(), namespace)).flatten();
                let Some((host, meant)) =
                    host.and_then(|it| search.meant(&it).map(|meant| (it, meant)))
                else {
                    continue;
                };
                let (Some(name), given) = (meant.node.at(&["metadata", "name"]), text.slice(word))
                else {
                    continue;
                };
                if !reported.insert(given.clone()) {
                    continue;
                }
                let message = text!["no Service has the host name ", wording::quoted(&given)];
                let mut help = text!["the release has ", wording::quoted(name.text())];
                if host.namespace != objects.namespace_of(meant) {
                    help =
                        text![help, format!(" in the namespace `{}`", objects.namespace_of(meant))];
                }
                let last = host.range.end - 1;
                let first = text.origin_at(host.range.start).filter(|it| it.carries_value());
                let finding = string
                    .report(analysis, report, Severity::Warning, last, message)
                    .related(text.spelt_at(last..last + 1), "written here")
                    .related(meant.span_of(name), "the Service is named here")
                    .compared(name.text().clone(), text.slice(host.range))
                    .help(help);
                if let Some(origin) = first {
                    finding.origin(origin);
                }
            }
        }
    }
}

/// Whether what is around a word shows that it is a host, and the whole of one. `title` is what the
/// whole text goes by.
fn is_host(text: &Text, word: &Range<usize>, title: impl Fn() -> String) -> bool {
    let bytes = text.as_bytes();
    let (before, after) = (&bytes[..word.start], &bytes[word.end..]);
    let is_part = matches!(before.last(), Some(b'$' | b'}' | b')' | b'%' | b'*' | b'>' | b'\\'))
        || matches!(
            after.first(),
            Some(b'$' | b'{' | b'(' | b'%' | b'*' | b'<' | b'[' | b'@' | b'\\' | b'=')
        );
    if is_part || word.len() < 4 || !bytes[word.start].is_ascii_lowercase() {
        return false;
    }
    let port = after.strip_prefix(b":").map(|rest| {
        let digits = rest.iter().take_while(|it| it.is_ascii_digit()).count();
        digits > 1
            && !rest.get(digits).is_some_and(|it| it.is_ascii_alphabetic() || b".-@".contains(it))
    });
    if before.ends_with(b"://") {
        let has_login =
            || after.iter().take_while(|it| !b"/ \n".contains(it)).any(|it| *it == b'@');
        return !has_login() && !BUCKETS.iter().any(|it| before.ends_with(it.as_bytes()));
    }
    if let Some(has_port) = port {
        return has_port && !before.ends_with(b"/");
    }
    let is_between = |byte: &&u8| b" =:\"'".contains(byte);
    let key = &before[..before.len() - before.iter().rev().take_while(is_between).count()];
    let names_host = |key: &[u8]| {
        let ends_in = |it: &&str| {
            key.len().checked_sub(it.len()).map(|at| key[at..].eq_ignore_ascii_case(it.as_bytes()))
        };
        HOST_KEYS.iter().any(|it| ends_in(it) == Some(true))
    };
    let is_setting = || before[key.len()..].iter().any(|it| b"=:".contains(it)) && names_host(key);
    bytes[word.clone()].array_windows().any(|it| it == b".svc")
        || (before.ends_with(b"@") && after.starts_with(b"/"))
        || is_setting()
        || (word.len() == bytes.len() && names_host(title().as_bytes()))
}

/// A name in the cluster's DNS.
struct Host<'a> {
    text: &'a Text,
    /// Where its Service is named.
    range: Range<usize>,
    service: &'a str,
    namespace: &'a str,
}

impl<'a> Host<'a> {
    fn at(text: &'a Text, word: Range<usize>, own_namespace: &'a str) -> Option<Self> {
        let name = str::from_utf8(&text.as_bytes()[word.clone()]).ok()?;
        let labels: Vec<_> = name.split('.').collect();
        let is_pod =
            |label: &str| label.rsplit_once('-').is_some_and(|it| it.1.parse::<u32>().is_ok());
        let (at, namespace) = match (labels.iter().position(|it| *it == "svc"), &labels[..]) {
            (Some(svc), _) => (svc.checked_sub(2)?, labels[svc - 1]),
            (_, [only]) if !is_pod(only) => (0, own_namespace),
            (_, [_, last] | [_, _, last]) if *last == own_namespace => (labels.len() - 2, *last),
            (_, [pod, _]) if is_pod(pod) => (1, own_namespace),
            _ => return None,
        };
        let start = word.start + labels[..at].iter().map(|it| it.len() + 1).sum::<usize>();
        let service = Some(labels[at]).filter(|it| !it.ends_with('-') && !it.contains('_'))?;
        Some(Self { text, range: start..start + service.len(), service, namespace })
    }

    /// What follows the `fullnameOverride` that it starts with.
    fn after_override(&self) -> Option<&'a str> {
        let run = self.text.runs_in(self.range.clone()).first()?;
        run.origin.value()?.path.keys().next().filter(|key| key.ends_with("ameOverride"))?;
        self.service.get(run.range().end - self.range.start..).filter(|it| it.starts_with('-'))
    }

    /// Whether the user, and not the chart, says which namespace it is in.
    fn has_users_namespace(&self) -> bool {
        let value = self.text.origin_at(self.range.end + 1).and_then(Origin::value);
        value.is_some_and(|it| it.layer == Layer::User)
    }
}

struct Search<'a> {
    analysis: &'a Analysis,
    objects: &'a Objects<'a>,
    services: Vec<&'a Resource>,
}

impl<'a> Search<'a> {
    /// The Service that a host was meant to name, if it names none.
    fn meant(&self, host: &Host<'_>) -> Option<&'a Resource> {
        let is_there = |it: &Resource| self.objects.namespace_of(it) == host.namespace;
        let mut known = self
            .services
            .iter()
            .copied()
            .chain(self.objects.in_cluster(host.namespace, host.service));
        if known.any(|it| it.kind() == "Service" && it.name() == host.service && is_there(it)) {
            return None;
        }
        let release = self.analysis.input.options.release.as_str();
        let ranked = self.services.iter().copied().filter_map(|service| {
            let rank = match is_there(service) {
                true => likeness(host, service.name(), release)?,
                false => {
                    let is_it = service.name() == host.service && host.service.starts_with(release);
                    (is_it && !host.has_users_namespace()).then_some(0)?
                }
            };
            Some((rank, service.name().len(), service))
        });
        let (.., meant) = ranked.min_by_key(|(rank, length, _)| (*rank, *length))?;
        (!self.may_resolve_otherwise(host)).then_some(meant)
    }

    /// As a Service that an operator makes, a group of servers in a proxy's config, or an alias.
    fn may_resolve_otherwise(&self, host: &Host<'_>) -> bool {
        const MAKE_NO_SERVICES: [&str; 7] =
            ["Monitor", "Rule", "Route", "Certificate", "Issuer", "Policy", "Secret"];
        let may_make_it = |it: &Resource| {
            let aliases = it.pod().and_then(|pod| pod.spec.get("hostAliases"));
            let mut aliases = aliases
                .into_iter()
                .flat_map(Node::items)
                .filter_map(|it| it.get("hostnames"))
                .flat_map(Node::items);
            let is_operated = !it.is_built_in()
                && !MAKE_NO_SERVICES.iter().any(|end| it.kind().ends_with(end))
                && host.service.contains(it.name());
            is_operated || aliases.any(|alias| alias.text() == host.service)
        };
        let group = format!("upstream {}", host.service);
        self.analysis.resources.iter().any(|it| {
            may_make_it(it) || memmem::find(it.text.as_bytes(), group.as_bytes()).is_some()
        })
    }
}

/// How a host differs from a Service's name, if it can be meant as that. The surest is the lowest.
fn likeness(host: &Host<'_>, service: &str, release: &str) -> Option<u8> {
    let name = host.service;
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|more| match more.strip_prefix('-') {
            Some(ending) => ENDINGS.contains(&ending),
            // `postgres` and `postgresql`, `mongo` and `mongodb`
            None => more.len() == 2 && more.bytes().all(|it| it.is_ascii_lowercase()),
        })
    };
    let own_part = name.strip_prefix(release).filter(|it| it.starts_with('-'));
    let own_part = own_part.or_else(|| host.after_override());
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    if own_part.is_some() && (extends(service, name) || extends(name, service)) {
        Some(0)
    } else if own_part.is_some_and(|it| service.ends_with(it) || service == &it[1..]) {
        Some(1)
    } else if service.strip_prefix(release).and_then(|it| it.strip_prefix('-')) == Some(name) {
        Some(2)
    } else {
        let slips = if own_part.is_some() && name.len() > 10 { 2 } else { 1 };
        let is_slip = name.len() > 6 && strsim::osa_distance(name, service) <= slips;
        (is_slip && digits(name) == digits(service)).then_some(3)
    }
}
