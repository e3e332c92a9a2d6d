//! What is known of one field or kind, and the ways to the fields inside it.

use std::ops::Range;

use super::Expected;
use crate::Resource;
use helmloupe_text::data::{Node, Type};

include!("table.rs");

/// A row of the table. Numbers are positions in it.
#[derive(Debug)]
pub enum Definition {
    Scalar(Expected),
    List(u16),
    Map(u16),
    /// Its name, and which of the `FIELDS` it has.
    Object(Name, Range<u16>),
}

/// A start and a length in `NAMES`. Thousands of pointers would have to be relocated whenever the
/// program starts.
#[derive(Clone, Copy, Debug)]
pub struct Name(u16, u8);

impl Name {
    fn text(self) -> &'static str {
        &NAMES[usize::from(self.0)..][..usize::from(self.1)]
    }

    fn is(self, text: &str) -> bool {
        usize::from(self.1) == text.len() && self.text() == text
    }
}

/// Its name, its definition, and when it came and went if its object did not.
type Field = (Name, u16, Lifetime);

fn fields(positions: &Range<u16>) -> impl Iterator<Item = &'static Field> + use<> {
    FIELDS[positions.start.into()..positions.end.into()].iter()
}

/// The minor versions of Kubernetes that have something.
pub type Lifetime = Range<u8>;

pub(crate) fn outside(lifetime: &Lifetime, minor: u64) -> Option<Unserved> {
    let (since, until) = (u64::from(lifetime.start), u64::from(lifetime.end));
    let removed = (minor >= until && lifetime.end < u8::MAX).then_some(Unserved::Removed(until));
    removed.or((minor < since).then_some(Unserved::NotYet(since)))
}

#[derive(Clone, Copy, Debug)]
pub enum Schema<'a> {
    BuiltIn(&'static Definition),
    /// Part of an `openAPIV3Schema`.
    Custom(&'a Node),
    /// A whole custom resource, with its schema if that is known. Its metadata is built in.
    Resource(Option<&'a Node>),
}

const ANYTHING: Schema<'static> = Schema::BuiltIn(&Scalar(Expected::Anything));

fn built_in(position: u16) -> Schema<'static> {
    DEFINITIONS.get(usize::from(position)).map_or(ANYTHING, Schema::BuiltIn)
}

/// The API versions that have a built-in kind of this name.
pub fn versions_of(kind: &str) -> impl Iterator<Item = &'static str> {
    KINDS.iter().filter(move |row| row.1.is(kind)).map(|row| row.0.text())
}

/// Each API version with each of its kinds. Beta versions come first.
pub(crate) fn kinds() -> impl Iterator<Item = (&'static str, &'static str, &'static Lifetime)> {
    KINDS.iter().map(|row| (row.0.text(), row.1.text(), &row.3))
}

pub(crate) fn lifetime_of(api_version: &str, kind: &str) -> Option<&'static Lifetime> {
    KINDS.iter().find(|row| row.1.is(kind) && row.0.is(api_version)).map(|row| &row.3)
}

/// The types of stable API versions that have a field of this name.
pub(super) fn types_with(field: &str) -> impl Iterator<Item = &'static str> {
    let stable = DEFINITIONS[..STABLE_ROWS].iter().map(Schema::BuiltIn);
    stable.filter(move |it| it.declares(field)).filter_map(Schema::name)
}

impl<'a> Schema<'a> {
    pub fn built_in(resource: &Resource) -> Option<Self> {
        let (api_version, kind) = (resource.api_version(), resource.kind());
        KINDS.iter().find(|row| row.1.is(kind) && row.0.is(api_version)).map(|row| built_in(row.2))
    }

    /// Why Kubernetes 1.`minor` lacks a field that other versions have.
    pub(super) fn lacks(self, field: &str, minor: u64) -> Option<Unserved> {
        let Self::BuiltIn(Object(_, own)) = self else { return None };
        outside(&fields(own).find(|it| it.0.is(field))?.2, minor)
    }

    pub fn expected(self) -> Expected {
        match self {
            Self::BuiltIn(Scalar(expected)) => *expected,
            Self::BuiltIn(List(_)) => Expected::List,
            Self::BuiltIn(_) | Self::Resource(_) => Expected::Map,
            Self::Custom(node) => match node.get("type").and_then(Node::as_str) {
                Some("object") => Expected::Map,
                Some("array") => Expected::List,
                Some("string") => Expected::String,
                Some("boolean") => Expected::Bool,
                Some("number") => Expected::Number,
                Some("integer") => Expected::Integer,
                _ if node
                    .get("x-kubernetes-int-or-string")
                    .is_some_and(|it| it.text() == "true") =>
                {
                    Expected::IntegerOrAnyString
                }
                _ => Expected::Anything,
            },
        }
    }

    /// The name of a built-in type: `Container`.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::BuiltIn(Object(name, ..)) => Some(name.text()),
            _ => None,
        }
    }

    /// The schema of a list's items.
    pub fn item(self) -> Self {
        match self {
            Self::BuiltIn(List(item)) => built_in(*item),
            Self::Custom(node) => node.get("items").map_or(ANYTHING, Self::Custom),
            _ => ANYTHING,
        }
    }

    /// The schema of what a map holds under `key`, or `None` if it may not have that key.
    pub fn field(self, key: &str) -> Option<Self> {
        match self {
            Self::BuiltIn(Object(_, own)) => {
                fields(own).find(|field| field.0.is(key)).map(|field| built_in(field.1))
            }
            Self::BuiltIn(Map(value)) => Some(built_in(*value)),
            Self::BuiltIn(_) => Some(ANYTHING),
            Self::Resource(_) if key == "metadata" => Some(built_in(METADATA)),
            Self::Resource(Some(node)) if key != "apiVersion" && key != "kind" => {
                Self::Custom(node).field(key)
            }
            Self::Resource(_) => Some(ANYTHING),
            Self::Custom(node) => {
                let declared =
                    node.at(&["properties", key]).or_else(|| node.get("additionalProperties"));
                let is_set = |flag| node.get(flag).and_then(Node::kind) == Some(Type::Bool(true));
                let is_open = node.get("properties").is_none()
                    || is_set("x-kubernetes-preserve-unknown-fields")
                    || is_set("x-kubernetes-embedded-resource");
                declared.map(Self::Custom).or(is_open.then_some(ANYTHING))
            }
        }
    }

    pub(super) fn declares(self, field: &str) -> bool {
        self.field_names().contains(&field)
    }

    /// Whether it is a map whose keys are the user's to choose: labels, a ConfigMap's data.
    pub(super) fn is_free_map(self) -> bool {
        self.expected() == Expected::Map
            && self.field_names().is_empty()
            && !matches!(self, Self::Resource(_))
    }

    /// The fields that it declares by name.
    pub fn field_names(self) -> Vec<&'a str> {
        match self {
            Self::BuiltIn(Object(_, own)) => fields(own).map(|it| it.0.text()).collect(),
            Self::Custom(node) | Self::Resource(Some(node)) => {
                let own = node.get("properties").map_or(&[][..], Node::entries);
                own.iter().filter_map(|field| field.name().as_str()).collect()
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unserved {
    /// Since this minor version.
    Removed(u64),
    /// Until this minor version.
    NotYet(u64),
    /// The kind belongs to another API version, or one of the two is misspelt.
    Never,
}
