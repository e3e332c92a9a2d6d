//! The objects that resources name, and those that they are or have a controller make.

use helmloupe_kube::Resource;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

const TLS: &str = "kubernetes.io/tls";
const LOGIN: &str = "kubernetes.io/dockerconfigjson";

/// One object naming another.
pub struct Link<'a> {
    pub from: &'a Resource,
    pub kind: &'a str,
    pub node: &'a Node,
    /// The part of `node` that is the name.
    pub name: Text,
    /// `None` for that of `from`.
    pub namespace: Option<Text>,
    /// The type that a Secret must have to serve here.
    pub secret_type: Option<&'static str>,
    pub is_optional: bool,
}

/// An object that the release puts in the cluster.
#[derive(Clone, Copy)]
pub struct Made<'a> {
    /// The object itself, or the resource from which a controller makes it.
    pub by: &'a Resource,
    pub kind: &'a str,
    pub name: &'a Node,
    pub secret_type: Option<&'a str>,
}

fn string<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a str> {
    node.at(keys)?.as_str()
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map_or(&[], Node::items)
}

impl<'a> Made<'a> {
    pub fn all_by(by: &'a Resource) -> impl Iterator<Item = Self> {
        let (node, own_name) = (&by.node, by.node.at(&["metadata", "name"]));
        let secret = match by.kind() {
            "Certificate" => node.at(&["spec", "secretName"]),
            "ExternalSecret" => node.at(&["spec", "target", "name"]).or(own_name),
            "SealedSecret" | "OnePasswordItem" => own_name,
            "VaultStaticSecret" | "VaultDynamicSecret" | "VaultPKISecret" => {
                node.at(&["spec", "destination", "name"])
            }
            _ => None,
        };
        let made_type = (by.kind() == "Certificate").then_some(TLS);
        let secret = secret.map(|name| Self { by, kind: "Secret", name, secret_type: made_type });
        let secret_type = string(node, &["type"]);
        own_name
            .map(|name| Self { by, kind: by.kind(), name, secret_type })
            .into_iter()
            .chain(secret)
    }
}

impl<'a> Link<'a> {
    fn new(from: &'a Resource, kind: &'a str, node: &'a Node) -> Self {
        let name = node.text().clone();
        Self { from, kind, node, name, namespace: None, secret_type: None, is_optional: false }
    }

    /// From a map with a `name` and a `namespace`.
    fn across(from: &'a Resource, kind: &'a str, target: &'a Node) -> Option<Self> {
        let namespace = target.get("namespace").map(|it| it.text().clone());
        Some(Self { namespace, ..Self::new(from, kind, target.get("name")?) })
    }

    pub fn all_from(from: &'a Resource) -> Vec<Self> {
        let mut links = Self::of_routes(from);
        links.extend(Self::of_pod(from));
        links.extend(Self::of_api_server(from));
        if from.kind() == "StatefulSet" {
            let service = from.node.at(&["spec", "serviceName"]);
            links.extend(service.map(|name| Self::new(from, "Service", name)));
        }
        let targets = [
            (from.node.at(&["spec", "scaleTargetRef"]), Some("Deployment")),
            (from.node.at(&["spec", "targetRef"]).filter(|_| is_autoscaler(from)), None),
            (from.node.at(&["spec", "issuerRef"]), Some("Issuer")),
            (from.node.get("roleRef"), None),
        ];
        for (target, usual_kind) in targets {
            let Some(target) = target else { continue };
            let kind = string(target, &["kind"]).or(usual_kind);
            let kind = kind.filter(|kind| !kind.starts_with("Cluster"));
            links.extend(kind.zip(target.get("name")).map(|(it, name)| Self::new(from, it, name)));
        }
        links
    }

    fn of_routes(from: &'a Resource) -> Vec<Self> {
        // To AWS's load balancer controller, a backend with this port names an annotation.
        let is_service = |port: Option<&Node>| port.is_none_or(|it| it.text() != "use-annotation");
        let backends = from.backends().into_iter().filter(|(_, port)| is_service(*port));
        let mut links: Vec<_> =
            backends.map(|(name, _)| Self::new(from, "Service", name)).collect();
        let annotations = from.node.at(&["metadata", "annotations"]).map_or(&[][..], Node::entries);
        let is_optional = annotations
            .iter()
            .filter_map(|it| it.key.as_str())
            .any(|key| key.starts_with("cert-manager.io/") || key == "kubernetes.io/tls-acme");
        if from.kind() == "Ingress" {
            let names = from.spec_list("tls").iter().filter_map(|it| it.get("secretName"));
            links.extend(names.map(|name| Self {
                secret_type: Some(TLS),
                is_optional,
                ..Self::new(from, "Secret", name)
            }));
        }
        links
    }

    fn of_pod(from: &'a Resource) -> Vec<Self> {
        let Some(pod) = from.pod() else { return Vec::new() };
        let link = |kind, name| Self::new(from, kind, name);
        let data = pod.references().into_iter();
        let data = data.map(|it| Self { is_optional: it.is_optional(), ..link(it.kind, it.name) });
        let account = pod.spec.get("serviceAccountName").map(|name| link("ServiceAccount", name));
        let claims =
            pod.volumes().iter().filter_map(|it| it.at(&["persistentVolumeClaim", "claimName"]));
        let logins = items(pod.spec, "imagePullSecrets").iter().filter_map(|it| it.get("name"));
        data.chain(account)
            .chain(claims.map(|name| link("PersistentVolumeClaim", name)))
            .chain(logins.map(|name| Self { secret_type: Some(LOGIN), ..link("Secret", name) }))
            .collect()
    }

    /// Those of bindings, webhooks and APIServices, which say in which namespace to look.
    fn of_api_server(from: &'a Resource) -> Vec<Self> {
        let subjects = items(&from.node, "subjects").iter();
        let accounts = subjects.filter(|it| string(it, &["kind"]) == Some("ServiceAccount"));
        let hooks = items(&from.node, "webhooks").iter();
        let services = hooks.filter_map(|it| it.at(&["clientConfig", "service"]));
        let api = from.node.at(&["spec", "service"]).filter(|_| from.kind() == "APIService");
        let injected = from.node.at(&["metadata", "annotations", "cert-manager.io/inject-ca-from"]);
        let certificate = injected.and_then(|node| {
            let (text, slash) = (node.text(), node.as_str()?.find('/')?);
            let (namespace, name) = (Some(text.slice(0..slash)), text.slice(slash + 1..text.len()));
            Some(Self { namespace, name, ..Self::new(from, "Certificate", node) })
        });
        (accounts.filter_map(|it| Self::across(from, "ServiceAccount", it)))
            .chain(services.chain(api).filter_map(|it| Self::across(from, "Service", it)))
            .chain(certificate)
            .collect()
    }
}

fn is_autoscaler(resource: &Resource) -> bool {
    resource.kind() == "VerticalPodAutoscaler"
}
