//! The width of `indent` or `nindent` that puts a block where it belongs.

use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};

const RULES: &[&str] =
    &["reference/unknown-field", "reference/misindented-text", "reference/block-beside-key"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(RULES))?;
    let (right, wrong) =
        (fault.finding.expected.as_ref()?.to_str(), fault.finding.actual.as_ref()?.to_str());
    let start = span.range().start + span.source().rfind(&*wrong)?;
    let edits = vec![edit(span, start..start + wrong.len(), &right)];
    Some(vec![Proposal::new(format!("use `{right}`"), edits, Aim::Output(span.clone()))])
}
