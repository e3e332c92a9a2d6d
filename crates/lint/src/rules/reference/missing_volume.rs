use super::labels;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A container mounts a volume that its pod does not have.
    ///
    /// The API server refuses the workload. Usually the mount and the volume are under different
    /// conditions.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       volumeMounts:
    ///         - {name: cache, mountPath: /cache}
    ///   volumes:
    ///     - {name: {{ .Values.volume }}, emptyDir: {}}
    /// ```
    ///
    /// ```yaml values.yaml
    /// volume: scratch
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// volume: cache
    /// ```
    pub struct MissingVolume = "reference/missing-volume";
}

impl Rule for MissingVolume {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() {
            return;
        }
        // An operator adds volumes of its own to the pods of a custom resource.
        for resource in analysis.resources.iter().filter(|it| it.is_built_in()) {
            let Some(pod) = resource.pod() else { continue };
            let claims = resource.spec_list("volumeClaimTemplates");
            let holders =
                pod.volumes().iter().chain(claims.iter().filter_map(|it| it.get("metadata")));
            let volumes: Vec<_> =
                holders.filter_map(|it| Some(it.get("name")?.text().clone())).collect();
            let mounts = || {
                pod.containers()
                    .flat_map(|it| it.list("volumeMounts"))
                    .filter_map(|it| it.get("name"))
            };
            for name in mounts().filter(|it| !volumes.contains(it.text())) {
                let message = text![
                    format!("{} has no volume ", resource.title()),
                    wording::quoted(name.text())
                ];
                let help = text!["its volumes: ", labels::nearest(name.text(), volumes.clone())];
                let mut finding =
                    manifest::report_at(report, Severity::Error, resource, name, message)
                        .help(help);
                let declared = pod.volumes().iter().filter_map(|it| it.get("name"));
                let is_idle = |it: &&Node| mounts().all(|mount| mount.text() != it.text());
                let likeness =
                    |it: &&Node| labels::likeness(&it.text().to_str(), &name.text().to_str());
                if let Some(idle) = declared.filter(is_idle).max_by_key(likeness) {
                    finding = manifest::with_other_end(
                        finding,
                        (resource, name),
                        (resource, idle),
                        "nothing mounts this one",
                    );
                }
                finding.related(
                    pod.spec.entry("volumes").and_then(|it| resource.span_of(&it.key)),
                    "the pod's volumes",
                );
            }
        }
    }
}
