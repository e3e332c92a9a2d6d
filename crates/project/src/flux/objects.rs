//! The objects of a cluster, for whatever refers to one by name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::kustomize::tree::word;
use crate::problem::Problem;
use crate::reads::Reads;
use helmloupe_analysis::consumer::from_base64;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text};

pub const HELM: &str = "helm.toolkit.fluxcd.io/";
pub const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io/";
pub const SOURCE: &str = "source.toolkit.fluxcd.io/";
pub const GENERATOR: &str = "source.extensions.fluxcd.io/";
pub const OPERATOR: &str = "fluxcd.controlplane.io/";

pub fn is(object: &Node, group: &str, kind: &str) -> bool {
    word(object, &["kind"]) == kind && word(object, &["apiVersion"]).starts_with(group)
}

pub fn is_helm_release(object: &Node) -> bool {
    is(object, HELM, "HelmRelease")
}

pub fn is_kustomization(object: &Node) -> bool {
    is(object, KUSTOMIZE, "Kustomization")
}

/// An object as it reaches the cluster.
#[derive(Clone, Debug)]
pub struct Applied {
    pub node: Node,
    pub problems: Vec<Problem>,
    pub reads: Reads,
    /// Tells the Kustomization that applies it from the others.
    pub batch: usize,
    /// The Secret that leads to its cluster, if that is not the one that Flux runs in.
    pub remote: Option<String>,
    /// The values of the variables that its Kustomization takes from Secrets.
    pub kept_secret: Arc<[Text]>,
    pub variables: Variables,
    /// Whether it leaves alone an object of its name that is there already.
    pub yields: bool,
}

/// What became of the variables in an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variables {
    Unchanged,
    Replaced,
    /// The Kustomization that applies it has none.
    Lacking,
}

impl Applied {
    pub fn new(node: Node, reads: Reads) -> Self {
        Self {
            node,
            problems: Vec::new(),
            reads,
            batch: 0,
            remote: None,
            kept_secret: Arc::default(),
            variables: Variables::Unchanged,
            yields: false,
        }
    }

    pub fn name(&self) -> &str {
        word(&self.node, &["metadata", "name"])
    }

    /// Empty if it states none.
    pub fn namespace(&self) -> &str {
        word(&self.node, &["metadata", "namespace"])
    }

    pub fn span(&self) -> Option<Span> {
        self.node.at(&["metadata", "name"]).and_then(Node::place).or_else(|| self.node.place())
    }

    /// The cluster that a Kustomization or a HelmRelease deploys to, as [`remote`](Self::remote).
    pub fn destination(&self) -> Option<String> {
        let named = |key| self.node.at(&["spec", "kubeConfig", key, "name"])?.as_str();
        let own = named("secretRef").or_else(|| named("configMapRef"));
        own.map(|name| format!("{}/{name}", self.namespace())).or_else(|| self.remote.clone())
    }

    /// The entries of a ConfigMap or a Secret. Of equal keys the last counts.
    pub fn entries(&self) -> impl Iterator<Item = (&Text, Text)> {
        let is_secret = word(&self.node, &["kind"]) == "Secret";
        let under = |key| self.node.get(key).map_or(&[][..], Node::entries);
        let data = under("data").iter().filter_map(move |entry| {
            let text = entry.value.text();
            Some((entry.name(), if is_secret { from_base64(text)? } else { text.clone() }))
        });
        data.chain(under("stringData").iter().map(|it| (it.name(), it.value.text().clone())))
    }
}

/// What a `kind`, a `name` and perhaps a `namespace` in some object refer to.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
    pub written: &'a Node,
    pub from: &'a Applied,
}

impl<'a> Reference<'a> {
    pub fn new(written: &'a Node, from: &'a Applied) -> Self {
        let stated = written.get("namespace").and_then(Node::as_str).filter(|it| !it.is_empty());
        let (kind, name) = (word(written, &["kind"]), word(written, &["name"]));
        Self { kind, name, namespace: stated.unwrap_or(from.namespace()), written, from }
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.kind, self.name)
    }

    /// An object that states no namespace may end up in any.
    pub fn may_be(&self, object: &Applied) -> bool {
        self.namespace == object.namespace()
            || self.namespace.is_empty()
            || object.namespace().is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Objects(FxHashMap<(String, String), Vec<Applied>>);

impl Objects {
    /// Keeps only what Flux looks up.
    pub fn add(&mut self, object: &Applied) {
        let (version, kind) = (word(&object.node, &["apiVersion"]), word(&object.node, &["kind"]));
        if [SOURCE, GENERATOR, OPERATOR].iter().any(|group| version.starts_with(group))
            || (version == "v1" && matches!(kind, "ConfigMap" | "Secret"))
        {
            self.0.entry((kind.into(), object.name().into())).or_default().push(object.clone());
        }
    }

    pub fn candidates(&self, reference: Reference<'_>) -> impl Iterator<Item = &Applied> {
        let named = self.0.get(&(reference.kind.into(), reference.name.into()));
        named.into_iter().flatten().filter(move |it| reference.may_be(it))
    }

    /// In the order of their names.
    pub fn of_kind(&self, kind: &str) -> Vec<&Applied> {
        let mut all: Vec<_> =
            self.0.iter().filter(|(key, _)| key.0 == kind).flat_map(|it| it.1).collect();
        all.sort_by_key(|it| it.name());
        all
    }

    pub fn find(&self, reference: Reference<'_>) -> Option<&Applied> {
        self.candidates(reference).min_by_key(|it| {
            let Reference { namespace, from, .. } = reference;
            (it.remote != from.remote, it.namespace() != namespace, it.batch != from.batch)
        })
    }
}

/// Where references are looked up.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub cluster: &'a Objects,
    /// For what the cluster lacks. It may have been applied by hand, or by a cluster's own root.
    pub elsewhere: &'a dyn Elsewhere,
}

pub trait Elsewhere: Sync {
    fn find(&self, reference: Reference<'_>) -> Option<&Applied>;

    fn of_kind(&self, kind: &str) -> Vec<&Applied>;
}

impl Elsewhere for () {
    fn find(&self, _: Reference<'_>) -> Option<&Applied> {
        None
    }

    fn of_kind(&self, _: &str) -> Vec<&Applied> {
        Vec::new()
    }
}

impl Elsewhere for Objects {
    fn find(&self, reference: Reference<'_>) -> Option<&Applied> {
        agreed(self.candidates(reference).collect())
    }

    fn of_kind(&self, kind: &str) -> Vec<&Applied> {
        self.of_kind(kind)
    }
}

/// One of several objects that a reference may mean, if it does not matter which.
pub fn agreed(found: Vec<&Applied>) -> Option<&Applied> {
    const TELLING: [&[&str]; 6] = [
        &["spec", "url"],
        &["spec", "ref"],
        &["spec", "chart"],
        &["spec", "version"],
        &["data"],
        &["stringData"],
    ];
    let first = *found.first()?;
    let agrees = |other: &Applied| {
        TELLING.iter().all(|keys| match (first.node.at(keys), other.node.at(keys)) {
            (Some(ours), Some(theirs)) => ours.means_the_same(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        })
    };
    found.into_iter().all(agrees).then_some(first)
}

impl<'a> Lookup<'a> {
    pub fn find(self, reference: Reference<'_>) -> Option<&'a Applied> {
        self.cluster.find(reference).or_else(|| self.elsewhere.find(reference))
    }

    /// Those from elsewhere count only if the cluster has none.
    pub fn of_kind(self, kind: &str) -> Vec<&'a Applied> {
        let own = self.cluster.of_kind(kind);
        if own.is_empty() { self.elsewhere.of_kind(kind) } else { own }
    }
}
