//! Words, and the removal of their quotes.

use super::{Outcome, Parser, is_delimiter, unmatched};
use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::data::{Node, Style};

/// Which parentheses belong to a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// None.
    Ordinary,
    /// Those of `@(a|b)` and its kin.
    Pattern,
    /// All, and `|` too: the right side of `=~`.
    Regex,
}

impl<'a> Parser<'a> {
    /// Reads a word into a statement, and returns its spelling.
    pub(super) fn add_word(&mut self, statement: usize) -> Outcome<Stretch<'a>> {
        let from = self.rest;
        let word = self.word(if self.extended_globs { Mode::Pattern } else { Mode::Ordinary })?;
        self.statements[statement].push(word);
        Ok(from.before(self.rest))
    }

    pub(super) fn word(&mut self, mode: Mode) -> Outcome<Node> {
        let from = self.rest;
        let (mut word, mut style, mut groups) = (Decoded::default(), None, 0_usize);
        while let Some(byte) = self.rest.first() {
            if let Some(quoted) = self.quoted_part(&mut word)? {
                style = style.or(Some(quoted));
                continue;
            }
            let after_glob_sign = word.bytes().last().is_some_and(|last| b"?*+@!".contains(last));
            match byte {
                b'\\' => self.escape(&mut word, None),
                b'$' | b'`' => self.substitution(&mut word, false)?,
                _ if self.at_process_substitution() => self.substitution(&mut word, false)?,
                b'(' if groups > 0
                    || mode == Mode::Regex
                    || (mode == Mode::Pattern && after_glob_sign) =>
                {
                    groups += 1;
                    self.copy(&mut word, 1);
                }
                _ if groups > 0 || !is_delimiter(byte) || (byte == b'|' && mode == Mode::Regex) => {
                    groups -= usize::from(byte == b')');
                    self.copy(&mut word, 1);
                }
                _ => break,
            }
        }
        if groups > 0 {
            return Err(unmatched(from, ')'));
        }
        Ok(word.node(style.unwrap_or(Style::Plain), from.before(self.rest)))
    }

    pub(super) fn copy(&mut self, word: &mut Decoded, count: usize) {
        word.copy(self.rest.take(count));
        self.advance(count);
    }

    /// Reads the quoted string that comes next, if one does.
    pub(super) fn quoted_part(&mut self, word: &mut Decoded) -> Outcome<Option<Style>> {
        let opening = self.rest;
        match opening.bytes() {
            [b'\'', ..] => {
                let (inside, after) =
                    opening.skip(1).split_once("'").ok_or_else(|| unmatched(opening, '\''))?;
                word.copy(inside);
                self.rest = after;
                Ok(Some(Style::SingleQuoted))
            }
            [b'$', b'\'', ..] => self.ansi_c_string(word).map(|()| Some(Style::SingleQuoted)),
            [b'"', ..] | [b'$', b'"', ..] => {
                self.rest = opening.skip_while(|byte| byte == b'$').skip(1);
                self.expanding_text(word, b'"', b"$`\\\"")?;
                self.rest = self.rest.strip_prefix("\"").ok_or_else(|| unmatched(opening, '"'))?;
                Ok(Some(Style::DoubleQuoted))
            }
            _ => Ok(None),
        }
    }

    /// The inside of double quotes or a line of a here-document, up to `stop` or the end.
    pub(super) fn expanding_text(
        &mut self,
        word: &mut Decoded,
        stop: u8,
        escapable: &[u8],
    ) -> Outcome {
        loop {
            self.copy(word, self.rest.until(&[stop, b'\\', b'$', b'`']).len());
            match self.rest.first() {
                Some(b'\\') => self.escape(word, Some(escapable)),
                Some(b'$' | b'`') => self.substitution(word, true)?,
                _ => return Ok(()),
            }
        }
    }

    /// A backslash, which stays unless what follows it is `escapable` (by default, anything).
    fn escape(&mut self, word: &mut Decoded, escapable: Option<&[u8]>) {
        match self.rest.get(1) {
            Some(b'\n') => self.advance(2),
            Some(next) if escapable.is_none_or(|bytes| bytes.contains(&next)) => {
                self.advance(1);
                self.copy(word, 1);
            }
            _ => self.copy(word, 1),
        }
    }

    /// bash's `$'…'`.
    fn ansi_c_string(&mut self, word: &mut Decoded) -> Outcome {
        let opening = self.rest;
        self.advance(2);
        loop {
            self.copy(word, self.rest.until(b"'\\").len());
            match self.rest.first() {
                None => return Err(unmatched(opening, '\'')),
                Some(b'\'') => break,
                Some(_) => match ansi_c_escape(self.rest.skip(1)) {
                    Some((meant, width)) => {
                        word.put(meant, self.rest.start);
                        self.advance(1 + width);
                    }
                    None => self.copy(word, 2),
                },
            }
        }
        self.advance(1);
        Ok(())
    }
}

/// What the bytes after a backslash mean, and how many of them are used.
fn ansi_c_escape(rest: Stretch) -> Option<(Vec<u8>, usize)> {
    let letter = rest.first()?;
    let (prefix, radix, longest) = match letter {
        b'0'..=b'7' => (0, 8, 3),
        b'x' => (1, 16, 2),
        b'u' => (1, 16, 4),
        b'U' => (1, 16, 8),
        b'e' | b'E' => return Some((vec![0x1B], 1)),
        b'\\' | b'\'' | b'"' | b'?' => return Some((vec![letter], 1)),
        _ => return Some((vec![control_character(letter, b"abtnvfr")?], 1)),
    };
    let digits =
        rest.skip(prefix).take(longest).take_while(|byte| char::from(byte).is_digit(radix));
    let number = u32::from_str_radix(std::str::from_utf8(digits.bytes()).ok()?, radix).ok()?;
    let meant = match letter {
        b'u' | b'U' => char::from_u32(number)?.to_string().into_bytes(),
        _ => vec![number.to_le_bytes()[0]],
    };
    Some((meant, prefix + digits.len()))
}
