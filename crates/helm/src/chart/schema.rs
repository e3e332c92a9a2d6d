//! `values.schema.json`. No file that it refers to is opened, and URLs go to a [`SchemaLoader`].

use std::fmt;
use std::sync::{Arc, OnceLock};

use boon::{ErrorKind, InstanceToken, ValidationError};
use serde_json::{Number, Value};

use super::schema_documents::{Linked, SchemaLoader, link};
use super::schema_effort::{DEEPEST, MOST_STEPS, is_bearable, meets_gap};
use super::schema_sharing::{Compiled, Shared};
use super::{LoadError, Warning, WarningKind};
use helmloupe_template::pattern;
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::{Segment, SourceFile, Span, Text, ValuePath};

pub struct Schema {
    pub file: Arc<SourceFile>,
    loader: Option<SchemaLoader>,
    shared: OnceLock<Arc<Shared>>,
    compiled: OnceLock<Compiled>,
}

/// One way in which the values do not meet a schema.
pub struct Violation {
    pub path: ValuePath,
    pub kind: ViolationKind,
    pub message: Text,
    /// Whether a key is required and not there.
    pub is_for_absence: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// The last key of the path is not allowed.
    UnknownKey,
    MissingKeys(Vec<String>),
    Other,
}

impl Schema {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self { file, loader: None, shared: OnceLock::new(), compiled: OnceLock::new() }
    }

    pub(super) fn with_file(&self, file: Arc<SourceFile>) -> Self {
        Self { loader: self.loader.clone(), ..Self::new(file) }
    }

    pub(super) fn with_loader(&self, loader: &SchemaLoader) -> Self {
        Self { loader: Some(Arc::clone(loader)), ..Self::new(Arc::clone(&self.file)) }
    }

    pub(super) fn compiled(&self) -> Result<&Linked, LoadError> {
        let compiled = self.compiled.get_or_init(|| match &self.loader {
            Some(loader) => (self.shared.get_or_init(|| Shared::of(&self.file)))
                .compiled(loader, |loader| compile(&self.file, Some(loader))),
            None => compile(&self.file, None),
        });
        compiled.as_deref().map_err(Clone::clone)
    }

    /// Does now what its first use would.
    pub fn prepare(&self) {
        let _ = self.compiled();
    }

    /// The URL that it says it is published at.
    pub fn address(&self) -> Option<String> {
        #[derive(serde::Deserialize)]
        struct Head {
            #[serde(rename = "$id")]
            id: String,
        }
        let Head { id } = serde_json::from_slice(self.file.bytes()).ok()?;
        Some(id.trim_end_matches('#').into())
    }

    /// `prefix` is where `values` lie in the top chart's.
    pub fn validate(&self, values: &Node, prefix: &ValuePath) -> Result<Vec<Violation>, LoadError> {
        let (Linked { documents, schemas, root, .. }, json) = (self.compiled()?, to_json(values));
        if !is_bearable(documents, &json) {
            let error = LoadError::limit(format!(
                "checking the values against this schema would pass the limit of {MOST_STEPS} \
                 steps or {DEEPEST} levels; --skip-schema-validation leaves it out"
            ));
            return Err(LoadError { span: Some(Span::new(&self.file, 0..0)), ..error });
        }
        let mut violations = Vec::new();
        if let Err(error) = schemas.validate(&json, *root) {
            collect(&error, values, prefix, &mut violations);
        }
        violations.sort_by_cached_key(|violation| violation.path.to_string());
        Ok(violations)
    }

    /// What Helm says of values that [`validate`](Self::validate) has refused.
    pub fn refusal_in_helms_words(&self, values: &Node) -> Option<Text> {
        let (Linked { documents, schemas, root, .. }, json) =
            (self.compiled().ok()?, to_json(values));
        let error =
            is_bearable(documents, &json).then(|| schemas.validate(&json, *root).err())??;
        Some(super::schema_words::describe(&error, values))
    }

    /// Loads what it refers to, and says of each URL that could not be had why not.
    pub fn missing_documents(&self) -> impl Iterator<Item = &str> {
        let missing = self.compiled().into_iter().flat_map(|linked| &linked.missing);
        missing.filter(|(address, _)| !is_urn(address)).map(|(_, why)| why.as_str())
    }

    /// One for each document that is referred to and could not be loaded.
    pub fn warnings(&self, values: &Node) -> impl Iterator<Item = Warning> {
        let partial = self.compiled().ok().filter(|linked| !linked.missing.is_empty());
        let matters = partial.is_some_and(|linked| meets_gap(&linked.documents, &to_json(values)));
        partial.into_iter().flat_map(|linked| &linked.missing).map(move |(address, why)| {
            let place = |text: &str| {
                memchr::memmem::find(self.file.bytes(), text.as_bytes())
                    .map(|at| at..at + text.len())
            };
            let place = place(address).or_else(|| place(address.rsplit('/').next()?));
            let kind = match is_urn(address) || !matters {
                true => WarningKind::SchemaSkipped,
                false => WarningKind::SchemaMissing,
            };
            let message = format!("{why}, so that part of the schema is skipped");
            Warning::new(kind, message, Some(Span::new(&self.file, place.unwrap_or(0..0))))
        })
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.fmt(f)
    }
}

/// Helm 4 lets a URN accept anything.
fn is_urn(address: &str) -> bool {
    address.starts_with("urn:")
}

fn compile(file: &Arc<SourceFile>, loader: Option<&SchemaLoader>) -> Compiled {
    let invalid = |cause: String, line| {
        let span = Span::new(file, file.line_range(line));
        LoadError::invalid(format!("the schema is not valid: {cause}"), Some(span))
    };
    let mut documents = serde_json::Deserializer::from_slice(file.bytes()).into_iter::<Value>();
    let schema = documents.next().ok_or_else(|| invalid("the file is empty".into(), 1))?;
    let schema = schema.map_err(|cause| invalid(cause.to_string(), cause.line()))?;
    if documents.next().is_some() {
        return Err(invalid("there is text after its end".into(), 1));
    }
    link(&schema, loader, |document| each_object(document, &mut respell_patterns))
        .map(Arc::new)
        .map_err(|cause| invalid(format!("{cause:#}"), 1))
}

/// Helm reads patterns as Go does, and boon as the regex crate does.
fn respell_patterns(object: &mut serde_json::Map<String, Value>) {
    if let Some(Value::String(source)) = object.get_mut("pattern") {
        *source = pattern::portable(source);
    }
    if let Some(Value::Object(properties)) = object.get_mut("patternProperties") {
        let old = std::mem::take(properties).into_iter();
        *properties = old.map(|(source, schema)| (pattern::portable(&source), schema)).collect();
    }
}

fn each_object(value: &mut Value, visit: &mut impl FnMut(&mut serde_json::Map<String, Value>)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_object(item, visit)),
        Value::Object(object) => {
            visit(object);
            object.values_mut().for_each(|item| each_object(item, visit));
        }
        _ => {}
    }
}

fn to_json(node: &Node) -> Value {
    match node.content() {
        Content::List(items) => items.iter().map(to_json).collect(),
        Content::Map(entries) => {
            entries.iter().map(|it| (it.name().to_str(), to_json(&it.value))).collect()
        }
        Content::Scalar(scalar) => match scalar.kind {
            Type::Null => Value::Null,
            Type::Bool(value) => value.into(),
            Type::Int(value) => value.into(),
            Type::Uint(value) => value.into(),
            Type::Float(value) if value == value as i64 as f64 => (value as i64).into(),
            Type::Float(value) => value.into(),
            Type::String => scalar.text.to_str().into(),
        },
    }
}

/// Helm divides decimals exactly. boon divides floats, and finds that 0.3 is no multiple of 0.1.
fn is_multiple(number: &Number, step: &Number) -> bool {
    let quotient = number.as_f64().zip(step.as_f64()).map(|(number, step)| number / step);
    quotient.is_some_and(|it| (it - it.round()).abs() <= it.abs() * 2.0 * f64::EPSILON)
}

fn collect(
    error: &ValidationError,
    values: &Node,
    prefix: &ValuePath,
    violations: &mut Vec<Violation>,
) {
    let is_choice = matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_));
    if !is_choice
        && !error.causes.is_empty()
        && !matches!(error.kind, ErrorKind::PropertyName { .. })
    {
        return error.causes.iter().for_each(|cause| collect(cause, values, prefix, violations));
    }
    let segments = error.instance_location.tokens.iter().map(|token| match token {
        InstanceToken::Prop(key) => Segment::Key(key.as_ref().into()),
        InstanceToken::Item(index) => Segment::Index(*index),
    });
    let path = segments.clone().fold(prefix.clone(), |path, segment| path.child(segment));
    // The value is quoted from the tree, so that it can be masked.
    let value = values.at_path(&segments.collect()).map(Node::text).cloned().unwrap_or_default();
    let message = match &error.kind {
        ErrorKind::AdditionalProperties { got } => {
            let unknown = |key: &_| Violation {
                path: path.key(key),
                kind: ViolationKind::UnknownKey,
                message: "this key is not allowed".into(),
                is_for_absence: false,
            };
            return violations.extend(got.iter().map(|key| unknown(key.as_ref())));
        }
        ErrorKind::MultipleOf { got, want } if is_multiple(got, want) => return,
        ErrorKind::Pattern { want, .. } => {
            helmloupe_text::text!["`", value, "` does not match pattern ", *want]
        }
        ErrorKind::Format { want, .. } => {
            helmloupe_text::text!["`", value, "` is not a valid ", *want]
        }
        _ if is_choice && !error.causes.is_empty() => {
            let mut reasons = Vec::new();
            error.causes.iter().for_each(|cause| collect(cause, values, prefix, &mut reasons));
            let start = Text::from("it fits none of the alternatives");
            reasons.iter().take(4).fold(start, |all, reason| {
                let place = if reason.path == path {
                    String::new()
                } else {
                    format!("at `{}`, ", reason.path)
                };
                helmloupe_text::text![all, "; ", place, &reason.message]
            })
        }
        other => other.to_string().into(),
    };
    let kind = match &error.kind {
        ErrorKind::Required { want } => {
            ViolationKind::MissingKeys(want.iter().map(|&key| key.to_owned()).collect())
        }
        _ => ViolationKind::Other,
    };
    violations.push(Violation { path, kind, message, is_for_absence: is_for_absence(error) });
}

/// Among alternatives, one that only lacks a key is enough.
fn is_for_absence(error: &ValidationError) -> bool {
    match error.kind {
        ErrorKind::Required { .. } => true,
        ErrorKind::AnyOf | ErrorKind::OneOf(_) => error.causes.iter().any(is_for_absence),
        _ => !error.causes.is_empty() && error.causes.iter().all(is_for_absence),
    }
}
