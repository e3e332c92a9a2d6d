//! Reading and rewriting text by character. It need not be valid UTF-8.

use std::ops::Range;

use super::{Text, TextBuilder};

/// The character that `bytes` begin with, if they begin with a valid one.
pub fn first_character(bytes: &[u8]) -> Option<char> {
    match bytes.first()? {
        byte if byte.is_ascii() => Some(char::from(*byte)),
        _ => bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

impl Text {
    /// Each character with its bytes. A byte that is not UTF-8 is `None`.
    pub fn characters(&self) -> impl Iterator<Item = (Range<usize>, Option<char>)> {
        let (bytes, mut at) = (self.as_bytes(), 0);
        std::iter::from_fn(move || {
            let character = first_character(bytes.get(at..).filter(|rest| !rest.is_empty())?);
            let range = at..at + character.map_or(1, char::len_utf8);
            at = range.end;
            Some((range, character))
        })
    }
}

impl TextBuilder {
    /// Copies `text`, putting in place of each character what `replace` returns for it, if
    /// anything. A byte that is not UTF-8 is offered as an `Err`.
    pub fn push_rewritten<R: AsRef<[u8]>>(
        &mut self,
        text: &Text,
        mut replace: impl FnMut(Result<char, u8>) -> Option<R>,
    ) {
        let mut copied = 0;
        for (range, character) in text.characters() {
            if let Some(replacement) = replace(character.ok_or(text.as_bytes()[range.start])) {
                self.push_slice(text, copied..range.start);
                self.push_for(replacement, text, range.start);
                copied = range.end;
            }
        }
        self.push_slice(text, copied..text.len());
    }
}
