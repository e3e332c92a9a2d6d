//! Which Kubernetes 1.x serves which built-in API version.

use std::ops::Range;

use super::schema;

const STILL: u64 = u64::MAX;

/// An API version, the kinds in it that the row is about (none for all), and the minor versions
/// that serve them by default. The first row that applies counts.
const LIFETIMES: &[(&str, &[&str], Range<u64>)] = &[
    (
        "admissionregistration.k8s.io/v1beta1",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
        9..22,
    ),
    (
        "admissionregistration.k8s.io/v1",
        &["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"],
        30..STILL,
    ),
    (
        "admissionregistration.k8s.io/v1",
        &["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"],
        36..STILL,
    ),
    ("admissionregistration.k8s.io/v1", &[], 16..STILL),
    ("apiextensions.k8s.io/v1beta1", &[], 7..22),
    ("apiextensions.k8s.io/v1", &[], 16..STILL),
    ("apiregistration.k8s.io/v1beta1", &[], 7..22),
    ("apps/v1beta1", &[], 5..16),
    ("apps/v1beta2", &[], 8..16),
    ("autoscaling/v2beta1", &[], 8..25),
    ("autoscaling/v2beta2", &[], 12..26),
    ("autoscaling/v2", &[], 23..STILL),
    ("batch/v1beta1", &[], 8..25),
    ("batch/v1", &["CronJob"], 21..STILL),
    ("certificates.k8s.io/v1beta1", &["CertificateSigningRequest"], 6..22),
    ("certificates.k8s.io/v1", &["ClusterTrustBundle"], 37..STILL),
    ("coordination.k8s.io/v1beta1", &["Lease"], 12..22),
    ("discovery.k8s.io/v1beta1", &[], 17..25),
    ("discovery.k8s.io/v1", &[], 21..STILL),
    ("events.k8s.io/v1beta1", &[], 8..25),
    ("extensions/v1beta1", &["Ingress"], 1..22),
    ("extensions/v1beta1", &[], 1..16),
    ("flowcontrol.apiserver.k8s.io/v1beta1", &[], 20..26),
    ("flowcontrol.apiserver.k8s.io/v1beta2", &[], 23..29),
    ("flowcontrol.apiserver.k8s.io/v1beta3", &[], 26..32),
    ("flowcontrol.apiserver.k8s.io/v1", &[], 29..STILL),
    ("networking.k8s.io/v1beta1", &["Ingress", "IngressClass"], 14..22),
    ("networking.k8s.io/v1", &["Ingress", "IngressClass"], 19..STILL),
    ("networking.k8s.io/v1", &["IPAddress", "ServiceCIDR"], 33..STILL),
    ("node.k8s.io/v1beta1", &[], 14..25),
    ("policy/v1beta1", &[], 5..25),
    ("policy/v1", &[], 21..STILL),
    ("rbac.authorization.k8s.io/v1beta1", &[], 6..22),
    ("resource.k8s.io/v1", &[], 34..STILL),
    ("scheduling.k8s.io/v1beta1", &["PriorityClass"], 11..22),
    ("storage.k8s.io/v1", &["CSIStorageCapacity"], 24..STILL),
    ("storage.k8s.io/v1", &["VolumeAttributesClass"], 34..STILL),
    ("storage.k8s.io/v1beta1", &["CSIStorageCapacity"], 21..27),
    (
        "storage.k8s.io/v1beta1",
        &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
        4..22,
    ),
];

/// What a cluster lists although no chart writes it, or although its API version is gone.
const OTHER_KINDS: &[(&str, &[&str])] = &[
    ("apps/v1", &["ControllerRevision", "Scale"]),
    ("authentication.k8s.io/v1", &["SelfSubjectReview", "TokenReview"]),
    (
        "authorization.k8s.io/v1",
        &[
            "LocalSubjectAccessReview",
            "SelfSubjectAccessReview",
            "SelfSubjectRulesReview",
            "SubjectAccessReview",
        ],
    ),
    ("events.k8s.io/v1", &["Event"]),
    ("extensions/v1beta1", &["DaemonSet", "Deployment", "NetworkPolicy", "ReplicaSet"]),
    ("policy/v1beta1", &["PodSecurityPolicy"]),
    ("storage.k8s.io/v1", &["VolumeAttachment"]),
    ("v1", &["Binding", "ComponentStatus", "Event", "Eviction", "Scale", "TokenRequest"]),
];

/// What Helm finds when it asks Kubernetes 1.`minor`: each `group/version`, and each
/// `group/version/Kind`. `helm template` has only the former, and removed ones among them.
pub fn served_apis(minor: u64) -> Vec<String> {
    let group = |version: &'static str| version.rsplit_once('/').map(|(group, _)| group);
    let listed = OTHER_KINDS.iter().copied().chain(LIFETIMES.iter().map(|row| (row.0, row.1)));
    let listed = listed.flat_map(|(version, kinds)| kinds.iter().map(move |kind| (version, *kind)));
    // A beta version had the kinds that its group has now.
    let betas = LIFETIMES.iter().filter(|row| row.1.is_empty()).flat_map(|row| {
        let kinds = schema::kinds().filter(move |(version, _)| group(version) == group(row.0));
        kinds.map(|(_, kind)| (row.0, kind))
    });
    let all = schema::kinds().chain(listed).chain(betas);
    let served =
        all.filter(|(version, kind)| lifetime(version, kind).is_none_or(|it| it.contains(&minor)));
    let mut apis: Vec<_> =
        served.flat_map(|(version, kind)| [version.into(), format!("{version}/{kind}")]).collect();
    apis.sort();
    apis.dedup();
    apis
}

fn lifetime(api_version: &str, kind: &str) -> Option<&'static Range<u64>> {
    let applies = |(version, kinds, _): &&(&str, &[&str], _)| {
        *version == api_version && (kinds.is_empty() || kinds.contains(&kind))
    };
    LIFETIMES.iter().find(applies).map(|row| &row.2)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unserved {
    /// Since this minor version.
    Removed(u64),
    /// Until this minor version.
    NotYet(u64),
    /// The kind belongs to another API version.
    Never,
}

/// Why Kubernetes 1.`minor` does not serve this kind in this API version, if that is known.
pub fn unserved(api_version: &str, kind: &str, minor: u64) -> Option<Unserved> {
    let is_elsewhere = schema::versions_of(kind).next().is_some()
        && schema::versions_of(kind).all(|version| version != api_version);
    if is_elsewhere && schema::is_known_version(api_version) {
        return Some(Unserved::Never);
    }
    let served = lifetime(api_version, kind)?;
    let removed = (minor >= served.end).then_some(Unserved::Removed(served.end));
    removed.or((minor < served.start).then_some(Unserved::NotYet(served.start)))
}

/// The newest API version of this kind that Kubernetes 1.`minor` serves.
pub fn served_version(kind: &str, minor: u64) -> Option<&'static str> {
    schema::versions_of(kind).filter(|version| unserved(version, kind, minor).is_none()).last()
}
