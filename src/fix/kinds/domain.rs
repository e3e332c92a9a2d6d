//! Taking the cluster's domain from the value that gives it, where a template spells it out.

use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref().filter(|_| fault.is(&["fallback/cluster-domain"]))?;
    let path = fault.finding.value.as_ref().filter(|_| span.source() == "cluster.local")?;
    let propose = |root| {
        let edits = vec![edit(span, span.range(), &format!("{{{{ {root}.Values.{path} }}}}"))];
        Proposal::new(format!("take the domain from `{path}`"), edits, Aim::Marks)
    };
    Some(["", "$"].map(propose).into())
}
