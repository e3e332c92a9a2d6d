//! A label selector. It sees a tree, such as a generator's parameters, as flat labels.

use crate::fields::{Fields, string};
use crate::templating::as_values;
use helmloupe_template::Value;
use helmloupe_text::data::{Content, Entry, Node};

/// `{a: {b: [1]}}` as `{a.b.0: "1"}`.
pub fn flattened(parameters: &Node) -> Node {
    fn add(name: String, node: &Node, flat: &mut Vec<Entry>) {
        let dot = if name.is_empty() { "" } else { "." };
        match node.content() {
            Content::Map(_) => (node.effective_entries().into_iter())
                .for_each(|it| add(format!("{name}{dot}{}", it.name().to_str()), &it.value, flat)),
            Content::List(items) => (items.iter().enumerate())
                .for_each(|(at, item)| add(format!("{name}{dot}{at}"), item, flat)),
            Content::Scalar(_) => {
                let text = Value::from_decoded(&as_values(node)).to_text().unwrap_or_default();
                flat.push(Entry::new(string(name), node.saying(text)));
            }
        }
    }
    let mut flat = Vec::new();
    add(String::new(), parameters, &mut flat);
    Node::map(flat, 0..0)
}

pub fn selects(selector: &Node, parameters: &Node) -> bool {
    let labels = flattened(parameters);
    let label = |name: &str| labels.get(name).map(Node::text);
    let is_equal = |it: &Entry| label(&it.name().to_str()) == Some(it.value.text());
    let holds = |expression: &Node| {
        let value = label(&expression.string("key").unwrap_or_default());
        let is_listed = expression.list("values").iter().any(|it| Some(it.text()) == value);
        match expression.string("operator").as_deref() {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("DoesNotExist") => value.is_none(),
            _ => value.is_some(),
        }
    };
    selector.get("matchLabels").map_or(&[][..], Node::entries).iter().all(is_equal)
        && selector.list("matchExpressions").iter().all(holds)
}
