//! Places in users' files, and the masked lines around them.

use std::fmt;

use serde::Serialize;

use super::mask::{Mask, from, masked_part, one_line};
use helmloupe_text::Span;

/// How many lines of a span are quoted.
const MOST_LINES: usize = 6;
/// How many bytes are quoted on either side of a span, and of the span itself.
const MOST_BYTES: usize = 600;

/// Lines and columns count from 1, columns in characters. The end is just past the last character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    /// False for a flag, standard input, or an entry of an archive.
    #[serde(skip)]
    pub is_on_disk: bool,
}

impl Place {
    pub fn of(span: &Span) -> Self {
        let (start, end) = (span.start(), span.end());
        Self {
            file: one_line(span.file.name()),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            is_on_disk: span.file.disk_path().is_some(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The source lines of a place, cut where the place starts and ends.
#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    pub fn of(span: &Span, mask: &Mask<'_>) -> Self {
        let (file, range) = (&span.file, span.range());
        let first = span.start().line;
        let last = file.position(range.end.saturating_sub(1).max(range.start)).line;
        let lines_end = file.line_range(last.min(first + MOST_LINES - 1)).end.max(range.start);
        let start = file.line_range(first).start.max(range.start.saturating_sub(MOST_BYTES));
        let marked_end = range.end.min(lines_end).min(range.start + MOST_BYTES);
        let end = lines_end.min(marked_end + MOST_BYTES);

        let hidden = mask.secrets().hidden_near(file, &(start..end));
        // A cut inside a secret would show two masks for it, and where in it the fault is.
        let around = |at: usize| from(&hidden, at).first().filter(|secret| secret.start < at);
        let from = around(range.start).map_or(range.start, |secret| secret.start.max(start));
        let to = around(marked_end).map_or(marked_end, |secret| secret.end.min(end));
        let part = |range| masked_part(file.bytes(), range, &hidden);
        Self { before: part(start..from), marked: part(from..to), after: part(to..end) }
    }

    pub fn lines(&self) -> String {
        [&*self.before, &self.marked, &self.after].concat()
    }
}

/// What has no place still has the fields of one.
pub(super) fn place_or_nulls<S: serde::Serializer>(
    place: &Option<Place>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let fields = ["file", "line", "column", "end_line", "end_column"];
    match place {
        Some(place) => place.serialize(out),
        None => out.collect_map(fields.map(|field| (field, ()))),
    }
}
