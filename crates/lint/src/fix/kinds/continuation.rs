//! Trimming the blank lines that `if` and `range` leave in a shell command of several lines.

use crate::fix::action::Action;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::Span;

const KEYWORDS: &[&str] = &["if", "else", "end", "range", "with"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(&["syntax/command-cut-short"]))?;
    let mut edits = Vec::new();
    for number in (1..span.start().line).rev() {
        let line = Span::new(&span.file, span.file.line_range(number));
        let source = line.source();
        let start = line.range().start + source.len() - source.trim_start().len();
        let alone = Action::at(&Span::new(&span.file, start..start + source.trim().len()));
        match alone.filter(|it| it.find(KEYWORDS).is_some() && source.matches("{{").count() == 1) {
            Some(action) => edits.extend(action.trimming()),
            None if source.trim_end().ends_with('\\') => {}
            None => break,
        }
    }
    let title = "trim the blank lines away with `{{-`";
    (!edits.is_empty()).then(|| vec![Proposal::new(title, edits, Aim::Marks)])
}
