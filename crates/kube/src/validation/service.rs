//! Services and their endpoints.

use std::net::IpAddr;

use super::defaults::protocol;
use super::metadata;
use crate::Syntax::{Cidr, DnsLabel, DnsName, Ip, Ipv4, Ipv6, LabelKey};
use crate::address;
use crate::field::{Field, distinct, distinct_by};
use crate::refusal::{Certainty, Reason};

pub fn check(service: Field<'_>) {
    let spec = service.get("spec").required();
    let kind = spec.get("type").one_of("ClusterIP NodePort LoadBalancer ExternalName");
    let is = |kinds: &[&str]| kinds.contains(&kind.text_or("ClusterIP"));
    let addresses = || spec.all("clusterIP").chain(spec.each("clusterIPs"));
    for address in addresses() {
        address.only_if(address.text() != "None").is(Ip);
        let is_headless = address.text() == "None" && is(&["NodePort", "LoadBalancer"]);
        address.only_if(is_headless || is(&["ExternalName"])).excluded_by(kind);
    }
    let is_headless = addresses().any(|address| address.text() == "None");
    let needs_ports = !is_headless && !is(&["ExternalName"]);
    spec.get("ports").only_if(needs_ports).required();
    ports(spec.get("ports"), kind);
    metadata::labels(spec.get("selector"));
    if is(&["ExternalName"]) {
        let name = spec.get("externalName").because(kind).required();
        let host = name.text().strip_suffix('.').unwrap_or(name.text());
        name.only_if(!DnsName.accepts(host)).is(DnsName);
        spec.all("ipFamilies ipFamilyPolicy").for_each(|it| it.excluded_by(kind));
    }
    spec.each("externalIPs").for_each(routable);
    spec.get("ipFamilyPolicy").filled().one_of("SingleStack PreferDualStack RequireDualStack");
    distinct(spec.each("ipFamilies").map(|it| it.required().one_of("IPv4 IPv6")));
    let affinity = spec.get("sessionAffinity").one_of("None ClientIP");
    let timeout = spec.at("sessionAffinityConfig.clientIP.timeoutSeconds");
    timeout.only_if(affinity.text() == "ClientIP").within(1..=86400);
    spec.get("internalTrafficPolicy")
        .only_if(!is(&["ExternalName"]))
        .filled()
        .one_of("Cluster Local");
    let distributions = "PreferClose PreferSameZone PreferSameNode";
    spec.get("trafficDistribution").filled().one_of(distributions);
    let external = spec.get("externalTrafficPolicy").one_of("Cluster Local");
    let is_external = is(&["NodePort", "LoadBalancer"])
        || (is(&["ClusterIP"]) && spec.get("externalIPs").is_set());
    external.agrees(kind, is_external, "needs a `type` of `NodePort` or `LoadBalancer`");
    let may_check = is(&["LoadBalancer"]) && external.text() == "Local";
    let demand = "needs `type: LoadBalancer` and `externalTrafficPolicy: Local`";
    node_port(spec.get("healthCheckNodePort")).agrees(kind, may_check, demand);
    for field in
        spec.all("loadBalancerSourceRanges loadBalancerClass allocateLoadBalancerNodePorts")
    {
        field.agrees(kind, is(&["LoadBalancer"]), "needs `type: LoadBalancer`");
    }
    spec.get("loadBalancerClass").filled().is(LabelKey);
    for range in spec.each("loadBalancerSourceRanges") {
        range.required().only_if(!Cidr.accepts(range.text().trim())).is(Cidr);
    }
}

fn node_port(port: Field<'_>) -> Field<'_> {
    // For any other number the server picks one.
    let port = port.only_if(port.number() > Some(0.0)).port();
    port.with_certainty(Certainty::ByDefault).within(30000..=32767);
    port
}

/// Checks what the ports of Services and of Endpoints share.
fn port_list(ports: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    ports.items().inspect(move |port| {
        port.get("name").is(DnsLabel).only_if(ports.count() > 1).required();
        port.get("port").required().port();
        port.get("appProtocol").filled().is(LabelKey);
        protocol(*port);
    })
}

fn ports(ports: Field<'_>, kind: Field<'_>) {
    for port in port_list(ports.unique("name")) {
        port.get("targetPort").unless_zero().named_port();
        let has_node_ports = kind.text_or("ClusterIP") != "ClusterIP";
        let demand = "needs a `type` of `NodePort` or `LoadBalancer`";
        match has_node_ports {
            true => node_port(port.get("nodePort").only_if(kind.text() != "ExternalName")),
            false => port.get("nodePort").unless_zero().agrees(kind, false, demand),
        };
    }
    for name in ["port", "nodePort"] {
        let keyed = ports.items().map(|port| {
            let number = port.get(name).unless_zero();
            (number, (number.text(), port.get("protocol").text_or("TCP")))
        });
        distinct_by(keyed, &Reason::Duplicate);
    }
}

fn routable(field: Field<'_>) {
    let is_special = address::ip(field.text()).is_some_and(|it| {
        let is_link_local = match it {
            IpAddr::V4(it) => it.is_link_local(),
            IpAddr::V6(it) => it.is_unicast_link_local(),
        };
        it.is_unspecified() || it.is_loopback() || is_link_local
    });
    field.required().is(Ip).must(!is_special, "must not be unspecified, loopback or link-local");
}

pub fn endpoints(object: Field<'_>) {
    for subset in object.each("subsets") {
        subset.at_least_one("addresses notReadyAddresses");
        for address in subset.all("addresses notReadyAddresses").flat_map(Field::items) {
            routable(address.get("ip"));
            address.get("hostname").is(DnsLabel);
            address.get("nodeName").filled().is(DnsName);
        }
        port_list(subset.get("ports")).for_each(drop);
    }
}

pub fn endpoint_slice(slice: Field<'_>) {
    let family = slice.get("addressType").required().one_of("IPv4 IPv6 FQDN");
    for endpoint in slice.get("endpoints").most_items(1000).items() {
        for address in endpoint.get("addresses").required().most_items(100).items() {
            match family.text() {
                "IPv4" => {
                    routable(address.is(Ipv4).only_if(Ipv4.accepts(address.text_or("0.0.0.0"))))
                }
                "IPv6" => _ = address.required().is(Ipv6),
                _ => _ = address.required(),
            }
        }
        endpoint.get("hostname").filled().is(DnsLabel);
        endpoint.get("nodeName").filled().is(DnsName);
    }
    for port in slice.get("ports").unique("name").items() {
        port.get("name").is(DnsLabel);
        port.get("protocol").filled();
        port.get("appProtocol").filled().is(LabelKey);
        protocol(port);
    }
}
