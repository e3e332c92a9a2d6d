//! The objects that a reference can lead to: those of the render, and those of a saved cluster.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Others, Resource, Selector};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub struct Objects<'a> {
    pub rendered: &'a [Resource],
    /// From `--cluster`. They have no text, and so no place in any file.
    pub cluster: Vec<Resource>,
    others: Others<'a>,
    release_namespace: &'a str,
    by_name: OnceCell<FxHashMap<&'a str, Vec<&'a Resource>>>,
    /// Positions in `rendered`, by each label of the object or of its pods.
    by_label: OnceCell<FxHashMap<Label<'a>, Vec<usize>>>,
}

type Label<'a> = (&'a [u8], &'a [u8]);

impl<'a> Objects<'a> {
    pub fn new(
        rendered: &'a [Resource],
        cluster: impl Iterator<Item = &'a Node>,
        others: Others<'a>,
        release_namespace: &'a str,
    ) -> Self {
        let cluster = cluster.flat_map(|node| Resource::all_in(node, &Text::EMPTY)).collect();
        Self {
            rendered,
            cluster,
            others,
            release_namespace,
            by_name: OnceCell::new(),
            by_label: OnceCell::new(),
        }
    }

    pub fn namespace_of<'b>(&'b self, resource: &'b Resource) -> &'b str {
        resource.namespace().unwrap_or(self.release_namespace)
    }

    fn are_neighbours(&self, one: &Resource, other: &Resource) -> bool {
        self.namespace_of(one) == self.namespace_of(other)
    }

    /// What is rendered into the namespace of `resource`.
    pub fn beside<'b>(&'b self, resource: &'b Resource) -> impl Iterator<Item = &'a Resource> + 'b {
        self.rendered.iter().filter(move |other| self.are_neighbours(resource, other))
    }

    /// What is rendered into the namespaces that a selector in `resource` looks at: its own, or
    /// those that a Prometheus monitor lists.
    pub fn watched_by<'b>(
        &'b self,
        resource: &'b Resource,
    ) -> impl Iterator<Item = &'a Resource> + 'b {
        self.rendered.iter().filter(move |other| self.watches(resource, other))
    }

    fn watches(&self, resource: &Resource, other: &Resource) -> bool {
        let listed = resource.node.at(&["spec", "namespaceSelector", "matchNames"]);
        match listed.map_or(&[][..], Node::items) {
            [] => self.are_neighbours(resource, other),
            listed => listed.iter().any(|name| name.text() == self.namespace_of(other)),
        }
    }

    /// Those [watched](Self::watched_by) by `from` that have, themselves or on their pods, the
    /// rarest label that a selector asks for.
    pub fn candidates(&self, selector: &Selector<'_>, from: &Resource) -> Vec<&'a Resource> {
        let by_label = self.by_label.get_or_init(|| {
            let mut by_label: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (at, resource) in self.rendered.iter().enumerate() {
                let maps = [resource.labels(), resource.pod().and_then(|pod| pod.labels())];
                for entry in maps.into_iter().flatten().flat_map(Node::entries) {
                    let label = (entry.name().as_bytes(), entry.value.text().as_bytes());
                    by_label.entry(label).or_default().push(at);
                }
            }
            by_label.values_mut().for_each(Vec::dedup);
            by_label
        });
        let holders = selector.0.iter().filter(|it| it.is_equality()).filter_map(|it| {
            let [value] = it.values else { return None };
            let label = (it.name().as_bytes(), value.text().as_bytes());
            Some(by_label.get(&label).map_or(&[][..], Vec::as_slice))
        });
        let Some(fewest) = holders.min_by_key(|it| it.len()) else {
            return self.watched_by(from).collect();
        };
        fewest.iter().map(|at| &self.rendered[*at]).filter(|it| self.watches(from, it)).collect()
    }

    /// What the cluster has in the namespace of `resource`, less what the render replaces.
    pub fn in_cluster_beside<'b>(
        &'b self,
        resource: &'b Resource,
    ) -> impl Iterator<Item = &'b Resource> {
        self.others.in_namespace(self.namespace_of(resource)).chain(&self.cluster).filter(
            move |live| {
                let replaces =
                    |new: &Resource| new.kind() == live.kind() && new.name() == live.name();
                self.are_neighbours(resource, live) && !self.beside(resource).any(replaces)
            },
        )
    }

    /// What `from` means by this kind and name. Hooks can make several objects of one name.
    pub fn named<'b>(&'b self, kind: &str, name: &str, from: &'b Resource) -> Vec<&'b Resource> {
        let is_it = |it: &&Resource| it.kind() == kind && it.name() == name && it.is_built_in();
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.rendered.iter().for_each(|it| by_name.entry(it.name()).or_default().push(it));
            by_name
        });
        let namesakes = by_name.get(name).into_iter().flatten().copied();
        let rendered: Vec<&Resource> =
            namesakes.filter(is_it).filter(|it| self.are_neighbours(from, it)).collect();
        if !rendered.is_empty() {
            return rendered;
        }
        self.in_cluster(self.namespace_of(from), name).filter(is_it).collect()
    }

    /// What the cluster or another release has of that name, of any kind.
    pub fn in_cluster<'b>(
        &'b self,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'b Resource> + use<'b> {
        let is_it = |it: &&Resource| it.name() == name && self.namespace_of(it) == namespace;
        let others: Others<'b> = self.others;
        others.named(namespace, name).chain(Vec::from_iter(self.cluster.iter().filter(is_it)))
    }

    /// The rendered workloads whose pods a selector in `from` picks.
    pub fn selected(&self, selector: &Selector<'_>, from: &Resource) -> Vec<&'a Resource> {
        let is_picked = |it: &&Resource| it.pod().is_some_and(|pod| selector.matches(pod.labels()));
        self.candidates(selector, from).into_iter().filter(is_picked).collect()
    }
}
