//! Go's built-in ways into a collection, and the methods of `.Values`.

use super::{Call, Outcome};
use crate::{Context, Fault, Kind, Map, MapType, Value};
use helmloupe_formats::yaml;
use helmloupe_text::Text;
use helmloupe_text::text;

functions! {
    "index" => Move, index;
    "len" => Inspect, length;
    "call" => Move, |callee: &Value, _: &[Value]| -> Outcome {
        Err(Fault::new(format!("non-function of type {}", callee.type_name())))
    };
}

fn length(value: &Value) -> Outcome {
    let length = match &value.underlying().kind {
        Kind::String(text) | Kind::Bytes(text) => text.len(),
        Kind::List(list) => list.len(),
        Kind::Map(map) => map.len(),
        Kind::Nil { .. } => return Err(Fault::new("len of nil pointer")),
        _ => return Err(Fault::new(format!("len of type {}", value.type_name()))),
    };
    Ok(Value::int(length as i64))
}

fn index(context: &Context, collection: &Value, keys: &[Value]) -> Outcome {
    if collection.is_nil() {
        return Err(Fault::new("index of untyped nil").about(collection.path()));
    }
    let inside = |outer: &Value, key| {
        let found = match outer.kind {
            Kind::Object(_) => item(context, &outer.underlying(), key),
            _ => item(context, outer, key),
        };
        found.map_err(|fault| fault.about(outer.path()))
    };
    let value = match keys {
        [] => collection.clone(),
        [first, rest @ ..] => {
            rest.iter().try_fold(inside(collection, first)?, |outer, key| inside(&outer, key))?
        }
    };
    context.note_read(&value);
    Ok(value)
}

fn item(context: &Context, collection: &Value, key: &Value) -> Outcome {
    let position = |length: usize| {
        let Some(number) = key.as_integer() else {
            return Err(Fault::new(format!(
                "cannot index slice/array with type {}",
                key.type_name()
            )));
        };
        let at = usize::try_from(number).ok().filter(|at| *at < length);
        at.ok_or_else(|| Fault::new(format!("index out of range: {number}")))
    };
    match (&collection.kind, &key.kind) {
        (Kind::Map(map), Kind::String(key)) => Ok(map.get(key.as_bytes()).unwrap_or_else(|| {
            map.go_type().zero().with_origin(context.note_miss(map.origin(), key))
        })),
        (Kind::Map(_), _) => {
            let cause = format!("value has type {}; should be string", key.type_name());
            Err(Fault::new(cause).about(key.path()))
        }
        (Kind::List(list), _) => Ok(list[position(list.len())?].clone()),
        (Kind::String(text) | Kind::Bytes(text), _) => {
            Ok(Value::new(Kind::Byte(text.as_bytes()[position(text.len())?])))
        }
        (Kind::Nil { .. }, _) => Err(Fault::new("index of nil pointer")),
        _ => Err(Fault::new(format!("can't index item of type {}", collection.type_name()))),
    }
}

pub type Method = fn(&Map, &Call) -> Outcome;

/// A method of `.Values`. It hides a key of the same name.
pub fn values_method(name: &[u8]) -> Option<(&'static str, Method)> {
    Some(match name {
        b"AsMap" => ("AsMap", |map, call| {
            call.invoke(
                || if map.is_empty() { Map::new() } else { map.clone().typed(MapType::Any) },
            )
        }),
        b"Table" => ("Table", |map, call| call.invoke(|path: &Text| table(map, path.as_bytes()))),
        b"PathValue" => ("PathValue", |map, call| call.invoke(|path: &Text| path_value(map, path))),
        b"YAML" => ("YAML", |map, call| {
            let values = Value::from(map.clone());
            call.context.note_whole_read(&values);
            call.invoke(|| values.to_node().map(|node| yaml::emit(&node)))
        }),
        _ => return None,
    })
}

fn table(values: &Map, path: &[u8]) -> Result<Map, Fault> {
    path.split(|byte| *byte == b'.').try_fold(values.clone(), |map, key| {
        let table =
            map.get(key).and_then(|value| Some(value.as_map()?.clone().typed(map.go_type())));
        table.ok_or_else(|| Fault::new(text!["\"", Text::plain(key), "\" is not a table"]))
    })
}

fn path_value(values: &Map, path: &Text) -> Outcome {
    let path = path.as_bytes();
    let (map, key) = match memchr::memrchr(b'.', path) {
        Some(dot) => (table(values, &path[..dot]).ok(), &path[dot + 1..]),
        None => (Some(values.clone()), path),
    };
    let value = map.and_then(|map| map.get(key)).filter(|value| value.as_map().is_none());
    value.ok_or_else(|| Fault::new(text!["\"", Text::plain(key), "\" is not a value"]))
}
