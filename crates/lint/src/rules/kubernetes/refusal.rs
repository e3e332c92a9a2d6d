//! Turns each refusal into a finding of one of this family's rules.

use crate::check::did_you_mean;
use crate::finding::{Draft, Report, Severity};
use crate::rules::{manifest, wording};
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_kube::refusal::{Bound, Certainty, Measure, Place, Role, Unexpanded};
use helmloupe_kube::{Basis, Reason, Refusal, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Site, Text, text};

/// Each has a rule of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    PodCannotStart,
    RequiredField,
    InvalidValue,
    DuplicateItem,
    ConflictingFields,
    ServerSideApply,
}

fn class_of(refusal: &Refusal) -> Class {
    use Reason::*;
    match refusal.reason {
        _ if refusal.certainty == Certainty::Later => Class::PodCannotStart,
        Unexpanded(..) => Class::PodCannotStart,
        Lacks(_) | Empty => Class::RequiredField,
        NotOneOf(_) | Malformed(_) | Unmatched(_) | OutOfRange(..) | Invalid(_) => {
            Class::InvalidValue
        }
        Duplicate => Class::DuplicateItem,
        Excluded | Conflict(_) | Rule { .. } => Class::ConflictingFields,
        SameKey | Null | Unnamed => Class::ServerSideApply,
    }
}

/// Reports the refusals that belong to one rule.
pub fn report_all(class: Class, analysis: &Analysis, report: &mut Report<'_>) {
    for (resource, refusal) in analysis.refusals().filter(|(_, it)| class_of(it) == class) {
        // `render/invalid-manifest` has told of it.
        if resource.kind().is_empty() && matches!(analysis.input.subject, Subject::Manifests(_)) {
            continue;
        }
        let (node, basis) = (anchor(&refusal.place), analysis.basis_of(resource));
        let (message, help) = words(resource, refusal);
        let severity = match basis {
            _ if manifest::is_for_a_tool(refusal.place.node.text()) => Severity::Note,
            _ if analysis.input.lacks_values && class == Class::RequiredField => Severity::Note,
            Basis::Table(_) if is_other_kind(refusal) => Severity::Note,
            Basis::Table(_) => Severity::Warning,
            _ if refusal.certainty == Certainty::Always => Severity::Error,
            _ => Severity::Warning,
        };
        let mut finding = manifest::report_at(report, severity, resource, node, message);
        finding.finding.help = help;
        if finding.finding.value.is_none() && is_blank(&refusal.place.node) {
            finding = with_blank_value(finding, analysis, resource, &refusal.place);
        }
        if let Some(other) = &refusal.other {
            let role = match refusal.reason {
                Reason::Duplicate | Reason::SameKey => "the other one",
                _ => "because of this",
            };
            finding = manifest::with_other_end(
                finding,
                (resource, node),
                (resource, anchor(other)),
                role,
            );
        }
        if let Some(key) = refusal.place.key.as_ref().filter(|key| !key.is(node)) {
            finding.related(resource.span_of(key), "the field");
        }
    }
}

/// Operators extend the kinds that a definition may refer to, as the Flux Operator does.
fn is_other_kind(Refusal { place, reason, .. }: &Refusal) -> bool {
    let Reason::NotOneOf(kinds) = reason else { return false };
    let meant = did_you_mean(&place.node.text().to_str(), kinds.iter().map(String::as_str));
    place.key.as_ref().is_some_and(|key| key.text() == "kind") && meant.is_none()
}

fn is_blank(node: &Node) -> bool {
    node.is_null()
        || (node.text().is_empty() && node.items().is_empty() && node.entries().is_empty())
}

/// A scalar that stands for the place: itself, or a key.
fn anchor(place: &Place) -> &Node {
    let first_key = place.node.entries().first().map(|entry| &entry.key);
    match place.role {
        _ if place.node.as_scalar().is_some() && !is_blank(&place.node) => None,
        Role::Item => first_key.or(place.key.as_ref()),
        _ => place.key.as_ref().or(first_key),
    }
    .unwrap_or(&place.node)
}

/// What prints as nothing has no origin, so this names the value that was read on its line.
fn with_blank_value<'r>(
    finding: Draft<'r>,
    analysis: &Analysis,
    resource: &Resource,
    place: &Place,
) -> Draft<'r> {
    let line = resource.text.line_around(place.node.range().start);
    let start = line.end - resource.text.as_bytes()[line].trim_ascii_start().len();
    let (Some(span), Some(rendered)) =
        (resource.text.spelt_at(start..start + 1), &analysis.rendered)
    else {
        return finding;
    };
    let rest = span.file.bytes().get(span.range().start..).unwrap_or_default();
    let line =
        span.range().start..span.range().start + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    let is_here = |site: &Site| {
        site.span().is_some_and(|it| {
            it.file.name() == span.file.name() && line.contains(&it.range().start)
        })
    };
    let values = rendered
        .trace
        .reads()
        .iter()
        .filter(|read| is_here(&read.site))
        .filter_map(|read| read.origin.value());
    let mut blanks =
        values.filter(|value| rendered.values.at_path(&value.path).is_none_or(is_blank));
    match (blanks.next(), rendered.trace.misses().iter().find(|miss| is_here(&miss.site))) {
        (Some(value), _) => finding.value(value),
        (_, Some(miss)) => finding.path(&miss.map.key(&miss.key.to_str())),
        _ => finding,
    }
}

fn name(place: &Place) -> Text {
    match (&place.key, place.role) {
        (None, _) => "this object".into(),
        (Some(key), Role::Value) => wording::quoted(key.text()),
        (Some(key), Role::Item) => text!["an item of ", wording::quoted(key.text())],
        (Some(key), Role::Key) => text!["a key in ", wording::quoted(key.text())],
    }
}

/// `` `type: Recreate` ``, or only the name if the value is no short text.
fn setting(place: &Place) -> Text {
    match &place.key {
        Some(key) if place.role == Role::Value && (1..=24).contains(&place.node.text().len()) => {
            wording::quoted(&text![key.text(), ": ", place.node.text()])
        }
        _ => name(place),
    }
}

/// `` `a`, `b` or `c` ``.
fn alternatives(names: &[String]) -> String {
    const MOST: usize = 12;
    let quoted: Vec<_> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        _ if names.len() > MOST => {
            format!("{} or one of {} more", quoted.join(", "), names.len() - MOST)
        }
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}

fn bound(bound: Bound) -> String {
    match bound {
        Bound::AtLeast(limit) => format!("at least {limit}"),
        Bound::AtMost(limit) => format!("at most {limit}"),
        Bound::Above(limit) => format!("more than {limit}"),
        Bound::Below(limit) => format!("less than {limit}"),
        Bound::MultipleOf(step) => format!("a multiple of {step}"),
    }
}

/// The message and the help.
fn words(resource: &Resource, refusal: &Refusal) -> (Text, Option<Text>) {
    let Refusal { place, other, reason, certainty } = refusal;
    let subject = match (&place.key, resource.kind()) {
        (_, "") => name(place),
        (None, kind) => format!("this {kind}").into(),
        (_, kind) => {
            let within = place
                .within
                .as_ref()
                .filter(|key| key.text() != "spec" && place.node.as_scalar().is_some());
            let within = within.map(|key| text![" in ", wording::quoted(key.text())]);
            text![name(place), within.unwrap_or_default(), " of ", kind]
        }
    };
    let value = wording::quoted(place.node.text());
    let other = other.as_ref().map(setting);
    let needed_by = || other.as_ref().map(|it| text![", which ", it, " needs"]).unwrap_or_default();
    let is = |rest: String| match place.node.as_scalar() {
        Some(_) => text![" is ", &value, ", but ", rest],
        None => text![" ", rest],
    };
    let (says, help): (Text, Option<Text>) = match reason {
        Reason::Lacks(names) => (text![" has no ", alternatives(names), needed_by()], None),
        Reason::Empty => (
            text![
                " is empty",
                other.as_ref().map(|it| text![", but ", it, " needs it"]).unwrap_or_default()
            ],
            Some("give it a value, or leave out the part that needs it".into()),
        ),
        Reason::NotOneOf(allowed) => {
            let given = place.node.text().to_str();
            let meant = did_you_mean(&given, allowed.iter().map(String::as_str));
            (is(format!("must be {}{}", alternatives(allowed), meant.unwrap_or_default())), None)
        }
        Reason::Malformed(syntax) => {
            let (what, how) = syntax.description();
            (is(format!("must be {what}")), Some(how.into()))
        }
        Reason::Unmatched(pattern) => (
            is("must match its definition's pattern".into()),
            Some(format!("the pattern is `{pattern}`").into()),
        ),
        Reason::OutOfRange(measure, limit) => {
            let (limit, length) = (bound(*limit), place.node.text().to_str().chars().count());
            let says = match measure {
                Measure::Value => is(format!("must be {limit}")),
                Measure::Characters => {
                    format!(" has {length} characters, but must have {limit}").into()
                }
                Measure::Bytes => format!(" must hold {limit} bytes").into(),
                Measure::Items => format!(" must have {limit} items").into(),
            };
            let by_default = "only a specially configured cluster accepts this";
            (says, (*certainty == Certainty::ByDefault).then(|| by_default.into()))
        }
        Reason::Invalid(demand) => (is((*demand).into()), None),
        Reason::Conflict(demand) => (text![" ", *demand], None),
        Reason::Duplicate if place.node.as_scalar().is_none() => (" repeats another".into(), None),
        Reason::Duplicate => (text![" repeats ", &value], None),
        Reason::Excluded => (
            text![" cannot be set together with ", other.clone().unwrap_or_default()],
            Some("remove one of them; `null` in the values removes a chart's default".into()),
        ),
        Reason::Rule { rule, message } => {
            let rule = rule.to_str().split_whitespace().collect::<Vec<_>>().join(" ");
            let why = message.as_ref().map(|it| text![": ", it]).unwrap_or_default();
            (
                text![" breaks a rule of its definition", why],
                Some(format!("the rule is `{rule}`").into()),
            )
        }
        Reason::SameKey => (
            text![" repeats ", &value, ", which server-side apply refuses"],
            Some("keep only one of them".into()),
        ),
        Reason::Null => (
            " is null, which server-side apply refuses".into(),
            Some("leave the field out when it has no value, as `with` does".into()),
        ),
        Reason::Unnamed => (
            " gives no name under server-side apply".into(),
            Some("set `name`, with `randAlphaNum` in it if each install needs a new one".into()),
        ),
        Reason::Unexpanded(reference, why) => {
            let (says, help) = match why {
                Unexpanded::Here => (
                    ", which Kubernetes does not expand there",
                    "print the value itself, or use `subPathExpr` or a shell's `$NAME`",
                ),
                Unexpanded::NotLiteral => (
                    ", but a probe sees only variables that have a literal `value`",
                    "run the command with `sh -c`, and write `$NAME`",
                ),
                Unexpanded::Unset => (
                    ", but the container has no such variable, or it is empty",
                    "set the variable in the container's `env`",
                ),
            };
            (text![" holds ", wording::quoted(reference), says], Some(help.into()))
        }
    };
    (text![subject, says], help)
}
