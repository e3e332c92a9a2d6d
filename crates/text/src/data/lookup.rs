//! The entries of a map that count, and the ways down a tree.

use super::keys::sketch;
use super::{Entry, Node};
use crate::{Segment, ValuePath};

impl Node {
    /// Where among the [`entries`](Self::entries) the one is that counts for this key.
    #[inline]
    pub fn position(&self, key: &[u8]) -> Option<usize> {
        let all = self.entries();
        match self.index() {
            Some(index) => index.find(key, |at| all[at].name()),
            None => {
                let wanted = sketch(key);
                all.iter().rposition(|it| it.sketch == wanted && it.name().as_bytes() == key)
            }
        }
    }

    pub fn repeats_a_key(&self) -> bool {
        self.verdicts().repeats_a_key.get_or_init(|| self.find_repeat())
    }

    /// Whether any map in it [does](Self::repeats_a_key).
    pub fn has_repeated_key(&self) -> bool {
        let mut parts = self.items().iter().chain(self.entries().iter().map(|it| &it.value));
        let find = || self.repeats_a_key() || parts.any(Self::has_repeated_key);
        self.as_scalar().is_none() && self.verdicts().has_repeated_key.get_or_init(find)
    }

    fn find_repeat(&self) -> bool {
        let all = self.entries();
        let is_repeat = |at: usize| {
            all[..at].iter().any(|it| it.sketch == all[at].sketch && it.name() == all[at].name())
        };
        self.index().map_or_else(|| (1..all.len()).any(is_repeat), |it| it.len() < all.len())
    }

    /// The positions of the entries that count, in source order.
    pub fn effective_positions(&self) -> impl Iterator<Item = usize> {
        let (all, repeats) = (self.entries(), self.repeats_a_key());
        let counts =
            move |at: &usize| !repeats || self.position(all[*at].name().as_bytes()) == Some(*at);
        (0..all.len()).filter(counts)
    }

    /// The entries that count, in source order.
    pub fn effective_entries(&self) -> Vec<&Entry> {
        let mut entries = Vec::with_capacity(self.entries().len());
        entries.extend(self.effective_positions().map(|at| &self.entries()[at]));
        entries
    }

    /// The entries that count, in the order of their keys.
    pub fn sorted_entries(&self) -> Vec<&Entry> {
        if self.entries().is_sorted_by(|a, b| a.name() < b.name()) {
            return self.entries().iter().collect();
        }
        let mut entries: Vec<_> = self.entries().iter().rev().collect();
        entries.sort_by_key(|entry| entry.name());
        entries.dedup_by_key(|entry| entry.name());
        entries
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.position(key.as_bytes()).map(|at| &self.entries()[at])
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// Follows map keys: `node.at(&["spec", "template"])`.
    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn at_path(&self, path: &ValuePath) -> Option<&Self> {
        path.segments().into_iter().try_fold(self, |node, segment| match segment {
            Segment::Key(key) => node.get(key),
            Segment::Index(index) => node.items().get(*index),
        })
    }

    /// The entry whose key or value was spelt over the byte at `at`.
    pub fn entry_over(&self, at: usize) -> Option<&Entry> {
        spelt_over(self.entries(), at, |it| [&it.key, &it.value]).map(|it| &self.entries()[it])
    }

    /// The position of the item that was spelt over the byte at `at`.
    pub fn item_over(&self, at: usize) -> Option<usize> {
        spelt_over(self.items(), at, |it| [it, it])
    }

    /// The way down to the innermost node, key or value, that was spelt over the byte at `at`.
    pub fn path_to(&self, at: usize) -> ValuePath {
        let (mut node, mut path) = (self, ValuePath::default());
        loop {
            if let Some(entry) = node.entry_over(at) {
                (node, path) = (&entry.value, path.key(&entry.name().to_str()));
            } else if let Some(index) = node.item_over(at) {
                (node, path) = (&node.items()[index], path.index(index));
            } else {
                return path;
            }
        }
    }
}

/// Parts are in the order of the text, unless an alias or a merge brought them.
fn spelt_over<T>(parts: &[T], at: usize, nodes: impl Fn(&T) -> [&Node; 2]) -> Option<usize> {
    let covers = |part: &T| nodes(part).iter().any(|node| node.range().contains(&at));
    let likely = parts.partition_point(|part| nodes(part)[0].range().start <= at).checked_sub(1);
    likely.filter(|likely| covers(&parts[*likely])).or_else(|| parts.iter().position(covers))
}
