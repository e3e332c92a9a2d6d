//! How the bytes of a file or a config look on the screen: masked, and unable to steer a terminal.

use std::borrow::Cow;
use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{BULLETS, theme};
use helmloupe_report::inert;
use helmloupe_text::{first_character, joined, overlaps};

/// One character with its accents, or one secret.
pub struct Glyph<'a> {
    pub range: Range<usize>,
    pub text: Cow<'a, str>,
    /// It is a sign for something that has no look of its own.
    is_sign: bool,
}

impl Glyph<'_> {
    pub fn width(&self) -> usize {
        self.text.width()
    }
}

#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub bytes: &'a [u8],
    /// As [`by_line`] leaves them.
    pub hidden: &'a [Range<usize>],
    pub shows_invisibles: bool,
    /// One bullet for each character of a secret, so that a cursor can move in it.
    pub keeps_length: bool,
}

impl<'a> Spelling<'a> {
    pub fn new(bytes: &'a [u8], hidden: &'a [Range<usize>], shows_invisibles: bool) -> Self {
        Self { bytes, hidden, shows_invisibles, keeps_length: false }
    }

    /// The glyphs of a part of one line.
    pub fn glyphs(self, part: Range<usize>) -> impl Iterator<Item = Glyph<'a>> {
        let mut at = part.start;
        std::iter::from_fn(move || {
            let glyph = (at < part.end).then(|| self.glyph(at))?;
            at = glyph.range.end;
            Some(glyph)
        })
    }

    fn glyph(self, at: usize) -> Glyph<'a> {
        let character = first_character(&self.bytes[at..]);
        let mut end = at + character.map_or(1, char::len_utf8);
        let secret = self.hidden.get(self.hidden.partition_point(|secret| secret.end <= at));
        if let Some(secret) = secret.filter(|secret| secret.start < end) {
            let (end, text) = if self.keeps_length { (end, "•") } else { (secret.end, BULLETS) };
            return Glyph { range: at..end, text: text.into(), is_sign: false };
        }
        if let Some(sign) = character.map_or(Some("�".into()), |it| self.sign_for(it)) {
            return Glyph { range: at..end, text: sign, is_sign: true };
        }
        let limit = secret.map_or(self.bytes.len(), |secret| secret.start);
        while let Some(accent) = first_character(&self.bytes[end..limit]).filter(is_accent) {
            end += accent.len_utf8();
        }
        Glyph {
            range: at..end,
            text: String::from_utf8_lossy(&self.bytes[at..end]),
            is_sign: false,
        }
    }

    fn sign_for(self, character: char) -> Option<Cow<'static, str>> {
        let either = |shown: &'static str, otherwise: &'static str| {
            Some(if self.shows_invisibles { shown } else { otherwise }.into())
        };
        match character {
            '!'..='~' => None,
            ' ' => self.shows_invisibles.then_some("·".into()),
            '\t' => either("→   ", "    "),
            '\r' => either("␍", ""),
            _ => match inert(character.encode_utf8(&mut [0; 4])) {
                sign if !sign.starts_with(character) => Some(sign.into()),
                _ if character.is_whitespace() => either("⍽", " "),
                _ if character.width() == Some(0) => either("◌", ""),
                _ => None,
            },
        }
    }

    /// The glyphs of `part` that lie in `columns`, each in its style.
    pub fn line(
        self,
        part: Range<usize>,
        columns: Range<usize>,
        style_of: impl Fn(&Range<usize>) -> Style,
    ) -> Line<'static> {
        let ends_line = matches!(self.bytes.get(part.end), Some(b'\n'));
        let (mut line, mut column) = (Line::default(), 0);
        for glyph in self.glyphs(part) {
            let start = column;
            column += glyph.width();
            if column > columns.end {
                return line;
            }
            let base =
                if glyph.is_sign && self.shows_invisibles { theme::DIM } else { theme::PLAIN };
            let style = base.patch(style_of(&glyph.range));
            match line.spans.last_mut() {
                _ if column <= columns.start => {}
                _ if start < columns.start => line.push_span(" ".repeat(column - columns.start)),
                Some(last) if last.style == style => last.content.to_mut().push_str(&glyph.text),
                _ => line.push_span(Span::styled(glyph.text.into_owned(), style)),
            }
        }
        if self.shows_invisibles && ends_line && columns.contains(&column) {
            line.push_span(Span::styled("¬", theme::DIM));
        }
        line
    }

    /// A line, broken into rows of at most `width` columns.
    pub fn rows(self, line: Range<usize>, width: usize) -> Vec<Range<usize>> {
        let bytes = &self.bytes[line.clone()];
        let is_plain = || bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
        let (mut rows, mut start, mut used) = (Vec::new(), line.start, 0);
        if bytes.len() > width || !is_plain() || overlaps(self.hidden, &line) {
            for glyph in self.glyphs(line.clone()) {
                if used > 0 && used + glyph.width() > width {
                    rows.push(start..glyph.range.start);
                    (start, used) = (glyph.range.start, 0);
                }
                used += glyph.width();
            }
        }
        rows.push(start..line.end);
        rows
    }

    pub fn width(self, part: Range<usize>) -> usize {
        self.glyphs(part).map(|glyph| glyph.width()).sum()
    }

    /// The byte that is drawn at a column, or the end of `part`.
    pub fn byte_at(self, part: Range<usize>, column: usize) -> usize {
        let (mut used, end) = (0, part.end);
        let covers = |glyph: &Glyph<'_>| {
            used += glyph.width();
            used > column
        };
        self.glyphs(part).find(covers).map_or(end, |glyph| glyph.range.start)
    }

    /// Any part as masked text, with everything else as it is.
    pub fn masked(self, part: Range<usize>) -> String {
        let (mut text, mut done) = (String::new(), part.start);
        for secret in self.hidden.iter().filter(|it| it.start < part.end && part.start < it.end) {
            text += &String::from_utf8_lossy(&self.bytes[done..secret.start.max(done)]);
            text += BULLETS;
            done = secret.end.min(part.end);
        }
        text + &String::from_utf8_lossy(&self.bytes[done..part.end])
    }
}

/// Joiners and variation selectors are left out: terminals disagree about the width of the result.
fn is_accent(character: &char) -> bool {
    let formats = matches!(character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    character.width() == Some(0) && !formats
}

/// Secrets in order and apart, one for each line that they are on. Their indentation and the
/// quotes around them stay visible, since those are often the fault.
pub fn by_line(bytes: &[u8], hidden: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    for range in joined(hidden) {
        let mut start = range.start;
        for line in bytes.get(range).unwrap_or_default().split(|byte| *byte == b'\n') {
            let text = line.trim_ascii();
            let is_quoted = matches!(text, [b'"', .., b'"'] | [b'\'', .., b'\'']);
            let from = start + line.len() - line.trim_ascii_start().len();
            let quote = usize::from(is_quoted);
            parts.extend(Some(from + quote..from + text.len() - quote).filter(|it| !it.is_empty()));
            start += line.len() + 1;
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::{Spelling, by_line};
    use crate::paint::theme::PLAIN;

    fn shown(bytes: &[u8], shows_invisibles: bool) -> String {
        let spelling = Spelling::new(bytes, &[], shows_invisibles);
        spelling.line(0..bytes.len(), 0..80, |_| PLAIN).to_string()
    }

    #[test]
    fn nothing_that_steers_a_terminal_gets_through() {
        assert_eq!(shown("a\x1b[2J\x07\u{9b}\u{202e}b".as_bytes(), false), "a␛[2J␇��b");
        assert_eq!(shown(b"a\xffb", false), "a�b");
    }

    #[test]
    fn invisible_characters_get_signs_on_request() {
        let text = "a \t\u{a0}\u{200b}e\u{301}\r".as_bytes();
        assert_eq!(shown(text, false), "a      e\u{301}");
        assert_eq!(shown(text, true), "a·→   ⍽◌e\u{301}␍");
    }

    #[test]
    fn a_secret_is_masked_on_each_line_and_inside_its_quotes() {
        let bytes = b"a: \"one\"\nb: two\n  lines";
        let hidden = by_line(bytes, vec![12..23, 3..8]);
        let masked = Spelling::new(bytes, &hidden, false).masked(0..bytes.len());
        assert_eq!(masked, "a: \"••••••••\"\nb: ••••••••\n  ••••••••");
    }
}
