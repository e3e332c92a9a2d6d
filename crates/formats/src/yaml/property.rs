//! Anchors, aliases, tags, and the directives that define tag handles.

use std::ops::Range;

use super::cursor::{Cursor, is_blank};
use super::fault::Lexed;
use super::token::Kind;
use crate::backslash::hexadecimal;

const STANDARD_PREFIX: &[u8] = b"tag:yaml.org,2002:";

/// What a tag asks of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// A lone `!`.
    Bare,
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    Binary,
    Merge,
    /// `!!str`, and every tag that go-yaml does not know.
    String,
}

const STANDARD_TAGS: [(&str, Tag); 8] = [
    ("str", Tag::String),
    ("null", Tag::Null),
    ("bool", Tag::Bool),
    ("int", Tag::Int),
    ("float", Tag::Float),
    ("timestamp", Tag::Timestamp),
    ("binary", Tag::Binary),
    ("merge", Tag::Merge),
];

impl Tag {
    /// As it is spelt after `!!`.
    pub fn name(self) -> &'static str {
        STANDARD_TAGS.iter().find(|(_, tag)| *tag == self).map_or("", |(name, _)| name)
    }

    /// What `spelling` means, given the `%TAG` lines so far; `None` if its handle is not defined.
    pub fn spelt(spelling: &[u8], handles: &[Handle]) -> Option<Self> {
        let uri = match spelling {
            b"!" => spelling.to_vec(),
            [b'!', b'<', uri @ .., b'>'] => uri.to_vec(),
            _ => {
                let (handle, suffix) = spelling.split_at(handle_length(spelling));
                let prefix = match (handles.iter().find(|known| known.name == handle), handle) {
                    (Some(known), _) => known.prefix,
                    (None, b"!") => handle,
                    (None, b"!!") => STANDARD_PREFIX,
                    (None, _) => return None,
                };
                [prefix, suffix].concat()
            }
        };
        let uri = unescaped(&uri);
        let name = uri.strip_prefix(STANDARD_PREFIX).unwrap_or_default();
        let other = if uri == b"!" { Self::Bare } else { Self::String };
        let standard = STANDARD_TAGS.iter().find(|(known, _)| known.as_bytes() == name);
        Some(standard.map_or(other, |(_, tag)| *tag))
    }
}

/// The lexer has made sure that two hexadecimal digits follow each `%`.
fn unescaped(uri: &[u8]) -> Vec<u8> {
    let mut parts = uri.split(|&byte| byte == b'%');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        bytes.extend(hexadecimal(part, 2).map(|code| code as u8));
        bytes.extend(part.iter().skip(2));
    }
    bytes
}

/// What a `%TAG` line defines.
pub struct Handle<'a> {
    pub name: &'a [u8],
    prefix: &'a [u8],
}

impl<'a> Handle<'a> {
    pub fn defined_by(directive: &'a [u8]) -> Self {
        let mut words = arguments(directive);
        Self { name: words.next().unwrap_or_default(), prefix: words.next().unwrap_or_default() }
    }
}

/// Whether a `%YAML` line asks for 1.1, the only version that go-yaml accepts.
pub fn is_known_version(directive: &[u8]) -> bool {
    arguments(directive).any(|version| matches!(version, b"1.1" | b"01.1" | b"1.01" | b"01.01"))
}

fn arguments(directive: &[u8]) -> impl Iterator<Item = &[u8]> {
    directive.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty()).skip(1)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// The length of the `!`, `!!` or `!name!` at the start of `tag`.
fn handle_length(tag: &[u8]) -> usize {
    let name = tag.iter().skip(1).take_while(|&&byte| is_name_byte(byte)).count();
    if tag.get(name + 1) == Some(&b'!') { name + 2 } else { 1 }
}

/// Reads what starts with `&`, `*` or `!`.
pub fn node_property(cursor: &mut Cursor) -> Lexed<Kind> {
    let (start, marker) = (cursor.at, cursor.byte());
    if marker == b'!' {
        return tag(cursor).map(|()| Kind::Tag);
    }
    cursor.at += 1;
    let name = cursor.eat_while(is_name_byte);
    if name.is_empty() || !(cursor.gap_ahead(0) || b"?:,]}%@`".contains(&cursor.byte())) {
        let problem = "did not find expected alphabetic or numeric character";
        return Err(cursor.fault_since(start, problem));
    }
    Ok(if marker == b'&' { Kind::Anchor } else { Kind::Alias })
}

fn tag(cursor: &mut Cursor) -> Lexed<()> {
    let start = cursor.at;
    if cursor.ahead(1) == b'<' {
        cursor.at += 2;
        uri(cursor, start)?;
        if !cursor.eat(b'>') {
            return Err(cursor.fault_since(start, "did not find the expected '>'"));
        }
    } else {
        // The `!` of a local tag is part of its URI, which is thus never empty.
        cursor.at += Some(handle_length(cursor.rest())).filter(|&length| length > 1).unwrap_or(0);
        uri(cursor, start)?;
    }
    expect_gap(cursor, start)
}

fn expect_gap(cursor: &Cursor, start: usize) -> Lexed<()> {
    if cursor.gap_ahead(0) {
        return Ok(());
    }
    Err(cursor.fault_since(start, "did not find expected whitespace or line break"))
}

fn uri(cursor: &mut Cursor, start: usize) -> Lexed<()> {
    let from = cursor.at;
    loop {
        cursor.eat_while(|byte| is_name_byte(byte) || b";/?:@&=+$,.!~*'()[]".contains(&byte));
        if cursor.byte() != b'%' {
            break;
        }
        escaped_character(cursor).map_err(|problem| cursor.fault_since(start, problem))?;
    }
    if cursor.at == from {
        return Err(cursor.fault_since(start, "did not find expected tag URI"));
    }
    Ok(())
}

fn escaped_character(cursor: &mut Cursor) -> Result<(), &'static str> {
    let mut leading_ones = || {
        let [high, low] = [1, 2].map(|offset| char::from(cursor.ahead(offset)).to_digit(16));
        let (b'%', Some(high), Some(low)) = (cursor.byte(), high, low) else {
            return Err("did not find URI escaped octet");
        };
        cursor.at += 3;
        Ok((high << 28 | low << 24).leading_ones())
    };
    let width = leading_ones()?;
    if width == 1 || width > 4 {
        return Err("found an incorrect leading UTF-8 octet");
    }
    for _ in 1..width {
        if leading_ones()? != 1 {
            return Err("found an incorrect trailing UTF-8 octet");
        }
    }
    Ok(())
}

/// Reads a line that starts with `%`. The range leaves out its comment.
pub fn directive(
    cursor: &mut Cursor,
    comments: &mut Vec<Range<usize>>,
) -> Lexed<(Kind, Range<usize>)> {
    let start = cursor.at;
    cursor.at += 1;
    let kind = match cursor.eat_while(is_name_byte) {
        b"" => Err("could not find expected directive name"),
        _ if !cursor.gap_ahead(0) => Err("found unexpected non-alphabetical character"),
        b"YAML" => version(cursor).map(|()| Kind::VersionDirective),
        b"TAG" => handle(cursor).map(|()| Kind::TagDirective),
        _ => Err("found unknown directive name"),
    };
    let kind = kind.map_err(|problem| cursor.fault_since(start, problem))?;
    if kind == Kind::TagDirective {
        uri(cursor, start)?;
        expect_gap(cursor, start)?;
    }
    let range = start..cursor.at;
    cursor.finish_line(start, comments)?;
    Ok((kind, range))
}

fn version(cursor: &mut Cursor) -> Result<(), &'static str> {
    let number = |cursor: &mut Cursor| match cursor.eat_while(|byte| byte.is_ascii_digit()).len() {
        0 => Err("did not find expected version number"),
        1 | 2 => Ok(()),
        _ => Err("found extremely long version number"),
    };
    cursor.eat_blanks();
    number(cursor)?;
    if !cursor.eat(b'.') {
        return Err("did not find expected digit or '.' character");
    }
    number(cursor)
}

fn handle(cursor: &mut Cursor) -> Result<(), &'static str> {
    cursor.eat_blanks();
    let length = handle_length(cursor.rest());
    if cursor.byte() != b'!' || (length == 1 && is_name_byte(cursor.ahead(1))) {
        return Err("did not find expected '!'");
    }
    cursor.at += length;
    if cursor.eat_while(is_blank).is_empty() {
        return Err("did not find expected whitespace");
    }
    Ok(())
}
