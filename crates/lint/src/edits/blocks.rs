//! Merging two blocks of a values file that have the same key.

use std::ops::Range;

use super::{Aim, Fault, Proposal, ValuesEdit, edit};
use crate::finding::{Edit, Relation};
use helmloupe_formats::yaml;
use helmloupe_text::data::Entry;
use helmloupe_text::{Span, Text, TextBuilder, leading_spaces};

pub fn merged(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let later = fault.finding.span.as_ref()?;
    let earlier = fault.related(Relation::Lost)?;
    let text = Text::of_file(&later.file);
    let reading = yaml::read_kubernetes(&text);
    let mut pair = None;
    for root in &reading.documents {
        root.walk(&mut |_, map| {
            let entry = |key: &Span| map.entries().iter().find(|it| it.key.range() == key.range());
            pair = pair.or_else(|| entry(earlier).zip(entry(later)));
        });
    }
    let (lost, kept) = pair?;
    let (from, to) = (Block::of(&text, lost)?, Block::of(&text, kept)?);
    // The earlier lines move down, so that nothing comes before an anchor that it uses.
    let mut moved = TextBuilder::new();
    let after_key = lost.key.range().end..from.lines.start;
    if let Some(comment) = reading.comments.iter().find(|it| after_key.contains(&it.start)) {
        moved.push(" ".repeat(to.indentation));
        moved.push_slice(&text, comment.start..from.lines.start);
    }
    from.push_indented(&mut moved, &text, to.indentation);
    let whole = text.line_around(earlier.range().start).start..from.lines.end;
    let span = Span::new(&later.file, to.lines.start..to.lines.start);
    let edits = vec![edit(later, whole, ""), Edit { span, replacement: moved.finish() }];
    let aim = Aim::Values(fault.finding.value.iter().cloned().collect());
    let merge = ValuesEdit::Merge { kept: later.clone(), lost: lost.value.clone() };
    Some(vec![Proposal::new("merge the two blocks", edits, aim).making(merge)])
}

/// A block map that starts below its key.
struct Block {
    /// Whole lines.
    lines: Range<usize>,
    indentation: usize,
}

impl Block {
    fn of(text: &Text, entry: &Entry) -> Option<Self> {
        let start = text.line_around(entry.key.range().start).end + 1;
        let (first, last) = (entry.value.range().start, entry.value.range().end.checked_sub(1)?);
        let is_below = entry.value.is_map() && first >= start;
        (is_below && text.as_bytes().get(first) != Some(&b'{')).then(|| Self {
            lines: start..text.line_around(last).end + 1,
            indentation: leading_spaces(&text.as_bytes()[text.line_around(first)]),
        })
    }

    fn push_indented(&self, out: &mut TextBuilder, text: &Text, indentation: usize) {
        let mut start = self.lines.start;
        while start < self.lines.end.min(text.len()) {
            let end = text.len().min(text.line_around(start).end + 1);
            let line = &text.as_bytes()[start..end];
            let spaces = leading_spaces(line).min(self.indentation);
            if spaces > 0 || !line.trim_ascii().is_empty() {
                out.push(" ".repeat((indentation + spaces).saturating_sub(self.indentation)));
            }
            out.push_slice(text, start + spaces..end);
            start = end;
        }
    }
}
