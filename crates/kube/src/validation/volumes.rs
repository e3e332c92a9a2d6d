//! The volumes of a pod.

use super::sources::sources;
use super::{container, metadata, storage};
use crate::Syntax::{DnsLabel, DnsName, FilePath};
use crate::field::{Field, distinct};

const POD_FIELDS: &str =
    "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations";

pub fn check(spec: Field<'_>) {
    for volume in spec.get("volumes").unique("name").items() {
        volume.get("name").required().is(DnsLabel);
        sources(volume, "name");
        volume.at("emptyDir.sizeLimit").at_least(0);
        volume.get("persistentVolumeClaim").needs("claimName");
        volume.get("gitRepo").needs("repository");
        volume.at("csi.nodePublishSecretRef.name").required().is(DnsName);
        volume.at("image.pullPolicy").one_of("Always IfNotPresent Never");
        keys(volume.get("secret").needs("secretName"));
        keys(volume.get("configMap").needs("name"));
        pod_fields(volume.get("downwardAPI"));
        projected(volume.get("projected"));
        let claim = volume.at("ephemeral.volumeClaimTemplate").required();
        metadata::labels_and_annotations(claim.get("metadata"));
        storage::claim(claim.get("spec").required());
    }
}

fn mode(mode: Field<'_>) {
    let is_mode = mode.number().is_none_or(|it| (0.0..=511.0).contains(&it));
    mode.must(
        is_mode,
        "must be from 0 to 0777 (511): a mode such as `0644` needs its leading zero",
    );
}

fn files(source: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    mode(source.get("defaultMode"));
    source.each("items").inspect(|file| {
        file.get("path").required().is(FilePath);
        mode(file.get("mode"));
    })
}

fn keys(source: Field<'_>) {
    files(source).for_each(|file| _ = file.needs("key"));
}

fn pod_fields(source: Field<'_>) {
    for file in files(source) {
        container::pod_field(
            file.exactly_one("fieldRef resourceFieldRef").get("fieldRef"),
            POD_FIELDS,
        );
        container::resource_field(file.get("resourceFieldRef").needs("containerName"));
    }
}

fn projected(volume: Field<'_>) {
    mode(volume.get("defaultMode"));
    for source in volume.each("sources") {
        source.at_most_one("secret configMap downwardAPI serviceAccountToken clusterTrustBundle");
        source.all("secret configMap").for_each(|it| keys(it.needs("name")));
        pod_fields(source.get("downwardAPI"));
        let token = source.get("serviceAccountToken");
        token.get("path").required().is(FilePath);
        token.get("expirationSeconds").at_least(600);
    }
    let lists = volume
        .each("sources")
        .flat_map(|it| it.all("secret.items configMap.items downwardAPI.items"));
    distinct(lists.flat_map(Field::items).map(|file| file.get("path")));
}
