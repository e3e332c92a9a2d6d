//! Whether the API server would take a field that has the right type.
//!
//! Quotes make a string of `for: 5`, and the finding goes. But `"5"` is still no duration.

use std::sync::LazyLock;

use regex::Regex;

use helmloupe_analysis::Analysis;
use helmloupe_kube::Resource;
use helmloupe_kube::schema::{Expected, Schema};
use helmloupe_text::data::{Node, Type};

/// The fields of built-in kinds that hold labels.
const LABELS: &[&str] = &["labels", "matchLabels", "nodeSelector", "selector"];
const PORTS: &[&str] = &["containerPort", "hostPort", "nodePort", "port", "targetPort"];

static LABEL_VALUE: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new("^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$"));

/// How many fields have the right type and are refused all the same, or may be. A fix must not
/// add to them.
pub fn doubtful_fields(analysis: &Analysis) -> usize {
    let in_resource =
        |(resource, schema): (&Resource, Schema<'_>)| count(&resource.node, schema, ["", ""]);
    analysis.schemas().map(in_resource).sum()
}

/// `keys` are the two last on the way to `node`.
fn count(node: &Node, schema: Schema<'_>, keys: [&str; 2]) -> usize {
    let in_items = node.items().iter().map(|item| count(item, schema.item(), keys));
    let in_entries = node.effective_entries().into_iter().filter_map(|entry| {
        let name = entry.name().as_str()?;
        Some(count(&entry.value, schema.field(name)?, [keys[1], name]))
    });
    let is_doubtful = !node.is_null()
        && node.as_scalar().is_some()
        && schema.expected().accepts(node)
        && match schema {
            Schema::Custom(schema) => !meets(node, schema),
            _ if schema.expected() == Expected::Anything => false,
            _ => !meets_built_in(node, keys),
        };
    usize::from(is_doubtful) + in_items.chain(in_entries).sum::<usize>()
}

fn meets_built_in(node: &Node, keys: [&str; 2]) -> bool {
    let text = node.text().to_str();
    match (keys, node.kind().and_then(Type::number)) {
        ([map, _], _) if LABELS.contains(&map) => {
            LABEL_VALUE.as_ref().is_ok_and(|it| it.is_match(&text))
        }
        (["metadata", "name" | "namespace"], _) => !text.contains(|it: char| it.is_whitespace()),
        ([_, key], Some(number)) if PORTS.contains(&key) => (0.0..=65535.0).contains(&number),
        _ => true,
    }
}

/// What is not evaluated here, such as a rule in CEL or a string's format, is not known to be met.
fn meets(node: &Node, schema: &Node) -> bool {
    let (text, number) = (node.text().to_str(), node.kind().and_then(Type::number));
    let length = number.is_none().then(|| text.chars().count() as f64);
    let is_set = |flag| schema.get(flag).and_then(Node::kind) == Some(Type::Bool(true));
    schema.entries().iter().all(|entry| {
        let limit = entry.value.kind().and_then(Type::number);
        match &*entry.name().to_str() {
            "enum" => entry.value.items().iter().any(|it| it.means_the_same(node)),
            "pattern" if number.is_none() => {
                Regex::new(&entry.value.text().to_str()).is_ok_and(|it| it.is_match(&text))
            }
            "minimum" if number == limit => !is_set("exclusiveMinimum"),
            "maximum" if number == limit => !is_set("exclusiveMaximum"),
            "minimum" => number.is_none() || number > limit,
            "maximum" => number.is_none() || number < limit,
            "minLength" => length.is_none() || length >= limit,
            "maxLength" => length.is_none() || length <= limit,
            "multipleOf" => number.zip(limit).is_none_or(|(number, step)| number % step == 0.0),
            "format" => number.is_some(),
            "x-kubernetes-validations" => false,
            _ => true,
        }
    })
}
