//! What the charts' `values.schema.json` files say about a path.

use serde_json::Value;

use helmloupe_helm::chart::Chart;
use helmloupe_text::{Segment, ValuePath};

/// How many `$ref`s and `allOf`s are followed in a row. A schema may refer to itself.
const DEEPEST_REFERENCE: usize = 6;

/// Each schema, under the prefix of its chart.
#[derive(Default)]
pub struct Schemas(Vec<(ValuePath, Value)>);

impl Schemas {
    pub fn of(charts: &[&Chart]) -> Self {
        let parse = |chart: &&Chart| {
            Some((chart.prefix().clone(), with_documents(chart.schema()?.file.bytes(), chart)?))
        };
        Self(charts.iter().filter_map(parse).collect())
    }

    pub fn keys(&self, map: &ValuePath) -> impl Iterator<Item = &String> {
        self.at(map)
            .into_iter()
            .filter_map(|it| it["properties"].as_object())
            .flat_map(|it| it.keys())
    }

    pub fn description(&self, path: &ValuePath) -> Option<&str> {
        self.at(path).into_iter().find_map(|it| it["description"].as_str())
    }

    /// The values that it lists as allowed.
    pub fn choices(&self, path: &ValuePath) -> Vec<Value> {
        let mut choices = Vec::new();
        for part in self.at(path) {
            choices.extend(
                part["enum"].as_array().into_iter().flatten().chain(part.get("const")).cloned(),
            );
            if part["type"] == "boolean" {
                choices.extend([true, false].map(Value::from));
            }
        }
        choices
    }

    fn at(&self, path: &ValuePath) -> Vec<&Value> {
        let mut found = Vec::new();
        for (prefix, root) in self.0.iter().filter(|(prefix, _)| path.starts_with(prefix)) {
            let mut parts = alternatives(root, &root[0], 0);
            for segment in path.segments().split_off(prefix.ancestors().count()) {
                let inner = parts.into_iter().filter_map(|part| match segment {
                    Segment::Key(key) => {
                        part["properties"].get(&**key).or(part.get("additionalProperties"))
                    }
                    Segment::Index(_) => part.get("items"),
                });
                parts = inner.flat_map(|part| alternatives(root, part, 0)).collect();
            }
            found.extend(parts);
        }
        found
    }
}

/// A schema with the documents that it refers to and that the chart has a copy of. They stand in a
/// list, the schema first, and every `$ref` points into that.
fn with_documents(schema: &[u8], chart: &Chart) -> Option<Value> {
    let mut documents = vec![serde_json::from_slice::<Value>(schema).ok()?];
    let mut urls = vec![documents[0]["$id"].as_str().unwrap_or_default().to_owned()];
    let mut done = 0;
    while done < documents.len() {
        let mut document = documents[done].take();
        each_reference(&mut document, &mut |reference| {
            let (url, pointer) = reference.split_once('#').unwrap_or((reference, ""));
            let url = match urls[done].rsplit_once('/') {
                _ if url.is_empty() => urls[done].clone(),
                Some((folder, _)) if !url.contains("://") => format!("{folder}/{url}"),
                _ => url.to_owned(),
            };
            let at = urls.iter().position(|known| *known == url).unwrap_or_else(|| {
                let copy = chart
                    .bundled_schema(&url)
                    .and_then(|it| serde_json::from_slice(it.bytes()).ok());
                documents.push(copy.unwrap_or_default());
                urls.push(url);
                urls.len() - 1
            });
            *reference = format!("#/{at}{pointer}");
        });
        documents[done] = document;
        done += 1;
    }
    Some(documents.into())
}

fn each_reference(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::Object(map) => map.iter_mut().for_each(|entry| match entry {
            (key, Value::String(reference)) if key == "$ref" => visit(reference),
            (_, inner) => each_reference(inner, visit),
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| each_reference(item, visit)),
        _ => {}
    }
}

/// A schema, and those that it refers to or is made of.
fn alternatives<'a>(root: &'a Value, schema: &'a Value, depth: usize) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let parts = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| schema[it].as_array());
    let others = parts.flatten().chain(referred).filter(|_| depth < DEEPEST_REFERENCE);
    [schema].into_iter().chain(others.flat_map(|it| alternatives(root, it, depth + 1))).collect()
}
