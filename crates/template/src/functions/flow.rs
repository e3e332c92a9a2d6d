//! What a call adds to the history of its result.

use super::{Call, Outcome};
use crate::limits::Walk;
use crate::{Kind, List, Map, Value};
use helmloupe_text::data::Node;
use helmloupe_text::{Effect, Event, Origin, Text};

/// How a function's result relates to its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Nothing is added: it hands values on (`indent`, `first`), or marks them itself (`b64enc`).
    Move,
    /// It changes text on purpose, keeping the runs: `trim`, `replace`.
    Change,
    /// It spells text for a parser, keeping the runs: `quote`, `toYaml`.
    Encode,
    /// It undoes an encoding, keeping the runs: `fromYaml`.
    Decode,
    /// The result depends on all that the arguments hold: digests, arithmetic, `deepEqual`.
    Derive,
    /// The result depends on the arguments, but not on what is inside a list or map: `len`.
    Inspect,
    /// The result differs from one render to the next.
    Unstable,
}

impl Flow {
    pub fn mark(self, function: &'static str, call: &Call, result: Value) -> Outcome {
        if !matches!(self, Self::Move | Self::Inspect) {
            call.arguments.iter().for_each(|value| call.context.note_whole_read(value));
        }
        let effect = match self {
            Self::Move => return Ok(result),
            Self::Change => Effect::Change,
            Self::Encode => Effect::Encode,
            Self::Decode => Effect::Decode,
            Self::Derive | Self::Inspect | Self::Unstable => {
                return Ok(match self.dependencies(function, call.arguments) {
                    Some(origin) => result.throughout(&origin),
                    None => result,
                });
            }
        };
        let mut result = map_texts(result, &|text| text.staged(function, effect));
        if result.as_text().is_some_and(Text::is_empty) && result.origin.is_none() {
            // No byte is left to say which value this was.
            result.origin = call.arguments.last().and_then(|last| last.origins().next().cloned());
        }
        Ok(result)
    }

    fn dependencies(self, function: &'static str, arguments: &[Value]) -> Option<Origin> {
        let mut inside = Vec::new();
        if self != Self::Inspect {
            for value in arguments.iter().filter(|v| matches!(v.kind, Kind::List(_) | Kind::Map(_)))
            {
                // A value too large to walk still depends on the parts that were reached.
                let _ = value.each_part(&mut Walk::default(), &mut |o| inside.push(o.clone()));
            }
        }
        if self == Self::Unstable {
            inside.push(Origin::new(Event::Unstable { function }));
        }
        let inputs = arguments.iter().flat_map(Value::origins).chain(&inside);
        Origin::derived(function, inputs.flat_map(|input| input.passed_over().chain([input])))
    }
}

impl Value {
    /// Gives a computed value, and every string inside it, this one origin.
    pub(crate) fn throughout(self, origin: &Origin) -> Self {
        map_texts(self, &|text| Text::with_origin(text.as_bytes(), Some(origin.clone())))
            .with_origin(Some(origin.clone()))
    }
}

/// Changes the strings and keys of a function's result, which is new and so cannot contain itself.
fn map_texts(value: Value, change: &dyn Fn(Text) -> Text) -> Value {
    let has_parts = |node: &Node| !node.items().is_empty() || !node.entries().is_empty();
    if let Some(mut node) = value.untouched().filter(has_parts) {
        drop(value);
        node.change_origins(change);
        return Value::from_node(&node);
    }
    let kind = match value.kind {
        Kind::String(text) => Kind::String(change(text)),
        Kind::List(list) if !list.is_empty() => {
            let items = list.iter().map(|item| map_texts(item.clone(), change));
            Kind::List(List::new(list.go_type(), items.collect()))
        }
        Kind::Map(map) if !map.is_empty() => {
            let entries = map.unsorted_entries().into_iter();
            let entries = entries.map(|(key, item)| (key, map_texts(item, change)));
            Kind::Map(entries.collect::<Map>().typed(map.go_type()))
        }
        other => other,
    };
    Value { kind, origin: value.origin }
}
