//! Taking away the line break or the spaces that a template adds to a value.

use crate::fix::action::{Action, insertion};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::Span;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(&["escape/stray-white-space"]))?;
    let places = std::iter::once(span).chain(fault.finding.related.iter().map(|it| &it.span));
    let trimmed = places.filter_map(Action::around).filter_map(|action| {
        let edits = action.insert(action.find(&["b64enc", "quote"])?, "trim");
        Some(Proposal::new("pass it through `trim`", edits, Aim::Marks))
    });
    Some(stripped(span).into_iter().chain(trimmed).collect())
}

/// For an action right below the header of a block.
fn stripped(action: &Span) -> Option<Proposal> {
    let above = action.file.line_range(action.start().line.checked_sub(1)?);
    let header = action.file.bytes()[above.clone()].trim_ascii_end();
    let edits = vec![insertion(action, above.start + header.len(), "-")];
    header.ends_with(b"|").then(|| Proposal::new("use `|-` in place of `|`", edits, Aim::Marks))
}
