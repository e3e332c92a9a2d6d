//! The ports that resources ask each other for.

use helmloupe_kube::{Objects, Resource, Selector};
use helmloupe_text::data::{Node, Type};

/// The ports that `resource` asks for.
pub fn wishes<'a>(objects: &'a Objects<'a>, resource: &'a Resource) -> Vec<Wish<'a>> {
    match resource.kind() {
        "Service" if resource.is_built_in() => of_service(objects, resource),
        "NetworkPolicy" if resource.is_built_in() => of_policy(objects, resource),
        "ServiceMonitor" | "PodMonitor" => of_monitor(objects, resource),
        _ if resource.pod().is_some() => of_probes(resource),
        _ => of_routes(objects, resource),
    }
}

/// A port that is asked for, by name or by number.
pub struct Wish<'a> {
    pub port: &'a Node,
    /// Any one of them may have it.
    pub targets: Vec<&'a Resource>,
    /// The entries of their `ports`.
    pub declared: Vec<&'a Node>,
}

pub fn ports_of(resource: &Resource) -> Vec<&Node> {
    match resource.pod() {
        Some(pod) => pod.containers().flat_map(|container| container.list("ports")).collect(),
        None => resource.spec_list("ports").iter().collect(),
    }
}

pub fn target_of(service_port: &Node) -> Option<&Node> {
    service_port.get("targetPort").filter(|it| !it.is_null()).or_else(|| service_port.get("port"))
}

/// Whether an entry of `ports` has this name or number.
pub fn is_port(declared: &Node, port: &Node) -> bool {
    let mut spellings =
        ["name", "containerPort", "port"].into_iter().filter_map(|key| declared.get(key));
    spellings.any(|it| it.text() == port.text())
}

pub fn selector_of(resource: &Resource) -> Option<Selector<'_>> {
    resource.node.at(&["spec", "selector"]).map(Selector::of).filter(|it| !it.0.is_empty())
}

fn of_service<'a>(objects: &Objects<'a>, service: &'a Resource) -> Vec<Wish<'a>> {
    let targets = selector_of(service).map(|it| objects.selected(&it, service)).unwrap_or_default();
    service
        .spec_list("ports")
        .iter()
        .filter_map(target_of)
        .map(|port| Wish::new(port, &targets))
        .collect()
}

fn of_monitor<'a>(objects: &Objects<'a>, monitor: &'a Resource) -> Vec<Wish<'a>> {
    let Some(selector) = selector_of(monitor) else { return Vec::new() };
    let (field, targets) = if monitor.kind() == "PodMonitor" {
        ("podMetricsEndpoints", objects.selected(&selector, monitor))
    } else {
        let is_picked = |it: &&Resource| it.is_core("Service") && selector.matches(it.labels());
        (
            "endpoints",
            objects.candidates(&selector, monitor).into_iter().filter(is_picked).collect(),
        )
    };
    monitor
        .spec_list(field)
        .iter()
        .filter_map(|it| it.get("port"))
        .map(|port| Wish::new(port, &targets))
        .collect()
}

fn of_policy<'a>(objects: &Objects<'a>, policy: &'a Resource) -> Vec<Wish<'a>> {
    let selector =
        policy.node.at(&["spec", "podSelector"]).map(Selector::of).filter(|it| !it.0.is_empty());
    let targets = selector.map(|it| objects.selected(&it, policy)).unwrap_or_default();
    opened_by(policy).map(|port| Wish::new(port, &targets)).collect()
}

/// The single ports that a NetworkPolicy lets traffic in to.
pub fn opened_by(policy: &Resource) -> impl Iterator<Item = &Node> {
    let ports = policy
        .spec_list("ingress")
        .iter()
        .filter_map(|rule| rule.get("ports"))
        .flat_map(Node::items);
    ports.filter(|it| it.get("endPort").is_none()).filter_map(|it| it.get("port"))
}

fn of_probes(workload: &Resource) -> Vec<Wish<'_>> {
    let mut wishes = Vec::new();
    for container in workload.pod().into_iter().flat_map(|pod| pod.containers()) {
        let probes =
            ["livenessProbe", "readinessProbe", "startupProbe"].map(|it| container.node.get(it));
        let hooks = ["postStart", "preStop"].map(|it| container.node.at(&["lifecycle", it]));
        for probe in probes.into_iter().chain(hooks).flatten() {
            let ports = ["httpGet", "tcpSocket", "grpc"].map(|way| probe.at(&[way, "port"]));
            for port in ports.into_iter().flatten() {
                // The kubelet looks a name up in this container only; a number is the whole pod's.
                let mut wish = Wish::new(port, &[workload]);
                if wish.is_by_name() {
                    wish.declared = container.list("ports").iter().collect();
                }
                wishes.push(wish);
            }
        }
    }
    wishes
}

fn of_routes<'a>(objects: &'a Objects<'a>, route: &'a Resource) -> Vec<Wish<'a>> {
    let wish = |(name, port): (&Node, Option<&'a Node>)| {
        let port = port.filter(|port| port.text() != "use-annotation")?;
        Some(Wish::new(port, &objects.named("Service", name.as_str()?, route)))
    };
    route.backends().into_iter().filter_map(wish).collect()
}

impl<'a> Wish<'a> {
    fn new(port: &'a Node, targets: &[&'a Resource]) -> Self {
        let declared = targets.iter().flat_map(|target| ports_of(target)).collect();
        Self { port, targets: targets.to_vec(), declared }
    }

    pub fn is_by_name(&self) -> bool {
        self.port.kind() == Some(Type::String) && self.port.text().to_str().parse::<u32>().is_err()
    }

    pub fn is_unmet(&self) -> bool {
        !self.targets.is_empty()
            && !self.port.text().is_empty()
            && !self.declared.iter().any(|declared| is_port(declared, self.port))
    }
}
