//! Building the tree of a format that is made of statements.

use super::stretch::Stretch;
use super::{ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// A list of `words`, if there are any, that spans them all.
pub fn statement(words: Vec<Node>) -> Option<Node> {
    let start = words.first()?.range().start;
    let end = words.iter().map(|word| word.range().end).max()?;
    Some(Node::list(words, start..end))
}

/// Reads a format that has one statement a line. `split` adds the words of a line to a list.
pub fn read_by_line(
    text: &Text,
    split: fn(Stretch, &mut Vec<Node>, &mut Reading) -> Result<(), ParseError>,
) -> Reading {
    let (mut reading, mut statements) = (Reading::default(), Vec::new());
    for line in Stretch::whole(text).lines() {
        let mut words = Vec::new();
        reading.error = split(line, &mut words, &mut reading).err();
        statements.extend(statement(words));
        if reading.error.is_some() {
            break;
        }
    }
    Reading { documents: vec![Node::list(statements, 0..text.len())], ..reading }
}

/// C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// Whether `byte` may be part of a variable's name.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
