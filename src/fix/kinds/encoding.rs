//! Taking out an encoding too many, or adding the one that is missing.

use crate::fix::action::{Action, QUOTERS};
use crate::fix::proposal::{Aim, Fault, Proposal};

const ENCODERS: &[&str] =
    &["b64enc", "toJson", "toRawJson", "toPrettyJson", "toYaml", "quote", "squote"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let actions = fault.actions();
    match fault.finding.rule() {
        "escape/encoded-twice" | "escape/stray-quotes" => {
            Some(actions.iter().flat_map(with_one_less).collect())
        }
        "escape/not-encoded" => Some(actions.iter().map(|it| with_base64(fault, it)).collect()),
        _ => None,
    }
}

fn with_one_less(action: &Action) -> Vec<Proposal> {
    let unquoted = action.without_quotes().map(|it| ("leave the quote marks out".to_owned(), it));
    let removals = (0..action.count()).filter_map(|at| {
        let function =
            *ENCODERS.iter().find(|it| action.stage(at).split(' ').next() == Some(it))?;
        Some((format!("leave `{function}` out"), vec![action.remove(at)]))
    });
    // Base64 needs no quotes, but the value inside it may.
    let quoted = action
        .find(&["b64enc"])
        .filter(|at| at + 1 == action.count())
        .map(|at| ("use `quote` in place of `b64enc`".to_owned(), action.replace(at, "quote")));
    let all = quoted.into_iter().chain(unquoted).chain(removals);
    all.map(|(title, edits)| Proposal::new(title, edits, Aim::Marks)).collect()
}

fn with_base64(fault: Fault<'_>, action: &Action) -> Proposal {
    let at = action.find(QUOTERS).unwrap_or(action.count());
    let edits = action.insert(at, &fault.guarded(&action.span, "b64enc"));
    Proposal::new("pass it through `b64enc`", edits, Aim::Marks)
}
