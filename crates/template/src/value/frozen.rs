//! Between the immutable trees that renders share and the values that one render owns.

use super::age::Age;
use super::{Kind, List, Map, Value};
use crate::limits::Walk;
use crate::{Fault, format};
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style, Type};
use helmloupe_text::{Origin, Text};

impl Value {
    /// Costs the same however large the tree is. Integers become `int64`.
    pub fn from_node(node: &Node) -> Self {
        let mut origin = node.origin();
        let kind = match node.content() {
            Content::List(_) => Kind::List(List::frozen(node)),
            Content::Map(_) => Kind::Map(Map::frozen(node)),
            Content::Scalar(scalar) => {
                if scalar.kind != Type::String {
                    origin = origin.or_else(|| scalar.text.origins().find(|o| o.file().is_none()));
                }
                match scalar.kind {
                    Type::Null => Kind::Nil { boxed: true },
                    Type::Bool(truth) => Kind::Bool(truth),
                    Type::Int(number) => Kind::Int64(number),
                    Type::Uint(number) => Kind::Uint64(number),
                    Type::Float(number) => Kind::Float(number),
                    Type::String => Kind::String(scalar.text.clone()),
                }
            }
        };
        Self { kind, origin: origin.cloned() }
    }

    /// A part of the tree of a list or map of that age.
    #[inline]
    pub(super) fn thawed(node: &Node, holder: &Age) -> Self {
        let value = Self::from_node(node);
        match &value.kind {
            Kind::List(list) => list.age().take_after(holder),
            Kind::Map(map) => map.age().take_after(holder),
            _ => {}
        }
        value
    }

    /// As Go's JSON decoder gives it, and so `fromYaml` and `fromJson`: every number a `float64`.
    pub fn from_decoded(node: &Node) -> Self {
        let floats = node.map_scalars(&|scalar| {
            let number = match scalar.kind {
                Type::Int(number) => number as f64,
                Type::Uint(number) => number as f64,
                _ => return None,
            };
            Some(Scalar { kind: Type::Float(number), ..scalar.clone() })
        });
        Self::from_node(floats.as_ref().unwrap_or(node))
    }

    /// The data that Go's JSON encoder would see. What was never written to is shared, not
    /// copied, so keys are in no certain order and a number's text may be as it was typed.
    pub fn to_node(&self) -> Result<Node, Fault> {
        self.freeze(&mut Walk::default())
    }

    fn freeze(&self, walk: &mut Walk) -> Result<Node, Fault> {
        if let Some(node) = self.untouched() {
            return Ok(node);
        }
        let scalar = |kind| {
            let text = Text::with_origin(format::scalar(self), self.origin.clone());
            Node::scalar(text, kind, Style::Plain, 0..0)
        };
        let string = |text| Node::string(text, Style::Plain, 0..0);
        let node = match &self.kind {
            Kind::Nil { .. } => Node::null(0..0),
            Kind::List(list) if list.is_nil() => Node::null(0..0),
            Kind::Map(map) if map.is_nil() => Node::null(0..0),
            Kind::Bool(truth) => scalar(Type::Bool(*truth)),
            Kind::Int(number) | Kind::Int64(number) => scalar(Type::Int(*number)),
            Kind::Byte(number) => scalar(Type::Int((*number).into())),
            Kind::Uint64(n) => scalar(i64::try_from(*n).map_or(Type::Uint(*n), Type::Int)),
            Kind::Float(number) => scalar(Type::Float(*number)),
            Kind::String(text) => string(text.clone()),
            Kind::Bytes(bytes) => {
                string(bytes.wrapped_as("b64enc", data_encoding::BASE64.encode(bytes.as_bytes())))
            }
            Kind::List(list) => walk.descend(list.len(), |walk| {
                let items = list.iter().map(|item| item.freeze(walk));
                Ok(Node::list(items.collect::<Result<_, _>>()?, 0..0))
            })?,
            Kind::Map(map) => freeze_entries(map.entries(), walk)?,
            Kind::Object(object) => {
                let data = object.data();
                return match data.as_map().filter(|_| !object.fields().is_empty()) {
                    Some(map) => {
                        freeze_entries(map.unsorted_entries(), walk).map(Node::into_struct)
                    }
                    None => data.freeze(walk),
                };
            }
        };
        Ok(if self.origin.is_some() { node.with_origin(self.origin.clone()) } else { node })
    }

    /// The tree that a list or map came from, if nothing in it has been written to since.
    pub fn untouched(&self) -> Option<Node> {
        match &self.kind {
            Kind::List(list) => list.untouched().cloned(),
            Kind::Map(map) => map.untouched(),
            _ => None,
        }
    }

    pub(super) fn is_untouched(&self) -> bool {
        match &self.kind {
            Kind::List(list) => list.frozen_tree().is_some(),
            Kind::Map(map) => map.is_untouched(),
            _ => true,
        }
    }

    /// Visits the origins of all that it holds. An untouched part of the values stands for
    /// everything inside it.
    pub(crate) fn each_part(
        &self,
        walk: &mut Walk,
        visit: &mut dyn FnMut(&Origin),
    ) -> Result<(), Fault> {
        if let Some(node) = self.untouched() {
            match node.origin() {
                Some(origin) => visit(origin),
                None => node.walk(&mut |_, part| part.text().origins().for_each(&mut *visit)),
            }
            return Ok(());
        }
        match &self.kind {
            Kind::List(list) => walk.descend(list.len(), |walk| {
                list.iter().try_for_each(|item| item.each_part(walk, visit))
            }),
            Kind::Map(map) => walk.descend(map.len(), |walk| {
                map.unsorted_entries().iter().try_for_each(|(_, item)| item.each_part(walk, visit))
            }),
            _ => {
                self.origins().for_each(visit);
                Ok(())
            }
        }
    }
}

fn freeze_entries(entries: Vec<(Text, Value)>, walk: &mut Walk) -> Result<Node, Fault> {
    walk.descend(entries.len(), |walk| {
        let mut frozen = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            frozen.push(Entry::new(Node::string(key, Style::Plain, 0..0), value.freeze(walk)?));
        }
        Ok(Node::map(frozen, 0..0))
    })
}
