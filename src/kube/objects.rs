//! The objects that a reference can lead to: those of the render, and those of a saved cluster.

use super::{Resource, Selector};
use crate::data::Node;
use crate::text::Text;

pub struct Objects<'a> {
    pub rendered: &'a [Resource],
    /// From `--cluster`. They have no text, and so no place in any file.
    pub cluster: Vec<Resource>,
    release_namespace: &'a str,
}

impl<'a> Objects<'a> {
    pub fn new(rendered: &'a [Resource], cluster: &[Node], release_namespace: &'a str) -> Self {
        let cluster =
            cluster.iter().flat_map(|node| Resource::all_in(node, &Text::EMPTY)).collect();
        Self { rendered, cluster, release_namespace }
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
        let listed = resource
            .node
            .at(&["spec", "namespaceSelector", "matchNames"])
            .map_or(&[][..], Node::items);
        self.rendered.iter().filter(move |other| match listed {
            [] => self.are_neighbours(resource, other),
            _ => listed.iter().any(|name| name.text() == self.namespace_of(other)),
        })
    }

    /// What the cluster has in the namespace of `resource`, less what the render replaces.
    pub fn in_cluster_beside<'b>(
        &'b self,
        resource: &'b Resource,
    ) -> impl Iterator<Item = &'b Resource> {
        self.cluster.iter().filter(move |live| {
            let replaces = |new: &Resource| new.kind() == live.kind() && new.name() == live.name();
            self.are_neighbours(resource, live) && !self.beside(resource).any(replaces)
        })
    }

    /// What `from` means by this kind and name. Hooks can make several objects of one name.
    pub fn named<'b>(&'b self, kind: &str, name: &str, from: &'b Resource) -> Vec<&'b Resource> {
        let is_it = |it: &&Resource| it.kind() == kind && it.name() == name && it.is_built_in();
        let rendered: Vec<&Resource> = self.beside(from).filter(is_it).collect();
        if !rendered.is_empty() {
            return rendered;
        }
        self.cluster.iter().filter(is_it).filter(|it| self.are_neighbours(from, it)).collect()
    }

    /// The rendered workloads whose pods a selector in `from` picks.
    pub fn selected(&self, selector: &Selector<'_>, from: &Resource) -> Vec<&'a Resource> {
        let is_picked = |it: &&Resource| it.pod().is_some_and(|pod| selector.matches(pod.labels()));
        self.watched_by(from).filter(is_picked).collect()
    }
}
