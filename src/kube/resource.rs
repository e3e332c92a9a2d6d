//! One Kubernetes object.

use super::Pod;
use crate::data::Node;
use crate::text::{Span, Text};

#[derive(Clone, Debug)]
pub struct Resource {
    pub node: Node,
    /// The manifest that `node` was parsed from.
    pub text: Text,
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
        let resource = |node: &Node| Self { node: node.clone(), text: text.clone() };
        nodes.iter().filter(|node| node.is_map()).map(resource).collect()
    }

    fn string(&self, keys: &[&str]) -> Option<&str> {
        self.node.at(keys).and_then(Node::as_str)
    }

    pub fn api_version(&self) -> &str {
        self.string(&["apiVersion"]).unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.string(&["kind"]).unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        let generated = || self.string(&["metadata", "generateName"]);
        self.string(&["metadata", "name"]).or_else(generated).unwrap_or_default()
    }

    /// `None` if it goes to the release's namespace, or has none.
    pub fn namespace(&self) -> Option<&str> {
        self.string(&["metadata", "namespace"]).filter(|namespace| !namespace.is_empty())
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.string(&["metadata", "annotations", key])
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
        let holder = match self.kind() {
            "Pod" => &self.node,
            "PodTemplate" => self.node.get("template")?,
            "CronJob" => self.node.at(&["spec", "jobTemplate", "spec", "template"])?,
            _ => self.node.at(&["spec", "template"])?,
        };
        let spec = holder.get("spec").filter(|spec| spec.get("containers").is_some())?;
        Some(Pod { metadata: holder.get("metadata"), spec })
    }
}
