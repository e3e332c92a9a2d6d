//! Reading and changing located trees. A changed node keeps its place.

use crate::problem::Problem;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, DEEPEST_NESTING, Entry, Node, Scalar, Style, Type};

/// The text at `keys`; empty if there is none.
pub fn word<'a>(node: &'a Node, keys: &[&str]) -> &'a str {
    node.at(keys).and_then(Node::as_str).unwrap_or_default()
}

pub fn items<'a>(node: &'a Node, keys: &[&str]) -> &'a [Node] {
    node.at(keys).map_or(&[], Node::items)
}

pub fn is_true(node: &Node, keys: &[&str]) -> bool {
    node.at(keys).and_then(Node::kind) == Some(Type::Bool(true))
}

pub fn string(text: impl Into<Text>) -> Node {
    Node::string(text.into(), Style::Plain, 0..0)
}

pub fn yes() -> Node {
    Node::scalar("true".into(), Type::Bool(true), Style::Plain, 0..0)
}

/// A scalar as a string, in its place.
pub fn as_string(node: &Node) -> Node {
    match node.as_scalar() {
        Some(scalar) if scalar.kind != Type::String => {
            node.with_content(Content::Scalar(Scalar { kind: Type::String, ..scalar.clone() }))
        }
        _ => node.clone(),
    }
}

pub fn map_of<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    Node::map(entries.into_iter().map(|(key, it)| Entry::new(string(key), it)).collect(), 0..0)
}

pub fn with_items(list: &Node, items: Vec<Node>) -> Node {
    list.with_content(Content::List(items))
}

/// `map` with the entry set. Anything but a map counts as an empty one.
pub fn with_entry(map: &Node, key: &Node, value: Node) -> Node {
    let mut entries = map.entries().to_vec();
    match map.position(key.text().as_bytes()) {
        Some(at) if key.place().is_none() => entries[at] = entries[at].with_value(value),
        Some(at) => entries[at] = Entry::new(key.clone(), value),
        None => entries.push(Entry::new(key.clone(), value)),
    }
    map.with_content(Content::Map(entries))
}

pub fn with(map: &Node, key: &str, value: Node) -> Node {
    with_entry(map, &string(key), value)
}

/// Makes the maps on the way.
pub fn with_at(map: &Node, keys: &[&str], value: Node) -> Node {
    let [first, rest @ ..] = keys else { return value };
    let inner = map.get(first).cloned().unwrap_or_else(|| map_of([]));
    with(map, first, with_at(&inner, rest, value))
}

/// `map` with the entries of `top` set, as strings.
pub fn with_strings(map: &Node, top: &Node) -> Node {
    let set = |map: Node, it: &Entry| with_entry(&map, &it.key, as_string(&it.value));
    top.entries().iter().fold(map.clone(), set)
}

pub fn without(map: &Node, key: &str) -> Node {
    match map.get(key) {
        Some(_) => {
            let others = map.entries().iter().filter(|entry| entry.name() != key);
            map.with_content(Content::Map(others.cloned().collect()))
        }
        None => map.clone(),
    }
}

/// A list or a map with each item or value that `change` replaces; `None` if it left all.
pub fn changed_children<E>(
    node: &Node,
    mut change: impl FnMut(Option<&Node>, &Node) -> Result<Option<Node>, E>,
) -> Result<Option<Node>, E> {
    let (mut items, mut entries) = (None, None);
    for (at, item) in node.items().iter().enumerate() {
        if let Some(new) = change(None, item)? {
            items.get_or_insert_with(|| node.items().to_vec())[at] = new;
        }
    }
    for (at, entry) in node.entries().iter().enumerate() {
        if let Some(new) = change(Some(&entry.key), &entry.value)? {
            entries.get_or_insert_with(|| node.entries().to_vec())[at] = entry.with_value(new);
        }
    }
    let content = items.map(Content::List).or(entries.map(Content::Map));
    Ok(content.map(|content| node.with_content(content)))
}

pub fn mentions(node: &Node, is_wanted: &impl Fn(&Node) -> bool) -> bool {
    is_wanted(node)
        || node.items().iter().any(|item| mentions(item, is_wanted))
        || node.entries().iter().any(|entry| mentions(&entry.value, is_wanted))
}

/// Refuses a tree that copying has blown up. `cause` is what did the copying.
pub fn check_size(node: &Node, cause: &Node) -> Result<(), Problem> {
    const LARGEST: usize = 16 << 20;
    fn fits(node: &Node, depth: usize, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(16 + node.text().len()) else { return false };
        *room = left;
        let mut parts = node.items().iter().chain(node.entries().iter().map(|it| &it.value));
        depth <= DEEPEST_NESTING && parts.all(|part| fits(part, depth + 1, room))
    }
    match fits(node, 0, &mut { LARGEST }) {
        true => Ok(()),
        false => Err(Problem::not_checked(
            format!("this makes an object of over 16 MiB, or over {DEEPEST_NESTING} levels deep"),
            cause.place(),
        )),
    }
}
