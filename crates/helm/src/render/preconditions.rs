//! What Helm checks before it runs any template.

use std::sync::Arc;

use super::{ErrorKind, Options, RenderError};
use crate::chart::{Chart, Enabled, Schema, Warning};
use helmloupe_text::Span;
use helmloupe_text::data::Node;

/// The reasons why no template can be run.
pub(super) fn incomplete(chart: &Chart) -> Vec<RenderError> {
    let metadata = chart.metadata();
    if metadata.is_library() {
        let message = "library charts are not installable; render a chart that uses this one";
        let refusal = RenderError::new(ErrorKind::Library, message, metadata.type_span.clone());
        // Whether its templates parse is all that can be told of it.
        let broken = chart.templates().iter().filter_map(|template| {
            Some(RenderError::in_template(template.parsed().err()?.clone(), &template.name))
        });
        return [refusal].into_iter().chain(broken).collect();
    }
    let missing = chart.missing_dependencies().map(|dependency| {
        let message = format!(
            "the dependency `{}` is missing in charts/; run `helm dependency build`",
            dependency.name
        );
        RenderError::new(ErrorKind::MissingDependency, message, Some(dependency.span.clone()))
    });
    missing.collect()
}

/// Only the top chart's `kubeVersion` counts.
pub(super) fn kube_version(chart: &Chart, options: &Options) -> Option<RenderError> {
    let (metadata, version) = (chart.metadata(), options.effective_kube_version());
    (!metadata.allows_kubernetes(&version.numbers)).then(|| {
        let message = format!(
            "chart requires kubeVersion: {} which is incompatible with Kubernetes {version}",
            metadata.kube_version
        );
        RenderError::new(ErrorKind::KubeVersion, message, metadata.kube_version_span.clone())
    })
}

#[derive(Default)]
pub(super) struct Validated {
    pub errors: Vec<RenderError>,
    pub warnings: Vec<Warning>,
    pub accepted: Accepted,
}

/// Schemas, each with values of which it had nothing to say.
#[derive(Debug, Default)]
pub(super) struct Accepted(Vec<(Arc<Schema>, Node)>);

impl Accepted {
    fn has(&self, schema: &Arc<Schema>, values: &Node) -> bool {
        self.0.iter().any(|it| Arc::ptr_eq(&it.0, schema) && it.1.means_the_same(values))
    }
}

/// Checks each enabled chart's part of `values` against its schema, unless that is `known` to accept it.
pub(super) fn schemas(top: &Enabled, values: &Node, known: Option<&Accepted>) -> Validated {
    let Validated { mut errors, mut warnings, mut accepted } = Validated::default();
    for Enabled { chart, .. } in top.all() {
        let (Some(schema), Some(own)) = (chart.schema(), values.at_path(chart.prefix())) else {
            continue;
        };
        if known.is_some_and(|it| it.has(schema, own)) {
            accepted.0.push((Arc::clone(schema), own.clone()));
            continue;
        }
        let remarks = errors.len() + warnings.len();
        warnings.extend(schema.warnings(own));
        let violations = schema.validate(own, chart.prefix()).unwrap_or_else(|error| {
            errors.push(error.into());
            Vec::new()
        });
        errors.extend(violations.into_iter().map(|violation| {
            let path = violation.path;
            let set_at = values.at_path(&path).and_then(|node| {
                let value = node.origin()?.value()?;
                value.key_span.clone().or_else(|| value.span.clone())
            });
            let span = set_at.unwrap_or_else(|| Span::new(&schema.file, 0..0));
            let subject =
                if path.is_root() { "the values do".into() } else { format!("`{path}` does") };
            let message = helmloupe_text::text![
                subject,
                " not meet the schema of ",
                chart.name(),
                ": ",
                violation.message
            ];
            let value = (!path.is_root()).then_some(path);
            let is_for_absence = violation.is_for_absence;
            RenderError {
                value,
                is_for_absence,
                ..RenderError::new(ErrorKind::Schema, message, Some(span))
            }
        }));
        if errors.len() + warnings.len() == remarks {
            accepted.0.push((Arc::clone(schema), own.clone()));
        }
    }
    Validated { errors, warnings, accepted }
}
