//! From toml_edit's document to our tree.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike, Value};

use super::strings;
use crate::{ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node, Style, Type};

pub fn read(text: &Text) -> Reading {
    let bytes = text.as_bytes();
    let (root, error) = match parse(text, bytes.len()) {
        Ok(root) => (Some(root), None),
        Err(error) => (parse(text, text.line_around(error.range.start).start).ok(), Some(error)),
    };
    let (documents, comments) = (root.into_iter().collect(), strings::comments(bytes));
    Reading { documents, comments, expansions: Vec::new(), error }
}

/// Reads the first `length` bytes.
fn parse(text: &Text, length: usize) -> Result<Node, ParseError> {
    let source = std::str::from_utf8(&text.as_bytes()[..length]).map_err(|error| {
        refusal(text, "invalid UTF-8", error.valid_up_to()..error.valid_up_to() + 1)
    })?;
    let document = Document::parse(source)
        .map_err(|error| refusal(text, error.message(), error.span().unwrap_or_default()))?;
    table(text, document.as_table(), 0..length, 1)
}

fn refusal(text: &Text, problem: &str, range: Range<usize>) -> ParseError {
    ParseError::new(format!("toml: line {}: {problem}", text.line_at(range.start)), range)
}

/// A table may be spelt in several places, and its range spans them all.
fn table(
    text: &Text,
    table: &dyn TableLike,
    mut range: Range<usize>,
    depth: usize,
) -> Result<Node, ParseError> {
    let mut entries = Vec::new();
    for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
        let key = strings::string(text, key.span().unwrap_or_default());
        let value = self::item(text, item, item.span().unwrap_or(key.range()), depth)?;
        range = spanning(&spanning(&range, &key), &value);
        entries.push(Entry::new(key, value));
    }
    Ok(Node::map(entries, range))
}

fn spanning(range: &Range<usize>, node: &Node) -> Range<usize> {
    range.start.min(node.range().start)..range.end.max(node.range().end)
}

fn deeper(text: &Text, range: &Range<usize>, depth: usize) -> Result<usize, ParseError> {
    if depth >= DEEPEST_NESTING {
        return Err(refusal(
            text,
            &format!("nested more than {DEEPEST_NESTING} deep"),
            range.clone(),
        ));
    }
    Ok(depth + 1)
}

fn item(text: &Text, item: &Item, range: Range<usize>, depth: usize) -> Result<Node, ParseError> {
    let depth = deeper(text, &range, depth)?;
    match item {
        Item::None => Ok(Node::null(range)),
        Item::Value(inner) => value(text, inner, range, depth),
        Item::Table(inner) => table(text, inner, range, depth),
        Item::ArrayOfTables(tables) => {
            let depth = deeper(text, &range, depth)?;
            let tables = tables.iter().map(|t| table(text, t, t.span().unwrap_or_default(), depth));
            let tables: Vec<_> = tables.collect::<Result<_, _>>()?;
            let range = tables.iter().fold(range, |range, table| spanning(&range, table));
            Ok(Node::list(tables, range))
        }
    }
}

fn value(
    text: &Text,
    spelt: &Value,
    range: Range<usize>,
    depth: usize,
) -> Result<Node, ParseError> {
    let kind = match spelt {
        Value::String(_) => return Ok(strings::string(text, range)),
        Value::InlineTable(inner) => return table(text, inner, range, depth),
        Value::Array(items) => {
            let depth = deeper(text, &range, depth)?;
            let items = items.iter().map(|i| value(text, i, i.span().unwrap_or_default(), depth));
            return Ok(Node::list(items.collect::<Result<_, _>>()?, range));
        }
        Value::Integer(int) => Type::Int(*int.value()),
        Value::Float(float) => Type::Float(*float.value()),
        Value::Boolean(bool) => Type::Bool(*bool.value()),
        Value::Datetime(_) => Type::String,
    };
    Ok(Node::scalar(text.slice(range.clone()), kind, Style::Plain, range))
}
