//! Giving back the line break that a trim marker or a `>` block took from a comment.

use memchr::memmem;

use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::text::Span;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let swallowed =
        fault.finding.span.as_ref().filter(|_| fault.is(&["comment/swallowed-setting"]))?;
    let comment = fault.related("this comment").unwrap_or(swallowed);
    let is_one_file = comment.file.name() == swallowed.file.name();
    let end = if is_one_file { swallowed.range().start + "{{-".len() } else { usize::MAX };
    let between = Span::new(&comment.file, comment.range().start..end);
    let (bytes, start) = (&comment.file.bytes()[between.range()], between.range().start);
    let closing = memmem::find_iter(bytes, "-}}");
    let opening = memmem::find_iter(bytes, "{{-").map(|at| at + 2);
    let mut markers: Vec<_> = closing.chain(opening).map(|at| start + at).collect();
    markers.sort_unstable();
    markers.truncate(MOST_MARKERS);
    // The last one gives back the setting's own indentation.
    let untrimmed = markers.into_iter().rev().map(|at| {
        Proposal::new("remove this trim marker", vec![edit(comment, at..at + 1, "")], Aim::Marks)
    });
    let literal = folding_mark(comment).map(|at| {
        Proposal::new("use `|` in place of `>`", vec![edit(comment, at..at + 1, "|")], Aim::Marks)
    });
    Some(untrimmed.chain(literal).collect())
}

const MOST_MARKERS: usize = 8;

/// The `>` of the last block header before a place.
fn folding_mark(inside: &Span) -> Option<usize> {
    (1..inside.start().line).rev().find_map(|number| {
        let line = inside.file.line_range(number);
        let source = Span::new(&inside.file, line.clone());
        let header =
            source.source().trim_end().trim_end_matches(['-', '+']).strip_suffix(" >")?.len();
        Some(line.start + header + 1)
    })
}
