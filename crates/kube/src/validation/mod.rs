//! What the API server demands of its own kinds, beyond their fields and types.
//!
//! Three demands are left to rules that explain them better: that a mount names a volume, that a
//! workload's selector matches its template, and that a Secret's data is base64.

mod admission;
mod autoscaling;
mod container;
mod data;
mod defaults;
mod definition;
mod jobs;
mod kubelet;
mod metadata;
mod networking;
mod pod;
mod policy;
mod rbac;
mod resources;
mod scheduling;
mod security;
mod service;
mod sources;
mod storage;
mod volumes;
mod workloads;

pub use metadata::{MOST_ANNOTATION_BYTES, of_object as metadata};

use crate::Syntax::{DnsLabel, DnsName, PathSegment, ServiceName};
use crate::field::Field;
use crate::{Resource, Syntax};

/// The form of its name, and the rest of what is demanded of a kind.
fn demands(kind: &str, minor: u64) -> (Syntax, fn(Field<'_>)) {
    match kind {
        "APIService" => (PathSegment, admission::api_service),
        "ClusterRole" | "Role" => (PathSegment, rbac::role),
        "ClusterRoleBinding" | "RoleBinding" => (PathSegment, rbac::binding),
        "ConfigMap" => (DnsName, data::config_map),
        "CronJob" => (DnsName, jobs::cron_job),
        "CSIDriver" => (PathSegment, storage::driver),
        "CustomResourceDefinition" => (DnsName, definition::check),
        "DaemonSet" => (DnsName, workloads::daemon_set),
        "Deployment" => (DnsName, workloads::deployment),
        "Endpoints" => (DnsName, service::endpoints),
        "EndpointSlice" => (DnsName, service::endpoint_slice),
        "FlowSchema" => (DnsName, policy::flow_schema),
        "HorizontalPodAutoscaler" => (DnsName, autoscaling::check),
        "Ingress" => (DnsName, networking::ingress),
        "IngressClass" => (DnsName, networking::ingress_class),
        "Job" => (DnsName, jobs::job),
        "Lease" => (DnsName, policy::lease),
        "LimitRange" => (DnsName, resources::limit_range),
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            (DnsName, admission::webhooks)
        }
        "Namespace" => (DnsLabel, |_| {}),
        "NetworkPolicy" => (DnsName, networking::policy),
        "PersistentVolume" => (DnsName, storage::volume),
        "PersistentVolumeClaim" => (DnsName, |it| storage::claim(it.get("spec").required())),
        "Pod" => (DnsName, pod::alone),
        "PodDisruptionBudget" => (PathSegment, policy::budget),
        "PodTemplate" => (DnsName, |it| pod::template(it.get("template").required())),
        "PriorityClass" => (DnsName, policy::priority_class),
        "PriorityLevelConfiguration" => (DnsName, policy::priority_level),
        "ReplicaSet" => (DnsName, |it| _ = workloads::spec_of(it)),
        "ReplicationController" => (DnsName, workloads::replication_controller),
        "ResourceQuota" => (DnsName, resources::quota),
        "RuntimeClass" => (DnsName, policy::runtime_class),
        "Secret" => (DnsName, data::secret),
        "Service" => (if minor < 36 { ServiceName } else { DnsLabel }, service::check),
        "ServiceAccount" | "VolumeAttributesClass" => (DnsName, |_| {}),
        "StatefulSet" => (DnsLabel, workloads::stateful_set),
        "StorageClass" => (DnsName, storage::class),
        "ValidatingAdmissionPolicy" => (DnsName, admission::policy),
        "ValidatingAdmissionPolicyBinding" => (DnsName, admission::binding),
        _ => (PathSegment, |_| {}),
    }
}

pub fn built_in(resource: &Resource, object: Field<'_>) {
    let (name, check) = demands(resource.kind(), object.minor());
    metadata::of_object(object, name);
    check(object);
}
