//! The schemas of the commonest custom kinds, for when no definition is at hand.
//!
//! `scripts/kubernetes_tables.py` makes both files. A schema is parsed when it is first needed.

use std::sync::{LazyLock, OnceLock};

use helmloupe_formats::json;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node};

/// An API version, a kind and the number of its schema on each line.
static KINDS: LazyLock<Vec<(&str, &str, &str)>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut words = line.split(' ');
        Some((words.next()?, words.next()?, words.next()?))
    };
    include_str!("kinds.txt").lines().filter_map(row).collect()
});

/// A line, and its tree once that is needed.
type Row = (&'static str, OnceLock<Option<Node>>);

/// One schema a line. Where a schema belongs, it has the number of that one's line.
static SCHEMAS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    include_str!("schemas.jsonl").lines().map(|line| (line, OnceLock::new())).collect()
});

/// Each API version and kind, and its schema's line.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    KINDS.iter().copied()
}

pub fn schema(api_version: &str, kind: &str) -> Option<Node> {
    on_line(kinds().find(|row| (row.0, row.1) == (api_version, kind))?.2)
}

fn on_line(number: &str) -> Option<Node> {
    let (line, parsed) = SCHEMAS.get(number.parse::<usize>().ok()?)?;
    parsed.get_or_init(|| Some(changed(json::read(&Text::plain(line)).root()?, keyword))).clone()
}

fn changed(map: &Node, change: fn(&Entry) -> Option<Node>) -> Node {
    let entry = |it: &Entry| change(it).map_or_else(|| it.clone(), |value| it.with_value(value));
    map.with_content(Content::Map(map.entries().iter().map(entry).collect()))
}

fn keyword(entry: &Entry) -> Option<Node> {
    let referred = |entry: &Entry| on_line(entry.value.as_str()?);
    match entry.name().as_bytes() {
        b"properties" => Some(changed(&entry.value, referred)),
        b"items" | b"additionalProperties" => referred(entry),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_a_schema_whose_references_all_resolve() {
        for (api_version, kind, _) in kinds() {
            let schema = schema(api_version, kind).expect(kind);
            let spec = schema.at(&["properties", "spec"]).expect(kind);
            assert_eq!(spec.get("type").and_then(Node::as_str), Some("object"), "{kind}");
        }
        for number in 0..SCHEMAS.len() {
            let schema = on_line(&number.to_string()).unwrap();
            let properties = schema.get("properties").map_or(&[][..], Node::entries);
            assert!(
                properties.iter().map(|it| &it.value).chain(schema.get("items")).all(Node::is_map)
            );
        }
    }
}
