//! Where the data of a volume comes from, in a pod or in a PersistentVolume.

use crate::Syntax::{AbsolutePath, DnsName, PathWithoutParent};
use crate::field::Field;
use crate::refusal::Reason;

/// The sources that both pods and PersistentVolumes have, with the fields that each needs.
const NEEDS: &[(&str, &str)] = &[
    ("awsElasticBlockStore", "volumeID"),
    ("azureDisk", "diskName diskURI"),
    ("azureFile", "secretName shareName"),
    ("cephfs", "monitors"),
    ("cinder", "volumeID"),
    ("csi", "driver"),
    ("flexVolume", "driver"),
    ("gcePersistentDisk", "pdName"),
    ("glusterfs", "endpoints path"),
    ("hostPath", "path"),
    ("iscsi", "targetPortal iqn"),
    ("nfs", "server path"),
    ("portworxVolume", "volumeID"),
    ("rbd", "monitors image"),
    ("vsphereVolume", "volumePath"),
];

const HOST_PATHS: &str =
    "DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice";

/// Each field of `holder` that is not among `others` is a source, and there may be only one.
pub fn sources(holder: Field<'_>, others: &str) {
    let is_source =
        |it: &Field<'_>| it.is_given() && others.split_whitespace().all(|other| other != it.name);
    let mut given = holder.entries().map(|(_, value)| value).filter(is_source);
    if let Some((first, second)) = given.next().zip(given.next()) {
        second.because(first).refuse(Reason::Excluded);
    }
    NEEDS.iter().for_each(|(source, needed)| _ = holder.get(source).needs(needed));
    holder.at("hostPath.path").is(PathWithoutParent);
    holder.at("hostPath.type").one_of(HOST_PATHS);
    holder.at("nfs.path").is(AbsolutePath);
    driver_name(holder.at("csi.driver"));
}

fn driver_name(name: Field<'_>) {
    let is_name = DnsName.has_form(&name.text().to_lowercase());
    name.longest(63).check(is_name, || Reason::Malformed(DnsName));
}
