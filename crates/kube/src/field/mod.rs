//! A field of a manifest that may be absent, and the ways to the fields inside it.

mod demands;

use std::cell::RefCell;

pub use demands::{distinct, distinct_by};

use crate::refusal::{Certainty, Place, Refusal, Role};
use crate::schema::Misfit;
use crate::{Server, quantity};
use helmloupe_text::data::{Content, Entry, Node, Type};

/// One object on its way to one server.
pub struct Review<'a> {
    pub server: Server,
    pub misfits: &'a [Misfit],
    pub refusals: RefCell<Vec<Refusal>>,
}

impl<'a> Review<'a> {
    pub fn new(server: Server, misfits: &'a [Misfit]) -> Self {
        Self { server, misfits, refusals: RefCell::default() }
    }

    pub fn of(&'a self, node: &'a Node) -> Field<'a> {
        let spot = Some(Spot { node, key: None, role: Role::Value, within: None });
        Field {
            review: self,
            spot,
            holder: None,
            name: "",
            cause: None,
            certainty: Certainty::Always,
        }
    }
}

#[derive(Clone, Copy)]
struct Spot<'a> {
    node: &'a Node,
    key: Option<&'a Node>,
    role: Role,
    within: Option<&'a Node>,
}

impl Spot<'_> {
    fn place(self) -> Place {
        Place {
            node: self.node.clone(),
            key: self.key.cloned(),
            role: self.role,
            within: self.within.cloned(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    review: &'a Review<'a>,
    spot: Option<Spot<'a>>,
    /// The map that has or lacks it.
    holder: Option<Spot<'a>>,
    pub name: &'a str,
    /// The field because of which a demand is made.
    cause: Option<Spot<'a>>,
    certainty: Certainty,
}

/// A text that two nodes share if they mean the same.
pub fn identity(node: &Node) -> String {
    match node.content() {
        Content::Scalar(it) if it.kind == Type::String => format!("{:?}", it.text),
        Content::Scalar(it) => format!("{:?}", it.kind),
        Content::List(items) => format!("{:?}", items.iter().map(identity).collect::<Vec<_>>()),
        Content::Map(_) => {
            let entries = node.sorted_entries().into_iter();
            entries.map(|it| format!("{:?}:({})", it.name(), identity(&it.value))).collect()
        }
    }
}

/// Whether its text is not the one that Kubernetes will get.
pub fn is_made_up(node: &Node) -> bool {
    node.text().origins().any(|origin| origin.is_stand_in() || origin.is_unstable())
}

impl<'a> Field<'a> {
    pub fn minor(self) -> u64 {
        self.review.server.minor_or_newest()
    }

    pub fn get(self, name: &'a str) -> Self {
        // A null in a list is an item with nothing set.
        let is_map =
            |it: &Spot<'_>| it.node.is_map() || (it.role == Role::Item && it.node.is_null());
        let holder = self.spot.filter(is_map);
        let spot = holder.and_then(|it| Some(self.value_of(it.node.entry(name)?)));
        Self { spot, holder, name, ..self }
    }

    /// Follows keys that dots separate.
    pub fn at(self, path: &'a str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    /// The fields whose paths spaces separate.
    pub fn all(self, paths: &'a str) -> impl Iterator<Item = Self> {
        paths.split_whitespace().map(move |path| self.at(path))
    }

    fn key(self) -> Option<&'a Node> {
        self.spot?.key
    }

    fn value_of(self, entry: &'a Entry) -> Spot<'a> {
        Spot { node: &entry.value, key: Some(&entry.key), role: Role::Value, within: self.key() }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let (key, within) = (self.key(), None);
        let item =
            move |node| Self { spot: Some(Spot { node, key, role: Role::Item, within }), ..self };
        self.node().map_or(&[][..], Node::items).iter().map(item)
    }

    /// The items of the list under `path`.
    pub fn each(self, path: &'a str) -> impl Iterator<Item = Self> {
        self.at(path).items()
    }

    /// Each key of a map, as a field of its own, with its value.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let entries = self.node().map(Node::effective_entries).unwrap_or_default();
        entries.into_iter().map(move |entry| {
            let name = entry.name().as_str().unwrap_or_default();
            let key = Spot { node: &entry.key, key: self.key(), role: Role::Key, within: None };
            [key, self.value_of(entry)]
                .map(|spot| Self { spot: Some(spot), holder: self.spot, name, ..self })
                .into()
        })
    }

    /// The node, even if it is null.
    pub fn written(self) -> Option<&'a Node> {
        self.spot.map(|it| it.node)
    }

    pub fn node(self) -> Option<&'a Node> {
        self.written().filter(|node| !node.is_null())
    }

    pub fn is_item(self) -> bool {
        self.spot.is_some_and(|it| it.role == Role::Item)
    }

    pub fn holds_made_up(self) -> bool {
        let mut found = false;
        self.node().inspect(|node| node.walk(&mut |_, it| found = found || is_made_up(it)));
        found
    }

    pub fn is_given(self) -> bool {
        self.node().is_some()
    }

    /// Whether it is given, and no empty string or list.
    pub fn is_set(self) -> bool {
        self.node().is_some_and(|it| it.is_map() || !it.items().is_empty() || !it.text().is_empty())
    }

    pub fn is_true(self) -> bool {
        self.node().and_then(Node::kind) == Some(Type::Bool(true))
    }

    pub fn is_false(self) -> bool {
        self.node().and_then(Node::kind) == Some(Type::Bool(false))
    }

    pub fn is_string(self) -> bool {
        self.node().and_then(Node::kind) == Some(Type::String)
    }

    pub fn text(self) -> &'a str {
        self.node().and_then(Node::as_str).unwrap_or_default()
    }

    /// Its text, or the default that Kubernetes gives it.
    pub fn text_or(self, default: &'a str) -> &'a str {
        if self.is_set() { self.text() } else { default }
    }

    pub fn number(self) -> Option<f64> {
        self.node()?.kind()?.number()
    }

    pub fn quantity(self) -> Option<f64> {
        quantity::of(self.node()?)
    }

    pub fn count(self) -> usize {
        self.node().map_or(0, |it| it.items().len() + it.effective_positions().count())
    }

    /// This field if the condition holds, and otherwise one of which nothing is demanded.
    pub fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self { spot: None, holder: None, ..self } }
    }

    /// For a number whose zero means "not set".
    pub fn unless_zero(self) -> Self {
        self.only_if(self.number() != Some(0.0))
    }

    pub fn because(self, cause: Self) -> Self {
        Self { cause: cause.spot, ..self }
    }

    pub fn with_certainty(self, certainty: Certainty) -> Self {
        Self { certainty, ..self }
    }
}
