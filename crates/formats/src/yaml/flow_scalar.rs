//! Plain and quoted scalars, whose lines fold.

use std::ops::Range;

use super::Flavor;
use super::cursor::{Cursor, is_blank, may_break};
use super::fault::{Fault, Lexed};
use super::token::Token;
use crate::backslash::hexadecimal;
use helmloupe_text::TextBuilder;

/// The escapes that stand for one fixed character.
pub const ESCAPES: [(u8, char); 15] = [
    (b'n', '\n'),
    (b'"', '"'),
    (b'\\', '\\'),
    (b't', '\t'),
    (b'r', '\r'),
    (b'0', '\0'),
    (b'a', '\x07'),
    (b'b', '\x08'),
    (b'v', '\x0B'),
    (b'f', '\x0C'),
    (b'e', '\x1B'),
    (b'N', '\u{85}'),
    (b'_', '\u{A0}'),
    (b'L', '\u{2028}'),
    (b'P', '\u{2029}'),
];

/// Where a plain scalar stands.
pub struct Plain {
    /// The least column at which it can go on.
    pub margin: usize,
    pub in_flow: bool,
}

impl Plain {
    /// Reads the scalar and the gap after it, and tells whether that gap held a line break.
    pub fn read(
        &self,
        cursor: &mut Cursor,
        flavor: Flavor,
        token: &mut Token,
        out: &mut TextBuilder,
    ) -> Lexed<bool> {
        let mut line = self.words(cursor, flavor);
        if cursor.byte() == b':' {
            token.range.end = line.end;
            return Ok(false);
        }
        let ended_line = loop {
            let mut gap = *cursor;
            self.skip_breaks(cursor, token.line)?;
            if cursor.line == gap.line || !self.goes_on(cursor, flavor) {
                break cursor.line > gap.line;
            }
            out.push_slice(cursor.text, line);
            fold(&mut gap, out);
            line = self.words(cursor, flavor);
        };
        token.range.end = line.end;
        if !out.is_empty() {
            out.push_slice(cursor.text, line);
            token.text = out.take();
        }
        Ok(ended_line)
    }

    /// The part of the scalar that is on this line.
    fn words(&self, cursor: &mut Cursor, flavor: Flavor) -> Range<usize> {
        let (start, in_flow) = (cursor.at, self.in_flow);
        // Setting a bit makes braces of brackets.
        let in_brackets =
            |it| (it == b',') | (it == b'?') | (it | 0x20 == b'{') | (it | 0x20 == b'}');
        loop {
            cursor.eat_until(|it| {
                (it == b':') | (it == b'#') | may_break(it) | (in_flow & in_brackets(it))
            });
            let read = cursor.since(start);
            let is_comment = cursor.byte() == b'#' && read.last().copied().is_some_and(is_blank);
            if is_comment || self.stops(cursor, flavor) {
                let blanks = read.iter().rev().take_while(|byte| is_blank(**byte)).count();
                return start..cursor.at - blanks;
            }
            cursor.at += 1;
        }
    }

    fn stops(&self, cursor: &Cursor, flavor: Flavor) -> bool {
        match cursor.byte() {
            b':' => cursor.gap_ahead(1),
            b',' | b'[' | b']' | b'{' | b'}' => self.in_flow,
            b'?' => self.in_flow && flavor != Flavor::Serde,
            _ => cursor.at_line_end(),
        }
    }

    fn skip_breaks(&self, cursor: &mut Cursor, began: usize) -> Lexed<()> {
        while cursor.eat_break().is_some() {
            cursor.eat_spaces();
            if cursor.byte() == b'\t' && cursor.column() < self.margin {
                let problem = "found a tab character that violates indentation";
                return Err(Fault::in_token(problem, cursor.character(), cursor.line, began));
            }
            cursor.eat_blanks();
        }
        Ok(())
    }

    fn goes_on(&self, cursor: &Cursor, flavor: Flavor) -> bool {
        (self.in_flow || cursor.column() >= self.margin)
            && cursor.byte() != b'#'
            && !cursor.at_document_marker()
            && !self.stops(cursor, flavor)
    }
}

/// Reads line breaks and indentation. One break becomes a space; of several, the first is dropped.
fn fold(cursor: &mut Cursor, out: &mut TextBuilder) {
    let Some(first) = cursor.eat_break() else { return };
    let length = out.len();
    if first.is_separator {
        first.keep(out, cursor.text);
    }
    keep_empty_lines(cursor, out);
    if out.len() == length {
        out.push_for(" ", cursor.text, first.at);
    }
}

fn keep_empty_lines(cursor: &mut Cursor, out: &mut TextBuilder) {
    cursor.eat_blanks();
    while let Some(line_break) = cursor.eat_break() {
        line_break.keep(out, cursor.text);
        cursor.eat_blanks();
    }
}

pub fn quoted(
    cursor: &mut Cursor,
    flavor: Flavor,
    token: &mut Token,
    out: &mut TextBuilder,
) -> Lexed<()> {
    let (opening, quote) = (cursor.at, cursor.byte());
    let unclosed = |problem, cursor: &Cursor| {
        let range = opening..cursor.text.line_around(opening).end;
        Fault::in_token(problem, range, cursor.line, token.line)
    };
    cursor.at += 1;
    loop {
        if cursor.at_document_marker() {
            return Err(unclosed("found unexpected document indicator", cursor));
        }
        let start = cursor.at;
        let run = cursor.eat_until(|byte| (byte == quote) | (byte == b'\\') | may_break(byte));
        let kept = if cursor.at_line_end() { run.trim_ascii_end() } else { run };
        out.push_slice(cursor.text, start..start + kept.len());
        match cursor.byte() {
            0 => return Err(unclosed("found unexpected end of stream", cursor)),
            b'\'' if cursor.ahead(1) == b'\'' => {
                out.push_for("'", cursor.text, cursor.at);
                cursor.at += 2;
            }
            b'\'' | b'"' => break,
            b'\\' if quote == b'"' => escape(cursor, flavor, out).map_err(|problem| {
                Fault::in_token(problem.0, problem.1, cursor.line, token.line)
            })?,
            _ if cursor.at_line_end() => fold(cursor, out),
            _ => {
                out.push_slice(cursor.text, cursor.at..cursor.at + 1);
                cursor.at += 1;
            }
        }
    }
    cursor.at += 1;
    token.range.end = cursor.at;
    token.text = out.take();
    Ok(())
}

struct BadEscape(&'static str, Range<usize>);

fn escape(cursor: &mut Cursor, flavor: Flavor, out: &mut TextBuilder) -> Result<(), BadEscape> {
    let start = cursor.at;
    cursor.at += 1;
    if cursor.eat_break().is_some() {
        keep_empty_lines(cursor, out);
        return Ok(());
    }
    let range = start..cursor.character().end;
    let letter = cursor.byte();
    cursor.at = range.end;
    let character = match letter {
        b' ' | b'\t' | b'\'' => char::from(letter),
        b'/' if flavor == Flavor::Serde => '/',
        b'x' => code_point(cursor, 2, range)?,
        b'u' => code_point(cursor, 4, range)?,
        b'U' => code_point(cursor, 8, range)?,
        _ => match ESCAPES.iter().find(|(known, _)| *known == letter) {
            Some(&(_, character)) => character,
            None => return Err(BadEscape("found unknown escape character", range)),
        },
    };
    out.push_for(character.encode_utf8(&mut [0; 4]), cursor.text, start);
    Ok(())
}

fn code_point(cursor: &mut Cursor, digits: usize, range: Range<usize>) -> Result<char, BadEscape> {
    let Some(code) = hexadecimal(cursor.rest(), digits) else {
        return Err(BadEscape("did not find expected hexdecimal number", range));
    };
    cursor.at += digits;
    char::from_u32(code)
        .ok_or(BadEscape("found invalid Unicode character escape code", range.start..cursor.at))
}
