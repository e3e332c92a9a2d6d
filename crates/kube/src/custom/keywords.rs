//! The keywords of an OpenAPI schema.

use std::cell::Cell;

use super::shape::{is_set, parts, with_defaults};
use crate::field::{Field, Review, distinct_by, identity};
use crate::refusal::{Bound, Measure, Reason};
use crate::schema::Schema;
use crate::{Apply, Server, Syntax};
use helmloupe_template::pattern::Pattern;
use helmloupe_text::data::{Node, Type};

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub server: Server,
    pub is_complete: &'a Cell<bool>,
}

fn syntax_of(format: &str) -> Option<Syntax> {
    Some(match format {
        "byte" => Syntax::Base64,
        "cidr" => Syntax::Cidr,
        "date" => Syntax::Date,
        "date-time" | "datetime" => Syntax::DateTime,
        "duration" => Syntax::Duration,
        "email" => Syntax::Email,
        "ipv4" => Syntax::Ipv4,
        "ipv6" => Syntax::Ipv6,
        "uri" => Syntax::Uri,
        "uuid" | "uuid3" | "uuid4" | "uuid5" => Syntax::Uuid,
        _ => return None,
    })
}

impl Walk<'_> {
    pub fn check<'a>(self, field: Field<'a>, schema: &'a Node) {
        let Some(node) = field.node() else { return self.null(field, schema) };
        // The wrong type has been reported.
        if !Schema::Custom(schema).expected().accepts(node) {
            return;
        }
        for keyword in schema.entries() {
            self.keyword(field, node, schema, keyword.name().as_bytes(), &keyword.value);
        }
        parts(field, schema).for_each(|(part, inner)| self.check(part, inner));
    }

    fn null(self, field: Field<'_>, schema: &Node) {
        let is_typed = schema.get("type").is_some() || is_set(schema, "x-kubernetes-int-or-string");
        if !is_typed || is_set(schema, "nullable") || schema.get("default").is_some() {
            return;
        }
        // Otherwise a null under a key is dropped before the object is validated.
        if field.is_item() {
            field.refuse(Reason::Empty);
        } else if self.server.apply == Apply::ServerSide {
            field.refuse(Reason::Null);
        }
    }

    fn keyword<'a>(
        self,
        field: Field<'a>,
        node: &Node,
        schema: &'a Node,
        name: &[u8],
        value: &'a Node,
    ) {
        let limit = value.kind().and_then(Type::number).unwrap_or_default();
        let length = || field.is_string().then(|| field.text().chars().count() as f64);
        let count = |applies: bool| applies.then(|| field.count() as f64);
        let (measure, amount) = match name {
            b"minimum" | b"maximum" | b"multipleOf" => (Measure::Value, field.number()),
            b"minLength" | b"maxLength" => (Measure::Characters, length()),
            b"minItems" | b"maxItems" => (Measure::Items, count(node.is_list())),
            b"minProperties" | b"maxProperties" => (Measure::Items, count(node.is_map())),
            _ => {
                if let Some(reason) = self.unmet(field, node, schema, name, value) {
                    field.refuse(reason);
                }
                return;
            }
        };
        let bound = match name {
            b"multipleOf" => Bound::MultipleOf(limit),
            b"minimum" if is_set(schema, "exclusiveMinimum") => Bound::Above(limit),
            b"maximum" if is_set(schema, "exclusiveMaximum") => Bound::Below(limit),
            _ if name.starts_with(b"min") => Bound::AtLeast(limit),
            _ => Bound::AtMost(limit),
        };
        field.bounded(measure, amount, bound);
    }

    /// Why the field fails a keyword. A keyword about the field's parts refuses those instead.
    fn unmet<'a>(
        self,
        field: Field<'a>,
        node: &Node,
        schema: &'a Node,
        name: &[u8],
        value: &'a Node,
    ) -> Option<Reason> {
        let text = value.as_str().unwrap_or_default();
        let fitting = || value.items().iter().filter(|it| self.fits(node, schema, it)).count();
        match name {
            b"required" => value
                .items()
                .iter()
                .filter_map(Node::as_str)
                .for_each(|key| self.required(field, schema, key)),
            b"allOf" => value.items().iter().for_each(|part| self.check(field, part)),
            b"x-kubernetes-list-type" => distinct_items(field, schema, text),
            b"x-kubernetes-embedded-resource"
                if is_set(schema, "x-kubernetes-embedded-resource") =>
            {
                field.needs("apiVersion kind");
            }
            b"enum" if !value.items().iter().any(|it| it.means_the_same(node)) => {
                return Some(Reason::NotOneOf(
                    value.items().iter().map(|it| it.text().to_str().into()).collect(),
                ));
            }
            b"pattern" if field.is_string() => match Pattern::compile(text.as_bytes()) {
                Ok(pattern) => {
                    return (!pattern.is_match(node.text()))
                        .then(|| Reason::Unmatched(text.into()));
                }
                Err(_) => self.is_complete.set(false),
            },
            b"format" if field.is_string() => {
                return syntax_of(text)
                    .filter(|it| !it.accepts(field.text()))
                    .map(Reason::Malformed);
            }
            // What else they may be is told by the type.
            b"anyOf" if is_set(schema, "x-kubernetes-int-or-string") => {}
            b"anyOf" | b"oneOf" | b"not" if field.holds_made_up() => {}
            b"anyOf" if fitting() == 0 => {
                return Some(Reason::Conflict(
                    "must have one of the forms that its definition lists under `anyOf`",
                ));
            }
            b"oneOf" if fitting() != 1 => {
                return Some(Reason::Conflict(
                    "must have exactly one of the forms that its definition lists under `oneOf`",
                ));
            }
            b"not" if self.fits(node, schema, value) => {
                return Some(Reason::Conflict(
                    "must not have the form that its definition gives under `not`",
                ));
            }
            _ => {}
        }
        None
    }

    fn required<'a>(self, map: Field<'a>, schema: &Node, key: &'a str) {
        let (field, inner) = (map.get(key), schema.at(&["properties", key]));
        let has_default = inner.is_some_and(|it| it.get("default").is_some());
        let takes_null =
            inner.is_some_and(|it| is_set(it, "nullable")) && field.written().is_some();
        if !field.is_given() && !has_default && !takes_null {
            field.refuse(Reason::Empty);
        }
    }

    /// Whether the node meets one of the alternatives of a schema.
    fn fits(self, node: &Node, schema: &Node, alternative: &Node) -> bool {
        let node = &with_defaults(node, schema);
        let review = Review::new(self.server, &[]);
        self.check(review.of(node), alternative);
        Schema::Custom(alternative).expected().accepts(node) && review.refusals.borrow().is_empty()
    }
}

fn distinct_items<'a>(list: Field<'a>, schema: &'a Node, list_type: &str) {
    let keys = Schema::Custom(schema).merge_keys();
    let key_of = |item: Field<'a>| match (list_type, keys.first()) {
        ("set", _) => Some((item, vec![item.node().map(identity)])),
        ("map", Some(first)) => {
            let default = |key| schema.at(&["items", "properties", key, "default"]);
            let parts = keys.iter().map(|key| item.get(key).node().or(default(key)).map(identity));
            Some((item.get(first), parts.collect()))
        }
        _ => None,
    };
    distinct_by(list.items().filter_map(key_of), &Reason::Duplicate);
}
