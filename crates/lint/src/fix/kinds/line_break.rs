//! Giving back the line break that a trim marker or a `>` block took away.

use memchr::memmem;

use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::Span;

const MOST_MARKERS: usize = 8;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref()?;
    match fault.finding.rule() {
        "comment/swallowed-setting" => {
            Some(untrimmed(fault, span).into_iter().chain(unfolded(span, Aim::Marks)).collect())
        }
        "escape/value-changed" if fault.value()?.typed.as_bytes().contains(&b'\n') => {
            Some(vec![unfolded(span, Aim::Delivery)?])
        }
        _ => None,
    }
}

fn untrimmed(fault: Fault<'_>, swallowed: &Span) -> Vec<Proposal> {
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
    let remove = |at: usize| {
        // Nothing may stand between `*/` and `}}`.
        let space = usize::from(comment.file.bytes()[..at].ends_with(b"*/ "));
        vec![edit(comment, at - space..at + 1, "")]
    };
    markers
        .into_iter()
        .rev()
        .map(|at| Proposal::new("remove this trim marker", remove(at), Aim::Marks))
        .collect()
}

/// Changes the last `>` header before a place.
fn unfolded(inside: &Span, aim: Aim) -> Option<Proposal> {
    let at = (1..inside.start().line).rev().find_map(|number| {
        let line = inside.file.line_range(number);
        let source = Span::new(&inside.file, line.clone());
        let header =
            source.source().trim_end().trim_end_matches(['-', '+']).strip_suffix(" >")?.len();
        Some(line.start + header + 1)
    })?;
    Some(Proposal::new("use `|` in place of `>`", vec![edit(inside, at..at + 1, "|")], aim))
}
