//! go-yaml also reads UTF-16, if a byte order mark announces it.

use std::ops::Range;

use super::cursor::BYTE_ORDER_MARK;
use crate::decoded::Decoded;
use crate::{ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node};

/// What `read` makes of `text` as UTF-8, in the places of `text`; `None` if it is not UTF-16.
pub fn read(text: &Text, read: impl Fn(&Text) -> Reading) -> Option<Reading> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match text.as_bytes() {
        [0xFF, 0xFE, rest @ ..] => (u16::from_le_bytes, rest),
        [0xFE, 0xFF, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return None,
    };
    let mut decoded = Decoded::default();
    decoded.put(BYTE_ORDER_MARK, 0);
    let mut at = 2;
    let units = rest.as_chunks().0.iter().copied().map(unit);
    for character in char::decode_utf16(units).map_while(Result::ok) {
        decoded.put(character.encode_utf8(&mut [0; 4]), at);
        at += 2 * character.len_utf16();
    }
    let place = |offset| if offset < decoded.len() { decoded.place(offset) } else { at };
    let moved = |range: Range<usize>| place(range.start)..place(range.end);
    let reading = read(&decoded.text(text));
    let broken = ParseError::new("yaml: incomplete UTF-16 character", at..text.len().min(at + 2));
    let error = reading.error.map(|error| ParseError::new(error.message, moved(error.range)));
    Some(Reading {
        documents: reading.documents.iter().map(|root| relocate(root, &moved)).collect(),
        comments: reading.comments.into_iter().map(moved).collect(),
        expansions: Vec::new(),
        error: (at < text.len()).then_some(broken).or(error),
    })
}

fn relocate(node: &Node, moved: &impl Fn(Range<usize>) -> Range<usize>) -> Node {
    let content = match node.content() {
        Content::Scalar(_) => node.content().clone(),
        Content::List(items) => Content::List(items.iter().map(|i| relocate(i, moved)).collect()),
        Content::Map(entries) => {
            let entry = |entry: &Entry| {
                let (key, value) = (relocate(&entry.key, moved), relocate(&entry.value, moved));
                Entry::new(key, value).merged_if(entry.merged)
            };
            Content::Map(entries.iter().map(entry).collect())
        }
    };
    let relocated = Node::new(content, moved(node.range()));
    if node.is_anchored() { relocated.anchored() } else { relocated }
}
