//! What the releases of one repository know of each other.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use helmloupe_kube::Resource;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style};
use helmloupe_text::{Span, Text};

#[derive(Clone, Default)]
pub struct Neighbours {
    /// Objects that other releases put in the cluster. References can lead to them, and their
    /// definitions judge custom resources, but `lookup` does not see them.
    pub objects: Arc<[Node]>,
    /// Whether these plain manifests share a namespace with a release that did not render, so that
    /// what they refer to may be there all the same.
    pub has_gaps: bool,
    /// Where the keys are typed that some release reads. In a shared file, those are not unused.
    pub keys_read: Arc<FxHashSet<Span>>,
}

/// What one release puts in its cluster. It holds no origins, and no data of a Secret or ConfigMap.
#[derive(Default)]
pub struct Offer {
    /// Each with its namespace.
    objects: Vec<(String, Node)>,
    /// Each with the group and the kind that it defines.
    definitions: Vec<((String, String), Node)>,
    /// `group/version` and `group/version/Kind`, for what the definitions serve.
    apis: Vec<String>,
    namespaces: FxHashSet<String>,
    /// The groups and kinds of its own objects.
    kinds: FxHashSet<(String, String)>,
    is_unknown: bool,
}

impl Offer {
    /// `shipped` are the documents in the chart's `crds/`.
    pub(crate) fn of<'a>(
        resources: &[Resource],
        shipped: impl Iterator<Item = &'a Node>,
        release_namespace: &str,
    ) -> Self {
        let mut offer = Self::default();
        shipped.for_each(|definition| offer.add_definition(definition.clone()));
        for resource in resources {
            let namespace = resource.namespace().unwrap_or(release_namespace);
            let group = resource.api_version().rsplit_once('/').map_or("", |(group, _)| group);
            offer.namespaces.insert(namespace.into());
            offer.kinds.insert((group.into(), resource.kind().into()));
            if resource.kind() == "CustomResourceDefinition" {
                offer.add_definition(without_origins(&resource.node));
            } else if resource.is_built_in() || resource.pod().is_some() {
                offer.objects.push((namespace.into(), outline(&resource.node, namespace)));
            }
        }
        offer
    }

    /// That of a release that did not render.
    pub fn unknown(namespace: &str) -> Self {
        Self {
            namespaces: [namespace.into()].into_iter().collect(),
            is_unknown: true,
            ..Self::default()
        }
    }

    pub fn meets_unknown(&self, others: &[&Self]) -> bool {
        others.iter().any(|it| it.is_unknown && !it.namespaces.is_disjoint(&self.namespaces))
    }

    fn add_definition(&mut self, definition: Node) {
        let text = |keys: &[&str]| definition.at(keys).and_then(Node::as_str).map(String::from);
        let Some((group, kind)) = text(&["spec", "group"]).zip(text(&["spec", "names", "kind"]))
        else {
            return;
        };
        let versions = definition.at(&["spec", "versions"]).map_or(&[][..], Node::items);
        let served =
            versions.iter().filter(|it| it.get("served").is_none_or(|it| it.text() != "false"));
        for version in served.filter_map(|version| version.get("name")?.as_str()) {
            self.apis.extend([format!("{group}/{version}"), format!("{group}/{version}/{kind}")]);
        }
        self.definitions.push(((group, kind), definition));
    }

    pub fn apis(&self) -> &[String] {
        &self.apis
    }

    /// What of the others' offers can bear on this release: the objects in its namespaces, and the
    /// definitions of its kinds.
    pub fn wants_of(&self, others: &[&Self]) -> Vec<Node> {
        let objects = others.iter().flat_map(|other| &other.objects);
        let objects = objects.filter(|it| self.namespaces.contains(&it.0)).map(|it| &it.1);
        let is_own = |kind| self.definitions.iter().any(|(own, _)| own == kind);
        let definitions = others.iter().flat_map(|other| &other.definitions);
        let wanted = definitions.filter(|(kind, _)| self.kinds.contains(kind) && !is_own(kind));
        objects.chain(wanted.map(|it| &it.1)).cloned().collect()
    }
}

fn without_origins(node: &Node) -> Node {
    let plain = |it: &Scalar| Some(Scalar { text: Text::plain(it.text.as_bytes()), ..*it });
    node.map_scalars(&plain).unwrap_or_else(|| node.clone())
}

/// The object in its namespace, with only the keys of its data.
fn outline(object: &Node, namespace: &str) -> Node {
    let string = |text: &str| Node::string(text.into(), Style::Plain, 0..0);
    let part = |entry: &Entry| {
        let inner = entry.value.entries().iter();
        let entries = match entry.name().as_bytes() {
            b"metadata" => {
                inner.cloned().chain([Entry::new(string("namespace"), string(namespace))]).collect()
            }
            b"data" | b"stringData" | b"binaryData" => {
                inner.map(|it| it.with_value(string(""))).collect()
            }
            _ => return entry.clone(),
        };
        entry.with_value(entry.value.with_content(Content::Map(entries)))
    };
    without_origins(&object.with_content(Content::Map(object.entries().iter().map(part).collect())))
}
