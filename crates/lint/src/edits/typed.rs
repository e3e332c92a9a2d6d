//! Quotes in a values file, for text that YAML takes for a number or a bool.

use super::{Aim, Fault, Proposal, insertion};
use helmloupe_text::{Origin, Role};

/// Unless it `may_be_string`, a typed config must still get a number.
pub fn as_text(fault: Fault<'_>, may_be_string: bool) -> Option<Vec<Proposal>> {
    let value = fault.value().filter(|it| it.role != Role::String)?;
    let keeps_type = |it: &Origin| it.steps().any(|(function, _)| function.ends_with("oToml"));
    let span =
        value.span.as_ref().filter(|_| may_be_string || !fault.origin().is_some_and(keeps_type))?;
    let quotes = [span.range().start, span.range().end].map(|at| insertion(span, at, "\""));
    let aim = || Aim::Values(vec![value.path.clone()]);
    let mut all = vec![Proposal::new("quote it in the values", quotes.to_vec(), aim())];
    all.extend(fault.actions().iter().filter(|_| may_be_string).map(|action| {
        let edits = [quotes.to_vec(), action.append("quote")].concat();
        Proposal::new("quote it in the values, and pass it through `quote`", edits, aim())
    }));
    // To a condition, `"off"` and `"0"` are true.
    Some(all.into_iter().map(|it| Proposal { keeps_course: true, ..it }).collect())
}
