use std::ops::Range;

use rustc_hash::FxHashSet;

use super::ports;
use super::rule::ChangeRule;
use super::superseded::{self, Sort, Superseded};
use crate::finding::{Report, Severity};
use crate::rules::wording::quoted;
use helmloupe_analysis::diff::{Diff, Kind, Pair, Trail};
use helmloupe_text::data::Node;
use helmloupe_text::text;
use helmloupe_text::{Layer, Span, Text, ValueOrigin, ValuePath};

rule! {
    /// A host, a domain, a name or a port changed in one place, and another still has the old one.
    ///
    /// The upgrade succeeds, and something goes on pointing at what is no longer there. The finding
    /// names the value that still supplies it, or the template in which it is hard-coded.
    ///
    /// A name counts where it stands as a host, or where one of your own values supplies it. A port
    /// counts beside the host or Service that had it, or around the pod that listened on it.
    ///
    /// Not reported: comments, and a place that took the old value with this very change, such as a
    /// redirect. It is a note where the old one may be meant to stay: another image's registry, an
    /// e-mail address, other hosts in the domain of something that is not public.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   HOST: {{ .Values.host | quote }}
    ///   LOGIN_URL: {{ .Values.loginUrl | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// host: shop.old.example.com
    /// loginUrl: https://shop.old.example.com/login
    /// ```
    ///
    /// ```yaml prod.yaml
    /// host: shop.new.example.com
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// host: shop.new.example.com
    /// loginUrl: https://shop.new.example.com/login
    /// ```
    pub struct OldValueLingers = "change/old-value-lingers";
}

/// One place that still has something old.
struct Remnant<'a> {
    noun: &'static str,
    /// As it stands here, so that it is masked if it is secret here.
    old: Text,
    new: &'a Text,
    changed_at: Option<Span>,
    changed: Option<&'a ValuePath>,
    severity: Severity,
    resource: &'a str,
    setting: Option<Text>,
}

impl ChangeRule for OldValueLingers {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        let (words, ports) = (superseded::all(diff), ports::all(diff));
        if words.is_empty() && ports.is_empty() {
            return;
        }
        let mut remnants = Vec::new();
        for pair in &diff.pairs {
            let Some(object) =
                pair.after.as_ref().filter(|it| it.resource.kind() != "CustomResourceDefinition")
            else {
                continue;
            };
            object.each_scalar(&mut |trail, node| {
                let text = node.text();
                let mut found: Vec<_> =
                    words.iter().flat_map(|word| of_word(word, pair, trail, text)).collect();
                for port in &ports {
                    let places = port
                        .places_in(pair, trail, text)
                        .into_iter()
                        .filter(|it| !is_in_comment(text, it));
                    found.extend(
                        places.map(|range| of_port(port, pair, Some(trail), text.slice(range))),
                    );
                }
                remnants.extend(found.into_iter().filter(|it| !is_new_here(pair, trail, &it.old)));
            });
            for port in &ports {
                remnants.extend(
                    port.backends_in(object)
                        .into_iter()
                        .map(|old| of_port(port, pair, None, old.clone())),
                );
            }
        }
        remnants.sort_by_key(|it| std::cmp::Reverse(it.severity));
        let mut reported = FxHashSet::default();
        for remnant in remnants {
            let span = remnant.old.spelt_at(0..remnant.old.len());
            let line = span.as_ref().map(|it| (it.file.name().to_owned(), it.start().line));
            if reported.insert((supplier(&remnant.old).map(|it| it.path.clone()), line)) {
                remnant.report(span, report);
            }
        }
    }
}

fn supplier(text: &Text) -> Option<&ValueOrigin> {
    // Of `{{ .name }}.{{ .domain }}`, the domain is what has to change.
    text.origins().flat_map(|origin| origin.values()).last()
}

fn of_word<'a>(
    word: &'a Superseded,
    pair: &'a Pair<'_>,
    trail: &Trail,
    text: &Text,
) -> Vec<Remnant<'a>> {
    let remnant = |range: Range<usize>| {
        let old = text.slice(range.clone());
        let is_users = supplier(&old).is_some_and(|value| value.layer == Layer::User);
        let is_mail =
            text.as_bytes()[..range.start].ends_with(b"@") && !text.to_str().contains("://");
        let (noun, is_sure) = match word.sort {
            _ if superseded::is_vocabulary(trail)
                || is_in_comment(text, &range)
                || old.is_unstable() =>
            {
                return None;
            }
            Sort::Host => ("host", !is_mail),
            Sort::Domain => ("domain", is_users && !is_mail && trail.field() != "image"),
            Sort::Name if is_reference(trail, text, &range, is_users) => ("name", true),
            Sort::Name => return None,
        };
        Some(Remnant {
            noun,
            old,
            new: &word.new,
            changed_at: word.span.clone(),
            changed: word.value.as_ref(),
            severity: if is_sure && word.is_sure { Severity::Warning } else { Severity::Note },
            resource: pair.title(),
            setting: Some(trail.text()),
        })
    };
    word.places_in(text).into_iter().filter_map(remnant).collect()
}

fn of_port<'a>(
    port: &'a ports::MovedPort<'_>,
    pair: &'a Pair<'_>,
    trail: Option<&Trail>,
    old: Text,
) -> Remnant<'a> {
    Remnant {
        noun: "port",
        old,
        new: &port.new,
        changed_at: port.change.cause.span.clone(),
        changed: port.change.cause.value.as_ref(),
        severity: Severity::Warning,
        resource: pair.title(),
        setting: trail.map(Trail::text),
    }
}

/// Whether a name points at something. Names such as `grafana` also stand in labels, paths and
/// images, where they point at nothing.
fn is_reference(trail: &Trail, text: &Text, range: &Range<usize>, is_users: bool) -> bool {
    let (bytes, field) = (text.as_bytes(), trail.field().to_lowercase());
    if trail.keys().any(|key| key.ends_with("abels") || key == "selector")
        || field.contains("image")
        || trail.is_within("metadata.name")
    {
        return false;
    }
    let is_whole = range.len() == text.len();
    let is_distinct = bytes[range.clone()].iter().any(|byte| !byte.is_ascii_alphabetic());
    let is_in_url = text.to_str().contains("://")
        && bytes[..range.start].ends_with(b"/")
        && range.end == bytes.len();
    let mut keys = trail.keys().rev();
    let names_object = match (keys.next(), keys.next()) {
        (Some("name"), Some(holder)) => {
            holder.ends_with("Ref")
                || ["configMap", "secret", "service", "backendRefs", "subjects"].contains(&holder)
        }
        (key, _) => {
            matches!(key, Some("secretName" | "claimName" | "serviceName" | "serviceAccountName"))
        }
    };
    superseded::stands_as_host(bytes, range)
        || (is_whole && (names_object || field.ends_with("host")))
        || (is_users && (is_in_url || (is_whole && is_distinct)))
}

/// In a script, or another text that no dialect takes apart.
fn is_in_comment(text: &Text, range: &Range<usize>) -> bool {
    text.as_bytes()[text.line_around(range.start)].trim_ascii_start().starts_with(b"#")
}

/// Whether the change itself put the old word here.
fn is_new_here(pair: &Pair<'_>, trail: &Trail, old: &Text) -> bool {
    let had_it = |node: &Node| {
        let mut found = false;
        node.walk(&mut |_, part| found |= part.text().to_str().contains(&*old.to_str()));
        found
    };
    let around = pair.changes.iter().filter(|it| trail.steps().starts_with(it.trail.steps()));
    // A resource that has just been switched on may well be built from a forgotten value.
    around
        .filter(|it| !it.trail.is_empty() && it.kind != Kind::Removed)
        .any(|it| !it.before.as_ref().is_some_and(had_it))
}

impl Remnant<'_> {
    fn report(self, span: Option<Span>, report: &mut Report<'_>) {
        let value = supplier(&self.old);
        let subject = value.map_or(self.resource.to_owned(), |value| format!("`{}`", value.path));
        let message =
            text![subject, format!(" still has the old {} ", self.noun), quoted(&self.old)];
        let changed = self.changed.map_or("it".to_owned(), |path| format!("`{path}`"));
        let help = match value {
            Some(value) if value.layer == Layer::Default => {
                format!("set `{}` too, unless it is meant to stay", value.path)
            }
            Some(_) => "change it too, unless it is meant to stay".to_owned(),
            None => "it is hard-coded in the template: use the value there".to_owned(),
        };
        let draft = report
            .add(self.severity, span, message)
            .label(text!["elsewhere it is now ", quoted(self.new)])
            .related(self.changed_at, format!("{changed} changed here"))
            .related(self.old.written_at(0..self.old.len()), "printed here")
            .compared(self.new, &self.old)
            .help(help);
        draft.finding.value = value.map(|value| value.path.clone());
        (draft.finding.resource, draft.finding.setting) =
            (Some(self.resource.to_owned()), self.setting);
    }
}
