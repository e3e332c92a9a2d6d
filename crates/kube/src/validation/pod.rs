//! A pod, and the template of one.

use super::security::containers;
use super::{container, kubelet, metadata, resources, scheduling, security, volumes};
use crate::Syntax::{DnsLabel, DnsName, Ip, LabelKey, SearchDomain};
use crate::field::{Field, distinct, distinct_by};
use crate::refusal::{Certainty, Reason};

pub fn alone(pod: Field<'_>) {
    check(pod, Certainty::Always);
}

pub fn template(template: Field<'_>) {
    metadata::labels_and_annotations(template.get("metadata"));
    check(template, Certainty::Later);
}

/// Some demands are made of a pod only, and not of its template: they get `of_pods`.
fn check(pod: Field<'_>, of_pods: Certainty) {
    let spec = pod.get("spec").required().needs("containers");
    distinct(containers(spec).map(|it| it.get("name")));
    for container in containers(spec) {
        container::check(container, spec);
        kubelet::container(container);
        let image = container.get("image").with_certainty(of_pods);
        image.must(image.text().trim() == image.text(), "must not start or end with white space");
    }
    spec.each("initContainers").for_each(container::init);
    spec.each("containers").for_each(container::main);
    spec.get("ephemeralContainers").must(false, "can only be added to a pod that runs");
    host_ports(spec);
    volumes::check(spec);
    scheduling::check(spec);
    security::pod(pod);
    resources::requirements(spec.get("resources"));
    names(spec);
    dns(spec);
    spec.get("restartPolicy").one_of("Always OnFailure Never");
    spec.get("activeDeadlineSeconds").within(1..=i32::MAX);
    spec.get("os").get("name").required().one_of("linux windows");
    for gate in spec.each("readinessGates") {
        gate.get("conditionType").required().is(LabelKey);
    }
    for claim in spec.get("resourceClaims").unique("name").items() {
        claim.get("name").required().is(DnsLabel);
        let sources = "resourceClaimName resourceClaimTemplateName";
        claim.only_if(claim.minor() >= 31).exactly_one(sources);
        claim.all(sources).for_each(|it| _ = it.filled().is(DnsName));
    }
}

fn names(spec: Field<'_>) {
    spec.all("hostname subdomain").for_each(|it| _ = it.is(DnsLabel));
    spec.all("serviceAccountName nodeName priorityClassName").for_each(|it| _ = it.is(DnsName));
    spec.get("serviceAccount").only_if(!spec.get("serviceAccountName").is_set()).is(DnsName);
    spec.get("runtimeClassName").filled().is(DnsName);
}

fn dns(spec: Field<'_>) {
    let policy = spec.get("dnsPolicy").one_of("ClusterFirst ClusterFirstWithHostNet Default None");
    let config = spec.get("dnsConfig");
    config.only_if(policy.text() == "None").because(policy).required().needs("nameservers");
    config.get("nameservers").most_items(3).items().for_each(|it| _ = it.required().is(Ip));
    for domain in config.get("searches").most_items(32).items() {
        domain.required().is(SearchDomain);
    }
    config.each("options").for_each(|option| _ = option.needs("name"));
    for alias in spec.each("hostAliases") {
        alias.get("ip").required().is(Ip);
        alias.each("hostnames").for_each(|name| _ = name.required().is(DnsName));
    }
}

fn host_ports(spec: Field<'_>) {
    let ports = || spec.each("containers").flat_map(|container| container.each("ports"));
    let network = spec.get("hostNetwork");
    for port in ports().filter(|_| network.is_true()) {
        let host = port.get("hostPort").unless_zero();
        let is_same = host.number() == port.get("containerPort").number();
        host.agrees(network, is_same, "must equal `containerPort` when `hostNetwork` is true");
    }
    let taken = ports().map(|port| {
        let host = port.get("hostPort").unless_zero();
        (host, (host.text(), port.get("protocol").text_or("TCP"), port.get("hostIP").text()))
    });
    distinct_by(taken, &Reason::Duplicate);
}
