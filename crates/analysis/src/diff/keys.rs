//! What identifies the items of a list, and where their order matters.

use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// Two items that differ in one of these are two things.
const NAMES: &[&[&str]] = &[
    &["name"],
    &["metadata", "name"],
    &["configMapRef", "name"],
    &["secretRef", "name"],
    &["job_name"],
    &["alert"],
    &["record"],
    &["id"],
    &["key"],
    &["@name"],
    &["@id"],
];

/// Two items that differ in one of these may be one thing, edited.
const TRAITS: &[&str] = &[
    "host",
    "path",
    "secretName",
    "title",
    "receiver",
    "containerPort",
    "port",
    "ip",
    "topologyKey",
    "type",
];

/// Lists whose order matters wherever they stand.
const SEQUENCES: &[&str] = &[
    "args",
    "command",
    "initContainers",
    "envFrom",
    "nameservers",
    "searches",
    "routes",
    "http",
    "steps",
    "stages",
    "filters",
    "middlewares",
    "processors",
];

fn scalar<'a>(item: &'a Node, keys: &[&str]) -> Option<&'a Text> {
    item.at(keys).filter(|node| !node.is_null()).map(Node::text).filter(|text| !text.is_empty())
}

/// What an item has under the merge keys of its list.
pub fn merge_key<'a>(keys: &[&str], item: &'a Node) -> Option<Vec<Option<&'a Text>>> {
    scalar(item, &[keys.first()?])?;
    let field = |key: &&str| scalar(item, &[key]).filter(|it| *key != "protocol" || **it != "TCP");
    Some(keys.iter().map(field).collect())
}

/// A map's name, the flag of `--flag=value`, or the variable of `NAME=value`.
pub fn name(item: &Node) -> Option<Text> {
    let Some(word) = item.as_str() else {
        return NAMES.iter().find_map(|keys| scalar(item, keys)).cloned();
    };
    let end = word.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let is_named = match end {
        // A lone `=` at the end is the padding of base64.
        Some(end) => {
            end > 0 && word[end..].starts_with('=') && !word[end..].trim_matches('=').is_empty()
        }
        None => word.starts_with('-'),
    };
    is_named.then(|| item.text().slice(0..end.unwrap_or(word.len())))
}

pub fn main_trait(item: &Node) -> Option<Text> {
    match item.as_str() {
        // The arguments of a repeated directive: `Host $host`.
        Some(words) => {
            Some(item.text().slice(0..words.find(' ')?)).filter(|_| !words.contains('\n'))
        }
        None => TRAITS.iter().find_map(|key| scalar(item, &[key])).cloned(),
    }
}

/// What a path calls an item.
pub fn label(item: &Node, position: usize) -> Text {
    let own = scalar(item, &["mountPath"]).cloned().or_else(|| name(item));
    let label = own.or_else(|| main_trait(item).filter(|_| item.is_map()));
    label.filter(|it| !it.is_unstable()).unwrap_or_else(|| position.to_string().into())
}

/// Kubernetes' own lists are sets, but for a few. Of other programs' lists only those of named
/// things are taken to be.
pub fn is_sequence(field: &str, items: &[Node], is_kubernetes: bool) -> bool {
    let is_named = |item: &Node| item.is_map() && name(item).is_some();
    SEQUENCES.contains(&field) || !(is_kubernetes || items.iter().all(is_named))
}

/// Whether it matters which of two env vars comes first.
pub fn are_entangled(one: &Node, other: &Node) -> bool {
    let refers = |from: &Node, to: &Node| {
        let value = scalar(from, &["value"]).zip(scalar(to, &["name"]));
        value.is_some_and(|(value, name)| value.to_str().contains(&format!("$({})", name.to_str())))
    };
    refers(one, other) || refers(other, one) || name(one) == name(other)
}
