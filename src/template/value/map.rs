//! Go maps with string keys: shared, mutable, and thawed from the values one level at a time.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::census::Counted;
use super::journal::{Note, Question, Witness};
use super::{Kind, Value, dismantle};
use crate::data::Node;
use crate::text::{Origin, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapType {
    Any,
    /// A missing key gives `""`.
    Strings,
    /// The contents of files. A missing key gives no bytes.
    Bytes,
    /// Helm 4's type for `.Values`, which has methods such as `AsMap`.
    Values,
    /// Helm 3's name for the same.
    Values3,
}

impl MapType {
    /// What a missing key gives.
    pub fn zero(self) -> Value {
        Value::new(match self {
            Self::Strings => Kind::String(Text::EMPTY),
            Self::Bytes => Kind::Bytes(Text::EMPTY),
            _ => Kind::Nil { boxed: true },
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "map[string]interface {}",
            Self::Strings => "map[string]string",
            Self::Bytes => "map[string][]uint8",
            Self::Values => "common.Values",
            Self::Values3 => "chartutil.Values",
        }
    }
}

/// A clone is the same map, as in Go.
#[derive(Clone)]
pub struct Map {
    shared: Rc<Shared>,
    go_type: MapType,
}

type Entries = IndexMap<Text, Value, FxBuildHasher>;

#[derive(Default)]
struct Shared {
    frozen: Option<Node>,
    entries: OnceCell<RefCell<Entries>>,
    origin: Option<Origin>,
    is_nil: bool,
    is_written: Cell<bool>,
    is_watched: Cell<bool>,
    witness: Witness,
    _counted: Counted,
}

impl Map {
    pub fn new() -> Self {
        Self::with_origin(None)
    }

    pub fn with_capacity(keys: usize) -> Self {
        let entries = Entries::with_capacity_and_hasher(keys, FxBuildHasher);
        Self::build(|shared| shared.entries = RefCell::new(entries).into())
    }

    /// An empty map that stands for the one in the values with this origin.
    pub fn with_origin(origin: Option<Origin>) -> Self {
        Self::build(|shared| shared.origin = origin)
    }

    /// Go's nil map: empty, `null` in JSON and YAML, and refused by `set`.
    pub fn nil() -> Self {
        Self::build(|shared| shared.is_nil = true)
    }

    pub(super) fn frozen(node: &Node) -> Self {
        Self::build(|shared| {
            shared.frozen = Some(node.clone());
            shared.origin = node.origin().cloned();
        })
    }

    fn build(fill: impl FnOnce(&mut Shared)) -> Self {
        let mut shared = Shared::default();
        fill(&mut shared);
        Self { shared: Rc::new(shared), go_type: MapType::Any }
    }

    /// The same map, seen as another type.
    pub fn typed(self, go_type: MapType) -> Self {
        Self { go_type, ..self }
    }

    pub fn go_type(&self) -> MapType {
        self.go_type
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.shared.origin.as_ref()
    }

    pub fn is_nil(&self) -> bool {
        self.shared.is_nil
    }

    /// Whether both are one map.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shared, &other.shared)
    }

    fn thawed(&self) -> &RefCell<Entries> {
        self.shared.entries.get_or_init(|| {
            let entries = self.shared.frozen.as_ref().map_or(&[][..], Node::entries);
            let thaw = entries.iter().map(|e| (e.name().clone(), Value::from_node(&e.value)));
            RefCell::new(thaw.collect())
        })
    }

    pub(super) fn witness(&self) -> &Witness {
        &self.shared.witness
    }

    pub fn len(&self) -> usize {
        self.counted(Question::Length, self.thawed().borrow().len())
    }

    pub fn is_empty(&self) -> bool {
        let count = match self.shared.entries.get() {
            Some(entries) => entries.borrow().len(),
            None => self.shared.frozen.as_ref().map_or(0, |node| node.entries().len()),
        };
        self.counted(Question::IsEmpty, count.min(1)) == 0
    }

    fn counted(&self, question: Question, count: usize) -> usize {
        if let Some(answer) = self.witness().ask(|| question) {
            answer.note(Note::Count(count));
        }
        count
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Value> {
        let (entries, key) = (self.thawed().borrow(), key.as_ref());
        let Some((position, key, value)) = entries.get_full(key) else {
            if let Some(answer) = self.witness().ask(|| Question::Key(Text::plain(key))) {
                answer.note(Note::Count(0));
            }
            return None;
        };
        if let Some(answer) = self.witness().ask_for(position, key) {
            answer.found(value);
        }
        Some(value.clone())
    }

    /// For building a map. A template's own writes go through `Context::write`.
    pub fn insert(&self, key: impl Into<Text>, value: impl Into<Value>) {
        self.note_write();
        self.thawed().borrow_mut().insert(key.into(), value.into());
    }

    pub fn remove(&self, key: &Text) {
        if self.get(key.as_bytes()).is_some() {
            self.note_write();
            self.thawed().borrow_mut().swap_remove(key);
        }
    }

    fn note_write(&self) {
        self.shared.is_written.set(true);
        self.witness().note_write();
    }

    /// The entries as they are now, in the order of their keys.
    pub fn entries(&self) -> Vec<(Text, Value)> {
        let mut entries = self.unsorted_entries();
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        entries
    }

    pub fn unsorted_entries(&self) -> Vec<(Text, Value)> {
        let entries = self.thawed().borrow();
        if let Some(answer) = self.witness().ask(|| Question::Contents) {
            answer.note(Note::Count(entries.len()));
            for (key, value) in entries.iter() {
                answer.found(&key.into());
                answer.found(value);
            }
        }
        entries.iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    pub(super) fn untouched(&self) -> Option<&Node> {
        let tree = self.frozen_tree();
        if let Some(answer) = self.witness().ask(|| Question::Untouched) {
            answer.note(Note::Tree(tree.cloned()));
        }
        tree
    }

    /// The tree that it came from, if neither it nor a map inside it has been written to since.
    pub(super) fn frozen_tree(&self) -> Option<&Node> {
        let node = self.shared.frozen.as_ref().filter(|_| !self.shared.is_written.get())?;
        let inside = self.shared.entries.get();
        inside.is_none_or(|all| all.borrow().values().all(Value::is_untouched)).then_some(node)
    }

    /// A handle for emptying it later, the first time that one is asked for.
    pub(in crate::template) fn watch(&self) -> Option<WeakMap> {
        (!self.shared.is_watched.replace(true)).then(|| WeakMap(Rc::downgrade(&self.shared)))
    }

    pub(super) fn is_last_holder(&self) -> bool {
        Rc::strong_count(&self.shared) == 1
    }

    pub(super) fn take_values(&self) -> impl Iterator<Item = Value> + use<> {
        self.shared.take_values()
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into()));
        Self::build(|shared| shared.entries = RefCell::new(entries.collect()).into())
    }
}

impl Shared {
    fn take_values(&self) -> impl Iterator<Item = Value> + use<> {
        self.entries.get().map(RefCell::take).unwrap_or_default().into_values()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.entries.get().is_some() {
            dismantle(self.take_values());
        }
    }
}

pub struct WeakMap(Weak<Shared>);

impl WeakMap {
    pub fn clear(&self) {
        if let Some(shared) = self.0.upgrade() {
            dismantle(shared.take_values());
        }
    }
}
