//! Choosing between values, and Helm's ways of refusing them.

use super::Outcome;
use crate::{Context, ErrorKind, Fault, Map, Value};
use helmloupe_text::Text;

functions! {
    "default" => Move, default;
    "coalesce" => Move, coalesce;
    "empty" => Inspect, |value: &Value| !value.is_true();
    "all" => Inspect, |values: &[Value]| values.iter().all(Value::is_true);
    "any" => Inspect, |values: &[Value]| values.iter().any(Value::is_true);
    "ternary" => Move, |yes: &Value, no: &Value, condition: bool| if condition { yes } else { no }.clone();
    "required" => Move, required;
    "fail" => Move, |message: &Text| -> Outcome { Err(Fault::of_kind(ErrorKind::Refused, message)) };
    "lookup" => Move, lookup;
}

fn default(context: &Context, stand_in: &Value, given: &[Value]) -> Value {
    match given.first() {
        Some(value) if value.is_true() => value.clone(),
        _ => context.fall_back("default", &given[..given.len().min(1)], stand_in.clone()),
    }
}

fn coalesce(context: &Context, values: &[Value]) -> Value {
    let first = values.iter().position(Value::is_true).unwrap_or(values.len());
    context.fall_back(
        "coalesce",
        &values[..first],
        values.get(first).cloned().unwrap_or(Value::NIL),
    )
}

fn required(message: &Text, value: &Value) -> Outcome {
    if value.is_nil() || value.as_text().is_some_and(Text::is_empty) {
        return Err(Fault::of_kind(ErrorKind::Refused, message));
    }
    Ok(value.clone())
}

fn lookup(context: &Context, version: &Text, kind: &Text, namespace: &Text, name: &Text) -> Value {
    let [version, kind, namespace, name] = [version, kind, namespace, name].map(Text::to_str);
    let found = (context.settings.lookup)(&version, &kind, &namespace, &name);
    found.map_or_else(|| Map::new().into(), |node| Value::from_node(&node))
}
