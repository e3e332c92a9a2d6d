use super::rule::{ChangeRule, at_cause};
use crate::finding::{Report, Severity};
use crate::rules::wording::quoted;
use helmloupe_analysis::diff::{Change, Diff, Kind, Object, Weight};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;

rule! {
    /// A field changes that Kubernetes does not let change, so the upgrade will be refused.
    ///
    /// Among them are a workload's selector, a StatefulSet's `volumeClaimTemplates` and
    /// `serviceName`, a Service's `clusterIP`, a Job's template, most of a claim, a binding's
    /// `roleRef`, a Secret's `type`, and the data of an immutable ConfigMap or Secret. Helm stops
    /// at the refusal, with other resources already upgraded.
    ///
    /// Not reported: hooks and renamed resources, which are created anew, and a default that is
    /// only spelt out.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/claim.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata:
    ///   name: data
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   storageClassName: {{ .Values.class }}
    ///   resources:
    ///     requests:
    ///       storage: {{ .Values.size }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// class: standard
    /// size: 8Gi
    /// ```
    ///
    /// ```yaml prod.yaml
    /// class: fast
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// size: 16Gi
    /// ```
    pub struct ImmutableField = "change/immutable-field";
}

/// Each kind with the fields that are fixed once it exists.
const FIXED: &[(&str, &[&str])] = &[
    ("Deployment", &["spec.selector"]),
    ("ReplicaSet", &["spec.selector"]),
    ("DaemonSet", &["spec.selector"]),
    (
        "StatefulSet",
        &[
            "spec.selector",
            "spec.serviceName",
            "spec.podManagementPolicy",
            "spec.volumeClaimTemplates",
        ],
    ),
    (
        "Job",
        &[
            "spec.selector",
            "spec.template",
            "spec.completions",
            "spec.completionMode",
            "spec.podFailurePolicy",
            "spec.successPolicy",
            "spec.backoffLimitPerIndex",
        ],
    ),
    ("Pod", &["spec"]),
    ("Service", &["spec.clusterIP", "spec.loadBalancerClass"]),
    ("PersistentVolumeClaim", &["spec"]),
    ("Secret", &["type"]),
    ("RoleBinding", &["roleRef"]),
    ("ClusterRoleBinding", &["roleRef"]),
    ("StorageClass", &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"]),
    ("PriorityClass", &["value", "preemptionPolicy"]),
    ("IngressClass", &["spec.controller"]),
    ("RuntimeClass", &["handler"]),
    ("CSIDriver", &["spec.attachRequired", "spec.volumeLifecycleModes"]),
    ("CustomResourceDefinition", &["spec.scope", "spec.names.kind"]),
];

impl ChangeRule for ImmutableField {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        for pair in &diff.pairs {
            let Some((before, after)) = pair.updated().filter(|(_, it)| it.resource.is_built_in())
            else {
                continue;
            };
            let mut reported = Vec::new();
            for change in pair.changes.iter().filter(|change| change.weight > Weight::Default) {
                let Some(field) = fixed_field(before, change).filter(|it| !reported.contains(it))
                else {
                    continue;
                };
                let Some(severity) = refusal(before, after, change) else { continue };
                reported.push(field);
                let name = if field == "spec" { change.trail.text() } else { field.into() };
                let verb = if after.resource.kind() == "PersistentVolumeClaim"
                    && change.trail.field() == "storage"
                {
                    "shrink"
                } else {
                    "change"
                };
                let message = text![
                    "Kubernetes does not let `",
                    name,
                    format!("` of {} {verb}", pair.title())
                ];
                let draft = at_cause(report, severity, (pair, change), message).help(advice(after));
                if let Some((old, new)) = change.replacement().filter(|_| !after.holds_entries()) {
                    draft.label(text![quoted(old), " becomes ", quoted(new)]).compared(old, new);
                }
            }
        }
    }
}

fn fixed_field(before: &Object<'_>, change: &Change) -> Option<&'static str> {
    let is_sealed = before.holds_entries()
        && before.tree.get("immutable").and_then(Node::kind) == Some(Type::Bool(true));
    let sealed: &[&str] = if is_sealed { &["data", "immutable"] } else { &[] };
    let listed = FIXED
        .iter()
        .filter(|(kind, _)| *kind == before.resource.kind())
        .flat_map(|(_, fields)| *fields);
    listed.chain(sealed).copied().find(|field| change.trail.is_within(field))
}

/// How sure the refusal is, or `None` where a fixed field has an exception.
fn refusal(before: &Object<'_>, after: &Object<'_>, change: &Change) -> Option<Severity> {
    let (trail, is_edited) = (&change.trail, change.kind == Kind::Changed);
    let types = [before, after].map(|it| it.tree.at(&["spec", "type"]).and_then(Node::as_str));
    // Whether it is refused may depend on what the cluster filled in.
    let if_edited = if is_edited { Severity::Error } else { Severity::Warning };
    match (after.resource.kind(), trail.field()) {
        ("Service", "loadBalancerClass") => (types[0] == types[1]).then_some(Severity::Error),
        ("Service", _) if types.contains(&Some("ExternalName")) => None,
        // An address that is no longer asked for is kept.
        ("Service", _) => match [&change.before, &change.after]
            .map(|it| it.as_ref()?.as_str().filter(|it| !it.is_empty()))
        {
            [Some(_), Some(_)] | [None, Some("None")] => Some(Severity::Error),
            [None, Some(_)] | [Some("None"), None] => Some(Severity::Warning),
            _ => None,
        },
        ("PersistentVolumeClaim", "storage") => {
            let (old, new) = change.replacement()?;
            (bytes(&new.to_str())? < bytes(&old.to_str())?).then_some(Severity::Error)
        }
        ("PersistentVolumeClaim", "volumeAttributesClassName") => None,
        ("PersistentVolumeClaim", "storageClassName" | "volumeName") => Some(if_edited),
        ("Pod", "image" | "activeDeadlineSeconds") => None,
        ("Pod", "tolerations") if change.kind == Kind::Added => None,
        ("Job", _) if before.tree.at(&["spec", "ttlSecondsAfterFinished"]).is_some() => {
            Some(Severity::Note)
        }
        ("StatefulSet", "storage") => {
            let same = change.replacement().is_some_and(|(old, new)| {
                bytes(&old.to_str()).is_some_and(|it| Some(it) == bytes(&new.to_str()))
            });
            (!same).then_some(Severity::Error)
        }
        _ => Some(Severity::Error),
    }
}

/// A size such as `8Gi` or `500M`.
fn bytes(quantity: &str) -> Option<f64> {
    let number = quantity.trim_end_matches(char::is_alphabetic);
    let unit = &quantity[number.len()..];
    let power = unit
        .chars()
        .next()
        .map_or(Some(0), |prefix| Some("KMGTPE".find(prefix.to_ascii_uppercase())? + 1))?;
    let base: f64 = if unit.ends_with('i') { 1024.0 } else { 1000.0 };
    Some(number.parse::<f64>().ok()? * base.powi(i32::try_from(power).ok()?))
}

fn advice(object: &Object<'_>) -> &'static str {
    match object.resource.kind() {
        "StatefulSet" => {
            "keep the old value, or first `kubectl delete --cascade=orphan` the StatefulSet; its claims keep their old spec"
        }
        "PersistentVolumeClaim" => "keep the old value, or copy the data to a new claim",
        "Job" => "make the Job a hook, or give it a name that changes with it",
        "ConfigMap" | "Secret" => {
            "give it a name that changes with its content, or delete it before the upgrade"
        }
        _ => "keep the old value, or delete the resource before the upgrade",
    }
}
