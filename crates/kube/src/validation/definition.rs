//! CustomResourceDefinitions themselves.

use super::admission;
use super::defaults::is_beta;
use crate::Syntax::{DnsName, ServiceName};
use crate::field::Field;
use crate::refusal::Reason;

pub fn check(object: Field<'_>) {
    let spec = object.get("spec").required();
    let group = spec.get("group").required().is(DnsName);
    group.must(group.text().contains('.'), "must be a domain with a dot");
    let names = spec.get("names").required().needs("plural kind");
    let lists = names.all("shortNames categories").flat_map(Field::items).map(Field::required);
    names.all("plural singular").chain(lists).for_each(|it| _ = it.is(ServiceName));
    for kind in names.all("kind listKind") {
        kind.check(ServiceName.accepts(&kind.text().to_lowercase()), || {
            Reason::Malformed(ServiceName)
        });
    }
    let (name, plural) = (object.at("metadata.name"), names.get("plural"));
    let agrees = name.text() == format!("{}.{}", plural.text(), group.text());
    name.agrees(plural, agrees, "must be `spec.names.plural`, a dot and `spec.group`");
    let scope = spec.get("scope").one_of("Namespaced Cluster");
    if is_beta(object) {
        return;
    }
    scope.required();
    let is_kubernetes = ["k8s.io", "kubernetes.io"].iter().any(|it| {
        group.text().strip_suffix(it).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    });
    let approval = object.at("metadata.annotations").get("api-approved.kubernetes.io");
    group.must(
        !is_kubernetes || approval.is_set(),
        "needs the annotation `api-approved.kubernetes.io`",
    );
    let keeps = spec.get("preserveUnknownFields");
    keeps.must(!keeps.is_true(), "must not be true");
    let versions = spec.get("versions").required().unique("name");
    let stored = versions.items().filter(|it| it.get("storage").is_true()).count();
    versions.must(stored == 1, "must have exactly one item with `storage: true`");
    versions.items().for_each(version);
    let strategy = spec.at("conversion.strategy").required().one_of("None Webhook");
    let webhook = spec.at("conversion.webhook").only_if(strategy.text() == "Webhook").required();
    admission::client(webhook.get("clientConfig").required());
    admission::review_versions(webhook.get("conversionReviewVersions"));
}

fn version(version: Field<'_>) {
    version.get("name").required().is(ServiceName);
    let root = version.get("schema").required().get("openAPIV3Schema").required();
    root.get("type").one_of("object");
    schema(root);
    for column in version.each("additionalPrinterColumns") {
        column.get("type").required().one_of("string integer number boolean date");
        let path = column.needs("name").get("jsonPath").required();
        path.must(path.text().starts_with('.'), "must start with `.`");
    }
    version.at("subresources.scale").needs("specReplicasPath statusReplicasPath");
}

/// Each part of a schema must state its type.
fn schema(part: Field<'_>) {
    let kind = part.get("type").one_of("object array string integer number boolean");
    if !kind.is_set() {
        let mut flags = part.all("x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields");
        kind.only_if(!flags.any(Field::is_true)).required();
    }
    if kind.text() == "array" {
        schema(part.get("items").required());
        let list = part.get("x-kubernetes-list-type").filled().one_of("atomic set map");
        part.get("x-kubernetes-list-map-keys").only_if(list.text() == "map").required();
    } else if kind.text() == "object" {
        part.get("properties").entries().for_each(|(_, property)| schema(property.required()));
        schema(part.get("additionalProperties"));
    }
}
