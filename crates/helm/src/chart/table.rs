//! Making a changed copy of one map of the values, sharing whatever stays.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use helmloupe_text::Text;
use helmloupe_text::data::{Content, DEEPEST_NESTING, Entry, Node, Style};

/// Takes a map that has each key once.
pub(super) struct Table {
    map: Node,
    /// What became of its entries, by their positions. `None` if it is gone.
    changed: FxHashMap<usize, Option<Entry>>,
    added: IndexMap<Text, Entry, FxBuildHasher>,
}

impl Table {
    pub fn of(map: &Node) -> Self {
        Self { map: map.clone(), changed: FxHashMap::default(), added: IndexMap::default() }
    }

    fn entry(&self, name: &[u8]) -> Option<&Entry> {
        let Some(at) = self.map.position(name) else { return self.added.get(name) };
        self.changed.get(&at).map_or(self.map.entries().get(at), Option::as_ref)
    }

    /// Makes room for this many new keys.
    pub fn reserve(&mut self, keys: usize) {
        self.added.reserve(keys);
    }

    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Node> {
        self.entry(name.as_ref()).map(|entry| &entry.value)
    }

    /// Sets a value under the key `key`, which replaces an equal key.
    pub fn put(&mut self, key: &Node, value: Node) {
        self.insert(Entry::new(key.clone(), value));
    }

    fn insert(&mut self, entry: Entry) {
        match self.map.position(entry.name().as_bytes()) {
            Some(at) => drop(self.changed.insert(at, Some(entry))),
            None => drop(self.added.insert(entry.name().clone(), entry)),
        }
    }

    /// Sets a value, keeping the key that is there.
    pub fn set(&mut self, name: impl AsRef<[u8]>, value: Node) {
        match self.entry(name.as_ref()) {
            Some(entry) if entry.value.is(&value) => {}
            Some(entry) => self.insert(entry.with_value(value)),
            None => self.put(&Node::string(Text::plain(name), Style::Plain, 0..0), value),
        }
    }

    pub fn remove(&mut self, name: &Text) {
        match self.map.position(name.as_bytes()) {
            Some(at) => drop(self.changed.insert(at, None)),
            None => drop(self.added.swap_remove(name)),
        }
    }

    /// With the place and the origin of the map that it began as.
    pub fn finish(self) -> Node {
        let map = self.map.clone();
        let is_same = self.changed.is_empty() && self.added.is_empty() && map.is_map();
        if is_same { map } else { map.with_content(self.into_content()) }
    }

    fn into_content(mut self) -> Content {
        let mut entries = Vec::with_capacity(self.map.entries().len() + self.added.len());
        let current =
            |(at, old): (_, &Entry)| self.changed.remove(&at).unwrap_or_else(|| Some(old.clone()));
        entries.extend(self.map.entries().iter().enumerate().filter_map(current));
        entries.extend(self.added.into_values());
        Content::Map(entries)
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
    let mut table = Table::of(under);
    for Entry { key, value, .. } in over.entries() {
        let merged = table.get(key.text().as_bytes()).map(|under| overlay(under, value));
        table.put(key, merged.unwrap_or_else(|| value.clone()));
    }
    over.with_content(table.into_content())
}

/// `value` inside one map for each of `keys`, which come innermost first.
pub(super) fn nested<'a>(keys: impl Iterator<Item = &'a str>, value: &Node) -> Node {
    keys.take(DEEPEST_NESTING).fold(value.clone(), |inner, key| {
        let key = Node::string(key.into(), Style::Plain, 0..0);
        Node::map(vec![Entry::new(key, inner)], 0..0)
    })
}
