//! One map of a kustomization file.

use crate::problem::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

/// As in Go's JSON, the case of a key does not matter, and null is as good as absent.
#[derive(Clone, Copy)]
pub struct Settings<'a>(pub &'a Node);

impl<'a> Settings<'a> {
    /// `known` holds the keys that it may have, with spaces between them.
    pub fn of(node: &'a Node, known: &str) -> Result<Self, Problem> {
        if !node.is_map() {
            return Err(Problem::refused("kustomize expects a map here", node.place()));
        }
        let is_known = |key: &Text| known.split(' ').any(|it| is_same(key, it));
        match node.entries().iter().find(|entry| !is_known(entry.name())) {
            Some(entry) => Err(Problem::not_checked(
                text!["`", entry.name(), "` is not a field that kustomize 5.8 has here"],
                entry.key.place(),
            )),
            None => Ok(Self(node)),
        }
    }

    pub fn get(self, key: &str) -> Option<&'a Node> {
        let entry = self.0.entries().iter().rfind(|entry| is_same(entry.name(), key))?;
        Some(&entry.value).filter(|value| !value.is_null())
    }

    /// A scalar that is not empty.
    pub fn scalar(self, key: &str) -> Option<&'a Node> {
        self.get(key).filter(|value| !value.text().is_empty())
    }

    pub fn word(self, key: &str) -> &'a str {
        self.get(key).and_then(Node::as_str).unwrap_or_default()
    }

    pub fn is_true(self, key: &str) -> bool {
        self.get(key).is_some_and(|value| super::tree::is_true(value, &[]))
    }

    pub fn needed(self, key: &str) -> Result<&'a Node, Problem> {
        let lacking = || Problem::refused(format!("kustomize needs `{key}` here"), self.0.place());
        self.get(key).ok_or_else(lacking)
    }

    pub fn list(self, key: &str) -> Result<&'a [Node], Problem> {
        match self.get(key) {
            Some(value) if !value.is_list() => {
                Err(Problem::refused(format!("`{key}` must be a list"), value.place()))
            }
            value => Ok(value.map_or(&[], Node::items)),
        }
    }

    pub fn map(self, key: &str) -> Result<Option<&'a Node>, Problem> {
        match self.get(key) {
            Some(value) if !value.is_map() => {
                Err(Problem::refused(format!("`{key}` must be a map"), value.place()))
            }
            value => Ok(value.filter(|value| !value.entries().is_empty())),
        }
    }
}

fn is_same(key: &Text, name: &str) -> bool {
    key.as_bytes().eq_ignore_ascii_case(name.as_bytes())
}
