//! Quotes in a values file, for text that YAML takes for a number or a bool.

use crate::fix::action::insertion;
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::text::Role;

const RULES: &[&str] = &["type/retyped-on-load", "type/integer-as-float", "type/wrong-type"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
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
