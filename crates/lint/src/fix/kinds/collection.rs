//! `toJson` for a list or a map that is printed in Go's own notation.

use crate::fix::action::QUOTERS;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_formats::Shape;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action =
        fault.actions().into_iter().next().filter(|_| fault.is(&["type/printed-collection"]))?;
    // Anywhere else, only the chart's author knows how the consumer wants a list.
    let edits = match action.find(QUOTERS) {
        None if fault.config()?.dialect()?.shape == Shape::Tree => action.append("toJson"),
        Some(at) if is_map(fault) => action.insert(at, "toJson"),
        _ => return None,
    };
    Some(vec![Proposal::new("pass it through `toJson`", edits, Aim::Output(action.span.clone()))])
}

fn is_map(fault: Fault<'_>) -> bool {
    let marked = fault.config().zip(fault.finding.marks.first());
    marked.is_some_and(|(config, mark)| {
        config.text.as_bytes()[mark.range.start..].starts_with(b"map[")
    })
}
