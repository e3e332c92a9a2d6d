//! Go maps with string keys: shared, mutable, and read from the values until they are written to.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::age::Age;
use super::census::Counted;
use super::entries::Entries;
use super::journal::{Note, Question, Witness};
use super::{Kind, Value, dismantle};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Text};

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

struct Shared {
    state: RefCell<State>,
    origin: Option<Origin>,
    is_nil: bool,
    is_watched: Cell<bool>,
    age: Age,
    witness: Witness,
    _counted: Counted,
}

enum State {
    /// It holds what its tree holds. The lists and maps that were fetched from it may be written
    /// to, and so are kept here by their positions in the tree.
    Frozen(Node, Vec<Option<Value>>),
    Own(Entries),
}

impl Default for State {
    fn default() -> Self {
        Self::Own(Entries::default())
    }
}

/// The value of an entry of `tree`.
#[inline]
fn thaw(tree: &Node, at: usize, fetched: &mut Vec<Option<Value>>, age: &Age) -> Value {
    let node = &tree.entries()[at].value;
    if node.as_scalar().is_some() {
        return Value::from_node(node);
    } else if fetched.is_empty() {
        fetched.resize_with(tree.entries().len(), || None);
    }
    fetched[at].get_or_insert_with(|| Value::thawed(node, age)).clone()
}

fn thaw_all(tree: &Node, fetched: &mut Vec<Option<Value>>, age: &Age) -> Vec<(Text, Value)> {
    let mut all = Vec::with_capacity(tree.entries().len());
    let entry = |at: usize| (tree.entries()[at].name().clone(), thaw(tree, at, fetched, age));
    all.extend(tree.effective_positions().map(entry));
    all
}

impl Map {
    pub fn new() -> Self {
        Self::with_origin(None)
    }

    pub fn with_capacity(keys: usize) -> Self {
        Self::build(State::Own(Entries::with_capacity(keys)), None, false)
    }

    /// An empty map that stands for the one in the values with this origin.
    pub fn with_origin(origin: Option<Origin>) -> Self {
        Self::build(State::default(), origin, false)
    }

    /// Go's nil map: empty, `null` in JSON and YAML, and refused by `set`.
    pub fn nil() -> Self {
        Self::build(State::default(), None, true)
    }

    pub(super) fn frozen(node: &Node) -> Self {
        Self::build(State::Frozen(node.clone(), Vec::new()), node.origin().cloned(), false)
    }

    #[inline]
    fn build(state: State, origin: Option<Origin>, is_nil: bool) -> Self {
        let (state, (is_watched, age, witness, _counted)) = (state.into(), Default::default());
        let shared = Shared { state, origin, is_nil, is_watched, age, witness, _counted };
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

    /// Tells it from every other map that is alive.
    pub fn id(&self) -> usize {
        Rc::as_ptr(&self.shared).addr()
    }

    pub(super) fn age(&self) -> &Age {
        &self.shared.age
    }

    /// How many entries it has, if a template made it or wrote to it. This counts as no read.
    pub(crate) fn made_entries(&self) -> Option<usize> {
        let State::Own(entries) = &*self.shared.state.borrow() else { return None };
        Some(entries.all().len())
    }

    pub(crate) fn each_made_entry(&self, mut visit: impl FnMut(&Text, &Value)) {
        if let State::Own(entries) = &*self.shared.state.borrow() {
            self.age().note_read();
            entries.all().iter().for_each(|(key, value)| visit(key, value));
        }
    }

    pub(super) fn witness(&self) -> &Witness {
        &self.shared.witness
    }

    pub fn len(&self) -> usize {
        let count = match &*self.shared.state.borrow() {
            State::Frozen(tree, _) => tree.effective_positions().count(),
            State::Own(entries) => entries.all().len(),
        };
        self.counted(Question::Length, count)
    }

    pub fn is_empty(&self) -> bool {
        let count = match &*self.shared.state.borrow() {
            State::Frozen(tree, _) => tree.entries().len(),
            State::Own(entries) => entries.all().len(),
        };
        self.counted(Question::IsEmpty, count.min(1)) == 0
    }

    fn counted(&self, question: Question, count: usize) -> usize {
        self.age().note_read();
        if let Some(answer) = self.witness().ask(|| question) {
            answer.note(Note::Count(count));
        }
        count
    }

    #[inline]
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Value> {
        self.find(key.as_ref())
    }

    fn find(&self, key: &[u8]) -> Option<Value> {
        self.age().note_read();
        let noted = |position, key: &Text, value: Value| {
            if let Some(answer) = self.witness().ask_for(position, key) {
                answer.found(&value);
            }
            Some(value)
        };
        match &mut *self.shared.state.borrow_mut() {
            State::Frozen(tree, fetched) => {
                if let Some(at) = tree.position(key) {
                    return noted(
                        at,
                        tree.entries()[at].name(),
                        thaw(tree, at, fetched, self.age()),
                    );
                }
            }
            State::Own(entries) => {
                if let Some(at) = entries.position(key) {
                    let (key, value) = &entries.all()[at];
                    return noted(at, key, value.clone());
                }
            }
        }
        if let Some(answer) = self.witness().ask(|| Question::Key(Text::plain(key))) {
            answer.note(Note::Count(0));
        }
        None
    }

    /// For building a map. A template's own writes go through `Context::write`.
    pub fn insert(&self, key: impl Into<Text>, value: impl Into<Value>) {
        self.write(|entries| entries.insert(key.into(), value.into()));
    }

    pub fn remove(&self, key: &Text) {
        if self.get(key.as_bytes()).is_some() {
            self.write(|entries| entries.remove(key));
        }
    }

    #[inline]
    fn write(&self, change: impl FnOnce(&mut Entries) -> Option<Value>) {
        self.witness().note_write();
        let mut state = self.shared.state.borrow_mut();
        if let State::Frozen(tree, fetched) = &mut *state {
            *state = State::Own(thaw_all(tree, fetched, self.age()).into_iter().collect());
        }
        if let State::Own(entries) = &mut *state {
            change(entries);
        }
        self.age().note_write();
    }

    /// The entries as they are now, in the order of their keys.
    pub fn entries(&self) -> Vec<(Text, Value)> {
        let mut entries = self.unsorted_entries();
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        entries
    }

    pub fn unsorted_entries(&self) -> Vec<(Text, Value)> {
        self.age().note_read();
        let entries = match &mut *self.shared.state.borrow_mut() {
            State::Frozen(tree, fetched) => thaw_all(tree, fetched, self.age()),
            State::Own(entries) => entries.all().to_vec(),
        };
        if let Some(answer) = self.witness().ask(|| Question::Contents) {
            answer.note(Note::Count(entries.len()));
            for (key, value) in &entries {
                answer.found(&key.into());
                answer.found(value);
            }
        }
        entries
    }

    pub(super) fn untouched(&self) -> Option<Node> {
        let tree = match &*self.shared.state.borrow() {
            State::Frozen(tree, _) if self.is_untouched() => Some(tree.clone()),
            _ => None,
        };
        if let Some(answer) = self.witness().ask(|| Question::Untouched) {
            answer.note(Note::Tree(tree.clone()));
        }
        tree
    }

    /// Whether it came from a tree, and neither it nor a map inside it has been written to since.
    pub(super) fn is_untouched(&self) -> bool {
        let State::Frozen(_, fetched) = &*self.shared.state.borrow() else { return false };
        self.age().note_read();
        fetched.iter().flatten().all(Value::is_untouched)
    }

    /// A handle for emptying it later, the first time that one is asked for.
    pub(crate) fn watch(&self) -> Option<WeakMap> {
        (!self.shared.is_watched.replace(true)).then(|| WeakMap(Rc::downgrade(&self.shared)))
    }

    pub(super) fn is_last_holder(&self) -> bool {
        Rc::strong_count(&self.shared) == 1
    }

    pub(super) fn take_values(&self, take: &mut impl FnMut(Value)) {
        self.shared.take_values(take);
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
        Self::build(State::Own(entries.collect()), None, false)
    }
}

impl Shared {
    fn take_values(&self, take: &mut impl FnMut(Value)) {
        match self.state.take() {
            State::Frozen(_, fetched) => fetched.into_iter().flatten().for_each(take),
            State::Own(entries) => entries.into_all().into_iter().for_each(|(_, it)| take(it)),
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        dismantle(|mut take| self.take_values(&mut take));
    }
}

pub struct WeakMap(Weak<Shared>);

impl WeakMap {
    pub fn clear(&self) {
        if let Some(shared) = self.0.upgrade() {
            dismantle(|mut take| shared.take_values(&mut take));
        }
    }
}
