use super::refusal::{Class, report_all};
use crate::finding::Report;
use crate::rules::Rule;
use helmloupe_analysis::Analysis;

rule! {
    /// Server-side apply refuses a manifest that Helm 3 would install.
    ///
    /// It refuses two list items with the same key, such as two variables of one name, a null in a
    /// custom resource, and a `generateName` without a name. Helm 4 and Flux apply this way by
    /// default, and so does Argo CD with `ServerSideApply=true`. Nothing is reported for a release
    /// that is applied otherwise.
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
    ///       env:
    ///         - {name: MODE, value: live}
    ///         {{- toYaml .Values.extraEnv | nindent 8 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// extraEnv:
    ///   - {name: MODE, value: debug}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// extraEnv:
    ///   - {name: LOG_LEVEL, value: debug}
    /// ```
    pub struct ServerSideApply = "kubernetes/server-side-apply";
}

impl Rule for ServerSideApply {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        report_all(Class::ServerSideApply, analysis, report);
    }
}
