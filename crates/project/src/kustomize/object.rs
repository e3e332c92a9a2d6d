//! An object on its way through a build, with the names that it has had.

use std::fmt;

use super::tree::word;
use crate::problem::Problem;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// kustomize takes any other kind to have a namespace, custom ones too.
const CLUSTER_SCOPED: &[(&str, &[&str])] = &[
    ("", &["ComponentStatus", "Namespace", "Node", "PersistentVolume"]),
    (
        "admissionregistration.k8s.io",
        &[
            "MutatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
            "ValidatingWebhookConfiguration",
        ],
    ),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("apiregistration.k8s.io", &["APIService"]),
    ("certificates.k8s.io", &["CertificateSigningRequest"]),
    ("networking.k8s.io", &["IngressClass"]),
    ("node.k8s.io", &["RuntimeClass"]),
    ("rbac.authorization.k8s.io", &["ClusterRole", "ClusterRoleBinding"]),
    ("scheduling.k8s.io", &["PriorityClass"]),
    ("storage.k8s.io", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
];

/// The other groups in the schema that kustomize carries, which is that of Kubernetes 1.21.
const OTHER_GROUPS: &[&str] = &[
    "apps",
    "autoscaling",
    "batch",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "events.k8s.io",
    "extensions",
    "policy",
];

/// As a pattern, an empty part matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kind {
    pub group: String,
    pub version: String,
    pub name: String,
}

impl Kind {
    pub fn new(group: &str, version: &str, name: &str) -> Self {
        Self { group: group.into(), version: version.into(), name: name.into() }
    }

    pub fn selects(&self, other: &Self) -> bool {
        let fits = |wanted: &str, found: &str| wanted.is_empty() || wanted == found;
        fits(&self.name, &other.name)
            && fits(&self.group, &other.group)
            && fits(&self.version, &other.version)
    }

    pub fn is_built_in(&self) -> bool {
        let mut groups = CLUSTER_SCOPED.iter().map(|row| &row.0).chain(OTHER_GROUPS);
        groups.any(|group| *group == self.group)
    }

    fn is_cluster_scoped(&self) -> bool {
        CLUSTER_SCOPED.iter().any(|row| row.0 == self.group && row.1.contains(&&*self.name))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    pub kind: Kind,
    pub name: String,
    /// `default` if it states none; `None` for a kind that has none.
    pub namespace: Option<String>,
}

impl Id {
    pub fn of(node: &Node) -> Self {
        let api_version = word(node, &["apiVersion"]);
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let kind = Kind::new(group, version, word(node, &["kind"]));
        let namespace = match word(node, &["metadata", "namespace"]) {
            _ if kind.is_cluster_scoped() => None,
            "" => Some("default".into()),
            stated => Some(stated.into()),
        };
        Self { kind, name: word(node, &["metadata", "name"]).into(), namespace }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.name, self.name)?;
        let namespace = self.namespace.as_ref().filter(|it| *it != "default");
        namespace.map_or(Ok(()), |namespace| write!(f, " in `{namespace}`"))
    }
}

/// The document of a chart's output that an object was.
#[derive(Clone, Copy, Debug)]
pub struct Rendered {
    pub manifest: usize,
    /// kustomize leaves the namespaces of its own `helmCharts` to Helm.
    pub keeps_namespace: bool,
}

#[derive(Clone, Debug)]
pub struct Object {
    node: Node,
    id: Id,
    /// Oldest first.
    pub earlier: Vec<Id>,
    pub prefixes: Vec<Text>,
    pub suffixes: Vec<Text>,
    pub needs_hash: bool,
    pub rendered: Option<Rendered>,
    /// Why the real kustomize may make something else of it.
    pub doubt: Option<Problem>,
}

impl Object {
    pub fn new(node: Node) -> Self {
        let (earlier, prefixes, suffixes, needs_hash, rendered, doubt) = Default::default();
        Self { id: Id::of(&node), node, earlier, prefixes, suffixes, needs_hash, rendered, doubt }
    }

    pub fn node(&self) -> &Node {
        &self.node
    }

    pub fn id(&self) -> &Id {
        &self.id
    }

    pub fn first_id(&self) -> &Id {
        self.earlier.first().unwrap_or(&self.id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.earlier.iter().chain([&self.id])
    }

    pub fn set(&mut self, node: Node) {
        if !node.is(&self.node) {
            (self.id, self.node) = (Id::of(&node), node);
        }
    }

    /// To be called before a change of name, so that references to the old one can follow.
    pub fn remember_id(&mut self) {
        if self.earlier.last() != Some(&self.id) {
            self.earlier.push(self.id.clone());
        }
    }
}
