//! Merging two blocks of a values file that have the same key.

use std::ops::Range;

use crate::finding::Edit;
use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_formats::yaml;
use helmloupe_text::data::Entry;
use helmloupe_text::{Span, Text};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let later = fault.finding.span.as_ref().filter(|_| fault.is(&["fallback/duplicate-key"]))?;
    let earlier = fault.related("is lost").filter(|_| fault.finding.marks.is_empty())?;
    let text = Text::of_file(&later.file);
    let (mut lost, mut kept) = (None, None);
    for root in &yaml::read(&text).documents {
        root.walk(&mut |_, map| {
            let block = |key: &Span| {
                lines_under(&text, map.entries().iter().find(|it| it.key.range() == key.range())?)
            };
            (lost, kept) =
                (lost.take().or_else(|| block(earlier)), kept.take().or_else(|| block(later)));
        });
    }
    // The earlier lines move down, so that nothing comes before an anchor that it uses.
    let (lost, kept) = lost.zip(kept)?;
    let whole = text.line_around(earlier.range().start).start..lost.end;
    let moved = Edit {
        span: Span::new(&later.file, kept.start..kept.start),
        replacement: text.slice(lost),
    };
    let aim = Aim::Values(fault.finding.value.iter().cloned().collect());
    Some(vec![Proposal::new("merge the two blocks", vec![edit(later, whole, ""), moved], aim)])
}

/// The whole lines of a block map that starts below its key.
fn lines_under(text: &Text, entry: &Entry) -> Option<Range<usize>> {
    let start = text.line_around(entry.key.range().start).end + 1;
    let last = entry.value.range().end.checked_sub(1)?;
    (entry.value.is_map() && entry.value.range().start >= start)
        .then(|| start..text.line_around(last).end + 1)
}
