//! The members of the family, and the form of their errors.

use helmloupe_formats::ParseError;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::{Text, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Literals,
    WithExpressions,
    /// Expressions, but no `#`, `${…}` or here-documents, and commas as in Go.
    Alloy,
}

/// An error in the form that HCL 1 gives them.
pub fn refusal(place: Stretch, problem: impl Into<Text>) -> ParseError {
    let before = place.source.slice(place.source.line_around(place.start).start..place.start);
    let column = before.to_str().chars().count() + 1;
    place.error(text![format!("At {}:{column}: ", place.line_number()), problem.into()])
}
