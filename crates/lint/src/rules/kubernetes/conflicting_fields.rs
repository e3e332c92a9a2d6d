use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// Fields that are each valid do not go together.
    ///
    /// The API server refuses the object. Often the user set one of two alternatives, and Helm
    /// merged in the chart's default for the other. The CEL rules of a custom resource's
    /// definition are reported here too.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/budget.yaml
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata:
    ///   name: web
    /// spec:
    ///   {{- toYaml .Values.budget | nindent 2 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// budget:
    ///   minAvailable: 1
    ///   maxUnavailable: 1
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// budget:
    ///   maxUnavailable: 1
    /// ```
    pub struct ConflictingFields = "kubernetes/conflicting-fields";
}

impl Rule for ConflictingFields {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::ConflictingFields, analysis, report);
    }
}
