use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// The API server accepts a workload, but its pods are refused, do not start or fail their probes.
    ///
    /// The install seems to succeed. The causes are an image name that cannot be parsed, a mount on
    /// `/`, a StatefulSet's name of more than 52 characters, a bad name or label in a template of
    /// claims or jobs, and a `$(VAR)` that is not expanded: in a probe, a hook, `subPath` or
    /// `mountPath`, or in a `subPathExpr` whose container lacks the variable.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: web
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: {{ .Values.image | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// image: https://registry.example.com/web:1.4
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// image: registry.example.com/web:1.4
    /// ```
    pub struct PodCannotStart = "kubernetes/pod-cannot-start";
}

impl Rule for PodCannotStart {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::PodCannotStart, analysis, report);
    }
}
