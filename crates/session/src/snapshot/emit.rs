//! The YAML of a snapshot.
//!
//! `toYaml`'s emitter would not do: it folds long lines, and writes a whole config on one line
//! if any of its lines ends in a space. Nor may this format follow Helm when that changes.

use std::fmt::Write;

use helmloupe_formats::yaml;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Type};

/// These come first in a map, and the other keys in the order of their bytes.
const FIRST: &[&str] = &["apiVersion", "kind", "name", "metadata"];
/// YAML looks no further than 1024 characters for the colon of a key.
const LONGEST_PLAIN_KEY: usize = 1000;

pub fn document(root: &Node, out: &mut String) {
    out.push_str("---\n");
    block(root, 0, out);
}

/// Writes a node from the current column on, and ends the line.
fn block(node: &Node, indent: usize, out: &mut String) {
    let pad =
        |at: usize, out: &mut String| out.push_str(&" ".repeat(if at == 0 { 0 } else { indent }));
    match node.content() {
        Content::Scalar(scalar) => self::scalar(scalar, indent, out),
        Content::List(items) if items.is_empty() => out.push_str("[]\n"),
        Content::Map(entries) if entries.is_empty() => out.push_str("{}\n"),
        Content::List(items) => {
            for (at, item) in items.iter().enumerate() {
                pad(at, out);
                out.push_str("- ");
                block(item, indent + 2, out);
            }
        }
        Content::Map(_) => {
            let mut entries = node.sorted_entries();
            entries.sort_by_key(|it| {
                FIRST.iter().position(|key| it.name() == key).unwrap_or(FIRST.len())
            });
            for (at, each) in entries.into_iter().enumerate() {
                pad(at, out);
                entry(each, indent, out);
            }
        }
    }
}

fn entry(entry: &Entry, indent: usize, out: &mut String) {
    let key = word(&entry.name().to_str());
    match key.len() {
        ..=LONGEST_PLAIN_KEY => out.push_str(&key),
        _ => _ = write!(out, "? {key}\n{:indent$}", ""),
    }
    if entry.value.items().is_empty() && entry.value.entries().is_empty() {
        out.push_str(": ");
    } else {
        let _ = write!(out, ":\n{:indent$}  ", "");
    }
    block(&entry.value, indent + 2, out);
}

fn scalar(scalar: &Scalar, indent: usize, out: &mut String) {
    let text = scalar.text.to_str();
    let is_block = text.contains('\n')
        && !text.trim().is_empty()
        && text.chars().all(|c| matches!(c, '\n' | '\t') || is_printable(c));
    let _ = match scalar.kind {
        Type::Null => writeln!(out, "null"),
        Type::Bool(bool) => writeln!(out, "{bool}"),
        Type::Int(number) => writeln!(out, "{number}"),
        Type::Uint(number) => writeln!(out, "{number}"),
        Type::Float(number) => writeln!(out, "{number:?}"),
        Type::String if is_block => return literal(&text, indent, out),
        Type::String => writeln!(out, "{}", word(&text)),
    };
}

fn literal(text: &str, indent: usize, out: &mut String) {
    let start = if text.starts_with([' ', '\t', '\n']) { "2" } else { "" };
    let end = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    let _ = writeln!(out, "|{start}{end}");
    for line in text.split_terminator('\n') {
        let indent = if line.is_empty() { 0 } else { indent };
        let _ = writeln!(out, "{:indent$}{line}", "");
    }
}

fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A string on one line, in quotes if it would otherwise be read as anything else.
fn word(text: &str) -> String {
    let is_itself = || {
        let reading = yaml::read(&Text::plain(text));
        reading.root().is_some_and(|it| it.kind() == Some(Type::String) && it.text() == text)
    };
    let is_simple = |c: char| c.is_ascii_alphanumeric() || "_-./:=@+,;()$%* ".contains(c);
    if text.chars().all(is_simple)
        && !text.starts_with("---")
        && !text.starts_with("...")
        && is_itself()
    {
        return text.to_owned();
    }
    if text.contains(['"', '\\']) && !text.contains('\'') && text.chars().all(is_printable) {
        return format!("'{text}'");
    }
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if is_printable(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use helmloupe_text::data::Style;

    fn string(text: String) -> Node {
        Node::string(text.into(), Style::Plain, 0..0)
    }

    fn tree() -> impl Strategy<Value = Node> {
        let text = || {
            prop_oneof![
                "[a \n\t#:'\"\\\\|-]{0,8}",
                "[0-9.ex_:+<=~ -]{0,5}|yes|null|<<|---",
                "[a\n\r\u{85}\u{2028}é😀\u{0}]{0,4}",
            ]
            .prop_map(string)
        };
        let map = move |value| {
            let entry = (text(), value).prop_map(|(key, value)| Entry::new(key, value));
            prop::collection::vec(entry, 0..4).prop_map(|entries| Node::map(entries, 0..0))
        };
        let any = text().prop_recursive(3, 12, 3, move |inner| {
            let list = prop::collection::vec(inner.clone(), 0..4);
            prop_oneof![list.prop_map(|items| Node::list(items, 0..0)), map(inner)]
        });
        map(any.boxed())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_is_read_back(tree in tree()) {
            let mut written = String::new();
            document(&tree, &mut written);
            let reading = yaml::read_kubernetes(&written.as_str().into());
            prop_assert!(reading.error.is_none(), "{written}");
            prop_assert!(reading.documents[0].means_the_same(&tree), "{written}");
        }
    }
}
