use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// Two items of a list have a name, a port or a path that must be unique.
    ///
    /// The API server refuses the object. Usually a value such as `extraPorts` repeats something
    /// that the chart adds by itself.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: web
    /// spec:
    ///   ports:
    ///     - name: http
    ///       port: 80
    ///     {{- toYaml .Values.extraPorts | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// extraPorts:
    ///   - {name: http, port: 8080}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// extraPorts:
    ///   - {name: admin, port: 8080}
    /// ```
    pub struct DuplicateItem = "kubernetes/duplicate-item";
}

impl Rule for DuplicateItem {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::DuplicateItem, analysis, report);
    }
}
