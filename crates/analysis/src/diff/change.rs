//! One difference between two states of a resource.

use super::{Step, Trail};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Span, Text, ValuePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Added,
    Removed,
    Changed,
    /// From one position in its list to another, both counted from 0.
    Moved(usize, usize),
}

/// How much a change means, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Spelt out or left out, Kubernetes stores the same.
    Default,
    /// A list in another order, where order means nothing. It still restarts a pod.
    Order,
    /// A checksum, a version label, a comment in a config.
    Routine,
    Real,
}

/// What brought a change about.
#[derive(Clone, Debug, Default)]
pub struct Cause {
    pub value: Option<ValuePath>,
    /// Where the value is set, or else the template line.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// Empty for a whole resource.
    pub trail: Trail,
    pub kind: Kind,
    pub before: Option<Node>,
    pub after: Option<Node>,
    pub weight: Weight,
    pub cause: Cause,
}

impl Change {
    pub(super) fn new(trail: Trail, before: Option<&Node>, after: Option<&Node>) -> Self {
        let kind = match (before, after) {
            (None, _) => Kind::Added,
            (_, None) => Kind::Removed,
            _ => Kind::Changed,
        };
        let (before, after) = (before.cloned(), after.cloned());
        Self { trail, kind, before, after, weight: Weight::Real, cause: Cause::default() }
    }

    /// Whether a report has it.
    pub fn is_reported(&self) -> bool {
        self.weight >= Weight::Routine
    }

    /// Its nodes, the newer one first.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.after.iter().chain(&self.before)
    }

    /// The texts before and after, if one string or number took the place of another.
    pub fn replacement(&self) -> Option<(&Text, &Text)> {
        let [before, after] = [&self.before, &self.after].map(|node| {
            node.as_ref()?.as_scalar().filter(|it| !matches!(it.kind, Type::Null | Type::Bool(_)))
        });
        (self.kind == Kind::Changed).then_some((&before?.text, &after?.text))
    }

    /// The template text or action that writes it, or that wrote what is gone.
    pub fn written_at(&self) -> Option<Span> {
        let keys = self.trail.steps().iter().rev().filter_map(Step::key);
        let mut texts = self.nodes().map(first_text).chain(keys);
        texts.find_map(|text| text.written_at(0..text.len()))
    }
}

/// A scalar's text, or the first key or scalar of a list or a map.
fn first_text(node: &Node) -> &Text {
    match (node.entries().first(), node.items().first()) {
        (Some(entry), _) => entry.name(),
        (_, Some(item)) => first_text(item),
        _ => node.text(),
    }
}
