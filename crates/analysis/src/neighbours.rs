//! What the releases of one repository know of each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Definitions;
use crate::secrets::Spelt;
use helmloupe_kube::{Inventory, Others, Resource};
use helmloupe_text::data::{Content, Entry, Node, Style};
use helmloupe_text::{Span, Text};

#[derive(Clone, Default)]
pub struct Neighbours {
    /// References can lead to its objects, and its definitions judge custom resources, but `lookup`
    /// does not see them.
    pub cluster: Arc<Offers>,
    /// The release's own number there.
    pub own: usize,
    /// Whether these plain manifests share a namespace with a release that did not render, so that
    /// what they refer to may be there all the same.
    pub has_gaps: bool,
    /// Where the keys are typed that some release reads. In a shared file, those are not unused.
    pub keys_read: Arc<FxHashSet<Span>>,
    /// What they show to be secret in files that several read.
    pub secrets: Arc<Spelt>,
}

impl Neighbours {
    pub(crate) fn objects(&self) -> Others<'_> {
        Others { inventory: &self.cluster.objects, own: self.own }
    }

    /// The other releases' definitions of a resource's kind, unless this one has its own.
    pub(crate) fn definitions_of(&self, resource: &Resource) -> impl Iterator<Item = &Node> {
        let group = resource.api_version().rsplit_once('/').map_or("", |(group, _)| group);
        let all = self.cluster.definitions.get(&(group.into(), resource.kind().into()));
        let all = all.filter(|all| all.iter().all(|(release, _)| *release != self.own));
        all.into_iter().flatten().map(|(_, definition)| definition)
    }
}

/// What the releases of one cluster put there. They are numbered as they are added.
#[derive(Clone, Default)]
pub struct Offers {
    objects: Inventory,
    /// By group and kind.
    definitions: FxHashMap<(String, String), Vec<(usize, Node)>>,
    /// Each with the releases that add it.
    apis: BTreeMap<String, Vec<usize>>,
    /// Those of each release.
    namespaces: Vec<FxHashSet<String>>,
    /// Those that the references of each release name.
    named_namespaces: Vec<FxHashSet<String>>,
    /// By namespace, the releases that did not render.
    unknown: FxHashMap<String, Vec<usize>>,
}

/// Where two states of a cluster look different to its releases.
#[derive(Default)]
pub struct Difference {
    is_everywhere: bool,
    namespaces: FxHashSet<String>,
}

impl Offers {
    pub fn add(&mut self, offer: Offer) -> usize {
        let release = self.namespaces.len();
        offer.objects.into_iter().for_each(|object| self.objects.add(release, object));
        for (kind, definition) in offer.definitions {
            self.definitions.entry(kind).or_default().push((release, definition));
        }
        offer.apis.into_iter().for_each(|api| self.apis.entry(api).or_default().push(release));
        for namespace in offer.namespaces.iter().filter(|_| offer.is_unknown) {
            self.unknown.entry(namespace.clone()).or_default().push(release);
        }
        self.namespaces.push(offer.namespaces);
        self.named_namespaces.push(offer.named_namespaces);
        release
    }

    /// Those that the other releases add, in order.
    pub fn apis_for(&self, own: usize) -> impl Iterator<Item = &String> {
        self.apis.iter().filter(move |(_, by)| by.iter().any(|it| *it != own)).map(|(api, _)| api)
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let defines_alike = |(kind, own): (&(String, String), &Vec<(usize, Node)>)| {
            other.definitions.get(kind).is_some_and(|theirs| {
                own.len() == theirs.len()
                    && own.iter().zip(theirs).all(|(a, b)| a.1.means_the_same(&b.1))
            })
        };
        let mut difference = Difference {
            is_everywhere: self.definitions.len() != other.definitions.len()
                || !self.definitions.iter().all(defines_alike),
            ..Difference::default()
        };
        for (one, another) in [(self, other), (other, self)] {
            for object in one.objects.not_in(&another.objects) {
                // A host name leads to a Service from any namespace.
                difference.is_everywhere |= object.is_core("Service")
                    && !another.objects.namesakes(object).any(|it| it.is_core("Service"));
                difference.namespaces.extend(object.namespace().map(String::from));
            }
            let gaps = one.unknown.keys().filter(|it| !another.unknown.contains_key(*it));
            difference.namespaces.extend(gaps.cloned());
        }
        difference
    }

    pub fn is_reached(&self, own: usize, by: &Difference) -> bool {
        let namespaces = [&self.namespaces[own], &self.named_namespaces[own]];
        by.is_everywhere || namespaces.iter().any(|it| !it.is_disjoint(&by.namespaces))
    }

    /// Whether a release shares a namespace with another that did not render.
    pub fn has_gaps_for(&self, own: usize) -> bool {
        let namespaces = self.namespaces.get(own).into_iter().flatten();
        namespaces.filter_map(|it| self.unknown.get(it)).flatten().any(|it| *it != own)
    }
}

/// What one release puts in its cluster. It holds no origins, and no data of a Secret or ConfigMap.
#[derive(Clone, Default)]
pub struct Offer {
    objects: Vec<Resource>,
    /// Each with the group and the kind that it defines.
    definitions: Vec<((String, String), Node)>,
    /// `group/version` and `group/version/Kind`, for what the definitions serve.
    apis: Vec<String>,
    namespaces: FxHashSet<String>,
    named_namespaces: FxHashSet<String>,
    is_unknown: bool,
}

impl Offer {
    /// `shipped` are the documents in the chart's `crds/`.
    pub(crate) fn of<'a>(
        resources: &[Resource],
        shipped: impl Iterator<Item = &'a Node>,
        release_namespace: &str,
        known: &Definitions,
    ) -> Self {
        let mut offer = Self::default();
        shipped.for_each(|definition| offer.add_definition(definition, known));
        for resource in resources {
            let namespace = resource.namespace().unwrap_or(release_namespace);
            offer.namespaces.insert(namespace.into());
            if resource.kind() == "CustomResourceDefinition" {
                offer.add_definition(&resource.node, known);
                continue;
            }
            resource.node.walk(&mut |key, node| {
                let named = key.filter(|it| it.text() == "namespace").and_then(|_| node.as_str());
                offer.named_namespaces.extend(named.filter(|it| *it != namespace).map(Into::into));
            });
            if resource.is_built_in() || resource.pod().is_some() {
                offer.objects.extend(Resource::all_in(&outline(resource, namespace), &Text::EMPTY));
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

    /// Adds what an earlier render of the release defined, and this one does not.
    pub fn go_on_defining(&mut self, earlier: &Self) {
        let is_gone = |(kind, _): &&(_, _)| self.definitions.iter().all(|(own, _)| own != kind);
        self.definitions
            .extend(Vec::from_iter(earlier.definitions.iter().filter(is_gone).cloned()));
        self.apis.extend(earlier.apis.iter().cloned());
    }

    fn add_definition(&mut self, definition: &Node, known: &Definitions) {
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
        let kind = (group, kind);
        let definition = known.keep(&kind, definition);
        self.definitions.push((kind, definition));
    }
}

/// What other releases can refer to: the object in its namespace, with only the keys of its data,
/// and only the labels of its pods.
fn outline(resource: &Resource, namespace: &str) -> Node {
    let object = &resource.node;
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
            b"spec" if resource.pod().is_some() => return entry.with_value(bare(&entry.value)),
            _ => return entry.clone(),
        };
        entry.with_value(entry.value.with_content(Content::Map(entries)))
    };
    // Nothing refers to what a role allows, or to what a webhook intercepts.
    let entries =
        object.entries().iter().filter(|it| it.name() != "rules" && it.name() != "webhooks");
    object.with_content(Content::Map(entries.map(part).collect())).without_origins()
}

/// A workload's spec with nothing but the way to its pods' labels.
fn bare(spec: &Node) -> Node {
    let part = |entry: &Entry| match entry.name().as_bytes() {
        b"jobTemplate" | b"template" | b"spec" | b"metadata" => {
            Some(entry.with_value(bare(&entry.value)))
        }
        b"containers" => Some(entry.with_value(Node::list(Vec::new(), 0..0))),
        b"labels" => Some(entry.clone()),
        _ => None,
    };
    spec.with_content(Content::Map(spec.entries().iter().filter_map(part).collect()))
}
