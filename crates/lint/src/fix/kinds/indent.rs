//! The width of `indent` or `nindent` that puts a block where it belongs.

use crate::fix::action::{Action, edit};
use crate::fix::proposal::{Aim, Fault, Proposal};

const RULES: &[&str] =
    &["reference/unknown-field", "reference/misindented-text", "reference/block-beside-key"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    if fault.is(&["syntax/invalid-config", "render/invalid-manifest"]) {
        return Some(fault.actions_near().iter().filter_map(aligned).collect());
    }
    let span = fault.finding.span.as_ref().filter(|_| fault.is(RULES))?;
    let (right, wrong) =
        (fault.finding.expected.as_ref()?.to_str(), fault.finding.actual.as_ref()?.to_str());
    let start = span.range().start + span.source().rfind(&*wrong)?;
    let edits = vec![edit(span, start..start + wrong.len(), &right)];
    Some(vec![Proposal::new(format!("use `{right}`"), edits, Aim::Output(span.clone()))])
}

/// For an action on a line of its own: all its lines start alike, and no further left than it does.
fn aligned(action: &Action) -> Option<Proposal> {
    let (at, column) = (action.find(&["indent", "nindent"])?, action.indentation()?);
    let mut words = action.words(at);
    let width = words.get(1)?.parse::<usize>().ok()?.max(column);
    words.splice(..2, [format!("nindent {width}")]);
    let edits = action.trimming().into_iter().chain([action.rewrite(at, &words.join(" "))]);
    let title = format!("use `{{{{-` and `nindent {width}`");
    Some(Proposal::new(title, edits.collect(), Aim::Output(action.span.clone())))
}
