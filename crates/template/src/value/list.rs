//! Go slices. Only `sortAlpha` changes one in place.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::age::Age;
use super::census::Counted;
use super::journal::{Note, Question, Witness};
use super::{Value, dismantle};
use helmloupe_text::data::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    Any,
    Strings,
    /// A `[]string` that in Go lies in the memory of another.
    SharedStrings,
    /// By its Go name, such as `[]int`.
    Other(&'static str),
}

impl ListType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "[]interface {}",
            Self::Strings | Self::SharedStrings => "[]string",
            Self::Other(name) => name,
        }
    }
}

/// Dereferences to its items.
#[derive(Clone)]
pub struct List(Rc<Cell>);

struct Cell {
    go_type: ListType,
    is_nil: bool,
    frozen: Option<Node>,
    items: OnceCell<Vec<Value>>,
    /// What `sortAlpha` made of the items, which takes their place.
    sorted: OnceCell<Vec<Value>>,
    /// In Go, another list was made of the same memory.
    is_shared: std::cell::Cell<bool>,
    age: Age,
    witness: Witness,
    _counted: Counted,
}

impl List {
    pub fn new(go_type: ListType, items: Vec<Value>) -> Self {
        Self::build(go_type, false, None, items.into())
    }

    /// Go's nil slice: empty, but `null` in JSON and YAML.
    pub fn nil(go_type: ListType) -> Self {
        Self::build(go_type, true, None, OnceCell::new())
    }

    pub(super) fn frozen(node: &Node) -> Self {
        Self::build(ListType::Any, false, Some(node.clone()), OnceCell::new())
    }

    fn build(
        go_type: ListType,
        is_nil: bool,
        frozen: Option<Node>,
        items: OnceCell<Vec<Value>>,
    ) -> Self {
        let (sorted, is_shared, age, witness, _counted) = Default::default();
        Self(Rc::new(Cell {
            go_type,
            is_nil,
            frozen,
            items,
            sorted,
            is_shared,
            age,
            witness,
            _counted,
        }))
    }

    pub(super) fn witness(&self) -> &Witness {
        &self.0.witness
    }

    pub(super) fn age(&self) -> &Age {
        &self.0.age
    }

    /// Tells it from every other list that is alive.
    pub fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn go_type(&self) -> ListType {
        self.0.go_type
    }

    pub fn is_nil(&self) -> bool {
        self.0.is_nil
    }

    pub fn is_empty(&self) -> bool {
        self.0.frozen.as_ref().map_or_else(|| self.0.items().len(), |node| node.items().len()) == 0
    }

    /// How many items were put together for it, which is none if it is part of the values.
    pub fn made_items(&self) -> usize {
        if self.0.frozen.is_some() { 0 } else { self.len() }
    }

    pub(super) fn untouched(&self) -> Option<&Node> {
        let tree = self.frozen_tree();
        if let Some(answer) = self.witness().ask(|| Question::Untouched) {
            answer.note(Note::Tree(tree.cloned()));
        }
        tree
    }

    /// The tree that it came from, if no map inside it has been written to since.
    pub(super) fn frozen_tree(&self) -> Option<&Node> {
        let node = self.0.frozen.as_ref()?;
        // A list cannot change, but the maps that are yet to be thawed from it can.
        self.age().note_read();
        self.0.items.get().is_none_or(|items| items.iter().all(Value::is_untouched)).then_some(node)
    }

    /// Sorting again would change nothing, so only the first time counts.
    pub(crate) fn set_sorted(&self, items: Vec<Value>) {
        self.0.sorted.get_or_init(|| items);
    }

    /// The type for a list that Go would make of this one's memory.
    pub(crate) fn share(&self) -> ListType {
        if self.go_type() != ListType::Strings || (self.is_last_holder() && !self.is_shared()) {
            return self.go_type();
        }
        self.0.is_shared.set(true);
        ListType::SharedStrings
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.0.is_shared.get() || self.go_type() == ListType::SharedStrings
    }

    pub(crate) fn is_last_holder(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = Value> {
        Rc::into_inner(self.0).and_then(|mut cell| cell.items.take()).into_iter().flatten()
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        let items = self.0.items();
        if let Some(answer) = self.witness().ask(|| Question::Contents) {
            answer.note(Note::Count(items.len()));
            items.iter().for_each(|item| answer.found(item));
        }
        items
    }
}

impl Cell {
    fn items(&self) -> &[Value] {
        let nodes = || self.frozen.as_ref().map_or(&[][..], Node::items);
        let thaw = || nodes().iter().map(|node| Value::thawed(node, &self.age)).collect();
        self.sorted.get().unwrap_or_else(|| self.items.get_or_init(thaw))
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        if let Some(items) = self.items.take() {
            dismantle(|take| items.into_iter().for_each(take));
        }
    }
}
