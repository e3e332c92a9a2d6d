//! Spelling a name as its other end does, where only one thing can be meant.

use super::{Aim, Fault, Proposal, edit};
use helmloupe_text::Span;

/// A name without its capitals and separators.
pub fn folded(name: &str) -> String {
    if name.bytes().all(|it| it.is_ascii_alphanumeric()) {
        return name.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(name.len());
    folded.extend(name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase));
    folded
}

pub fn as_other_end(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    // A name that comes from a value is its user's choice.
    let span = fault.finding.span.as_ref().filter(|_| fault.finding.value.is_none())?;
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
        Proposal::new("use the name of what it refers to", edits, Aim::Marks)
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
