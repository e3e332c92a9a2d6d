//! Spelling a name as its other end does, where only one thing can be meant.

use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::rules::folded;
use helmloupe_text::Span;

const RULES: &[&str] =
    &["reference/missing-key", "reference/missing-object", "reference/missing-port"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    // A name that comes from a value is its user's choice.
    let span =
        fault.finding.span.as_ref().filter(|_| fault.is(RULES) && fault.finding.value.is_none())?;
    let (meant, own) = (fault.finding.expected.as_ref()?, scalar_on_line(span)?);
    // `metrics` may be a port that is still to be declared, though `http` is the only one.
    if folded(&meant.to_str()) != folded(&fault.finding.actual.as_ref()?.to_str()) {
        return None;
    }
    let spellings: Vec<_> = match meant.origins().all(|origin| origin.file().is_some()) {
        true => vec![meant.to_str().into_owned()],
        false => {
            let ends = fault.finding.related.iter().filter_map(|it| scalar_on_line(&it.span));
            ends.map(|it| it.source().into_owned()).filter(|it| it.contains("{{")).collect()
        }
    };
    let propose = |spelling: &String| {
        let edits = vec![edit(span, own.range(), spelling)];
        Proposal::new("spell the name as its other end does", edits, Aim::Marks)
    };
    Some(spellings.iter().map(propose).collect())
}

/// What follows `key: ` on the line of a place.
fn scalar_on_line(place: &Span) -> Option<Span> {
    let line = Span::new(&place.file, place.file.line_range(place.start().line));
    let source = line.source();
    let (key, rest) = source.trim_end().split_once(": ")?;
    let start = line.range().start + key.len() + 2;
    let is_one = !key.contains('{') && !rest.contains(['#', ',']);
    is_one.then(|| Span::new(&place.file, start..start + rest.len()))
}
