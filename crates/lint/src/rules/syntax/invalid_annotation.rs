use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{ANNOTATION, annotated};

rule! {
    /// A `helmloupe/consumers` annotation is malformed, or names a dialect that does not exist.
    ///
    /// That part of it is passed over, so its config is not read as its author asked. The value is
    /// a list of `KEY=DIALECT`, separated by commas or line breaks.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: mailer
    ///   annotations:
    ///     helmloupe/consumers: app.conf=goini
    /// data:
    ///   app.conf: port = 25
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: mailer
    ///   annotations:
    ///     helmloupe/consumers: app.conf=go-ini
    /// data:
    ///   app.conf: port = 25
    /// ```
    pub struct InvalidAnnotation = "syntax/invalid-annotation";
}

impl Rule for InvalidAnnotation {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for resource in &analysis.resources {
            let node = resource.node.at(&["metadata", "annotations", ANNOTATION]);
            if let Some((node, error)) = node.zip(annotated(resource).find_map(Result::err)) {
                let message = format!("in the annotation `{ANNOTATION}`, {error}");
                report.in_resource(Severity::Error, resource, node, message);
            }
        }
    }
}
