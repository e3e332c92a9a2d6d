//! Walking an object beside its schema.

use crate::field::Field;
use helmloupe_text::data::{Content, Entry, Node, Type};

pub fn is_set(schema: &Node, flag: &str) -> bool {
    schema.get(flag).and_then(Node::kind) == Some(Type::Bool(true))
}

/// The schema of what a map has under `key`.
pub fn schema_under<'a>(schema: &'a Node, key: &str) -> Option<&'a Node> {
    schema.at(&["properties", key]).or_else(|| schema.get("additionalProperties"))
}

/// A node as the server validates it: with its defaults, and without the nulls that it drops.
pub fn with_defaults(node: &Node, schema: &Node) -> Node {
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
pub fn parts<'a>(
    field: Field<'a>,
    schema: &'a Node,
) -> impl Iterator<Item = (Field<'a>, &'a Node)> {
    // The server sets `status` and checks `metadata` by itself.
    let is_object = field.name.is_empty();
    let entries = field.entries().map(|(_, value)| value);
    let entries = entries.filter(move |it| !is_object || !matches!(it.name, "status" | "metadata"));
    let items = field.items().filter_map(|item| Some((item, schema.get("items")?)));
    entries.filter_map(|it| Some((it, schema_under(schema, it.name)?))).chain(items)
}
