//! Reading YAML into fixed fields as Helm does: names in any case, and any scalar for a string.

use helmloupe_formats::{ParseError, go_syntax};
use helmloupe_text::data::{Content, Node, Type};

/// A map that is read as a Go struct. A missing or null field has its zero value.
#[derive(Clone, Copy)]
pub struct Fields<'a>(Option<&'a Node>);

impl<'a> Fields<'a> {
    pub fn of(node: Option<&'a Node>, what: &str) -> Result<Self, ParseError> {
        match node.filter(|node| !node.is_null()) {
            Some(node) if !node.is_map() => Err(mismatch(node, what, "a map")),
            node => Ok(Self(node)),
        }
    }

    pub fn node(self, name: &str) -> Option<&'a Node> {
        let entries = self.0?.entries();
        let named = |key: &[u8]| key.eq_ignore_ascii_case(name.as_bytes());
        let entry =
            self.0?.entry(name).or_else(|| entries.iter().rfind(|e| named(e.name().as_bytes())));
        entry.map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    pub fn string(self, name: &str) -> Result<String, ParseError> {
        self.node(name).map_or(Ok(String::new()), |node| string(node, name))
    }

    pub fn bool(self, name: &str) -> Result<bool, ParseError> {
        self.node(name).map_or(Ok(false), |node| match node.kind() {
            Some(Type::Bool(value)) => Ok(value),
            _ => Err(mismatch(node, name, "a bool")),
        })
    }

    pub fn list(self, name: &str) -> Result<&'a [Node], ParseError> {
        match self.node(name) {
            Some(node) if !node.is_list() => Err(mismatch(node, name, "a list")),
            node => Ok(node.map_or(&[], Node::items)),
        }
    }

    pub fn strings(self, name: &str) -> Result<Vec<String>, ParseError> {
        self.list(name)?.iter().map(|item| string(item, name)).collect()
    }

    pub fn string_map(self, name: &str) -> Result<Vec<(String, String)>, ParseError> {
        let entries = Self::of(self.node(name), name)?.0.map(Node::effective_entries);
        let pairs = entries
            .into_iter()
            .flatten()
            .map(|entry| Ok((entry.name().to_str().into_owned(), string(&entry.value, name)?)));
        pairs.collect()
    }
}

fn string(node: &Node, what: &str) -> Result<String, ParseError> {
    Ok(match node.kind().ok_or_else(|| mismatch(node, what, "a string"))? {
        Type::Null => String::new(),
        Type::Bool(value) => value.to_string(),
        Type::Int(value) => value.to_string(),
        Type::Uint(value) => value.to_string(),
        Type::Float(value) => go_syntax::float(value as f32),
        Type::String => node.text().to_str().into_owned(),
    })
}

fn mismatch(node: &Node, what: &str, wanted: &str) -> ParseError {
    let found = match node.content() {
        Content::List(_) => "array",
        Content::Map(_) => "object",
        Content::Scalar(scalar) => match scalar.kind {
            Type::String => "string",
            Type::Bool(_) => "bool",
            _ => "number",
        },
    };
    let message = format!("cannot unmarshal {found} into {what}, which must be {wanted}");
    ParseError::new(message, node.range())
}
