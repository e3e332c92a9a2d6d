//! The keys that a chart knows, and what its values files and schemas say about each.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::sandbox::YamlLine;
use helmloupe_helm::chart::{Chart, Helm};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Segment, ValuePath};

/// How many `$ref`s and `allOf`s are followed in a row. A schema may refer to itself.
const DEEPEST_REFERENCE: usize = 6;

#[derive(Default)]
pub struct Catalog {
    chart: Option<Arc<Chart>>,
    /// Each schema, under the prefix of its chart.
    schemas: OnceLock<Vec<(ValuePath, Value)>>,
}

/// A key that may be set in some map.
#[derive(Clone, Default)]
pub struct Candidate {
    pub name: String,
    pub default: Option<Node>,
    pub comment: String,
}

impl Catalog {
    pub fn of(chart: Option<&Arc<Chart>>) -> Self {
        Self { chart: chart.cloned(), schemas: OnceLock::new() }
    }

    pub fn is_of(&self, chart: Option<&Arc<Chart>>) -> bool {
        self.chart.as_ref().map(Arc::as_ptr) == chart.map(Arc::as_ptr)
    }

    fn charts(&self) -> Vec<&Chart> {
        self.chart.as_ref().map(|chart| chart.all()).unwrap_or_default()
    }

    /// The keys of the map at a path, by name.
    pub fn keys(&self, map: &ValuePath) -> Vec<Candidate> {
        let mut names = BTreeMap::new();
        for chart in self.charts().into_iter().filter(|chart| chart.prefix().parent() == Some(map))
        {
            names.insert(chart.name().to_owned(), None);
        }
        for entry in self.defaults(map).iter().rev().flat_map(|node| node.entries()) {
            names.insert(entry.name().to_str().into_owned(), Some(entry.value.clone()));
        }
        for properties in
            self.schemas(map).into_iter().filter_map(|it| it["properties"].as_object())
        {
            properties.keys().for_each(|name| _ = names.entry(name.clone()).or_default());
        }
        let candidate = |(name, default): (String, _)| Candidate {
            comment: self.comment(&map.key(&name)),
            name,
            default,
        };
        names.into_iter().map(candidate).collect()
    }

    /// What the chart says about a value. It may be empty.
    pub fn comment(&self, path: &ValuePath) -> String {
        let in_values = self.defaults(path).into_iter().filter_map(comment_on);
        let in_schema = || {
            let described =
                self.schemas(path).into_iter().find_map(|it| it["description"].as_str());
            described.unwrap_or_default().to_owned()
        };
        in_values.into_iter().find(|comment| !comment.is_empty()).unwrap_or_else(in_schema)
    }

    /// The defaults for a path, the outermost chart's first.
    fn defaults(&self, path: &ValuePath) -> Vec<&Node> {
        let charts = self.charts().into_iter();
        let default = |chart| {
            let below = below(path, Chart::prefix(chart))?.into_iter().cloned().collect();
            Chart::defaults(chart, Helm::default()).at_path(&below)
        };
        charts.filter_map(default).collect()
    }

    /// The parts of the schemas that apply to a path.
    fn schemas(&self, path: &ValuePath) -> Vec<&Value> {
        let parse = |chart: &Chart| {
            let schema = serde_json::from_slice(chart.schema()?.file.bytes()).ok()?;
            Some((chart.prefix().clone(), schema))
        };
        let all =
            self.schemas.get_or_init(|| self.charts().into_iter().filter_map(parse).collect());
        let mut found = Vec::new();
        for (prefix, root) in all {
            let Some(segments) = below(path, prefix) else { continue };
            found.extend(segments.into_iter().fold(
                alternatives(root, root, 0),
                |parts, segment| {
                    let inner = parts.into_iter().filter_map(|part| match segment {
                        Segment::Key(key) => {
                            part["properties"].get(&**key).or(part.get("additionalProperties"))
                        }
                        Segment::Index(_) => part.get("items"),
                    });
                    inner.flat_map(|part| alternatives(root, part, 0)).collect()
                },
            ));
        }
        found
    }
}

fn below<'a>(path: &'a ValuePath, prefix: &ValuePath) -> Option<Vec<&'a Segment>> {
    path.starts_with(prefix).then(|| path.segments().split_off(prefix.ancestors().count()))
}

/// A schema, and those that it refers to or is made of.
fn alternatives<'a>(root: &'a Value, schema: &'a Value, depth: usize) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let parts = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| schema[it].as_array());
    let others = parts.flatten().chain(referred).filter(|_| depth < DEEPEST_REFERENCE);
    [schema].into_iter().chain(others.flat_map(|it| alternatives(root, it, depth + 1))).collect()
}

/// The comment right above a default's key, or else the one beside it.
fn comment_on(node: &Node) -> Option<String> {
    let key = node.origin().and_then(Origin::value)?.key_span.as_ref()?;
    let (file, number) = (&key.file, key.start().line);
    let own = YamlLine::of(file, number);
    let above = (1..number).rev().map(|number| YamlLine::of(file, number));
    let above = above.take_while(|line| line.is_blank() && line.indent() <= own.indent());
    let mut comments = Vec::from_iter(above.map_while(|line| line.comment));
    comments.extend(own.comment.clone().filter(|_| comments.is_empty()));
    let lines =
        comments.into_iter().rev().map(|range| String::from_utf8_lossy(&file.bytes()[range]));
    let lines = lines.map(|line| without_markup(&line).to_owned()).filter(|line| !line.is_empty());
    Some(Vec::from_iter(lines).join("\n"))
}

/// Leaves out `#`, helm-docs' `--` and Bitnami's `@param NAME`.
fn without_markup(comment: &str) -> &str {
    let text = comment.trim_start_matches('#').trim();
    let described = text.strip_prefix("@param ").and_then(|rest| Some(rest.split_once(' ')?.1));
    described.or(text.strip_prefix("-- ")).unwrap_or(text)
}
