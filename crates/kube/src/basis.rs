//! Finding the schema that an object is judged by.

use crate::Resource;
use crate::custom::{is_set, table};
use crate::schema::Schema;
use helmloupe_text::data::Node;

/// What an object is judged by.
#[derive(Clone, Debug)]
pub enum Basis {
    BuiltIn,
    /// The schema in its CustomResourceDefinition.
    Definition(Node),
    /// The schema that helmloupe has for this kind. The cluster may have another version of it.
    Table(Node),
    /// Its definition serves only these API versions.
    Unserved(Vec<String>),
    /// Nothing but its metadata can be checked.
    Unknown,
}

impl Basis {
    /// Of `definitions`, which are CustomResourceDefinitions, the first that applies counts.
    pub fn of<'a>(resource: &Resource, definitions: impl IntoIterator<Item = &'a Node>) -> Self {
        if Schema::built_in(resource).is_some() {
            return Self::BuiltIn;
        }
        of_custom(resource, definitions)
    }

    pub fn custom_schema(&self) -> Option<&Node> {
        match self {
            Self::Definition(schema) | Self::Table(schema) => Some(schema),
            _ => None,
        }
    }

    pub fn schema(&self, resource: &Resource) -> Schema<'_> {
        Schema::built_in(resource).unwrap_or(Schema::Resource(self.custom_schema()))
    }
}

fn of_custom<'a>(resource: &Resource, definitions: impl IntoIterator<Item = &'a Node>) -> Basis {
    let Some((group, version)) = resource.api_version().split_once('/') else {
        return Basis::Unknown;
    };
    let is =
        |node: &Node, keys: &[&str], wanted| node.at(keys).and_then(Node::as_str) == Some(wanted);
    let applies = |definition: &&Node| {
        is(definition, &["apiVersion"], "apiextensions.k8s.io/v1")
            && is(definition, &["spec", "group"], group)
            && is(definition, &["spec", "names", "kind"], resource.kind())
    };
    let mut unserved = None;
    for definition in definitions.into_iter().filter(applies) {
        let versions = definition.at(&["spec", "versions"]).map_or(&[][..], Node::items);
        let served =
            || versions.iter().filter(|it| it.get("served").is_none() || is_set(it, "served"));
        if let Some(found) = served().find(|it| is(it, &["name"], version)) {
            let schema = found.at(&["schema", "openAPIV3Schema"]);
            return schema.cloned().map_or(Basis::Unknown, Basis::Definition);
        }
        let names =
            served().filter_map(|it| Some(format!("{group}/{}", it.get("name")?.as_str()?)));
        unserved.get_or_insert_with(|| Basis::Unserved(names.collect()));
    }
    let known = || table::schema(resource.api_version(), resource.kind()).map(Basis::Table);
    unserved.or_else(known).unwrap_or(Basis::Unknown)
}
