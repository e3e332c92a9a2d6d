use super::labels;
use crate::edits::{Fault, Proposal, names};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{entries, has_entry};
use helmloupe_kube::{Objects, Pod, Reference, Resource};
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

rule! {
    /// A pod asks a Secret or ConfigMap for a key that it does not have.
    ///
    /// For a variable or a volume's `items` the container never starts. For a `subPath` it does
    /// start, and finds an empty folder where its file should be.
    ///
    /// Only objects of the release or of the `--cluster` file are looked at. An optional reference
    /// is no fault, and an object without any key is taken to be filled in later.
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
    ///       env:
    ///         - name: DB_HOST
    ///           valueFrom:
    ///             configMapKeyRef: {name: api, key: db-host}
    /// ```
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   dbHost: postgres
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   db-host: postgres
    /// ```
    pub struct MissingKey = "reference/missing-key";
}

impl Rule for MissingKey {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() {
            return;
        }
        let objects = analysis.objects();
        for resource in &analysis.resources {
            let Some(pod) = resource.pod() else { continue };
            for reference in pod.references().iter().filter(|it| !it.is_optional()) {
                let needed = reference.keys().into_iter().map(|key| (key, Severity::Error));
                let files = sub_paths(pod, reference).map(|path| (path, Severity::Warning));
                for (key, severity) in needed.chain(files) {
                    check_key(&objects, resource, reference, key, severity, report);
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        names::as_other_end(fault)
    }
}

/// The files that are mounted one by one from a volume that holds just this object, as it is.
fn sub_paths<'a>(pod: Pod<'a>, reference: &Reference<'a>) -> impl Iterator<Item = &'a Node> {
    let volume =
        reference.volume.filter(|it| it.get("projected").is_none() && reference.keys().is_empty());
    let name = volume.and_then(|volume| volume.get("name")).map(Node::text);
    let mounts = pod.containers().flat_map(|container| container.list("volumeMounts"));
    let mounts =
        mounts.filter(move |mount| name.is_some() && mount.get("name").map(Node::text) == name);
    mounts
        .filter_map(|mount| mount.get("subPath"))
        .filter(|path| !matches!(path.as_str(), None | Some("" | "." | "./")))
}

fn check_key(
    objects: &Objects<'_>,
    resource: &Resource,
    reference: &Reference<'_>,
    key: &Node,
    severity: Severity,
    report: &mut Report<'_>,
) {
    let holders = objects.named(reference.kind, &reference.name.text().to_str(), resource);
    if holders.iter().any(|holder| has_entry(holder, key.text())) {
        return;
    }
    let keys: Vec<_> =
        holders.iter().flat_map(|it| entries(it)).map(|(entry, _)| entry.name().clone()).collect();
    let Some(holder) = holders.first().filter(|_| !keys.is_empty()) else {
        return;
    };
    if holder.node.get("type").and_then(Node::as_str) == Some("kubernetes.io/service-account-token")
    {
        return;
    }
    let message = text![format!("{} has no key ", holder.title()), wording::quoted(key.text())];
    let help = text!["it has ", labels::nearest(key.text(), keys)];
    let mut finding = manifest::report_at(report, severity, resource, key, message).help(help);
    let likeness = |entry: &&Entry| labels::likeness(&entry.name().to_str(), &key.text().to_str());
    if let Some(nearest) = entries(holder).into_iter().map(|(entry, _)| entry).max_by_key(likeness)
    {
        if entries(holder).len() == 1 && likeness(&nearest) >= 50 {
            finding = finding.compared(nearest.name().clone(), key.text().clone());
        }
        finding = manifest::with_other_end(
            finding,
            (resource, key),
            (holder, &nearest.key),
            "its nearest key",
        );
    }
    finding.related(resource.span_of(reference.name), "named here");
}
