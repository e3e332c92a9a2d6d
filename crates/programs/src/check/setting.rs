//! A setting, and the ways down from it.

use std::ops::Range;

use helmloupe_text::data::{Entry, Node, Style, Type};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// An item has its list's key, and the whole config an empty one.
    pub key: &'a Node,
    pub value: &'a Node,
}

impl<'a> Setting<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        Self { key: &entry.key, value: &entry.value }
    }

    /// A directive, whose value is the whole statement.
    pub fn of_statement(statement: &'a Node) -> Option<Self> {
        Some(Self { key: statement.items().first()?, value: statement })
    }

    pub fn name(self) -> &'a str {
        self.key.as_str().unwrap_or_default()
    }

    /// Empty for anything but a scalar.
    pub fn text(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn is_true(self) -> bool {
        self.value.kind() == Some(Type::Bool(true))
    }

    /// Whether it is more than null, `""` or `[]`.
    pub fn is_set(self) -> bool {
        self.value.is_map() || !self.text().is_empty() || !self.value.items().is_empty()
    }

    /// A setting inside it, if that is set.
    pub fn get(self, key: &str) -> Option<Self> {
        self.value.entry(key).map(Self::of).filter(|it| it.is_set())
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.value.items().iter().map(move |value| Self { value, ..self })
    }

    /// The items of a list inside it.
    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    pub fn entries(self) -> impl Iterator<Item = Self> + Clone {
        self.value.entries().iter().map(Self::of)
    }

    /// The entries of a map inside it.
    pub fn under(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.get(key).into_iter().flat_map(Self::entries)
    }

    /// As [`get`](Self::get), for a program that takes names in any case.
    pub fn get_any_case(self, key: &str) -> Option<Self> {
        self.entries().find(|it| it.name().eq_ignore_ascii_case(key) && it.is_set())
    }

    /// What is at the end of a path of keys in any case, through each item of any list on the way.
    /// `*` is every key.
    pub fn all_at(self, path: &str) -> Vec<Self> {
        let spread = |it: Self| match it.value.is_list() {
            true => it.items().collect(),
            false => vec![it],
        };
        path.split('.').fold(vec![self], |level, key| {
            let entries = level.into_iter().flat_map(Self::entries);
            let named = entries.filter(|it| key == "*" || it.name().eq_ignore_ascii_case(key));
            named.flat_map(spread).collect()
        })
    }

    /// A part of a plain word, as a node of its own.
    pub fn part(self, part: Range<usize>) -> Node {
        Node::string(self.value.text().slice(part), Style::Plain, self.value.range())
    }

    /// The arguments of a directive, without its block.
    pub fn words(self) -> impl Iterator<Item = Self> + Clone {
        self.items().skip(1).filter(|word| !word.value.is_list())
    }
}
