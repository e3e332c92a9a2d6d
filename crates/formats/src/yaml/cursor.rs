//! A position in the text, and YAML 1.1's idea of blanks and line breaks.

use std::ops::Range;

use super::fault::{Fault, Lexed};
use helmloupe_text::{Text, TextBuilder, leading_spaces, length_before};

/// Walks bytes that are known to be printable UTF-8, so a zero can stand for their end.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a Text,
    bytes: &'a [u8],
    pub at: usize,
    /// Counted from 0.
    pub line: usize,
    line_start: usize,
}

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

impl<'a> Cursor<'a> {
    /// A cursor over the first `length` bytes of `text`.
    pub fn new(text: &'a Text, length: usize) -> Self {
        let bytes = &text.as_bytes()[..length];
        let at = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut cursor = Self { text, bytes, at, line: 0, line_start: at };
        // go-yaml drops a second mark too, but counts it as a column.
        if cursor.rest().starts_with(BYTE_ORDER_MARK) {
            cursor.at += BYTE_ORDER_MARK.len();
            cursor.line_start = cursor.at - 1;
        }
        cursor
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.bytes[start..self.at]
    }

    pub fn byte(&self) -> u8 {
        self.ahead(0)
    }

    pub fn ahead(&self, offset: usize) -> u8 {
        self.bytes.get(self.at + offset).copied().unwrap_or(0)
    }

    /// In bytes, since only ASCII can stand before something whose column matters.
    pub fn column(&self) -> usize {
        self.at - self.line_start
    }

    /// The character here; empty at the end.
    pub fn character(&self) -> Range<usize> {
        let width = self.byte().leading_ones().max(1) as usize;
        self.at..(self.at + width).min(self.bytes.len())
    }

    /// An error about the character here.
    pub fn fault(&self, problem: &str) -> Box<Fault> {
        Fault::in_token(problem, self.character(), self.line, self.line)
    }

    /// An error about everything from `start`, which is on this line, to the character here.
    pub fn fault_since(&self, start: usize, problem: &str) -> Box<Fault> {
        let end = if self.gap_ahead(0) { self.at } else { self.character().end };
        Fault::in_token(problem, start..end, self.line, self.line)
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == byte;
        self.at += usize::from(found);
        found
    }

    pub fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.since(start)
    }

    /// For long runs; see [`length_before`].
    #[inline]
    pub fn eat_until(&mut self, stops: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at += length_before(self.rest(), stops);
        self.since(start)
    }

    #[inline]
    pub fn eat_spaces(&mut self) {
        self.at += leading_spaces(self.rest());
    }

    pub fn eat_blanks(&mut self) {
        self.eat_while(is_blank);
    }

    /// The length of the line break `offset` bytes ahead, or 0. NEL, LS and PS are breaks too.
    fn break_ahead(&self, offset: usize) -> usize {
        match self.ahead(offset) {
            b'\n' => 1,
            b'\r' => 1 + usize::from(self.ahead(offset + 1) == b'\n'),
            0xC2 if self.ahead(offset + 1) == 0x85 => 2,
            0xE2 if self.ahead(offset + 1) == 0x80 && self.ahead(offset + 2) | 1 == 0xA9 => 3,
            _ => 0,
        }
    }

    pub fn at_line_end(&self) -> bool {
        self.byte() == 0 || self.break_ahead(0) > 0
    }

    /// Whether a blank, a line break or the end lies `offset` bytes ahead.
    pub fn gap_ahead(&self, offset: usize) -> bool {
        matches!(self.ahead(offset), 0 | b' ' | b'\t') || self.break_ahead(offset) > 0
    }

    pub fn at_document_marker(&self) -> bool {
        self.column() == 0
            && matches!(self.rest(), [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
            && self.gap_ahead(3)
    }

    pub fn eat_break(&mut self) -> Option<Break> {
        let (at, length) = (self.at, self.break_ahead(0));
        if length == 0 {
            return None;
        }
        self.at += length;
        self.line += 1;
        self.line_start = self.at;
        Some(Break { at, is_separator: length == 3 })
    }

    pub fn eat_line(&mut self) -> Range<usize> {
        let start = self.at;
        loop {
            self.eat_until(may_break);
            if self.at_line_end() {
                return start..self.at;
            }
            self.at += 1;
        }
    }

    /// Moves to the next line, after a header or directive that began at `start`.
    pub fn finish_line(&mut self, start: usize, comments: &mut Vec<Range<usize>>) -> Lexed<()> {
        self.eat_blanks();
        if self.byte() == b'#' {
            comments.push(self.eat_line());
        }
        if !self.at_line_end() {
            return Err(self.fault_since(start, "did not find expected comment or line break"));
        }
        self.eat_break();
        Ok(())
    }

    /// go-yaml places the end of the text on a line of its own.
    pub fn close_last_line(&mut self) {
        self.line += usize::from(self.column() > 0);
        self.line_start = self.at;
    }
}

/// A line break inside a scalar.
#[derive(Clone, Copy)]
pub struct Break {
    pub at: usize,
    /// LS and PS, which are neither folded nor turned into a line feed.
    pub is_separator: bool,
}

impl Break {
    pub fn keep(self, out: &mut TextBuilder, source: &Text) {
        if self.is_separator {
            out.push_slice(source, self.at..self.at + 3);
        } else {
            out.push_for("\n", source, self.at);
        }
    }
}

/// Whether a line break can start with it.
pub fn may_break(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r') | (byte == 0xC2) | (byte == 0xE2)
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
