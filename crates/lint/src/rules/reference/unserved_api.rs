use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest};
use helmloupe_analysis::Analysis;
use helmloupe_kube::Basis;
use helmloupe_kube::served::{Unserved, meant_kind, served_version, unserved};

rule! {
    /// The cluster does not serve a manifest's kind in that `apiVersion`.
    ///
    /// The version is the one in `--kube-version`, or else the one that Helm assumes. A chart that
    /// picks the API by `.Capabilities.APIVersions` sees the APIs of a real cluster of that version.
    /// A custom kind must be in a version that its definition serves.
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
            let defined = match analysis.basis_of(resource) {
                Basis::Unserved(versions) => Some(versions),
                Basis::Definition(_) => continue,
                _ => None,
            };
            let reason = defined.map(|_| Unserved::Never).or_else(|| unserved(api, kind, minor));
            let Some((node, reason)) = resource.node.get("apiVersion").zip(reason) else {
                continue;
            };
            if [node]
                .into_iter()
                .chain(resource.node.get("kind"))
                .any(|it| it.text().has_stand_in())
            {
                continue;
            }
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
            let served = match defined {
                Some(versions) => versions.last().map(String::as_str),
                None => served_version(kind, minor),
            };
            let help = match (served, meant_kind(api, kind).filter(|meant| *meant != kind)) {
                (Some(served), _) => format!("use `{served}`, whose fields may differ"),
                (_, Some(meant)) => format!("did you mean `{meant}`?"),
                _ => "leave this object out on such a cluster".into(),
            };
            manifest::report_at(report, severity, resource, node, message.into()).help(help);
        }
    }
}
