use crate::edits::{Action, Aim, Fault, Proposal, edit, escaping, first_of, typed};
use crate::finding::Report;
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::Resource;
use helmloupe_kube::schema::{Expected, Misfit, Problem};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;
use helmloupe_text::{Origin, Role, Text};

rule! {
    /// A field of a manifest has a type that Kubernetes does not accept there.
    ///
    /// Most often it is a bool or a number where a string is needed: an env value, a label, an
    /// annotation, an argument, an entry of a ConfigMap. The quotes in a values file do not reach
    /// the output, so the template must add its own. A quoted port is the opposite case.
    ///
    /// Null is accepted everywhere, as it means "not set". The schemas are those that
    /// `reference/unknown-field` uses.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/account.yaml
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata:
    ///   name: web
    ///   labels:
    ///     audited: {{ .Values.audited }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// audited: "true"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/account.yaml
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata:
    ///   name: web
    ///   labels:
    ///     audited: {{ .Values.audited | quote }}
    /// ```
    pub struct WrongType = "type/wrong-type";
}

impl Rule for WrongType {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (resource, misfit) in analysis.misfits() {
            let Problem::WrongType(expected) = misfit.problem else { continue };
            let node = &misfit.value;
            let is_gos_syntax = node.text().origins().any(|origin| origin.artifact().is_some());
            if is_gos_syntax || analysis.has_lines_astray(resource) {
                continue;
            }
            let origin = manifest::value_behind(resource, node.range());
            let needs = format!(" of {} needs {}, and gets ", resource.kind(), name_of(expected));
            let message = text![wording::quoted(misfit.key.text()), needs, described(node)];
            let severity = manifest::severity_of_misfit(analysis, resource, misfit);
            let mut finding = manifest::report_at(report, severity, resource, node, message)
                .help(help(resource, misfit, expected, origin));
            // A whole map or list is at fault, not the first thing in it.
            if let Some(path) = origin.and_then(|origin| holder_of(origin, node)) {
                finding = finding.path(path);
            }
            finding.related(resource.span_of(&misfit.key), "the field");
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let in_template = fault.actions().iter().filter_map(printed_bare).collect();
        let in_values = match fault.value().map(|value| value.role) {
            Some(Role::String) => typed_bare(fault),
            _ => typed::as_text(fault, true),
        };
        first_of([Some(in_template), escaping::in_template(fault), in_values])
    }
}

fn holder_of<'a>(origin: &'a Origin, node: &Node) -> Option<&'a helmloupe_text::ValuePath> {
    let depth = std::iter::successors(Some(node), |node| node.items().first())
        .filter(|it| it.as_scalar().is_none());
    origin.path().filter(|_| manifest::is_passed_through(origin))?.ancestors().nth(depth.count())
}

fn name_of(expected: Expected) -> &'static str {
    match expected {
        Expected::Anything => "a value",
        Expected::Map => "a map",
        Expected::List => "a list",
        Expected::String | Expected::Base64 => "a string",
        Expected::Bool => "a bool",
        Expected::Number => "a number",
        Expected::Integer => "an integer",
        Expected::SmallInteger => "a 32-bit integer",
        Expected::IntegerOrString => "an integer, a name or a percentage",
        Expected::IntegerOrAnyString => "an integer or a string",
        Expected::Quantity => "a quantity such as `500m` or `1Gi`",
    }
}

fn described(node: &Node) -> Text {
    let kind = match node.kind() {
        None if node.is_map() => return "a map".into(),
        None => return "a list".into(),
        Some(Type::String) => "the string ",
        Some(Type::Bool(_)) => "the bool ",
        Some(_) => "the number ",
    };
    text![kind, wording::quoted(node.text())]
}

fn help(
    resource: &Resource,
    misfit: &Misfit,
    expected: Expected,
    origin: Option<&Origin>,
) -> &'static str {
    let node = &misfit.value;
    let is_in_values = origin.is_some_and(manifest::is_passed_through);
    let is_printed =
        resource.text.origin_at(node.range().start).is_some_and(|it| it.file().is_none());
    let is_respelt = origin
        .and_then(Origin::value)
        .is_some_and(|it| it.role != Role::String && it.typed != *node.text());
    let would_fit = || expected.accepts_unquoted(node);
    match expected {
        Expected::String | Expected::Base64 if node.as_scalar().is_none() => {
            "make it text: start it with `|`, or pass it through `toJson` and `quote`"
        }
        Expected::Base64 => "pass it through `toString`, `b64enc` and `quote`",
        Expected::String if is_in_values => "quote it in the values",
        Expected::String if node.text().to_str().contains("e+") => {
            "pass it through `int64` and `quote`"
        }
        Expected::String if is_respelt => "quote it in the values, and pass it through `quote`",
        Expected::String if is_printed => "pass it through `quote`",
        Expected::String => "put it in quotes",
        Expected::List if node.is_map() && node.entries().is_empty() => "an empty list is `[]`",
        Expected::List => "write it as a list, with `- ` before each item",
        Expected::Map if node.is_list() && node.items().is_empty() => "an empty map is `{}`",
        Expected::Map => "write it as `key: value` lines, without `- `",
        _ if would_fit() && is_in_values => "remove its quotes in the values",
        _ if would_fit() => "print it without quotes",
        _ => "give it a value of that type, or leave the field out",
    }
}

fn printed_bare(action: &Action) -> Option<Proposal> {
    let removed = || Some(vec![action.remove(action.find(&["quote", "squote"])?)]);
    let edits = action.without_quotes().or_else(removed)?;
    Some(Proposal::new("print it without quotes", edits, Aim::Marks))
}

/// `replicas: "3"`, where Kubernetes needs the number.
fn typed_bare(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let value = fault.value()?;
    let (span, typed) = (value.span.as_ref()?, value.typed.as_str()?);
    let is_plain = matches!(typed, "true" | "false")
        || typed.parse::<u32>().is_ok_and(|number| number.to_string() == typed);
    let edits = vec![edit(span, span.range(), typed)];
    is_plain.then(|| vec![Proposal::new("remove its quotes in the values", edits, Aim::Marks)])
}
