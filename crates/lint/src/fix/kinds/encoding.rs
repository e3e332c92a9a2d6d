//! Taking out an encoding too many, or adding the one that is missing.

use crate::fix::action::{Action, QUOTERS};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_formats::Shape;

const ENCODERS: &[&str] =
    &["b64enc", "toJson", "toRawJson", "toPrettyJson", "toYaml", "quote", "squote"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let actions = fault.actions();
    match fault.finding.rule() {
        "escape/encoded-twice" | "escape/stray-quotes" => {
            Some(actions.iter().flat_map(with_one_less).collect())
        }
        "escape/not-encoded" => Some(actions.iter().map(|it| with_base64(fault, it)).collect()),
        "type/wrong-type" => Some(actions.iter().filter_map(unquoted).collect()),
        "syntax/invalid-config" if !fault.config()?.dialect()?.is_yaml() => {
            Some(fault.actions_near().iter().filter_map(|it| as_json(fault, it)).collect())
        }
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

fn unquoted(action: &Action) -> Option<Proposal> {
    let removed = || Some(vec![action.remove(action.find(&["quote", "squote"])?)]);
    let edits = action.without_quotes().or_else(removed)?;
    Some(Proposal::new("print it without quotes", edits, Aim::Marks))
}

/// JSON's lists and strings are TOML's and HCL's too.
fn as_json(fault: Fault<'_>, action: &Action) -> Option<Proposal> {
    let at = action.find(&["toYaml"])?;
    let edits = vec![action.rewrite(at, &action.stage(at).replacen("toYaml", "toJson", 1))];
    let aim = Aim::Output(action.span.clone());
    (fault.config()?.dialect()?.shape == Shape::Tree)
        .then(|| Proposal::new("use `toJson` in place of `toYaml`", edits, aim))
}
