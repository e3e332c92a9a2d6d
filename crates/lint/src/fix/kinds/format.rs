//! Converting a value that Go would print as `%!d(float64=1)` or `<nil>`.

use crate::fix::operand::{piped, reads};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::Role;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    match fault.finding.rule() {
        "type/bad-format" if fault.value()?.role == Role::Number => Some(converted(fault)),
        "type/printed-nil" => emptied(fault),
        _ => None,
    }
}

/// For `%d`, then for `%s`.
fn converted(fault: Fault<'_>) -> Vec<Proposal> {
    // `int64` would cut a fraction off.
    let is_whole = fault.value().is_some_and(|it| it.typed.to_str().parse::<i64>().is_ok());
    let pipelines: &[_] =
        if is_whole { &["int64", "toString", "int64 | toString"] } else { &["toString"] };
    let mut all = Vec::new();
    for read in reads(fault) {
        all.extend(pipelines.iter().map(|pipeline| {
            Proposal::new(
                format!("pass it through `{pipeline}`"),
                piped(&read, pipeline),
                Aim::Marks,
            )
        }));
    }
    all
}

/// Only for a value that is printed by itself. As part of an address, say, it is simply missing.
fn emptied(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action = fault.actions().into_iter().next()?;
    // `quote` prints nothing for nil, and anything else as `toString` does.
    let at = action.find(&["toString"]).filter(|at| action.find(&["quote"]) == Some(at + 1))?;
    let edits = vec![action.remove(at)];
    Some(vec![Proposal::new("leave `toString` out", edits, Aim::Marks)])
}
