//! What Kubernetes stores whether a manifest says so or not.

use super::Trail;
use helmloupe_text::data::Node;

/// The end of a field's path, and what the API server puts there if a manifest leaves it out.
const DEFAULTS: &[(&str, &str)] = &[
    ("ports.protocol", "TCP"),
    ("httpGet.scheme", "HTTP"),
    ("fieldRef.apiVersion", "v1"),
    ("terminationMessagePath", "/dev/termination-log"),
    ("terminationMessagePolicy", "File"),
    ("spec.dnsPolicy", "ClusterFirst"),
    ("spec.restartPolicy", "Always"),
    ("spec.schedulerName", "default-scheduler"),
    ("spec.terminationGracePeriodSeconds", "30"),
    ("spec.hostNetwork", "false"),
    ("spec.hostPID", "false"),
    ("spec.hostIPC", "false"),
    ("spec.revisionHistoryLimit", "10"),
    ("spec.progressDeadlineSeconds", "600"),
    ("spec.podManagementPolicy", "OrderedReady"),
    ("spec.completionMode", "NonIndexed"),
    ("spec.volumeMode", "Filesystem"),
    ("spec.sessionAffinity", "None"),
    ("spec.internalTrafficPolicy", "Cluster"),
    ("spec.ipFamilyPolicy", "SingleStack"),
    ("spec.type", "ClusterIP"),
    ("spec.clusterIP", ""),
    ("volumeClaimTemplates.apiVersion", "v1"),
    ("volumeClaimTemplates.kind", "PersistentVolumeClaim"),
    ("volumeMounts.readOnly", "false"),
    ("roleRef.apiGroup", "rbac.authorization.k8s.io"),
    ("env.value", ""),
    ("defaultMode", "420"),
    ("failureThreshold", "3"),
    ("successThreshold", "1"),
    ("livenessProbe.timeoutSeconds", "1"),
    ("readinessProbe.timeoutSeconds", "1"),
    ("startupProbe.timeoutSeconds", "1"),
    ("periodSeconds", "10"),
    ("initialDelaySeconds", "0"),
    ("type", "Opaque"),
];

/// Fields that a cluster fills in with something that depends on the cluster or on other fields.
const FILLED_IN: &[&str] = &[
    "status",
    "metadata.uid",
    "metadata.resourceVersion",
    "metadata.generation",
    "metadata.creationTimestamp",
    "metadata.managedFields",
    "metadata.selfLink",
    "metadata.finalizers",
    "spec.clusterIP",
    "spec.clusterIPs",
    "spec.ipFamilies",
    "spec.externalTrafficPolicy",
    "spec.allocateLoadBalancerNodePorts",
    "spec.healthCheckNodePort",
    "spec.replicas",
    "spec.strategy",
    "spec.updateStrategy",
    "spec.persistentVolumeClaimRetentionPolicy",
    "spec.serviceAccount",
    "spec.volumeName",
    "spec.storageClassName",
    "spec.backoffLimit",
    "spec.completions",
    "spec.parallelism",
    "spec.suspend",
    "spec.manualSelector",
    "spec.podReplacementPolicy",
    "spec.selector",
    "ports.nodePort",
    "ports.targetPort",
    "rollingUpdate",
    "imagePullPolicy",
    "timeoutSeconds",
    "secrets",
];

/// The starts of the labels and annotations that Helm, kubectl and controllers add.
const STAMPS: &[&str] = &[
    "meta.helm.sh/",
    "app.kubernetes.io/managed-by",
    "kubectl.kubernetes.io/",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.",
    "pv.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/",
    "batch.kubernetes.io/",
    "controller-uid",
    "job-name",
];

/// Maps that mean the same empty as absent, unlike `emptyDir` or a selector.
const COLLECTIONS: &[&str] = &[
    "metadata",
    "labels",
    "annotations",
    "data",
    "matchLabels",
    "nodeSelector",
    "affinity",
    "resources",
    "limits",
    "requests",
    "securityContext",
];

fn ends_with(trail: &Trail, path: &str) -> bool {
    let mut keys = trail.keys();
    path.rsplit('.').all(|wanted| keys.next_back() == Some(wanted))
}

pub fn is_default(trail: &Trail, node: &Node) -> bool {
    let is_it =
        |(path, default): &(&str, &str)| node.as_str() == Some(default) && ends_with(trail, path);
    !trail.is_within("data") && DEFAULTS.iter().any(is_it)
}

/// Whether a field of a saved object is there without any manifest asking for it.
pub fn is_filled_in(trail: &Trail, node: &Node) -> bool {
    let is_stamp = STAMPS.iter().any(|stamp| trail.field().starts_with(stamp));
    let is_listed = FILLED_IN.iter().any(|path| ends_with(trail, path));
    !trail.is_within("data") && (is_stamp || is_listed) && node.as_str() != Some("None")
}

pub fn is_collection(trail: &Trail) -> bool {
    COLLECTIONS.contains(&trail.field())
}
