use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest};
use helmloupe_analysis::Analysis;
use helmloupe_kube::served::{Unserved, served_version, unserved};

rule! {
    /// The cluster does not serve a manifest's kind in that `apiVersion`.
    ///
    /// The version is the one in `--kube-version`, or else the one that Helm assumes. A chart that
    /// picks the API by `.Capabilities.APIVersions` sees the APIs of a real cluster of that version.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/budget.yaml
    /// apiVersion: policy/v1beta1
    /// kind: PodDisruptionBudget
    /// metadata:
    ///   name: web
    /// spec:
    ///   maxUnavailable: 1
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/budget.yaml
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata:
    ///   name: web
    /// spec:
    ///   maxUnavailable: 1
    /// ```
    pub struct UnservedApi = "reference/unserved-api";
}

impl Rule for UnservedApi {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let options = &analysis.input.options;
        let minor = options.effective_kube_version().minor;
        for resource in &analysis.resources {
            let (api, kind) = (resource.api_version(), resource.kind());
            let Some((node, reason)) =
                resource.node.get("apiVersion").zip(unserved(api, kind, minor))
            else {
                continue;
            };
            if options.api_versions.iter().any(|served| *served == format!("{api}/{kind}")) {
                continue;
            }
            let message = match reason {
                Unserved::Removed(since) => format!(
                    "Kubernetes 1.{minor} does not serve {kind} in `{api}`, which 1.{since} removed"
                ),
                Unserved::NotYet(from) => format!(
                    "Kubernetes 1.{minor} does not serve {kind} in `{api}`, which 1.{from} added"
                ),
                Unserved::Never => format!("`{api}` has no kind {kind}"),
            };
            let severity = match reason {
                Unserved::Never => Severity::Error,
                _ if options.kube_version.is_some() => Severity::Error,
                _ => Severity::Warning,
            };
            let help = match served_version(kind, minor) {
                Some(served) => format!("use `{served}`, whose fields may differ"),
                None => "leave this object out on such a cluster".into(),
            };
            manifest::report_at(report, severity, resource, node, message.into()).help(help);
        }
    }
}
