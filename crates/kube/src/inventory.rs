//! The objects that all the releases of a cluster put there.

use rustc_hash::FxHashMap;

use super::Resource;

/// Each object has a namespace, and the number of the release that it belongs to.
#[derive(Clone, Default)]
pub struct Inventory {
    all: Vec<(usize, Resource)>,
    /// Positions in `all`.
    by_namespace: FxHashMap<String, Vec<usize>>,
    by_name: FxHashMap<String, FxHashMap<String, Vec<usize>>>,
}

/// What the releases other than one have in an inventory.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    pub inventory: &'a Inventory,
    pub own: usize,
}

impl Inventory {
    pub fn add(&mut self, release: usize, object: Resource) {
        let (at, namespace) = (self.all.len(), object.namespace().unwrap_or_default());
        self.by_namespace.entry(namespace.into()).or_default().push(at);
        let names = self.by_name.entry(namespace.into()).or_default();
        names.entry(object.name().into()).or_default().push(at);
        self.all.push((release, object));
    }

    /// Those of any kind that have an object's name and namespace.
    pub fn namesakes(&self, object: &Resource) -> impl Iterator<Item = &Resource> + use<'_> {
        let all = Others { inventory: self, own: usize::MAX };
        all.named(object.namespace().unwrap_or_default(), object.name())
    }

    /// Those that `other` lacks, or has otherwise.
    pub fn not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Resource> {
        let objects = self.all.iter().map(|(_, object)| object);
        objects.filter(|own| !other.namesakes(own).any(|it| it.node.means_the_same(&own.node)))
    }
}

impl<'a> Others<'a> {
    fn at(self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Resource> {
        let all = positions.into_iter().flatten().map(move |at| &self.inventory.all[*at]);
        all.filter(move |(release, _)| *release != self.own).map(|(_, object)| object)
    }

    pub fn in_namespace(self, namespace: &str) -> impl Iterator<Item = &'a Resource> + use<'a> {
        self.at(self.inventory.by_namespace.get(namespace))
    }

    pub fn named(
        self,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a Resource> + use<'a> {
        self.at(self.inventory.by_name.get(namespace).and_then(|names| names.get(name)))
    }
}
