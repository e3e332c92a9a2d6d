//! One Kubernetes object.

use super::Pod;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text};

#[derive(Clone, Debug)]
pub struct Resource {
    pub node: Node,
    /// The manifest that `node` was parsed from.
    pub text: Text,
    identity: Identity,
}

/// What nearly every rule asks of every resource.
#[derive(Clone, Debug)]
struct Identity {
    api_version: Box<str>,
    kind: Box<str>,
    name: Box<str>,
    namespace: Box<str>,
    /// The pod's metadata and spec.
    pod: Option<(Option<Node>, Node)>,
}

impl Identity {
    fn of(node: &Node) -> Self {
        let string = |keys: &[&str]| node.at(keys).and_then(Node::as_str);
        let name = string(&["metadata", "name"]).or_else(|| string(&["metadata", "generateName"]));
        let parts =
            [string(&["apiVersion"]), string(&["kind"]), name, string(&["metadata", "namespace"])];
        let [api_version, kind, name, namespace] =
            parts.map(|it| Box::<str>::from(it.unwrap_or_default()));
        let holder = match &*kind {
            "Pod" => Some(node),
            "PodTemplate" => node.get("template"),
            "CronJob" => node.at(&["spec", "jobTemplate", "spec", "template"]),
            _ => node.at(&["spec", "template"]),
        };
        let pod = holder.and_then(|holder| {
            let spec = holder.get("spec").filter(|spec| spec.get("containers").is_some())?;
            Some((holder.get("metadata").cloned(), spec.clone()))
        });
        Self { api_version, kind, name, namespace, pod }
    }
}

impl Resource {
    /// The objects in one YAML document: itself, or the items of a `List`.
    pub fn all_in(document: &Node, text: &Text) -> Vec<Self> {
        let is_list =
            document.get("kind").and_then(Node::as_str).is_some_and(|k| k.ends_with("List"));
        let nodes = match document.get("items") {
            Some(items) if is_list => items.items(),
            _ => std::slice::from_ref(document),
        };
        let resource = |node: &Node| Self {
            node: node.clone(),
            text: text.clone(),
            identity: Identity::of(node),
        };
        nodes.iter().filter(|node| node.is_map()).map(resource).collect()
    }

    pub fn api_version(&self) -> &str {
        &self.identity.api_version
    }

    pub fn kind(&self) -> &str {
        &self.identity.kind
    }

    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// `None` if it goes to the release's namespace, or has none.
    pub fn namespace(&self) -> Option<&str> {
        Some(&*self.identity.namespace).filter(|namespace| !namespace.is_empty())
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.node.at(&["metadata", "annotations", key])?.as_str()
    }

    pub fn labels(&self) -> Option<&Node> {
        self.node.at(&["metadata", "labels"])
    }

    /// The items of a list in its `spec`.
    pub fn spec_list(&self, field: &str) -> &[Node] {
        self.node.at(&["spec", field]).map_or(&[], Node::items)
    }

    /// The Services in its own namespace that an Ingress or a route leads to: each name, and the
    /// port if one is given.
    pub fn backends(&self) -> Vec<(&Node, Option<&Node>)> {
        let is_route = self.api_version().starts_with("gateway.networking.k8s.io/");
        let is_ingress = self.kind() == "Ingress" && self.is_built_in();
        let Some(spec) = self.node.get("spec").filter(|_| is_ingress || is_route) else {
            return Vec::new();
        };
        let mut backends = Vec::new();
        spec.walk(&mut |key, node| match key.and_then(Node::as_str) {
            Some("service") => {
                let port = node.at(&["port", "number"]).or_else(|| node.at(&["port", "name"]));
                backends.extend(node.get("name").map(|name| (name, port)));
            }
            Some("backend") => {
                backends.extend(node.get("serviceName").map(|name| (name, node.get("servicePort"))))
            }
            Some("backendRefs") => {
                let is_local_service = |it: &&Node| {
                    it.get("kind").and_then(Node::as_str).is_none_or(|kind| kind == "Service")
                        && it.get("namespace").is_none_or(|it| it.as_str() == self.namespace())
                };
                let services = node.items().iter().filter(is_local_service);
                backends.extend(services.filter_map(|it| Some((it.get("name")?, it.get("port")))));
            }
            _ => {}
        });
        backends
    }

    /// As reports name it: `ConfigMap/demo-mailer`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.kind(), self.name())
    }

    /// Whether it is of this kind in Kubernetes' core group.
    pub fn is_core(&self, kind: &str) -> bool {
        self.kind() == kind && !self.api_version().contains('/')
    }

    /// Whether its kind comes with Kubernetes, rather than from a CRD.
    pub fn is_built_in(&self) -> bool {
        let group = self.api_version().split_once('/').map_or("", |(group, _)| group);
        !group.contains('.') || group.ends_with(".k8s.io")
    }

    /// The template text or action that wrote a node of this resource.
    pub fn span_of(&self, node: &Node) -> Option<Span> {
        self.text.written_at(node.range())
    }

    /// The pod that it is or makes, for the workloads that come with Kubernetes and for custom
    /// ones that keep a pod template in the usual place.
    pub fn pod(&self) -> Option<Pod<'_>> {
        let (metadata, spec) = self.identity.pod.as_ref()?;
        Some(Pod { metadata: metadata.as_ref(), spec })
    }
}
