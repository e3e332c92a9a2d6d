//! A window on the text being parsed, which narrows without losing its place.

use std::ops::Range;

use super::ParseError;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};

/// Part of a text. Offsets given to its methods count from its own start, and are clamped.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub source: &'a Text,
    pub start: usize,
    pub end: usize,
}

impl<'a> Stretch<'a> {
    pub fn whole(source: &'a Text) -> Self {
        Self { source, start: 0, end: source.len() }
    }

    /// `range` counts from the start of `source`.
    pub fn new(source: &'a Text, range: Range<usize>) -> Self {
        Self::whole(source).take(range.end).skip(range.start)
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.source.as_bytes()[self.range()]
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn get(self, at: usize) -> Option<u8> {
        self.bytes().get(at).copied()
    }

    pub fn first(self) -> Option<u8> {
        self.get(0)
    }

    pub fn take(self, count: usize) -> Self {
        Self { end: self.start + count.min(self.len()), ..self }
    }

    pub fn skip(self, count: usize) -> Self {
        Self { start: self.start + count.min(self.len()), ..self }
    }

    pub fn drop_last(self, count: usize) -> Self {
        self.take(self.len().saturating_sub(count))
    }

    /// Everything before `later`, a stretch of the same text.
    pub fn before(self, later: Self) -> Self {
        self.take(later.start.saturating_sub(self.start))
    }

    /// Everything after `earlier`, a stretch of the same text.
    pub fn after(self, earlier: Self) -> Self {
        self.skip(earlier.end.saturating_sub(self.start))
    }

    pub fn take_while(self, keep: impl Fn(u8) -> bool) -> Self {
        self.take(self.bytes().iter().take_while(|&&byte| keep(byte)).count())
    }

    pub fn skip_while(self, skip: impl Fn(u8) -> bool) -> Self {
        self.after(self.take_while(skip))
    }

    /// Up to the first of `stops`, or to the end.
    pub fn until(self, stops: &[u8]) -> Self {
        self.take_while(|byte| !stops.contains(&byte))
    }

    /// Up to the first line break, be it `\n` or `\r\n`.
    pub fn first_line(self) -> Self {
        let line = self.until(b"\n");
        line.strip_suffix("\r").unwrap_or(line)
    }

    pub fn starts_with(self, prefix: &str) -> bool {
        // Most differ at once, and that spares a call.
        let (bytes, prefix) = (self.bytes(), prefix.as_bytes());
        prefix.is_empty() || bytes.first() == prefix.first() && bytes.starts_with(prefix)
    }

    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.starts_with(prefix).then(|| self.skip(prefix.len()))
    }

    pub fn strip_suffix(self, suffix: &str) -> Option<Self> {
        self.bytes().ends_with(suffix.as_bytes()).then(|| self.drop_last(suffix.len()))
    }

    /// What lies on either side of the first of `separators`.
    pub fn split_at_any(self, separators: &[u8]) -> Option<(Self, Self)> {
        let before = self.until(separators);
        (before.end < self.end).then(|| (before, self.skip(before.len() + 1)))
    }

    pub fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let at = memchr::memmem::find(self.bytes(), separator.as_bytes())?;
        Some((self.take(at), self.skip(at + separator.len())))
    }

    pub fn rsplit_once(self, separator: &str) -> Option<(Self, Self)> {
        let at = memchr::memmem::rfind(self.bytes(), separator.as_bytes())?;
        Some((self.take(at), self.skip(at + separator.len())))
    }

    /// The parts between any of `separators`. A separator at the very end starts no new part.
    pub fn split(self, separators: &'static [u8]) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let part = (!rest.is_empty()).then(|| rest.until(separators))?;
            rest = rest.skip(part.len() + 1);
            Some(part)
        })
    }

    /// The lines, without their `\n`.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        self.split(b"\n")
    }

    /// The lines as Python and Java see them, ended by `\n`, `\r\n` or a lone `\r`.
    pub fn universal_lines(self) -> impl Iterator<Item = Self> {
        let bytes = self.source.as_bytes();
        let inside_break = move |at: usize| at > 0 && bytes[at - 1..].starts_with(b"\r\n");
        self.split(b"\r\n").filter(move |line| !inside_break(line.start))
    }

    /// The first character and its width. As in Go, a stray byte is a U+FFFD of width 1.
    pub fn first_char(self) -> Option<(char, usize)> {
        let chunk = self.take(4).bytes().utf8_chunks().next()?;
        Some(chunk.valid().chars().next().map_or(STRAY_BYTE, |found| (found, found.len_utf8())))
    }

    fn last_char(self) -> Option<(char, usize)> {
        let chunk = self.skip(self.len().saturating_sub(4)).bytes().utf8_chunks().last()?;
        let found = chunk.valid().chars().next_back().filter(|_| chunk.invalid().is_empty());
        Some(found.map_or(STRAY_BYTE, |found| (found, found.len_utf8())))
    }

    pub fn trim_start(mut self, blank: impl Fn(char) -> bool) -> Self {
        while let Some((_, width)) = self.first_char().filter(|(found, _)| blank(*found)) {
            self.start += width;
        }
        self
    }

    pub fn trim_end(mut self, blank: impl Fn(char) -> bool) -> Self {
        while let Some((_, width)) = self.last_char().filter(|(found, _)| blank(*found)) {
            self.end -= width;
        }
        self
    }

    pub fn trim(self, blank: impl Fn(char) -> bool) -> Self {
        self.trim_start(&blank).trim_end(&blank)
    }

    /// The first byte that is not part of valid UTF-8.
    pub fn stray_byte(self) -> Option<Self> {
        let error = std::str::from_utf8(self.bytes()).err()?;
        Some(self.skip(error.valid_up_to()).take(1))
    }

    /// The byte that the first two bytes spell in hexadecimal.
    pub fn hex_byte(self) -> Option<u8> {
        let digit = |at| char::from(self.get(at)?).to_digit(16);
        u8::try_from(digit(0)? * 16 + digit(1)?).ok()
    }

    /// The line on which it starts, counted from 1.
    pub fn line_number(self) -> usize {
        self.source.line_at(self.start)
    }

    pub fn text(self) -> Text {
        self.source.slice(self.range())
    }

    /// An unquoted string that is exactly these bytes.
    pub fn node(self) -> Node {
        Node::string(self.text(), Style::Plain, self.range())
    }

    /// An error that blames these bytes.
    pub fn error(self, message: impl Into<Text>) -> ParseError {
        ParseError::new(message, self.range())
    }
}

const STRAY_BYTE: (char, usize) = (char::REPLACEMENT_CHARACTER, 1);

impl From<Stretch<'_>> for Text {
    fn from(stretch: Stretch<'_>) -> Self {
        stretch.text()
    }
}
