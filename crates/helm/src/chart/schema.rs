//! `values.schema.json`. Nothing that it refers to is ever fetched or opened.

use std::fmt;
use std::sync::{Arc, OnceLock};

use boon::{Compiler, ErrorKind, InstanceToken, SchemaIndex, Schemas, ValidationError};
use serde_json::{Number, Value};

use super::schema_effort::{DEEPEST, MOST_STEPS, is_bearable};
use super::{LoadError, Warning, WarningKind};
use helmloupe_template::pattern;
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::{Segment, SourceFile, Span, Text, ValuePath};

pub struct Schema {
    pub file: Arc<SourceFile>,
    compiled: OnceLock<Result<Compiled, LoadError>>,
}

struct Compiled {
    source: Value,
    schemas: Schemas,
    root: SchemaIndex,
    skipped: Vec<String>,
}

/// One way in which the values do not meet a schema.
pub struct Violation {
    pub path: ValuePath,
    pub message: Text,
}

impl Schema {
    pub(super) fn new(file: Arc<SourceFile>) -> Self {
        Self { file, compiled: OnceLock::new() }
    }

    fn compiled(&self) -> Result<&Compiled, LoadError> {
        self.compiled.get_or_init(|| compile(&self.file)).as_ref().map_err(Clone::clone)
    }

    /// `prefix` is where `values` lie in the top chart's.
    pub fn validate(&self, values: &Node, prefix: &ValuePath) -> Result<Vec<Violation>, LoadError> {
        let (Compiled { source, schemas, root, .. }, json) = (self.compiled()?, to_json(values));
        if !is_bearable(source, &json) {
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

    /// A note for each reference that was left out.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.compiled().into_iter().flat_map(|compiled| &compiled.skipped).map(|address| {
            let at = memchr::memmem::find(self.file.bytes(), address.as_bytes()).unwrap_or(0);
            let message =
                format!("{address} is not fetched, so that part of the schema is skipped");
            let span = Span::new(&self.file, at..at + address.len());
            Warning::new(WarningKind::SchemaSkipped, message, Some(span))
        })
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.fmt(f)
    }
}

fn compile(file: &Arc<SourceFile>) -> Result<Compiled, LoadError> {
    const ADDRESS: &str = "file:///values.schema.json";
    let invalid = |cause: String, line| {
        let span = Span::new(file, file.line_range(line));
        LoadError::invalid(format!("the schema is not valid: {cause}"), Some(span))
    };
    let mut documents = serde_json::Deserializer::from_slice(file.bytes()).into_iter::<Value>();
    let schema = documents.next().ok_or_else(|| invalid("the file is empty".into(), 1))?;
    let mut schema = schema.map_err(|cause| invalid(cause.to_string(), cause.line()))?;
    if documents.next().is_some() {
        return Err(invalid("there is text after its end".into(), 1));
    }
    let skipped = drop_remote_references(&mut schema);
    each_object(&mut schema, &mut respell_patterns);
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    let refused = |cause| invalid(format!("{cause:#}"), 1);
    compiler.add_resource(ADDRESS, schema.clone()).map_err(refused)?;
    let root = compiler.compile(ADDRESS, &mut schemas).map_err(refused)?;
    Ok(Compiled { source: schema, schemas, root, skipped })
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

/// Removes each `$ref` and `$schema` that only a download could resolve, and returns them.
fn drop_remote_references(schema: &mut Value) -> Vec<String> {
    let is_remote =
        |address: &str| ["http:", "https:", "urn:"].iter().any(|it| address.starts_with(it));
    let remote_base = schema.get("$id").and_then(Value::as_str).is_some_and(is_remote);
    let mut own = Vec::new();
    each_object(schema, &mut |object| {
        own.extend(
            object.get("$id").and_then(Value::as_str).map(|id| id.trim_end_matches('#').to_owned()),
        );
    });
    let mut skipped = Vec::new();
    each_object(schema, &mut |object| {
        for keyword in ["$ref", "$schema"] {
            let Some(address) = object.get(keyword).and_then(Value::as_str) else { continue };
            let document = address.split('#').next().unwrap_or_default();
            let at_hand = document.is_empty()
                || boon::Draft::from_url(document).is_some()
                || own.iter().any(|id| id.ends_with(document));
            if !at_hand && (remote_base || is_remote(document)) {
                skipped.push(address.to_owned());
                object.shift_remove(keyword);
            }
        }
    });
    skipped.sort();
    skipped.dedup();
    skipped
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
                message: "this key is not allowed".into(),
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
    violations.push(Violation { path, message });
}
