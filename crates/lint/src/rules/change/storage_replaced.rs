use super::rule::{ChangeRule, at_cause};
use crate::finding::{Report, Severity};
use helmloupe_analysis::diff::{Change, Diff, Object, Pair};
use helmloupe_text::data::Node;

rule! {
    /// A claim or a StatefulSet is renamed or removed, so its data is deleted or left behind.
    ///
    /// Kubernetes has no rename: Helm deletes the old object and creates an empty new one. A
    /// deleted claim usually takes its volume with it. A StatefulSet's claims are named after it,
    /// so under a new name its pods start on new volumes.
    ///
    /// Not reported: a removed claim that has `helm.sh/resource-policy: keep`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/claim.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata:
    ///   name: {{ .Values.name }}-data
    ///   labels:
    ///     team: {{ .Values.team }}
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   resources:
    ///     requests:
    ///       storage: 8Gi
    /// ```
    ///
    /// ```yaml values.yaml
    /// name: shop
    /// team: web
    /// ```
    ///
    /// ```yaml prod.yaml
    /// name: store
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// team: store
    /// ```
    pub struct StorageReplaced = "change/storage-replaced";
}

impl ChangeRule for StorageReplaced {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        for pair in &diff.pairs {
            let Some(before) = pair.before.as_ref().filter(|it| !it.is_hook()) else { continue };
            let removal = pair.changes.first().filter(|_| pair.after.is_none());
            if let Some(change) = pair.rename().or(removal)
                && let Some((severity, loss)) = loss(before, pair.after.is_some())
            {
                let message =
                    format!("{} is {}, {loss}", before.resource.title(), fate(pair, change));
                let help = match (&pair.after, severity) {
                    (Some(_), _) => "keep the old name, or move the data first",
                    (None, Severity::Note) => "delete the claims once their data is not needed",
                    (None, _) => {
                        "to keep the data, first annotate it `helm.sh/resource-policy: keep`"
                    }
                };
                at_cause(report, severity, (pair, change), message).help(help);
            }
        }
    }
}

fn fate(pair: &Pair<'_>, change: &Change) -> String {
    match &pair.after {
        Some(after) if change.trail.field() == "namespace" => {
            format!("moved to the namespace `{}`", after.namespace)
        }
        Some(after) => format!("renamed to `{}`", after.resource.name()),
        None => "removed".into(),
    }
}

fn loss(before: &Object<'_>, is_renamed: bool) -> Option<(Severity, &'static str)> {
    let is_kept = before.resource.annotation("helm.sh/resource-policy") == Some("keep");
    let claims = before.tree.at(&["spec", "volumeClaimTemplates"]).map_or(&[][..], Node::items);
    let loss = match (before.resource.kind(), is_renamed) {
        ("PersistentVolumeClaim", true) if is_kept => "so pods get an empty volume in its place",
        ("PersistentVolumeClaim", true) => "so it is deleted, and an empty one takes its place",
        ("PersistentVolumeClaim", false) if !is_kept => "and its data with it",
        ("StatefulSet", true) if claims.is_empty() => {
            "so all its pods are replaced at once, under new host names"
        }
        ("StatefulSet", true) => "so its pods start on new, empty volumes",
        ("StatefulSet", false) if !claims.is_empty() => {
            return Some((Severity::Note, "and its claims are left behind"));
        }
        _ => return None,
    };
    Some((Severity::Warning, loss))
}
