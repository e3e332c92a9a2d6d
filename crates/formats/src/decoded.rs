//! A scalar that is being decoded, in one pass or several.

use std::ops::Range;

use super::ParseError;
use super::stretch::Stretch;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Text, TextBuilder, narrow};

/// Bytes that each remember which byte of the parsed text they stand for.
#[derive(Clone, Default)]
pub struct Decoded {
    bytes: Vec<u8>,
    places: Vec<u32>,
}

impl Decoded {
    pub fn of(stretch: Stretch) -> Self {
        let mut decoded = Self::default();
        decoded.copy(stretch);
        decoded
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn copy(&mut self, stretch: Stretch) {
        self.bytes.extend_from_slice(stretch.bytes());
        self.places.extend(stretch.range().map(narrow));
    }

    /// Appends part of an earlier pass.
    pub fn copy_from(&mut self, other: &Self, range: Range<usize>) {
        self.bytes.extend_from_slice(other.bytes.get(range.clone()).unwrap_or_default());
        self.places.extend_from_slice(other.places.get(range).unwrap_or_default());
    }

    /// Appends bytes that all stand for the byte of the parsed text at `place`.
    pub fn put(&mut self, bytes: impl AsRef<[u8]>, place: usize) {
        self.bytes.extend_from_slice(bytes.as_ref());
        self.places.resize(self.bytes.len(), narrow(place));
    }

    pub fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.places.truncate(length);
    }

    /// Where the byte at `at` was spelt; past the end, just after the last byte.
    pub fn place(&self, at: usize) -> usize {
        let past_the_end = || self.places.last().map_or(0, |&last| last as usize + 1);
        self.places.get(at).map_or_else(past_the_end, |&place| place as usize)
    }

    /// The bytes of the parsed text that spelt `range`.
    pub fn places(&self, range: Range<usize>) -> Range<usize> {
        let start = self.place(range.start);
        start..if range.is_empty() { start } else { self.place(range.end - 1) + 1 }
    }

    pub fn text(&self, source: &Text) -> Text {
        let mut text = TextBuilder::new();
        let mut done = 0;
        let as_spelt =
            |at: usize| source.as_bytes().get(self.places[at] as usize) == Some(&self.bytes[at]);
        while done < self.len() {
            let place = self.place(done);
            let follows = |&at: &usize| self.place(at) == place + (at - done) && as_spelt(at);
            let copied = (done..self.len()).take_while(follows).count();
            match copied {
                0 => text.push_for([self.bytes[done]], source, place),
                _ => text.push_slice(source, place..place + copied),
            }
            done += copied.max(1);
        }
        text.finish()
    }

    pub fn node(&self, style: Style, spelling: Stretch) -> Node {
        Node::string(self.text(spelling.source), style, spelling.range())
    }
}

/// The style of a scalar that opens with `byte`.
pub fn style_of(byte: Option<u8>) -> Style {
    match byte {
        Some(b'"') => Style::DoubleQuoted,
        Some(b'\'') => Style::SingleQuoted,
        _ => Style::Plain,
    }
}

/// What a backslash before `letter` means in C, if `letter` is among those that a dialect knows.
pub fn control_character(letter: u8, known: &[u8]) -> Option<u8> {
    let at = b"abtnvfr".iter().position(|&candidate| candidate == letter)?;
    known.contains(&letter).then_some(b"\x07\x08\t\n\x0b\x0c\r"[at])
}

/// Bounds the work of filling in references between settings, which a few lines can make
/// exponential.
pub struct Allowance(usize);

impl Allowance {
    pub fn for_text(text: &Text) -> Self {
        Self((1 << 20) + 16 * text.len())
    }

    pub fn spend(&mut self, bytes: usize, on: Range<usize>) -> Result<(), ParseError> {
        let exceeded = || ParseError::new("references between settings expand too far", on);
        self.0 = self.0.checked_sub(bytes + 1).ok_or_else(exceeded)?;
        Ok(())
    }
}
