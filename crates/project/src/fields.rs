//! Reading and changing the fields of a deployment tool's settings.

use helmloupe_formats::yaml;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style, Type};

/// As in Go, a field that is empty is one that is not set.
pub(crate) trait Fields {
    fn field(&self, key: &str) -> Option<&Node>;
    fn string(&self, key: &str) -> Option<String>;
    fn list(&self, key: &str) -> &[Node];
    fn strings(&self, key: &str) -> Vec<String>;
    fn switch(&self, key: &str) -> Option<bool>;
    fn is_on(&self, key: &str) -> bool;
    /// Whether it is Go's zero value, or a map of such.
    fn is_zero(&self) -> bool;
    fn with(&self, key: &str, value: Node) -> Node;
    fn without(&self, key: &str) -> Node;
    /// A string in this node's place.
    fn saying(&self, text: Text) -> Node;
}

impl Fields for Node {
    fn field(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|it| !it.is_null() && it.as_str() != Some(""))
    }

    fn string(&self, key: &str) -> Option<String> {
        self.field(key)?.as_str().map(Into::into)
    }

    fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    fn strings(&self, key: &str) -> Vec<String> {
        self.list(key).iter().filter_map(Node::as_str).map(Into::into).collect()
    }

    fn switch(&self, key: &str) -> Option<bool> {
        match yaml::plain_type(self.get(key)?.text().as_bytes()) {
            Type::Bool(truth) => Some(truth),
            _ => None,
        }
    }

    fn is_on(&self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    fn is_zero(&self) -> bool {
        match self.content() {
            Content::Scalar(scalar) => {
                scalar.text.is_empty()
                    || matches!(scalar.kind, Type::Null | Type::Bool(false) | Type::Int(0))
            }
            Content::List(items) => items.is_empty(),
            Content::Map(entries) => entries.iter().all(|it| it.value.is_zero()),
        }
    }

    fn with(&self, key: &str, value: Node) -> Node {
        let mut entries = self.entries().to_vec();
        match self.position(key.as_bytes()) {
            Some(at) => entries[at] = entries[at].with_value(value),
            None => entries.push(Entry::new(string(key), value)),
        }
        self.with_content(Content::Map(entries))
    }

    fn without(&self, key: &str) -> Node {
        let kept = self.entries().iter().filter(|entry| entry.name() != key);
        self.with_content(Content::Map(kept.cloned().collect()))
    }

    fn saying(&self, text: Text) -> Node {
        self.with_content(Content::Scalar(Scalar { text, kind: Type::String, style: Style::Plain }))
    }
}

pub(crate) fn string(text: impl Into<Text>) -> Node {
    Node::string(text.into(), Style::Plain, 0..0)
}

pub(crate) fn empty_map() -> Node {
    Node::map(Vec::new(), 0..0)
}

/// The keys of two maps. `choose` is given each key of `over`, with its value in both, and says
/// what the result has there, if anything.
pub(crate) fn combined(
    base: &Node,
    over: &Node,
    mut choose: impl FnMut(&Text, Option<&Node>, &Node) -> Option<Node>,
) -> Node {
    let mut entries: Vec<_> = base.entries().iter().map(|_| None).collect();
    base.effective_positions().for_each(|at| entries[at] = Some(base.entries()[at].clone()));
    for entry in over.effective_entries() {
        let at = base.position(entry.name().as_bytes());
        let chosen = choose(entry.name(), at.map(|at| &base.entries()[at].value), &entry.value);
        let chosen = chosen.map(|value| entry.with_value(value));
        match at {
            Some(at) => entries[at] = chosen,
            None => entries.push(chosen),
        }
    }
    let holder = if base.entries().is_empty() { over } else { base };
    holder.with_content(Content::Map(entries.into_iter().flatten().collect()))
}

/// Maps are merged at every depth, and anything else in `over` wins.
pub(crate) fn merged(base: &Node, over: &Node) -> Node {
    combined(base, over, |_, old, new| match old {
        Some(old) if old.is_map() && new.is_map() => Some(merged(old, new)),
        _ => Some(new.clone()),
    })
}

/// As [`merged`], but a null removes its key: a JSON merge patch.
pub(crate) fn patched(base: &Node, patch: &Node) -> Node {
    combined(base, patch, |_, old, new| match new.is_map() {
        true => Some(patched(old.unwrap_or(&empty_map()), new)),
        false => (!new.is_null()).then(|| new.clone()),
    })
}
