//! Placing a finding about a part of a manifest, and naming the value behind it.

use std::ops::Range;

use crate::finding::{Draft, Report, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_kube::schema::Misfit;
use helmloupe_kube::{Basis, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Span, Text};

/// The origin of the value that these bytes come from: the user's if there is one.
pub fn value_behind(resource: &Resource, range: Range<usize>) -> Option<&Origin> {
    let origins = resource.text.runs_in(range).iter().map(|run| &run.origin);
    let layers = origins.filter_map(|origin| Some((origin.values().first()?.layer, origin)));
    layers.min_by_key(|(layer, _)| *layer != Layer::User).map(|(_, origin)| origin)
}

/// Whether a template only handed the value on, shape and type and all.
pub fn is_passed_through(origin: &Origin) -> bool {
    let last = origin.steps().find(|(function, _)| !function.ends_with("ndent"));
    last.is_some_and(|(function, _)| function.ends_with("oYaml") || function.ends_with("Json"))
}

/// Whether it holds a reference that a secrets plugin or `envsubst` resolves between Helm and the
/// cluster.
pub fn is_for_a_tool(text: &Text) -> bool {
    let text = text.to_str();
    ["<path:", "${"].iter().any(|start| text.contains(start))
        || ["ref+", "ENC["].iter().any(|start| text.starts_with(start))
}

/// How sure it is that a resource is refused for a field's type or name. A built-in table may be
/// of another version than the cluster's definition.
pub fn severity_of_misfit(analysis: &Analysis, resource: &Resource, misfit: &Misfit) -> Severity {
    match analysis.basis_of(resource) {
        Basis::Table(_) if !misfit.is_built_in => Severity::Warning,
        _ => Severity::Error,
    }
}

/// The action in the resource's own template whose `include` printed the start of `node`. A helper
/// that makes a name serves many objects, so it is not the place to edit.
fn included_at(resource: &Resource, node: &Node) -> Option<Span> {
    let origin = node.text().origins().next()?;
    origin
        .ways()
        .find_map(|(_, via)| via?.chain().last()?.site.span())
        .filter(|_| resource.indented_by(node.range().start).is_none())
}

/// Adds what wrote `node`, what starts its line, and the action that indented that.
fn with_places<'r>(finding: Draft<'r>, resource: &Resource, node: &Node, role: &str) -> Draft<'r> {
    let line = resource.text.line_around(node.range().start);
    let start = line.end - resource.text.as_bytes()[line].trim_ascii_start().len();
    let own = included_at(resource, node).or_else(|| resource.span_of(node));
    let is_elsewhere = |span: &Span| {
        own.as_ref().is_none_or(|own| {
            own.file.name() != span.file.name() || own.start().line != span.start().line
        })
    };
    let others = [resource.text.written_at(start..node.range().start), resource.indented_by(start)];
    let others: Vec<_> = others.into_iter().flatten().filter(is_elsewhere).collect();
    own.into_iter().chain(others).fold(finding, |finding, span| finding.related(span, role))
}

/// A finding about `node`, placed in the values if it was passed through from there, and otherwise
/// in the template.
pub fn report_at<'r>(
    report: &'r mut Report<'_>,
    severity: Severity,
    resource: &Resource,
    node: &Node,
    message: Text,
) -> Draft<'r> {
    let origin = value_behind(resource, node.range());
    let in_values =
        origin.filter(|it| is_passed_through(it)).and_then(|it| it.value()?.span.clone());
    let span = in_values.or_else(|| included_at(resource, node)).or_else(|| resource.span_of(node));
    let finding = report.add(severity, span, message).resource(resource, node);
    let finding = with_places(finding, resource, node, "printed here");
    origin.into_iter().fold(finding, Draft::origin)
}

/// Adds the other end of a reference. Its value is named if the finding has none, or if it is the
/// user's and the finding's is not.
pub fn with_other_end<'r>(
    finding: Draft<'r>,
    own: (&Resource, &Node),
    (resource, node): (&Resource, &Node),
    role: &str,
) -> Draft<'r> {
    let layer = |origin: &Origin| origin.values().first().map(|value| value.layer == Layer::User);
    let finding = with_places(finding, resource, node, role);
    let ours = value_behind(own.0, own.1.range()).and_then(layer);
    value_behind(resource, node.range())
        .filter(|theirs| layer(theirs) > ours)
        .into_iter()
        .fold(finding, Draft::origin)
}
