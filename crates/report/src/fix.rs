//! A fix as a report holds it: exact edits for programs, and masked lines for people.

use std::ops::Range;

use serde::Serialize;

use super::line_diff::DiffLine;
use super::mask::{Mask, masked_part, one_line};
use super::place::Place;
use helmloupe_analysis::MASK;
use helmloupe_lint::finding::{Edit, Fix};
use helmloupe_text::overlaps;

#[derive(Clone, Debug, Serialize)]
pub struct ShownFix {
    pub title: String,
    pub edits: Vec<ShownEdit>,
    pub diff: Vec<Hunk>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownEdit {
    #[serde(flatten)]
    pub place: Place,
    /// `None` if it would give away a secret, or holds control characters.
    pub replacement: Option<String>,
}

/// Whole lines of one file, before and after the edits in them.
#[derive(Clone, Debug, Serialize)]
pub struct Hunk {
    pub file: String,
    pub line: usize,
    pub lines: Vec<DiffLine>,
}

impl ShownFix {
    pub fn of(fix: &Fix, mask: &Mask<'_>) -> Self {
        let mut edits: Vec<&Edit> = fix.edits.iter().collect();
        edits.sort_by_key(|edit| &edit.span);
        let share_a_line = |a: &&Edit, b: &&Edit| {
            a.span.file.name() == b.span.file.name() && a.span.end().line >= b.span.start().line
        };
        let exact = |edit: &&Edit| {
            let is_exact = |shown: &String| shown.as_bytes() == edit.replacement.as_bytes();
            let replacement = Some(replacement(edit, mask)).filter(is_exact);
            ShownEdit { place: Place::of(&edit.span), replacement }
        };
        Self {
            title: mask.text(&fix.title),
            edits: edits.iter().map(exact).collect(),
            diff: edits.chunk_by(share_a_line).filter_map(|edits| Hunk::of(edits, mask)).collect(),
        }
    }
}

impl Hunk {
    fn of(edits: &[&Edit], mask: &Mask<'_>) -> Option<Self> {
        let (first, last) = (&edits.first()?.span, &edits.last()?.span);
        let (file, line) = (&first.file, first.start().line);
        let end = file.line_range(last.end().line).end.max(last.range().end);
        let whole = file.line_range(line).start..end;
        let hidden = mask.secrets().hidden_near(file, &whole);
        let part = |range: Range<usize>| masked_part(file.bytes(), range, &hidden);

        let (mut after, mut done) = (String::new(), whole.start);
        for edit in edits {
            after += &part(done..edit.span.range().start.max(done));
            after += &replacement(edit, mask);
            done = edit.span.range().end.max(done);
        }
        after += &part(done..whole.end);
        // Several masks in a row would tell how many characters needed an escape.
        while after.contains(&MASK.repeat(2)) {
            after = after.replace(&MASK.repeat(2), MASK);
        }
        let before = part(whole);
        let lines = match before == after {
            true => DiffLine::all('-', &before).chain(DiffLine::all('+', &after)).collect(),
            false => DiffLine::between(&(before + "\n"), &(after + "\n")),
        };
        Some(Self { file: one_line(file.name()), line, lines })
    }
}

/// What replaces part of a secret is a secret too, however it was put together. Only quotes around
/// all of it are shown.
fn replacement(edit: &Edit, mask: &Mask<'_>) -> String {
    let range = edit.span.range();
    if !overlaps(&mask.secrets().hidden_near(&edit.span.file, &range), &range) {
        return mask.text(&edit.replacement);
    }
    match edit.replacement.as_bytes() {
        [open @ (b'"' | b'\''), _, .., close] if open == close => {
            format!("{0}{MASK}{0}", char::from(*open))
        }
        _ => MASK.into(),
    }
}
