//! Letting the user's value win, where the arguments of `default` or `merge` let it lose.

use crate::fix::action::Action;
use crate::fix::proposal::{Aim, Fault, Proposal};

const RULES: &[&str] = &["fallback/outranked-value", "fallback/dropped-value"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action = Action::around(fault.finding.span.as_ref().filter(|_| fault.is(RULES))?)?;
    let words = action.words(0);
    let [function, first, second] = &words[..] else { return None };
    let (title, command, aim) = match function.as_str() {
        "default" if fault.is(&["fallback/outranked-value"]) => (
            "swap the arguments of `default`",
            format!("default {second} {first}"),
            Aim::Output(action.span.clone()),
        ),
        // `merge` takes `false` and `0` for unset, and `mergeOverwrite` does not.
        "merge" if fault.is(&["fallback/dropped-value"]) => {
            let is_fresh = second.starts_with('(');
            let base = if is_fresh { second.clone() } else { format!("(deepCopy {second})") };
            (
                "use `mergeOverwrite`, with the defaults first",
                format!("mergeOverwrite {base} {first}"),
                Aim::Values(vec![fault.finding.value.clone()?]),
            )
        }
        _ => return None,
    };
    Some(vec![Proposal::new(title, vec![action.rewrite(0, &command)], aim)])
}
