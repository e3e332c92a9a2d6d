use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// A field has a value that Kubernetes does not allow there.
    ///
    /// This covers lists of allowed values, ranges, lengths and sizes, the syntax of names, labels,
    /// hosts, paths, CIDRs and schedules, and the patterns and formats of custom resources.
    ///
    /// It is a warning where the cluster may differ: for a node port outside the default range, for
    /// a time zone, and for a custom kind whose definition is not at hand.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: web
    /// spec:
    ///   type: {{ .Values.type }}
    ///   ports:
    ///     - port: 80
    /// ```
    ///
    /// ```yaml values.yaml
    /// type: Loadbalancer
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// type: LoadBalancer
    /// ```
    pub struct InvalidValue = "kubernetes/invalid-value";
}

impl Rule for InvalidValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::InvalidValue, analysis, report);
    }
}
