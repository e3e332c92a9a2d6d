//! Quotes in a values file, for text that YAML takes for a number, a bool or a comment.

use crate::fix::action::insertion;
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::text::{Role, Span};

const RULES: &[&str] = &["type/retyped-on-load", "type/integer-as-float", "type/wrong-type"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    if fault.is(&["comment/value-cut-short"]) { with_its_comment(fault) } else { as_text(fault) }
}

/// `channel: #alerts`, where the finding points at the key.
fn with_its_comment(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let key = fault.finding.span.as_ref().filter(|_| fault.finding.marks.is_empty())?;
    let rest = Span::new(&key.file, key.range().end..key.file.line_range(key.start().line).end);
    let source = rest.source();
    let value = source.strip_prefix(':')?.trim();
    let start = rest.range().start + source.find(value).filter(|_| !value.contains('\''))?;
    let quotes = [start, start + value.len()].map(|at| insertion(key, at, "'")).to_vec();
    let aim = Aim::Values(vec![fault.finding.value.clone()?]);
    Some(vec![Proposal::new("quote it in the values", quotes, aim)])
}

fn as_text(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let value = fault.value().filter(|it| fault.is(RULES) && it.role != Role::String)?;
    let span = value.span.as_ref()?;
    let quotes = [span.range().start, span.range().end].map(|at| insertion(span, at, "\""));
    let aim = || Aim::Values(vec![value.path.clone()]);
    let mut all = vec![Proposal::new("quote it in the values", quotes.to_vec(), aim())];
    all.extend(fault.actions().iter().map(|action| {
        let edits = [quotes.to_vec(), action.append("quote")].concat();
        Proposal::new("quote it in the values, and pass it through `quote`", edits, aim())
    }));
    Some(all)
}
