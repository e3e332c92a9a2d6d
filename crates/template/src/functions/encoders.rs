//! `toYaml`, `toJson`, `toToml` and their kin.
//!
//! Where the encoder refuses a value, the `must` forms fail the render. The others print nothing,
//! except for `toToml`, which prints the error, and `toRawJson`, which fails too.

use std::cell::RefCell;

use self::Format::{Json, PrettyYaml, Toml, Yaml};
use super::compact_json::CompactJson;
use crate::limits::check_length;
use crate::{Context, Fault, Helm, Kind, Map, Value};
use helmloupe_formats::json::{self, Layout};
use helmloupe_formats::toml::{self, Floats};
use helmloupe_formats::yaml;
use helmloupe_text::Text;
use helmloupe_text::data::Node;
use helmloupe_text::text;

functions! {
    "toYaml" => Encode, |c: &Context, value: &Value| Yaml.lenient(c, value);
    "mustToYaml" => Encode, |c: &Context, value: &Value| Yaml.strict(c, value);
    "toYamlPretty" => Encode, |c: &Context, value: &Value| PrettyYaml.lenient(c, value);
    "toJson" => Encode, |c: &Context, value: &Value| Json(Layout::COMPACT).lenient(c, value);
    "mustToJson" => Encode, |c: &Context, value: &Value| Json(Layout::COMPACT).strict(c, value);
    "toPrettyJson" => Encode, |c: &Context, value: &Value| Json(Layout::PRETTY).lenient(c, value);
    "mustToPrettyJson" => Encode,
        |c: &Context, value: &Value| Json(Layout::PRETTY).strict(c, value);
    "toRawJson" | "mustToRawJson" => Encode,
        |c: &Context, value: &Value| Json(Layout::RAW).strict(c, value);
    "toToml" => Encode, |c: &Context, value: &Value| Toml.lenient(c, value);
    "mustToToml" => Encode, |c: &Context, value: &Value| Toml.strict(c, value);
}

#[derive(Clone, Copy)]
enum Format {
    Yaml,
    PrettyYaml,
    Json(Layout),
    Toml,
}

impl Format {
    fn strict(self, context: &Context, value: &Value) -> Result<Text, Fault> {
        self.encode(context, value)?.map_err(Fault::new)
    }

    fn lenient(self, context: &Context, value: &Value) -> Result<Text, Fault> {
        let instead = |error| if matches!(self, Toml) { error } else { Text::EMPTY };
        Ok(self.encode(context, value)?.unwrap_or_else(instead))
    }

    /// The text, or the encoder's error.
    fn encode(self, context: &Context, value: &Value) -> Result<Result<Text, Text>, Fault> {
        let encoded = match self {
            Yaml => yaml::emit_checked(&tree(value)?).map(without_last_break).map_err(in_half),
            PrettyYaml => Ok(without_last_break(yaml::emit_pretty(&tree(&nil_as_empty(value))?))),
            // These need no look ahead, since they stop just past the limits.
            Json(Layout::COMPACT) if !context.settings.traced => {
                context.cache::<RefCell<CompactJson>>().borrow_mut().encode(value)?
            }
            Json(layout) => json::emit(&value.to_node()?, layout),
            Toml if value.is_nil() => {
                return Err(Fault::new("reflect: call of reflect.Value.Type on zero Value"));
            }
            Toml => {
                let helm3 = context.settings.helm == Helm::V3;
                let floats = if helm3 { Floats::InFull } else { Floats::WithExponent };
                toml::emit(&tree(&nil_as_empty(value))?, floats).map_err(Text::from)
            }
        };
        if let Ok(text) = &encoded {
            context.budget.spend_text(text)?;
        }
        Ok(encoded)
    }
}

fn tree(value: &Value) -> Result<Node, Fault> {
    let node = value.to_node()?;
    check_tree(&node).map(|()| node)
}

/// Refuses a tree that is too large to write out. Its parts may be shared, so it can be far
/// larger than the memory that it takes.
pub(super) fn check_tree(node: &Node) -> Result<(), Fault> {
    fn add(node: &Node, depth: usize, total: &mut usize) -> Result<(), Fault> {
        *total += node.text().len() + 2 * depth;
        check_length(*total)?;
        let entries = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]);
        node.items().iter().chain(entries).try_for_each(|inner| add(inner, depth + 1, total))
    }
    add(node, 0, &mut 0)
}

/// Names the half of `toYaml` that failed.
fn in_half(error: Text) -> Text {
    if error.as_bytes().starts_with(b"json:") {
        text!["error marshaling into JSON: ", error]
    } else {
        text!["error converting JSON to YAML: ", error]
    }
}

fn without_last_break(text: Text) -> Text {
    match text.as_bytes() {
        [rest @ .., b'\n'] => text.slice(0..rest.len()),
        _ => text,
    }
}

/// Only JSON tells a nil map or list from an empty one.
fn nil_as_empty(value: &Value) -> Value {
    match &value.kind {
        Kind::Map(map) if map.is_nil() => Map::new().into(),
        Kind::List(list) if list.is_nil() => Vec::<Value>::new().into(),
        _ => value.clone(),
    }
}
