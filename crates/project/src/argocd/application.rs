//! One Application, and what all of its sources have in common.

use crate::fields::Fields;
use crate::reader::Reader;
use crate::release::{ChartRef, Cluster, Declaration, DeclaredBy, Release};
use helmloupe_kube::Apply;
use helmloupe_text::data::Node;

pub const GROUP: &str = "argoproj.io/";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Application,
    Set,
}

impl Kind {
    pub fn of(object: &Node) -> Option<Self> {
        object.get("apiVersion")?.as_str()?.strip_prefix(GROUP)?;
        match object.get("kind")?.as_str()? {
            "Application" => Some(Self::Application),
            "ApplicationSet" => Some(Self::Set),
            _ => None,
        }
    }
}

pub struct Application {
    object: Node,
    declared_by: DeclaredBy,
    pub name: String,
    /// Where it deploys to.
    pub cluster: Cluster,
    environment: Option<String>,
}

impl Application {
    /// `parent` is the release that puts the object into a cluster.
    pub fn new(object: Node, declared_by: DeclaredBy, parent: Option<&Release>) -> Self {
        let metadata = object.get("metadata");
        let name = metadata.and_then(|it| it.string("name")).unwrap_or_default();
        let cluster = match other_cluster(&object) {
            Some(name) => Cluster { name: Some(name), ..Cluster::default() },
            None => parent.map(|parent| parent.cluster.clone()).unwrap_or_default(),
        };
        let environment = parent.and_then(|parent| parent.environment.clone());
        Self { object, declared_by, name, cluster, environment }
    }

    pub fn sources(&self) -> &[Node] {
        let Some(spec) = self.object.get("spec") else { return &[] };
        match (
            spec.at(&["sourceHydrator", "drySource"]),
            spec.list("sources"),
            spec.field("source"),
        ) {
            (Some(source), ..) | (None, [], Some(source)) => std::slice::from_ref(source),
            (None, sources, _) => sources,
        }
    }

    pub fn namespace(&self) -> Option<String> {
        self.object.at(&["spec", "destination"])?.string("namespace")
    }

    pub fn project(&self) -> Option<String> {
        self.object.get("spec")?.string("project")
    }

    /// The release of one of its sources, without a chart yet.
    pub fn release(&self, source: &Node, reader: &Reader) -> Release {
        let name = self.object.at(&["metadata", "name"]).unwrap_or(&self.object);
        let mut declared = Declaration::new(self.declared_by, &self.name, name.place());
        let named = match source.field("chart") {
            Some(chart) => source.field("targetRevision").or(Some(chart)),
            None => source.field("path").or_else(|| source.field("repoURL")),
        };
        declared.chart_span = named.and_then(Node::place);
        let mut release = Release::new(ChartRef::Unknown, declared, reader.reads());
        if !self.name.is_empty() {
            release.name.clone_from(&self.name);
        }
        release.namespace = self.namespace().unwrap_or(release.namespace);
        let policy = self.object.at(&["spec", "syncPolicy"]);
        let options = policy.map(|it| it.strings("syncOptions")).unwrap_or_default();
        let has = |option: &str| options.iter().any(|it| it == option);
        release.apply = Some(match has("Replace=true") {
            true => Apply::ClientSide,
            false if has("ServerSideApply=true") => Apply::ServerSide,
            false => Apply::Annotating,
        });
        Release { cluster: self.cluster.clone(), environment: self.environment.clone(), ..release }
    }
}

/// The destination, unless it is the cluster that Argo CD runs in.
fn other_cluster(object: &Node) -> Option<String> {
    let destination = object.at(&["spec", "destination"])?;
    let name = destination.string("name").or_else(|| destination.string("server"))?;
    let name = name.trim_start_matches("https://").trim_end_matches('/');
    (name != "in-cluster" && !name.starts_with("kubernetes.default")).then(|| name.into())
}
