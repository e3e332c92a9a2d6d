//! `fromYaml`, `fromJson`, `fromToml` and their kin.
//!
//! Helm's forms never fail. They give the error under the key `Error`, or as a list's only item.

use std::cell::RefCell;

use super::compact_json::CompactJson;
use super::encoders::check_tree;
use crate::{Context, Fault, List, ListType, Map, MishapKind, Value};
use helmloupe_formats::{Reading, json, toml, yaml};
use helmloupe_text::data::{Content, Node, Style, Type};
use helmloupe_text::text;
use helmloupe_text::{Encoding, Text, TextBuilder};

functions! {
    "fromYaml" => Decode, |context: &Context, text: &Text| from_yaml(context, text, Wanted::Map);
    "fromYamlArray" => Decode, |context: &Context, text: &Text| from_yaml(context, text, Wanted::List);
    "fromJson" => Decode, |context: &Context, text: &Text| from_json(context, text, Wanted::Map);
    "fromJsonArray" => Decode, |context: &Context, text: &Text| from_json(context, text, Wanted::List);
    "mustFromJson" => Decode, must_from_json;
    "fromToml" => Decode, from_toml;
}

/// That of a chart's file. A tree takes up to a hundred times the memory of its text.
const LONGEST_INPUT: usize = 5 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Map,
    List,
}

impl Wanted {
    fn holding(self, error: Text) -> Value {
        match self {
            Self::Map => Map::from_iter([("Error", error)]).into(),
            Self::List => vec![Value::from(error)].into(),
        }
    }

    /// Go's error if `root` is something else.
    fn mismatch(self, root: &Node) -> Option<Text> {
        let found = match root.content() {
            Content::Map(_) if self == Self::List => "object",
            Content::List(_) if self == Self::Map => "array",
            Content::Map(_) | Content::List(_) => return None,
            Content::Scalar(scalar) => match scalar.kind {
                Type::Null if root.text() == "null" => return None,
                Type::String => "string",
                Type::Bool(_) => "bool",
                _ => "number",
            },
        };
        let wanted = if self == Self::Map { "map[string]interface {}" } else { "[]interface {}" };
        Some(text!["json: cannot unmarshal ", found, " into Go value of type ", wanted])
    }
}

fn read(context: &Context, text: &Text, parse: fn(&Text) -> Reading) -> Result<Reading, Fault> {
    if text.len() > LONGEST_INPUT {
        let limit = LONGEST_INPUT >> 20;
        return Err(Fault::limit(format!("the text to decode is longer than {limit} MiB")));
    }
    context.budget.spend_bytes(text.len())?;
    Ok(parse(text))
}

/// Records that `text` could not be decoded, and returns the error.
fn noted(context: &Context, text: &Text, error: Text, at: Option<usize>) -> Text {
    if let Some(mut recorder) = context.recorder() {
        recorder.mishap(text.clone(), MishapKind::Undecoded { error: error.clone(), at });
    }
    error
}

/// go-yaml also reads UTF-16 after a byte order mark, as `.Files.Get` may give it.
fn as_utf8(text: &Text) -> Text {
    if !matches!(text.as_bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return text.clone();
    }
    let mut decoded = TextBuilder::new();
    decoded.push_for(Encoding::decode(text.as_bytes().into()).0, text, 0);
    decoded.finish()
}

fn from_yaml(context: &Context, text: &Text, wanted: Wanted) -> Result<Value, Fault> {
    let text = &as_utf8(text);
    let reading = read(context, text, yaml::read_kubernetes_first)?;
    // Aliases can stand for far more than the text holds.
    reading.documents.iter().try_for_each(check_tree)?;
    if let Some(error) = reading.error {
        let message = text!["error converting YAML to JSON: ", error.without_advice()];
        return Ok(wanted.holding(noted(context, text, message, Some(error.range.start))));
    }
    Ok(match reading.root().filter(|root| !root.is_null()) {
        None if wanted == Wanted::Map => Map::new().into(),
        None => Vec::<Value>::new().into(),
        Some(root) => match wanted.mismatch(root) {
            Some(mismatch) => {
                let message = text!["error unmarshaling JSON: while decoding JSON: ", mismatch];
                wanted.holding(noted(context, text, message, None))
            }
            None => Value::from_decoded(root),
        },
    })
}

fn from_json(context: &Context, text: &Text, wanted: Wanted) -> Result<Value, Fault> {
    // With origins, equal bytes do not give equal trees.
    let known = (!context.settings.traced).then(|| context.cache::<RefCell<CompactJson>>());
    let tree = known.as_ref().and_then(|known| known.borrow_mut().tree_of(text));
    if let Some(tree) = tree.filter(|tree| wanted.mismatch(tree).is_none()) {
        context.budget.spend_bytes(text.len())?;
        return Ok(Value::from_node(&tree));
    }
    let Reading { documents, error, .. } = read(context, text, json::read)?;
    let root = &documents[0];
    Ok(match (error, wanted.mismatch(root)) {
        (Some(error), _) if !json::is_out_of_range(&error) => {
            wanted.holding(noted(context, text, error.message, Some(error.range.start)))
        }
        (_, Some(mismatch)) => wanted.holding(noted(context, text, mismatch, None)),
        (Some(error), None) => {
            let value = Value::from_decoded(root);
            let Some(map) = value.as_map() else { return Ok(wanted.holding(error.message)) };
            map.insert("Error", error.message);
            value
        }
        (None, None) if !root.is_null() => {
            let value = Value::from_decoded(root);
            if let Some((known, tree)) = known.zip(value.untouched()) {
                known.borrow_mut().note_tree(text, tree);
            }
            value
        }
        (None, None) if wanted == Wanted::Map => Map::nil().into(),
        (None, None) => List::nil(ListType::Any).into(),
    })
}

fn must_from_json(context: &Context, text: &Text) -> Result<Value, Fault> {
    let reading = read(context, text, json::read)?;
    match reading.error {
        Some(error) => Err(Fault::new(error.message)),
        None => Ok(reading.root().map_or(Value::NIL, Value::from_decoded)),
    }
}

fn from_toml(context: &Context, text: &Text) -> Result<Value, Fault> {
    let reading = read(context, text, toml::read)?;
    Ok(match reading.error {
        Some(error) => {
            // A traced render reports the failure itself.
            if !context.settings.traced {
                context.note_difference("`fromToml` failed, and Helm words its `Error` otherwise");
            }
            Wanted::Map.holding(noted(context, text, error.message, Some(error.range.start)))
        }
        None => reading.root().map_or(Value::NIL, |root| toml_value(context, text, root)),
    })
}

/// With the types that Go's decoder gives.
fn toml_value(context: &Context, text: &Text, node: &Node) -> Value {
    let inner = |node| toml_value(context, text, node);
    match node.content() {
        Content::Map(_) => {
            let entries = node.entries().iter().map(|it| (it.name().clone(), inner(&it.value)));
            entries.collect::<Map>().into()
        }
        Content::List(items) => {
            let are_tables = items.first().is_some_and(Node::is_map)
                && text.as_bytes()[node.range()].starts_with(b"[[");
            let tables = ListType::Other("[]map[string]interface {}");
            let go_type = if are_tables { tables } else { ListType::Any };
            List::new(go_type, items.iter().map(inner).collect()).into()
        }
        Content::Scalar(scalar) => {
            if scalar.kind == Type::String && scalar.style == Style::Plain {
                context.note_difference(
                    "`fromToml` gives Helm a time for each date in this text, and helmloupe the \
                     date's spelling; quote the dates to get the same from both",
                );
            }
            Value::from_node(node)
        }
    }
}
