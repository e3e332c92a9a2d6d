//! Maps. Where Go's order is random, ours is that of the keys.

use super::{Outcome, Rest};
use crate::{Context, Fault, Map, MapType, Value};
use helmloupe_text::{Origin, Text};

functions! {
    "dict" => Move, dict;
    "get" => Move, |context: &Context, map: Map, key: &Text| {
        context.fetch(&map, key).unwrap_or_else(|missing| Value::from("").with_origin(missing))
    };
    "set" => Move, set;
    "unset" => Move, |map: Map, key: &Text| {
        map.remove(key);
        map
    };
    "hasKey" => Move, has_key;
    "pluck" => Move, |context: &Context, key: &Text, Rest(maps): Rest<Map>| {
        maps.iter().filter_map(|map| context.fetch(map, key).ok()).collect::<Vec<_>>()
    };
    "keys" => Move, |Rest(maps): Rest<Map>| {
        maps.iter().flat_map(Map::entries).map(|(key, _)| key).collect::<Vec<_>>()
    };
    "values" => Move, |map: Map| map.entries().into_iter().map(|(_, value)| value).collect::<Vec<_>>();
    "pick" => Move, pick;
    "omit" => Move, omit;
    "dig" => Move, dig;
}

fn dict(keys_and_values: &[Value]) -> Result<Map, Fault> {
    let map = Map::with_capacity(keys_and_values.len().div_ceil(2));
    for pair in keys_and_values.chunks(2) {
        map.insert(pair[0].to_text()?, pair.get(1).cloned().unwrap_or_else(|| "".into()));
    }
    Ok(map)
}

fn set(context: &Context, map: Map, key: &Text, value: &Value) -> Result<Map, Fault> {
    if map.is_nil() {
        return Err(Fault::new("assignment to entry in nil map"));
    }
    context.write(&map, key.clone(), value.clone());
    Ok(map)
}

fn has_key(context: &Context, map: Map, key: &Text) -> Value {
    let (found, origin) = match context.fetch(&map, key) {
        Ok(value) => (true, value.origin),
        Err(missing) => (false, missing),
    };
    let origin = origin.filter(|_| context.settings.traced);
    Value::from(found).with_origin(Origin::derived("hasKey", &origin))
}

fn pick(map: Map, Rest(keys): Rest<&Text>) -> Map {
    keys.into_iter().filter_map(|key| Some((key, map.get(key.as_bytes())?))).collect()
}

fn omit(map: Map, Rest(keys): Rest<&Text>) -> Map {
    let kept = Map::with_origin(map.origin().cloned());
    for (key, value) in map.unsorted_entries().into_iter().filter(|(key, _)| !keys.contains(&key)) {
        kept.insert(key, value);
    }
    kept
}

fn dig(context: &Context, arguments: &[Value]) -> Outcome {
    let [keys @ .., default, map] = arguments else { return Err(too_few_to_dig()) };
    if keys.is_empty() {
        return Err(too_few_to_dig());
    }
    let mismatch = |value: &Value, expected: &str| {
        let actual = if value.is_nil() { "nil" } else { value.type_name() };
        let cause = format!("interface conversion: interface {{}} is {actual}, not {expected}");
        Fault::new(cause).about(value.path())
    };
    let keys = keys.iter().map(|key| key.as_text().ok_or_else(|| mismatch(key, "string")));
    let mut value = map.clone();
    for key in keys.collect::<Result<Vec<_>, _>>()? {
        // Sprig asserts the exact type, so `.Values` itself is refused.
        let map = value.as_map().filter(|map| map.go_type() == MapType::Any);
        let map = map.ok_or_else(|| mismatch(&value, MapType::Any.name()))?;
        let Some(inner) = map.get(key.as_bytes()) else {
            let missing = Value::NIL.with_origin(context.note_miss(map.origin(), key));
            return Ok(context.fall_back("dig", &[missing], default.clone()));
        };
        value = inner;
    }
    context.note_read(&value);
    Ok(value)
}

fn too_few_to_dig() -> Fault {
    Fault::new("dig needs at least three arguments")
}
