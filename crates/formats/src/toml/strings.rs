//! What toml_edit does not tell: the bytes behind each byte of a string, and where comments are.

use std::ops::Range;

use crate::backslash::{escaped_by, hexadecimal};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Text, TextBuilder};

/// The key or string that is spelt at `range`, which toml_edit has accepted.
pub fn string(source: &Text, range: Range<usize>) -> Node {
    let spelling = source.as_bytes().get(range.clone()).unwrap_or_default();
    let (style, marks) = match spelling {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => (Style::Literal, 3),
        [b'"', ..] => (Style::DoubleQuoted, 1),
        [b'\'', ..] => (Style::SingleQuoted, 1),
        _ => (Style::Plain, 0),
    };
    let first_break = match &spelling[marks..] {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    };
    let inside = range.start + marks + first_break..range.end - marks;
    let text =
        if spelling.starts_with(b"\"") { unescape(source, inside) } else { source.slice(inside) };
    Node::string(text, style, range)
}

fn unescape(source: &Text, Range { mut start, end }: Range<usize>) -> Text {
    let (bytes, mut out) = (&source.as_bytes()[..end], TextBuilder::new());
    while let Some(found) = bytes.get(start..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        let at = start + found;
        out.push_slice(source, start..at);
        let (character, length) = escape(&bytes[at + 1..]);
        if let Some(character) = character {
            out.push_for(character.encode_utf8(&mut [0; 4]), source, at);
        }
        start = at + 1 + length;
    }
    out.push_slice(source, start..end);
    out.finish()
}

/// What the bytes after a backslash stand for, and how many of them do.
fn escape(rest: &[u8]) -> (Option<char>, usize) {
    let coded = |digits| (hexadecimal(&rest[1..], digits).and_then(char::from_u32), 1 + digits);
    match rest.first() {
        Some(b'x') => coded(2),
        Some(b'u') => coded(4),
        Some(b'U') => coded(8),
        Some(b'e') => (Some('\x1B'), 1),
        Some(&letter) if !letter.is_ascii_whitespace() => (escaped_by(letter), 1),
        _ => (None, rest.len() - rest.trim_ascii_start().len()),
    }
}

pub fn comments(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut comments, mut at) = (Vec::new(), 0);
    while let Some(found) =
        bytes.get(at..).and_then(|rest| memchr::memchr3(b'#', b'"', b'\'', rest))
    {
        let start = at + found;
        let rest = &bytes[start..];
        if rest[0] == b'#' {
            at = start + memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
            comments.push(start..at);
        } else {
            at = start + string_length(rest);
        }
    }
    comments
}

fn string_length(bytes: &[u8]) -> usize {
    let quote = bytes[0];
    let quotes_at = |at: usize| bytes[at..].iter().take(5).take_while(|&&b| b == quote).count();
    let marks = if quotes_at(0) >= 3 { 3 } else { 1 };
    let mut at = marks;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if quote == b'"' => at += 2,
            _ if marks == 1 && (byte == quote || byte == b'\n') => return at + 1,
            _ if quotes_at(at) >= 3 => return at + quotes_at(at),
            _ => at += 1,
        }
    }
    at
}
