//! A reading as a flat list of the settings that count, named as the real parser names them.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::ini::DEFAULT_SECTION;
use crate::{CONFIGPARSER, CONFIGPARSER_RAW, GCFG, GO_INI, GRAFANA_INI};
use helmloupe_formats::Dialect;
use helmloupe_formats::{Shape, go_syntax};
use helmloupe_text::Segment;
use helmloupe_text::data::{Content, Entry, Node, Type};

/// One scalar that reaches the consumer.
pub struct Setting<'a> {
    pub path: Vec<Segment>,
    pub node: &'a Node,
}

impl Setting<'_> {
    /// Keys are strings and list indices are numbers.
    pub fn json_path(&self) -> Value {
        let step = |segment: &Segment| match segment {
            Segment::Key(key) => Value::from(&**key),
            Segment::Index(index) => Value::from(*index),
        };
        self.path.iter().map(step).collect()
    }

    /// JSON has no infinity and no NaN, so those are strings, spelt as in Go.
    pub fn json_value(&self) -> Value {
        match self.node.kind().unwrap_or(Type::Null) {
            Type::Null => Value::Null,
            Type::Bool(bool) => bool.into(),
            Type::Int(int) => int.into(),
            Type::Uint(int) => int.into(),
            Type::Float(float) if float.is_finite() => float.into(),
            Type::Float(float) => go_syntax::float(float).into(),
            Type::String => unicode(self.node.text().as_bytes()).into(),
        }
    }
}

/// As Go does, turns each stray byte into a U+FFFD of its own.
fn unicode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    text
}

/// The scalars of one document that no later key overrides.
pub fn settings<'a>(dialect: &Dialect, document: &'a Node) -> Vec<Setting<'a>> {
    let mut lister = Lister { dialect, path: Vec::new(), settings: Vec::new() };
    // A YAML document with nothing in it is a null, but no setting.
    if !document.is_null() {
        lister.node(document);
    }
    lister.settings
}

struct Lister<'a, 'd> {
    dialect: &'d Dialect,
    path: Vec<Segment>,
    settings: Vec<Setting<'a>>,
}

impl<'a> Lister<'a, '_> {
    fn node(&mut self, node: &'a Node) {
        match node.content() {
            Content::Scalar(_) => self.settings.push(Setting { path: self.path.clone(), node }),
            Content::List(items) => self.list(items),
            Content::Map(entries) => self.map(entries),
        }
    }

    fn list(&mut self, items: &'a [Node]) {
        for (index, item) in items.iter().enumerate() {
            self.path.push(Segment::Index(index));
            self.node(item);
            self.path.pop();
        }
    }

    fn map(&mut self, entries: &'a [Entry]) {
        let mut seen = FxHashSet::default();
        let counts = |entry: &&Entry| self.dialect.keys_repeat || seen.insert(self.identity(entry));
        let effective: Vec<_> = entries.iter().rev().filter(counts).collect();
        let depth = self.path.len();
        for entry in effective.into_iter().rev() {
            if depth == 0 && !entry.value.is_map() && self.is(&[&GO_INI, &GRAFANA_INI]) {
                self.path.push(Segment::Key(DEFAULT_SECTION.into()));
            }
            self.path.push(Segment::Key(self.name(entry).into()));
            self.node(&entry.value);
            self.path.truncate(depth);
        }
    }

    fn is(&self, dialects: &[&Dialect]) -> bool {
        dialects.contains(&self.dialect)
    }

    /// A key that is not a string goes by its meaning: YAML's `yes` is `true`.
    fn name(&self, entry: &Entry) -> String {
        let name = match (Setting { path: Vec::new(), node: &entry.key }).json_value() {
            Value::String(name) => name,
            _ if let Some(Type::Float(float)) = entry.key.kind() => go_syntax::float(float),
            other => other.to_string(),
        };
        let lowered = !entry.value.is_map() && self.is(&[&CONFIGPARSER, &CONFIGPARSER_RAW]);
        if lowered { name.to_lowercase() } else { name }
    }

    /// Equal for two entries if the later overrides the earlier. A section never overrides a
    /// setting, nor `"1"` the number `1`.
    fn identity(&self, entry: &Entry) -> (Vec<u8>, bool) {
        let is_section = self.dialect.shape == Shape::Settings && entry.value.is_map();
        match entry.key.kind() {
            Some(Type::String) if self.is(&[&GCFG]) && !is_section => {
                (self.name(entry).to_lowercase().into_bytes(), false)
            }
            Some(Type::String) => (entry.name().as_bytes().to_vec(), is_section),
            _ => (self.name(entry).into_bytes(), true),
        }
    }
}
