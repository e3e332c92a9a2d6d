//! Taking the cluster's domain from the value that gives it, where a template spells it out.

use crate::finding::Edit;
use crate::fix::action::{Action, edit};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::Span;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(&["fallback/cluster-domain"]))?;
    let path = fault.finding.value.as_ref().filter(|_| span.source() == "cluster.local")?;
    let propose = |root| {
        let operand = format!("{root}.Values.{path}");
        let edits = in_format(span, &operand)
            .unwrap_or_else(|| vec![edit(span, span.range(), &format!("{{{{ {operand} }}}}"))]);
        Proposal::new(format!("take the domain from `{path}`"), edits, Aim::Marks)
    };
    Some(["", "$"].map(propose).into())
}

/// One more verb and one more argument, for a domain that comes after all the verbs of a `printf`.
fn in_format(domain: &Span, operand: &str) -> Option<Vec<Edit>> {
    let action = Action::around(domain)?;
    let mut words = action.words(0);
    let format = words.get(1).filter(|_| words[0] == "printf")?;
    let (before, after) = format.split_once("cluster.local").filter(|(_, it)| !it.contains('%'))?;
    words[1] = format!("{before}%s{after}");
    Some(vec![action.rewrite(0, &format!("{} {operand}", words.join(" ")))])
}
