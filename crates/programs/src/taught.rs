//! A program that a user describes, with a JSON Schema for its settings.

use std::sync::Arc;

use serde_json::Value;

use crate::catalog::{Match, Settings, Style};
use crate::check::closest;
use crate::placeholder::may_be_replaced;
use crate::{Certainty, Entry, Fault, Hint, Offer, Outcome, Problem, Reader, Recognized, units};
use helmloupe_formats::{Dialect, Notation, Shape};
use helmloupe_helm::chart::{LoadError, Schema, Violation, ViolationKind};
use helmloupe_text::data::{Content, Node, Scalar, Type};
use helmloupe_text::{Segment, SourceFile, Text, ValuePath};

/// How many `$ref`s and `allOf`s are followed in search of names.
const DEEPEST_REFERENCE: usize = 4;

pub struct Lesson {
    pub name: String,
    pub files: Vec<String>,
    /// If there are any, one of them must mount the file.
    pub images: Vec<String>,
    pub dialect: &'static Dialect,
    pub schema: Arc<SourceFile>,
    pub unknown: Outcome,
    pub invalid: Outcome,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSchema {
    #[error("{}", .0.message.to_str())]
    Invalid(LoadError),
    #[error("{0}; the schema must be complete in itself")]
    Incomplete(String),
}

#[derive(Debug)]
pub struct Described {
    validator: Schema,
    source: Value,
}

#[derive(Debug)]
pub struct Taught {
    matching: Match,
    reader: Arc<Reader>,
}

impl Taught {
    pub fn new(lesson: Lesson) -> Result<Self, BadSchema> {
        let Lesson { name, files, images, dialect, schema, unknown, invalid } = lesson;
        let source = serde_json::from_slice(schema.bytes()).unwrap_or_default();
        let schema = Described { validator: Schema::new(schema), source };
        schema
            .validator
            .validate(&Node::null(0..0), &ValuePath::default())
            .map_err(BadSchema::Invalid)?;
        if let Some(why) = schema.validator.missing_documents().next() {
            return Err(BadSchema::Incomplete(why.into()));
        }
        let owned = |all: Vec<String>| all.into_iter().map(Into::into).collect();
        let reader = Reader {
            name: name.clone().into(),
            program: name.into(),
            dialect: Some(dialect),
            style: Style { unknown: Some(unknown), invalid, ..Style::default() },
            settings: Some(Settings::Schema(Box::new(schema))),
            ..Reader::default()
        };
        let matching = Match { files: owned(files), images: owned(images), ..Match::default() };
        Ok(Self { matching, reader: Arc::new(reader) })
    }

    pub fn recognize(&self, entry: &Entry<'_>) -> Option<Recognized> {
        self.matching.accepts(entry).then(|| Recognized::surely(&self.reader))
    }
}

pub(crate) fn faults(reader: &Reader, schema: &Described, root: &Node) -> Vec<Fault> {
    let validate = |root: &Node| schema.validator.validate(root, &ValuePath::default());
    let fault =
        |range, problem, outcome| Fault { range, problem, outcome, certainty: Certainty::Certain };
    let is_untyped = |it: &Dialect| it.shape != Shape::Tree && it.notation == Notation::Own;
    let violations =
        validate(root).and_then(|first| match reader.dialect.is_some_and(is_untyped) {
            true => validate(&retyped(root, &ValuePath::default(), &first)),
            false => Ok(first),
        });
    let violations = match violations {
        Ok(violations) => violations,
        Err(_) => {
            let why = "it is too large or too deep to check against its schema".into();
            let fault = fault(0..0, Problem::Conflict { why }, reader.style.invalid);
            return vec![Fault { certainty: Certainty::Likely, ..fault }];
        }
    };
    let judge = |violation: Violation| {
        let node = root.at_path(&violation.path)?;
        let keys: Vec<_> = violation.path.segments().into_iter().filter_map(key_of).collect();
        let key = key_node(root, &violation.path);
        let name = key.map(|key| key.text().clone()).unwrap_or_default();
        let is_opaque = |node: &Node| {
            let text = node.text();
            text.is_unstable() || text.has_stand_in() || node.as_str().is_some_and(may_be_replaced)
        };
        Some(match violation.kind {
            ViolationKind::UnknownKey => {
                let (key, (last, above)) = (key.filter(|key| !is_opaque(key))?, keys.split_last()?);
                let known = offers(schema, above);
                let meant = closest(last, known.iter().map(|offer| offer.name.as_str()));
                let hint = meant.map(|meant| Hint::Meant(meant.into()));
                fault(
                    key.range(),
                    Problem::Unknown { noun: "setting", name, hint },
                    reader.style.unknown?,
                )
            }
            _ if is_opaque(node) => return None,
            ViolationKind::MissingKeys(keys) => {
                let place = node.entries().first().map_or(node, |first| &first.key);
                let needed = format!("`{}`", keys.join("` and `"));
                fault(
                    place.range(),
                    Problem::Missing { within: name, needed },
                    reader.style.invalid,
                )
            }
            ViolationKind::Other => {
                let why = violation.message;
                let problem = Problem::Mismatch { setting: name, why };
                fault(node.range(), problem, reader.style.invalid)
            }
        })
    };
    violations.into_iter().filter_map(judge).collect()
}

fn key_of(segment: &Segment) -> Option<&str> {
    match segment {
        Segment::Key(key) => Some(key),
        Segment::Index(_) => None,
    }
}

/// The last key on a path.
fn key_node<'a>(root: &'a Node, path: &ValuePath) -> Option<&'a Node> {
    let (mut node, mut key) = (root, None);
    for segment in path.segments() {
        node = match segment {
            Segment::Key(name) => {
                let entry = node.entry(name)?;
                key = Some(&entry.key);
                &entry.value
            }
            Segment::Index(index) => node.items().get(*index)?,
        };
    }
    key
}

/// A format without types gives strings. Where the schema wants none, they are what they spell.
fn retyped(node: &Node, path: &ValuePath, violations: &[Violation]) -> Node {
    node.with_content(match node.content() {
        Content::Map(entries) => {
            let inner = |it: &helmloupe_text::data::Entry| {
                it.with_value(retyped(&it.value, &path.key(&it.name().to_str()), violations))
            };
            Content::Map(entries.iter().map(inner).collect())
        }
        Content::List(items) => {
            let inner = |(at, item)| retyped(item, &path.index(at), violations);
            Content::List(items.iter().enumerate().map(inner).collect())
        }
        Content::Scalar(scalar) if violations.iter().any(|it| it.path == *path) => {
            Content::Scalar(Scalar { kind: spelt(&scalar.text), ..scalar.clone() })
        }
        Content::Scalar(_) => return node.clone(),
    })
}

fn spelt(text: &Text) -> Type {
    let text = text.to_str().to_ascii_lowercase();
    match (text.as_str(), units::integer(&text).and_then(|it| it.try_into().ok())) {
        (_, Some(number)) => Type::Int(number),
        ("true" | "yes" | "on", _) => Type::Bool(true),
        ("false" | "no" | "off", _) => Type::Bool(false),
        _ => text.parse().ok().filter(|it: &f64| it.is_finite()).map_or(Type::String, Type::Float),
    }
}

pub(crate) fn offers(schema: &Described, path: &[&str]) -> Vec<Offer> {
    let root = &schema.source;
    let mut parts = with_parts(root, root, 0);
    for key in path {
        let below = parts.iter().filter_map(|part| {
            part.get("properties").and_then(|all| all.get(key)).or(part.get("additionalProperties"))
        });
        parts = below.flat_map(|part| with_parts(root, part, 0)).collect();
    }
    let of_part = |part: &Value| -> Vec<Offer> {
        let offer = |(name, inner): (&String, &Value)| Offer {
            name: name.clone(),
            takes: inner["type"].as_str().unwrap_or_default().into(),
            takes_string: inner["type"] == "string",
            choices: (inner["enum"].as_array().into_iter().flatten())
                .filter_map(|it| Some(it.as_str()?.into()))
                .collect(),
            is_required: part["required"]
                .as_array()
                .is_some_and(|all| all.iter().any(|it| it == name)),
        };
        part["properties"].as_object().into_iter().flatten().map(offer).collect()
    };
    parts.into_iter().flat_map(of_part).collect()
}

/// A schema, and those that describe the same value or its items.
fn with_parts<'a>(root: &'a Value, schema: &'a Value, depth: usize) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    let inner = lists.flatten().chain(referred).chain(schema.get("items"));
    let inner = inner.filter(|_| depth < DEEPEST_REFERENCE);
    inner.flat_map(|it| with_parts(root, it, depth + 1)).chain([schema]).collect()
}
