//! Custom resources: finding their schemas, and what those demand beyond fields and types.

mod keywords;
mod rules;
pub(crate) mod table;

use std::cell::Cell;

use crate::field::{Field, Review};
use crate::{Basis, Resource};
use helmloupe_text::data::{Content, Entry, Node, Type};

pub fn basis<'a>(resource: &Resource, definitions: impl IntoIterator<Item = &'a Node>) -> Basis {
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

fn is_set(schema: &Node, flag: &str) -> bool {
    schema.get(flag).and_then(Node::kind) == Some(Type::Bool(true))
}

/// The schema of what a map has under `key`.
fn schema_under<'a>(schema: &'a Node, key: &str) -> Option<&'a Node> {
    schema.at(&["properties", key]).or_else(|| schema.get("additionalProperties"))
}

/// A node as the server validates it: with its defaults, and without the nulls that it drops.
fn with_defaults(node: &Node, schema: &Node) -> Node {
    let inner = |node: &Node, schema: Option<&Node>| {
        schema.map_or_else(|| node.clone(), |schema| with_defaults(node, schema))
    };
    if node.is_list() {
        let items = node.items().iter().map(|item| inner(item, schema.get("items")));
        return node.with_content(Content::List(items.collect()));
    } else if !node.is_map() {
        return node.clone();
    }
    let under = |entry: &Entry| schema_under(schema, &entry.name().to_str());
    let properties = schema.get("properties").map_or(&[][..], Node::entries).iter();
    let defaults =
        properties.filter_map(|it| Some(it.with_value(it.value.get("default")?.clone())));
    let given = node.effective_entries().into_iter().cloned();
    let given = given
        .filter(|it| !it.value.is_null() || under(it).is_some_and(|it| is_set(it, "nullable")));
    // Of equal keys the last one counts.
    let entries = defaults.chain(given).map(|it| it.with_value(inner(&it.value, under(&it))));
    node.with_content(Content::Map(entries.collect()))
}

/// The items or the entries of a field that have a schema, with it.
fn parts<'a>(field: Field<'a>, schema: &'a Node) -> impl Iterator<Item = (Field<'a>, &'a Node)> {
    // The server sets `status` and checks `metadata` by itself.
    let is_object = field.name.is_empty();
    let entries = field.entries().map(|(_, value)| value);
    let entries = entries.filter(move |it| !is_object || !matches!(it.name, "status" | "metadata"));
    let items = field.items().filter_map(|item| Some((item, schema.get("items")?)));
    entries.filter_map(|it| Some((it, schema_under(schema, it.name)?))).chain(items)
}

/// Returns whether all of the schema could be evaluated.
pub fn check<'a>(review: &Review<'_>, object: Field<'a>, schema: &'a Node) -> bool {
    let is_complete = Cell::new(true);
    keywords::Walk { server: review.server, is_complete: &is_complete }.check(object, schema);
    // As on the server, rules run only on an object that is sound otherwise.
    if review.misfits.is_empty() && review.refusals.borrow().is_empty() {
        rules::check(object, schema, &is_complete);
    }
    is_complete.get()
}
