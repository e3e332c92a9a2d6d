//! Taking out an encoding too many.

use super::{Action, Aim, Fault, Proposal};

const ENCODERS: &[&str] =
    &["b64enc", "toJson", "toRawJson", "toPrettyJson", "toYaml", "quote", "squote"];

pub fn one_less(fault: Fault<'_>) -> Vec<Proposal> {
    fault.actions().iter().flat_map(with_one_less).collect()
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
