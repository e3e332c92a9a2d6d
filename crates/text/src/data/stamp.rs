//! Turning a parsed values file into values that know their own path and place.

use super::{Content, Entry, Node, Scalar, Type, is_password_like};
use crate::{Event, Layer, Origin, Role, Span, Text, ValueOrigin, ValuePath};

/// Gives every key and node of `tree`, which was parsed from `source`, an origin under `path`.
/// A [located](super::locate) tree needs no source, and is given an empty one.
pub fn stamp(tree: &Node, source: &Text, path: &ValuePath, layer: Layer) -> Node {
    let password_like = path.keys().next().is_some_and(is_password_like);
    Stamp { source, layer }.node(tree, path, None, password_like)
}

struct Stamp<'a> {
    source: &'a Text,
    layer: Layer,
}

impl Stamp<'_> {
    fn node(&self, node: &Node, path: &ValuePath, key_span: Option<Span>, secret: bool) -> Node {
        let role = match node.content() {
            Content::List(_) => Role::List,
            Content::Map(_) => Role::Map,
            Content::Scalar(scalar) => match scalar.kind {
                Type::Null => Role::Null,
                Type::Bool(_) => Role::Bool,
                Type::String => Role::String,
                Type::Int(_) | Type::Uint(_) | Type::Float(_) => Role::Number,
            },
        };
        let secret_here = secret && matches!(role, Role::String | Role::Number);
        let origin = self.origin(node, path, role, key_span, secret_here);
        let content = match node.content() {
            Content::Scalar(scalar) => carrying(scalar, &origin),
            Content::List(items) => {
                let item = |(at, item)| self.node(item, &path.index(at), None, secret);
                Content::List(items.iter().enumerate().map(item).collect())
            }
            Content::Map(entries) => {
                // In `{name: DB_PASSWORD, value: …}` and `password: {value: …}` the telling word
                // is not the value's own key.
                let name = entries.iter().rfind(|it| it.name() == "name").map(|it| &it.value);
                let named_secret =
                    secret || name.and_then(Node::as_str).is_some_and(is_password_like);
                Content::Map(entries.iter().map(|e| self.entry(e, path, named_secret)).collect())
            }
        };
        node.with_content_from(content, origin)
    }

    fn entry(&self, entry: &Entry, map: &ValuePath, named_secret: bool) -> Entry {
        let name = entry.name().to_str();
        let path = map.key(&name);
        let key_span = self.place(&entry.key);
        let key = match entry.key.as_scalar() {
            Some(scalar) => {
                let origin = self.origin(&entry.key, &path, Role::Key, key_span.clone(), false);
                entry.key.with_content_from(carrying(scalar, &origin), origin)
            }
            None => entry.key.clone(),
        };
        let secret = (named_secret && name == "value") || is_password_like(&name);
        Entry { key, value: self.node(&entry.value, &path, key_span, secret), ..*entry }
    }

    fn place(&self, node: &Node) -> Option<Span> {
        match self.source.is_empty() {
            true => node.place(),
            false => self.source.spelt_at(node.range()),
        }
    }

    fn origin(
        &self,
        node: &Node,
        path: &ValuePath,
        role: Role,
        key_span: Option<Span>,
        password_like: bool,
    ) -> Origin {
        Origin::new(Event::Value(ValueOrigin {
            path: path.clone(),
            layer: self.layer,
            role,
            span: self.place(node),
            key_span,
            typed: node.text().clone(),
            password_like,
        }))
    }
}

fn carrying(scalar: &Scalar, origin: &Origin) -> Content {
    let text = Text::with_origin(scalar.text.as_bytes(), Some(origin.clone()));
    Content::Scalar(Scalar { text, ..*scalar })
}
