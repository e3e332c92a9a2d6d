//! The order in which Helm installs, and so prints, manifests.

use super::Manifest;
use crate::chart::Helm;

const KINDS: &[&str] = &[
    "PriorityClass",
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "SecretList",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleList",
    "ClusterRoleBinding",
    "ClusterRoleBindingList",
    "Role",
    "RoleList",
    "RoleBinding",
    "RoleBindingList",
    "Service",
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "StatefulSet",
    "Job",
    "CronJob",
    "IngressClass",
    "Ingress",
    "APIService",
];

const LAST_IN_HELM_4: &[&str] = &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/// Hooks come last. Kinds that Helm does not know follow the others, alphabetically.
pub(super) fn sort(manifests: &mut [Manifest], helm: Helm) {
    let last = if helm != Helm::V3 { LAST_IN_HELM_4 } else { &[] };
    manifests.sort_by_cached_key(|manifest| {
        let rank = KINDS.iter().chain(last).position(|kind| *kind == manifest.kind);
        (manifest.hook.is_some(), rank.unwrap_or(usize::MAX), manifest.kind.clone())
    });
}
