//! Values as they are once Helm has turned their YAML into JSON and read that.

use helmloupe_text::data::{Content, Entry, Node, Scalar, Type};
use helmloupe_text::with_changes;

/// A tree after Helm's detour through JSON: each key once, and every number a float.
pub(super) fn as_json(node: &Node) -> Node {
    changed_by_json(node).unwrap_or_else(|| node.clone())
}

fn changed_by_json(node: &Node) -> Option<Node> {
    let changed = |entry: &Entry| Some(entry.with_value(changed_by_json(&entry.value)?));
    Some(node.with_content(match node.content() {
        Content::Scalar(scalar) => {
            let is_integer = matches!(scalar.kind, Type::Int(_) | Type::Uint(_));
            let number = scalar.kind.number().filter(|_| is_integer)?;
            Content::Scalar(Scalar { kind: Type::Float(number), ..scalar.clone() })
        }
        Content::List(items) => Content::List(with_changes(items, changed_by_json)?),
        Content::Map(entries) if !node.repeats_a_key() => {
            Content::Map(with_changes(entries, changed)?)
        }
        Content::Map(_) => {
            let converted = |entry: &Entry| changed(entry).unwrap_or_else(|| entry.clone());
            Content::Map(node.effective_entries().into_iter().map(converted).collect())
        }
    }))
}
