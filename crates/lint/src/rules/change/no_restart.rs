use indexmap::IndexMap;

use super::rule::{ChangeRule, at_cause};
use crate::finding::{Report, Severity};
use helmloupe_analysis::diff::{Delivery, Diff, Object, Way, deliveries, waits};
use helmloupe_text::text;

rule! {
    /// A ConfigMap or Secret changes, but a workload that reads it will not restart.
    ///
    /// The upgrade succeeds and the pods go on with the old settings, until one of them happens to
    /// be replaced. Variables and files mounted by `subPath` never change in a running pod. Other
    /// files do, but few programs read theirs again.
    ///
    /// Not reported: a workload that Reloader watches, and mounted files in a pod that has a
    /// reloading sidecar. Files that are commonly read again (certificates, dashboards, scripts)
    /// give a note, as do those that another workload does restart for.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: web
    /// data:
    ///   LOG_LEVEL: {{ .Values.logLevel | quote }}
    /// ```
    ///
    /// ```yaml templates/deployment.yaml
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata:
    ///   name: web
    /// spec:
    ///   selector:
    ///     matchLabels: {app: web}
    ///   template:
    ///     metadata:
    ///       labels: {app: web}
    ///       {{- if .Values.checksum }}
    ///       annotations:
    ///         checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
    ///       {{- end }}
    ///     spec:
    ///       containers:
    ///         - name: web
    ///           image: web:1.0
    ///           envFrom:
    ///             - configMapRef: {name: web}
    /// ```
    ///
    /// ```yaml values.yaml
    /// logLevel: info
    /// checksum: false
    /// ```
    ///
    /// ```yaml prod.yaml
    /// logLevel: debug
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// logLevel: info
    /// checksum: true
    /// ```
    pub struct NoRestart = "change/no-restart";
}

/// Parts of the names and images of containers that tell a program to read its files again.
const RELOADERS: &[&str] = &["reload", "config-watcher", "configwatcher", "inotify"];
/// Parts of the paths of files that are opened each time, or that programs tend to watch.
const READ_AGAIN: &[&str] = &[".crt", ".key", ".pem", ".sh", ".html", "/dashboards/"];

impl ChangeRule for NoRestart {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        let mut missed: IndexMap<usize, Vec<(&Object<'_>, Delivery<'_>)>> = IndexMap::new();
        let mut noticed = Vec::new();
        for (at, pair) in diff.pairs.iter().enumerate() {
            let Some((_, workload)) = pair.both().filter(|(_, it)| it.is_workload() && !waits(it))
            else {
                continue;
            };
            let restarts = diff.restarts.iter().any(|restart| restart.pair == at);
            for delivery in deliveries(workload, &diff.pairs) {
                if restarts {
                    noticed.push(delivery.config);
                } else if delivery.way != Way::Volume || !has_reloader(workload) {
                    missed.entry(delivery.config).or_default().push((workload, delivery));
                }
            }
        }
        for (config, missed) in missed {
            let is_read_again =
                |it: &Delivery<'_>| READ_AGAIN.iter().any(|part| it.name.contains(part));
            let Some((_, worst)) = missed.iter().min_by_key(|(_, it)| (it.way, is_read_again(it)))
            else {
                continue;
            };
            let may_be_fine =
                worst.way == Way::Volume && (is_read_again(worst) || noticed.contains(&config));
            let mut workloads: Vec<_> = missed.iter().map(|(it, _)| it.resource.title()).collect();
            workloads.dedup();
            let pair = &diff.pairs[config];
            let message = format!(
                "{} changes, but {} will not restart",
                pair.title(),
                workloads.join(" and ")
            );
            let severity = if may_be_fine { Severity::Note } else { Severity::Warning };
            at_cause(report, severity, (pair, worst.change), message).label(text![consequence(worst)]).help(
                "put a checksum of it in the pod's annotations, or run `kubectl rollout restart` after the upgrade",
            );
        }
    }
}

fn has_reloader(workload: &Object<'_>) -> bool {
    let mut containers = workload.resource.pod().into_iter().flat_map(|pod| pod.containers());
    containers.any(|it| {
        RELOADERS.iter().any(|part| it.name().contains(part) || it.repository().contains(part))
    })
}

fn consequence(Delivery { way, name, .. }: &Delivery<'_>) -> String {
    match way {
        Way::Variable => format!("running pods keep the old `{name}`"),
        Way::SubPath => format!("running pods keep the old {name}, as it is mounted by `subPath`"),
        Way::Volume => format!("this takes effect only if the program reads {name} again"),
    }
}
