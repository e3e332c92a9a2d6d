//! Making a changed copy of one map of the values, sharing whatever stays.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::data::{Content, DEEPEST_NESTING, Entry, Node, Style};
use crate::text::Text;

pub(super) struct Table {
    /// Lends the result its place and origin.
    shell: Node,
    entries: IndexMap<Text, Entry, FxBuildHasher>,
}

impl Table {
    pub fn of(map: &Node) -> Self {
        let entries = map.entries().iter().map(|entry| (entry.name().clone(), entry.clone()));
        Self { shell: map.clone(), entries: entries.collect() }
    }

    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Node> {
        self.entries.get(name.as_ref()).map(|entry| &entry.value)
    }

    /// Sets a value under the key `key`, which replaces an equal key.
    pub fn put(&mut self, key: &Node, value: Node) {
        self.entries.insert(key.text().clone(), Entry::new(key.clone(), value));
    }

    /// Sets a value, keeping the key that is there.
    pub fn set(&mut self, name: impl AsRef<[u8]>, value: Node) {
        match self.entries.get_mut(name.as_ref()) {
            Some(entry) => entry.value = value,
            None => self.put(&Node::string(Text::plain(name), Style::Plain, 0..0), value),
        }
    }

    pub fn remove(&mut self, name: &Text) {
        self.entries.swap_remove(name);
    }

    pub fn finish(self) -> Node {
        self.shell.with_content(Content::Map(self.entries.into_values().collect()))
    }
}

pub(super) fn empty() -> Node {
    Node::map(Vec::new(), 0..0)
}

/// A map with no entries that has the place and origin of `map`.
pub(super) fn emptied(map: &Node) -> Node {
    map.with_content(Content::Map(Vec::new()))
}

/// One values file over another: maps merge, and anything else replaces, null too.
pub(super) fn overlay(under: &Node, over: &Node) -> Node {
    if !under.is_map() || !over.is_map() || under.entries().is_empty() {
        return over.clone();
    }
    let mut table = Table { shell: over.clone(), ..Table::of(under) };
    for Entry { key, value, .. } in over.entries() {
        let merged = table.get(key.text().as_bytes()).map(|under| overlay(under, value));
        table.put(key, merged.unwrap_or_else(|| value.clone()));
    }
    table.finish()
}

/// `value` inside one map for each of `keys`, which come innermost first.
pub(super) fn nested<'a>(keys: impl Iterator<Item = &'a str>, value: &Node) -> Node {
    keys.take(DEEPEST_NESTING).fold(value.clone(), |inner, key| {
        let key = Node::string(key.into(), Style::Plain, 0..0);
        Node::map(vec![Entry::new(key, inner)], 0..0)
    })
}
