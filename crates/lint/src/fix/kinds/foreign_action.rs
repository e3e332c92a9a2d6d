//! Keeping `tpl` from running an action that is meant for another program.

use crate::fix::action::{Action, insertion};
use crate::fix::proposal::{Aim, Fault, Proposal};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(&["escape/eaten-by-tpl"]))?;
    // Of several actions, some may be Helm's.
    let value = fault.value().filter(|it| it.typed.to_str().matches("{{").count() == 1)?;
    let range = Action::at(span)?.span.range();
    let edits = vec![insertion(span, range.start, "{{`"), insertion(span, range.end, "`}}")];
    let aim = Aim::Values(vec![value.path.clone()]);
    Some(vec![Proposal::new("wrap it so that Helm prints it", edits, aim)])
}
