//! What scalars and maps mean to each flavour: tags, merges, and which keys are allowed.
//!
//! go-yaml looks at these after it has parsed a whole document, so an error of syntax further down
//! comes before any that is found here.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Flavor;
use super::property::Tag;
use super::resolve::{float_spelling, is_timestamp, resolve};
use crate::{ParseError, go_syntax};
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style, Type};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

pub struct Meaning<'a> {
    source: &'a Text,
    flavor: Flavor,
    pub error: Option<ParseError>,
    /// Whether there was an infinity or a NaN, which JSON cannot hold.
    has_non_finite: bool,
    has_merge: bool,
    /// Room in which maps are read, so that each is then given no more than it needs.
    spare: Vec<Vec<Entry>>,
}

pub struct Key {
    pub node: Node,
    pub merges: bool,
}

/// A map that is being read.
pub struct Pairs {
    entries: Vec<Entry>,
    merge_keys: Vec<Node>,
}

impl<'a> Meaning<'a> {
    pub fn new(source: &'a Text, flavor: Flavor) -> Self {
        Self {
            source,
            flavor,
            error: None,
            has_non_finite: false,
            has_merge: false,
            spare: Vec::new(),
        }
    }

    pub fn pairs(&mut self) -> Pairs {
        Pairs { entries: self.spare.pop().unwrap_or_default(), merge_keys: Vec::new() }
    }

    pub fn is_unusual(&self) -> bool {
        self.has_non_finite || self.has_merge || self.error.is_some()
    }

    fn refuse(&mut self, range: Range<usize>, message: impl FnOnce() -> Text) {
        self.error.get_or_insert_with(|| ParseError::new(message(), range));
    }

    pub fn scalar(
        &mut self,
        text: Text,
        style: Style,
        tag: Option<Tag>,
        range: Range<usize>,
    ) -> Node {
        let kind = match tag {
            None if style == Style::Plain => resolve(text.as_bytes(), self.flavor),
            Some(Tag::Bare) if self.flavor == Flavor::V3 && style == Style::Plain => {
                resolve(text.as_bytes(), self.flavor)
            }
            None | Some(Tag::Bare | Tag::String | Tag::Merge) => Type::String,
            Some(Tag::Binary) if self.flavor == Flavor::Serde => Type::String,
            Some(Tag::Binary) => return Node::string(self.binary(&text, &range), style, range),
            Some(tag) => self.tagged(&text, tag, &range),
        };
        self.has_non_finite |= matches!(kind, Type::Float(float) if !float.is_finite());
        Node::scalar(text, kind, style, range)
    }

    fn tagged(&mut self, text: &Text, wanted: Tag, range: &Range<usize>) -> Type {
        let kind = resolve(text.as_bytes(), self.flavor);
        let found = match kind {
            Type::Int(int) if wanted == Tag::Float => return Type::Float(int as f64),
            Type::Null => Tag::Null,
            Type::Bool(_) => Tag::Bool,
            Type::Int(_) | Type::Uint(_) => Tag::Int,
            Type::Float(_) => Tag::Float,
            Type::String if wanted == Tag::Timestamp && is_timestamp(text.as_bytes()) => wanted,
            Type::String => Tag::String,
        };
        if found != wanted {
            let (found, wanted) = (found.name(), wanted.name());
            self.refuse(range.clone(), || {
                text!["yaml: cannot decode !!", found, " `", text, "` as a !!", wanted]
            });
        }
        kind
    }

    fn binary(&mut self, text: &Text, range: &Range<usize>) -> Text {
        let mut digits = text.as_bytes().to_vec();
        digits.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        let padded_inside = digits.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=');
        match data_encoding::BASE64_MIME_PERMISSIVE.decode(&digits) {
            Ok(bytes) if !padded_inside => {
                let mut decoded = TextBuilder::new();
                decoded.push_for(bytes, text, 0);
                decoded.finish()
            }
            _ => {
                let message = "yaml: !!binary value contains invalid base64 data";
                self.refuse(range.clone(), || message.into());
                text.clone()
            }
        }
    }

    pub fn add(&mut self, pairs: &mut Pairs, key: Key, value: Node) {
        if key.merges && self.flavor != Flavor::Serde {
            return self.merge(pairs, key.node, &value);
        }
        let key = match key.node.as_scalar() {
            None => {
                let key = key.node;
                self.refuse(key.range(), || {
                    text!["yaml: invalid map key: ", go_syntax::value(&key)]
                });
                key
            }
            Some(scalar) if self.flavor == Flavor::Kubernetes && scalar.kind != Type::String => {
                let text = self.json_key(scalar, key.node.range(), &value);
                key.node.with_content(Content::Scalar(Scalar {
                    text,
                    kind: Type::String,
                    ..*scalar
                }))
            }
            Some(_) => key.node,
        };
        pairs.entries.push(Entry::new(key, value));
    }

    /// Of several merged maps the first wins, so its entries go last.
    fn merge(&mut self, pairs: &mut Pairs, key: Node, value: &Node) {
        self.has_merge = true;
        let is_alias = value.range().start < key.range().start;
        let maps =
            if value.is_list() && !is_alias { value.items() } else { std::slice::from_ref(value) };
        for map in maps.iter().rev() {
            if !map.is_map() {
                let message = "yaml: map merge requires map or sequence of maps as the value";
                self.refuse(if is_alias { key.range() } else { map.range() }, || message.into());
            }
            let merged = map.entries().iter().map(|entry| entry.clone().merged_if(true));
            pairs.entries.extend(merged);
        }
        pairs.merge_keys.push(key);
    }

    fn json_key(&mut self, key: &Scalar, range: Range<usize>, value: &Node) -> Text {
        let name = match key.kind {
            Type::Bool(bool) => bool.to_string(),
            Type::Int(int) => int.to_string(),
            Type::Float(float) => float_spelling(float as f32),
            Type::String => return key.text.clone(),
            Type::Null | Type::Uint(_) => {
                let (kind, name) = match key.kind {
                    Type::Uint(int) => ("uint64", format!("{int:#x}")),
                    _ => ("%!s(<nil>)", "<nil>".to_owned()),
                };
                let start = format!("unsupported map key of type: {kind}, key: {name}, value: ");
                self.refuse(range, || text![start, go_syntax::value(value)]);
                return key.text.clone();
            }
        };
        if key.text == name.as_str() {
            return key.text.clone();
        }
        let mut text = TextBuilder::new();
        text.push_for(name, &key.text, 0);
        text.finish()
    }

    pub fn map(&mut self, mut pairs: Pairs, range: Range<usize>) -> Node {
        if self.flavor == Flavor::V3 {
            self.refuse_duplicates(&pairs);
            // In v2 a merge overrides the keys above it; in v3 it never does.
            pairs.entries.sort_by_key(|entry| !entry.merged);
        }
        let mut entries = Vec::with_capacity(pairs.entries.len());
        entries.append(&mut pairs.entries);
        self.spare.push(pairs.entries);
        Node::map(entries, range)
    }

    fn refuse_duplicates(&mut self, pairs: &Pairs) {
        let own = pairs.entries.iter().filter(|entry| !entry.merged).map(|entry| &entry.key);
        let mut seen = FxHashMap::default();
        for key in own.chain(&pairs.merge_keys) {
            let Some(earlier) = seen.insert(key.text(), key) else { continue };
            let source = self.source;
            return self.refuse(key.range(), || {
                let [line, first] = [key, earlier].map(|key| source.line_at(key.range().start));
                let start = format!("yaml: unmarshal errors:\n  line {line}: mapping key ");
                text![
                    start,
                    go_syntax::quoted(key.text()),
                    format!(" already defined at line {first}")
                ]
            });
        }
    }

    pub fn finish_document(&mut self, root: &Node) {
        if std::mem::take(&mut self.has_non_finite)
            && self.flavor == Flavor::Kubernetes
            && let Some((node, float)) = first_non_finite(root)
        {
            let name = go_syntax::float(float);
            self.refuse(node.range(), || text!["json: unsupported value: ", name]);
        }
    }
}

fn first_non_finite(node: &Node) -> Option<(&Node, f64)> {
    match node.kind() {
        Some(Type::Float(float)) if !float.is_finite() => Some((node, float)),
        _ => {
            let entries = node.sorted_entries();
            let values = entries.into_iter().map(|entry| &entry.value);
            node.items().iter().chain(values).find_map(first_non_finite)
        }
    }
}
