//! Claims, the volumes that they bind, and their classes and drivers.

use super::{metadata, scheduling, sources};
use crate::Syntax::{AnnotationKey, DnsName, LabelKey, PathWithoutParent};
use crate::field::{Field, distinct, distinct_by, identity};
use crate::refusal::{Bound, Measure, Reason};

/// The fields of a PersistentVolume's spec that are no source.
const SETTINGS: &str = "accessModes capacity claimRef mountOptions nodeAffinity storageClassName \
    persistentVolumeReclaimPolicy volumeAttributesClassName volumeMode";

fn size(size: Field<'_>) {
    size.required().bounded(Measure::Value, size.quantity(), Bound::Above(0.0));
}

/// What a claim and a volume have in common.
fn access(spec: Field<'_>) {
    let modes = spec.get("accessModes").required();
    for mode in modes.items() {
        mode.required().one_of("ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod");
        if let Some(sole) = modes.items().find(|it| it.text() == "ReadWriteOncePod") {
            mode.only_if(mode.text() != sole.text()).excluded_by(sole);
        }
    }
    spec.get("storageClassName").is(DnsName);
    spec.get("volumeMode").filled().one_of("Filesystem Block");
}

pub fn claim(spec: Field<'_>) {
    access(spec);
    size(spec.get("resources").required().get("requests").required().get("storage"));
    metadata::selector(spec.get("selector"));
    for source in spec.all("dataSource dataSourceRef") {
        let is_claim = source.get("kind").text() == "PersistentVolumeClaim";
        let group = source.get("apiGroup");
        // A `dataSource` of any other kind is dropped.
        let is_snapshot = source.get("kind").text() == "VolumeSnapshot"
            && group.text() == "snapshot.storage.k8s.io";
        if source.name == "dataSourceRef" || is_snapshot || (is_claim && !group.is_set()) {
            source.needs("kind name");
            group.is(DnsName).only_if(!is_claim).required();
        }
    }
}

pub fn volume(object: Field<'_>) {
    let spec = object.get("spec").required();
    access(spec);
    size(spec.get("capacity").required().get("storage"));
    spec.get("capacity").entries().for_each(|(name, _)| _ = name.one_of("storage"));
    spec.get("persistentVolumeReclaimPolicy").one_of("Retain Delete Recycle");
    sources::sources(spec, SETTINGS);
    let has_source = spec.entries().any(|(_, it)| it.is_given() && !SETTINGS.contains(it.name));
    spec.only_if(!has_source).at_least_one("csi nfs local hostPath");
    spec.get("csi").needs("volumeHandle");
    let local = spec.get("local");
    local.get("path").required().is(PathWithoutParent);
    spec.get("nodeAffinity").only_if(local.is_set()).because(local).required();
    scheduling::node_selector(spec.at("nodeAffinity.required").required());
}

pub fn class(class: Field<'_>) {
    class.get("provisioner").required().is(AnnotationKey);
    class.get("reclaimPolicy").one_of("Delete Retain");
    class.get("volumeBindingMode").filled().one_of("Immediate WaitForFirstConsumer");
    class.get("parameters").entries().for_each(|(key, _)| _ = key.required());
    let terms = || class.each("allowedTopologies");
    distinct_by(
        terms().filter_map(|term| Some((term, identity(term.node()?)))),
        &Reason::Duplicate,
    );
    for expression in
        terms().flat_map(|it| it.get("matchLabelExpressions").required().unique("key").items())
    {
        expression.get("key").required().is(LabelKey);
        distinct(expression.get("values").required().items());
    }
}

pub fn driver(driver: Field<'_>) {
    driver.at("metadata.name").is(DnsName);
    let spec = driver.get("spec");
    spec.get("fsGroupPolicy").filled().one_of("ReadWriteOnceWithFSType File None");
    spec.each("volumeLifecycleModes")
        .for_each(|it| _ = it.required().one_of("Persistent Ephemeral"));
    for request in spec.get("tokenRequests").unique("audience").items() {
        request.get("expirationSeconds").at_least(600);
    }
}
