use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// A manifest lacks a field that Kubernetes requires, or the field is empty.
    ///
    /// The API server refuses the object. Usually a value was left unset. Every document needs an
    /// `apiVersion`, a `kind` and a name.
    ///
    /// It is a note in a release that takes some of its values from outside the repository.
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
    ///       image: nginx:1.27
    ///   volumes:
    ///     - name: data
    ///       persistentVolumeClaim:
    ///         claimName: {{ .Values.existingClaim | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// existingClaim: ""
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// existingClaim: web-data
    /// ```
    pub struct RequiredField = "kubernetes/required-field";
}

impl Rule for RequiredField {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::RequiredField, analysis, report);
    }
}
