//! Files of objects as kustomize reads them: with go-yaml v3, to which `yes` and `on` are strings.

use super::tree::word;
use crate::problem::Problem;
use helmloupe_formats::yaml;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style, Type, locate};
use helmloupe_text::{Text, text};

/// The located documents that are not empty.
pub fn documents(text: &Text) -> Result<Vec<Node>, Problem> {
    let reading = yaml::read_v3(text);
    if let Some(error) = reading.error {
        let span = text.spelt_at(error.range.clone());
        return Err(match error.is_past_a_limit() {
            true => Problem::not_checked(error.message, span),
            false => Problem::refused(error.message, span),
        });
    }
    let is_empty = |it: &Node| it.is_null() || (it.is_map() && it.entries().is_empty());
    let documents = reading.documents.iter().filter(|it| !is_empty(it));
    documents.map(|it| as_json(&locate(it, text))).collect()
}

/// The objects of a file, with the items of a `List` in its place.
pub fn objects(text: &Text) -> Result<Vec<Node>, Problem> {
    let objects = unlisted(documents(text)?);
    let lacks = |it: &Node| match (word(it, &["kind"]), word(it, &["metadata", "name"])) {
        ("", _) => Some("kind"),
        (kind, "") if !kind.ends_with("List") => Some("metadata.name"),
        _ => None,
    };
    match objects.iter().find_map(|it| Some((it, lacks(it)?))) {
        Some((object, field)) => Err(Problem::refused(
            format!("kustomize refuses this document, because it has no `{field}`"),
            object.entries().first().map_or(object, |it| &it.key).place(),
        )),
        None => Ok(objects),
    }
}

pub fn unlisted(documents: Vec<Node>) -> Vec<Node> {
    let inside = |it: Node| match it.get("items") {
        Some(items) if word(&it, &["kind"]).ends_with("List") => unlisted(items.items().to_vec()),
        _ => vec![it],
    };
    documents.into_iter().flat_map(inside).collect()
}

/// What is left of a tree once kustomize has written it as JSON.
fn as_json(node: &Node) -> Result<Node, Problem> {
    Ok(node.with_content(match node.content() {
        Content::Scalar(scalar) if is_date(scalar) => {
            Content::Scalar(Scalar { text: text![&scalar.text, "T00:00:00Z"], ..*scalar })
        }
        Content::Scalar(_) => return Ok(node.clone()),
        Content::List(items) => Content::List(items.iter().map(as_json).collect::<Result<_, _>>()?),
        Content::Map(_) => {
            let entries = node.effective_entries().into_iter().map(entry_as_json);
            Content::Map(entries.collect::<Result<_, _>>()?)
        }
    }))
}

fn entry_as_json(entry: &Entry) -> Result<Entry, Problem> {
    if entry.key.kind() != Some(Type::String) {
        let message =
            text!["kustomize refuses the key `", entry.name(), "`, which is not a string"];
        return Err(Problem::refused(message, entry.key.place()).with_help("put it in quotes"));
    }
    Ok(Entry::new(entry.key.clone(), as_json(&entry.value)?))
}

fn is_date(scalar: &Scalar) -> bool {
    let bytes = scalar.text.as_bytes();
    let digits = |range: std::ops::Range<usize>| bytes[range].iter().all(u8::is_ascii_digit);
    scalar.style == Style::Plain
        && matches!(bytes, [_, _, _, _, b'-', _, _, b'-', _, _])
        && digits(0..4)
        && digits(5..7)
        && digits(8..10)
        && (&b"01"[..]..=b"12").contains(&&bytes[5..7])
        && (&b"01"[..]..=b"31").contains(&&bytes[8..10])
}
