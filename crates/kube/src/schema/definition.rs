//! What is known of one field or kind, and the ways to the fields inside it.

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
    /// Its name, and its fields.
    Object(&'static str, &'static [(&'static str, u16)]),
}

#[derive(Clone, Copy, Debug)]
pub enum Schema<'a> {
    BuiltIn(&'static Definition),
    /// Part of an `openAPIV3Schema`.
    Custom(&'a Node),
    /// A whole custom resource, with its schema if that is known. Its metadata is built in.
    Resource(Option<&'a Node>),
}

const ANYTHING: Schema<'static> = Schema::BuiltIn(&Definition::Scalar(Expected::Anything));

fn built_in(position: u16) -> Schema<'static> {
    DEFINITIONS.get(usize::from(position)).map_or(ANYTHING, Schema::BuiltIn)
}

/// The API versions that have a built-in kind of this name.
pub fn versions_of(kind: &str) -> impl Iterator<Item = &'static str> {
    KINDS.iter().filter(move |row| row.1 == kind).map(|row| row.0)
}

/// Each built-in kind after its API version.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    KINDS.iter().map(|row| (row.0, row.1))
}

/// Whether all the kinds that charts write in this API version are in the table.
pub fn is_known_version(api_version: &str) -> bool {
    KINDS.iter().any(|row| row.0 == api_version)
}

/// The built-in types that have a field of this name.
pub(super) fn types_with(field: &str) -> impl Iterator<Item = &'static str> {
    DEFINITIONS
        .iter()
        .map(Schema::BuiltIn)
        .filter(move |it| it.declares(field))
        .filter_map(Schema::name)
}

impl<'a> Schema<'a> {
    /// Of `definitions`, which are CustomResourceDefinitions, the first that applies counts.
    pub fn of(resource: &Resource, definitions: impl IntoIterator<Item = &'a Node>) -> Self {
        let (api_version, kind) = (resource.api_version(), resource.kind());
        match KINDS.iter().find(|row| row.0 == api_version && row.1 == kind) {
            Some(row) => built_in(row.2),
            None => Self::Resource(definitions.into_iter().find_map(|crd| custom(crd, resource))),
        }
    }

    pub fn is_built_in(resource: &Resource) -> bool {
        matches!(Self::of(resource, []), Self::BuiltIn(_))
    }

    pub fn expected(self) -> Expected {
        match self {
            Self::BuiltIn(Definition::Scalar(expected)) => *expected,
            Self::BuiltIn(Definition::List(_)) => Expected::List,
            Self::BuiltIn(_) | Self::Resource(_) => Expected::Map,
            Self::Custom(node) => match node.get("type").and_then(Node::as_str) {
                Some("object") => Expected::Map,
                Some("array") => Expected::List,
                Some("string") => Expected::String,
                Some("boolean") => Expected::Bool,
                Some("number") => Expected::Number,
                Some("integer") => Expected::Integer,
                _ => Expected::Anything,
            },
        }
    }

    /// The name of a built-in type: `Container`.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::BuiltIn(Definition::Object(name, _)) => Some(name),
            _ => None,
        }
    }

    /// The schema of a list's items.
    pub fn item(self) -> Self {
        match self {
            Self::BuiltIn(Definition::List(item)) => built_in(*item),
            Self::Custom(node) => node.get("items").map_or(ANYTHING, Self::Custom),
            _ => ANYTHING,
        }
    }

    /// The schema of what a map holds under `key`, or `None` if it may not have that key.
    pub fn field(self, key: &str) -> Option<Self> {
        match self {
            Self::BuiltIn(Definition::Object(_, fields)) => {
                fields.iter().find(|field| field.0 == key).map(|field| built_in(field.1))
            }
            Self::BuiltIn(Definition::Map(value)) => Some(built_in(*value)),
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
    pub(super) fn field_names(self) -> Vec<&'a str> {
        match self {
            Self::BuiltIn(Definition::Object(_, fields)) => fields.iter().map(|f| f.0).collect(),
            Self::Custom(node) | Self::Resource(Some(node)) => {
                let fields = node.get("properties").map_or(&[][..], Node::entries);
                fields.iter().filter_map(|field| field.name().as_str()).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The schema that a CustomResourceDefinition has for a resource.
fn custom<'a>(definition: &'a Node, resource: &Resource) -> Option<&'a Node> {
    let (group, version) = resource.api_version().split_once('/')?;
    let is =
        |node: &Node, keys: &[&str], wanted| node.at(keys).and_then(Node::as_str) == Some(wanted);
    let applies = is(definition, &["apiVersion"], "apiextensions.k8s.io/v1")
        && is(definition, &["spec", "group"], group)
        && is(definition, &["spec", "names", "kind"], resource.kind());
    let versions = definition.at(&["spec", "versions"]).filter(|_| applies)?.items();
    versions.iter().find(|it| is(it, &["name"], version))?.at(&["schema", "openAPIV3Schema"])
}
