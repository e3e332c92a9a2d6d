//! Ingresses and network policies.

use super::defaults::{is_beta, protocol};
use super::metadata;
use crate::Syntax::{
    self, AbsolutePath, DnsLabel, DnsName, DomainPath, Host, Ip, PathSegment, PortName, ServiceName,
};
use crate::address::Cidr;
use crate::field::Field;

pub fn ingress(ingress: Field<'_>) {
    let is_beta = is_beta(ingress);
    let spec = ingress.get("spec").required();
    spec.at_least_one(if is_beta { "rules backend" } else { "rules defaultBackend" });
    let class = spec.get("ingressClassName").filled().is(DnsName);
    let annotation = ingress.at("metadata.annotations").get("kubernetes.io/ingress.class");
    let agrees = annotation.written().is_none() || annotation.text() == class.text();
    class.agrees(annotation, agrees, "must equal the annotation `kubernetes.io/ingress.class`");
    spec.all("defaultBackend backend").for_each(|it| backend(it, is_beta));
    for tls in spec.each("tls").filter(|_| !is_beta) {
        tls.each("hosts").for_each(|host| _ = host.required().is(Host));
        tls.get("secretName").is(DnsName);
    }
    for rule in spec.each("rules") {
        let host = rule.get("host").is(Host);
        host.must(!Ip.accepts(host.text()), "must be a host name, not an IP address");
        for entry in rule.at("http.paths").required().items() {
            let kind = entry.get("pathType").one_of("Prefix Exact ImplementationSpecific");
            kind.only_if(!is_beta).required();
            let path = entry.get("path").is(AbsolutePath);
            if matches!(kind.text(), "Prefix" | "Exact") {
                let text = path.because(kind).required().text();
                let is_clean =
                    ["//", "/./", "/../", "%2f", "%2F"].iter().all(|it| !text.contains(it));
                let is_clean = is_clean && !text.ends_with("/.") && !text.ends_with("/..");
                path.must(is_clean, "must not hold `//`, `/.`, `/..` or `%2F`");
            }
            backend(entry.get("backend").required(), is_beta);
        }
    }
}

fn backend(backend: Field<'_>, is_beta: bool) {
    let name = if backend.minor() < 36 { ServiceName } else { DnsLabel };
    reference(backend.get("resource"));
    if is_beta {
        backend.exactly_one("serviceName resource").get("serviceName").is(name);
        backend
            .get("servicePort")
            .only_if(backend.get("serviceName").is_set())
            .required()
            .named_port();
        return;
    }
    let service = backend.exactly_one("service resource").get("service");
    service.get("name").required().is(name);
    let port = service.get("port").required().at_least_one("number name");
    let (number, name) = (port.get("number"), port.get("name").is(PortName));
    number.only_if(!name.is_set()).port();
    number.unless_zero().excluded_by(name);
}

fn reference(reference: Field<'_>) {
    reference.get("apiGroup").filled().is(DnsName);
    reference.all("kind name").for_each(|it| _ = it.required().is(PathSegment));
}

pub fn ingress_class(class: Field<'_>) {
    let spec = class.get("spec").required();
    spec.get("controller").required().is(DomainPath).longest(250);
    let parameters = spec.get("parameters");
    reference(parameters);
    let scope = parameters.get("scope").filled().one_of("Cluster Namespace");
    let namespace = parameters.get("namespace").is(DnsLabel);
    match scope.text() {
        "Namespace" => namespace.because(scope).required(),
        _ => namespace.agrees(scope, false, "needs `scope: Namespace`"),
    };
}

pub fn policy(policy: Field<'_>) {
    let spec = policy.get("spec");
    metadata::selector(spec.get("podSelector"));
    spec.get("policyTypes")
        .most_items(2)
        .items()
        .for_each(|it| _ = it.required().one_of("Ingress Egress"));
    for rule in spec.all("ingress egress").flat_map(Field::items) {
        for entry in rule.each("ports") {
            entry.get("protocol").filled();
            protocol(entry);
            let port = entry.get("port").filled().named_port();
            let end = entry.get("endPort").port();
            let is_range = port.number().is_some() && port.number() <= end.number();
            end.agrees(port, is_range, "needs a `port` that is a number and not greater");
        }
        rule.all("from to").flat_map(Field::items).for_each(peer);
    }
}

fn peer(peer: Field<'_>) {
    let block = peer.at_least_one("podSelector namespaceSelector ipBlock").get("ipBlock");
    for selector in peer.all("podSelector namespaceSelector") {
        metadata::selector(selector);
        block.excluded_by(selector);
    }
    let range = block.get("cidr").required().is(Syntax::Cidr);
    for exception in block.each("except") {
        let both = Cidr::parse(exception.text()).zip(Cidr::parse(range.text()));
        let is_inside = both.is_none_or(|(inner, outer)| inner.is_strictly_inside(outer));
        exception.required().is(Syntax::Cidr).agrees(
            range,
            is_inside,
            "must be a smaller range inside `cidr`",
        );
    }
}
