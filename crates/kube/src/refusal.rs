//! Why Kubernetes would not take a field that is in its place and has the right type.

use crate::Syntax;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

#[derive(Clone, Debug)]
pub struct Refusal {
    /// The value at fault. If there is none, the map that lacks it.
    pub place: Place,
    /// The field that it repeats, conflicts with or is needed by.
    pub other: Option<Place>,
    pub reason: Reason,
    pub certainty: Certainty,
}

/// A node of a manifest.
#[derive(Clone, Debug)]
pub struct Place {
    pub node: Node,
    /// Its key, or that of the list which holds it. The object itself has none.
    pub key: Option<Node>,
    pub role: Role,
    /// The key of the map that has it, or of the list that holds that map.
    pub within: Option<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    Item,
    /// One of the keys of the map under [`Place::key`].
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Every API server refuses the object.
    Always,
    /// A cluster can be set up to take it.
    ByDefault,
    /// The object is stored, but its pods are refused or do not start.
    Later,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The map has none of these keys.
    Lacks(Vec<String>),
    Empty,

    NotOneOf(Vec<String>),
    Malformed(Syntax),
    /// It does not match this regular expression.
    Unmatched(String),
    OutOfRange(Measure, Bound),
    /// What else it must be, as the end of a sentence: `must be a whole number`.
    Invalid(&'static str),

    Duplicate,

    /// It cannot be set together with the other field.
    Excluded,
    /// What the other field asks of it, as the end of a sentence.
    Conflict(&'static str),
    /// A CEL rule of the definition does not hold.
    Rule {
        rule: Text,
        message: Option<Text>,
    },

    /// Server-side apply cannot tell this item from the other one.
    SameKey,
    /// Server-side apply does not drop a null.
    Null,
    /// Server-side apply makes no name from a `generateName`.
    Unnamed,

    /// The kubelet reads this `$(NAME)` otherwise than it was meant.
    Unexpanded(Text, Unexpanded),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Value,
    Characters,
    Bytes,
    Items,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
    Above(f64),
    Below(f64),
    MultipleOf(f64),
}

impl Bound {
    pub(crate) fn holds(self, number: f64) -> bool {
        match self {
            Self::AtLeast(limit) => number >= limit,
            Self::AtMost(limit) => number <= limit,
            Self::Above(limit) => number > limit,
            Self::Below(limit) => number < limit,
            Self::MultipleOf(step) => ((number / step).round() - number / step).abs() < 1e-9,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexpanded {
    /// Variables are not expanded in this field.
    Here,
    /// An exec probe sees only the variables that have a literal `value`.
    NotLiteral,
    /// The container has no such variable, or it is empty.
    Unset,
}
