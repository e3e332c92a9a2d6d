//! Telling whether two trees are the same, or how alike they are.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use helmloupe_text::data::{Content, Node};

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Equal for trees that are spelt alike, whatever the order of their keys.
pub fn fingerprint(node: &Node) -> u64 {
    match node.content() {
        Content::Scalar(scalar) => hash(&scalar.text),
        Content::List(items) => hash(items.iter().map(fingerprint).collect::<Vec<_>>()),
        Content::Map(entries) => {
            let entries =
                entries.iter().map(|entry| hash((entry.name(), fingerprint(&entry.value))));
            entries.fold(0, u64::wrapping_add)
        }
    }
}

/// The paths of a tree's scalars, alone and with what they hold.
#[derive(Default)]
pub struct Features(FxHashSet<u64>);

impl Features {
    pub fn of(node: &Node) -> Self {
        let mut features = Self::default();
        features.add(node, 0);
        features
    }

    fn add(&mut self, node: &Node, path: u64) {
        match node.content() {
            Content::Scalar(scalar) => self.0.extend([path, hash((path, &scalar.text))]),
            Content::List(items) => items.iter().for_each(|item| self.add(item, path)),
            Content::Map(entries) => {
                entries.iter().for_each(|entry| self.add(&entry.value, hash((path, entry.name()))));
            }
        }
    }

    /// 1 for equal trees, a half for one shape with other contents, 0 with nothing in common.
    pub fn likeness(&self, other: &Self) -> f64 {
        match self.0.len() + other.0.len() {
            0 => 0.5,
            all => 2.0 * self.0.intersection(&other.0).count() as f64 / all as f64,
        }
    }
}
