//! Offsets in bytes, and positions in the units that the client counts.

use gen_lsp_types::{Position, PositionEncodingKind, Range};

use helmloupe_text::{SourceFile, Span};

#[derive(Clone, Copy, Debug)]
pub enum Units {
    Utf8,
    Utf16,
    Utf32,
}

impl Units {
    /// The first that the client offers. Every client knows UTF-16.
    pub fn chosen_from(offered: &[PositionEncodingKind]) -> (Self, PositionEncodingKind) {
        let known = offered.iter().find_map(|kind| match kind {
            PositionEncodingKind::UTF8 => Some((Self::Utf8, kind.clone())),
            PositionEncodingKind::UTF16 => Some((Self::Utf16, kind.clone())),
            PositionEncodingKind::UTF32 => Some((Self::Utf32, kind.clone())),
            PositionEncodingKind::Custom(_) => None,
        });
        known.unwrap_or((Self::Utf16, PositionEncodingKind::UTF16))
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }

    pub fn position(self, file: &SourceFile, offset: usize) -> Position {
        let line = file.position(offset).line;
        let before = String::from_utf8_lossy(&file.bytes()[file.line_range(line).start..offset]);
        let character: usize = before.chars().map(|it| self.width(it)).sum();
        Position { line: line as u32 - 1, character: character as u32 }
    }

    pub fn range(self, span: &Span) -> Range {
        let [start, end] =
            [span.range().start, span.range().end].map(|it| self.position(&span.file, it));
        Range { start, end }
    }

    /// A position past the end of its line stands for that end.
    pub fn offset(self, file: &SourceFile, position: Position) -> usize {
        let line = file.line_range(position.line as usize + 1);
        let mut counted = 0;
        let is_reached = |(_, character): &(usize, char)| {
            counted += self.width(*character);
            counted > position.character as usize
        };
        let text = String::from_utf8_lossy(&file.bytes()[line.clone()]);
        text.char_indices()
            .find(is_reached)
            .map_or(line.end, |(at, _)| (line.start + at).min(line.end))
    }
}
