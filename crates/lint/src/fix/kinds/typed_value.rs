//! Quotes in a values file, for text that YAML takes for a number, a bool or a comment, and
//! none for what is meant as a number.

use crate::fix::action::{edit, insertion};
use crate::fix::proposal::{Aim, Fault, Proposal, ValuesEdit};
use helmloupe_text::data::{Type, is_password_like};
use helmloupe_text::{Origin, Role, Span};

const RULES: &[&str] = &["type/retyped-on-load", "type/integer-as-float", "type/wrong-type"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    match fault.finding.rule() {
        "comment/value-cut-short" => with_its_comment(fault),
        "type/wrong-type" if fault.value()?.role == Role::String => unquoted(fault),
        _ => as_text(fault),
    }
}

/// `replicas: "3"`, where Kubernetes needs the number.
fn unquoted(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let value = fault.value()?;
    let (span, typed) = (value.span.as_ref()?, value.typed.as_str()?);
    let is_plain = matches!(typed, "true" | "false")
        || typed.parse::<u32>().is_ok_and(|number| number.to_string() == typed);
    let edits = vec![edit(span, span.range(), typed)];
    is_plain.then(|| vec![Proposal::new("leave its quotes out in the values", edits, Aim::Marks)])
}

/// `channel: #alerts`, where the finding points at the key. What follows a password's `#` may as
/// well be an earlier password.
fn with_its_comment(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let key = fault.finding.span.as_ref().filter(|_| fault.finding.marks.is_empty())?;
    if is_password_like(&key.source()) {
        return None;
    }
    let rest = Span::new(&key.file, key.range().end..key.file.line_range(key.start().line).end);
    let source = rest.source();
    let value = source.strip_prefix(':')?.trim();
    let start = rest.range().start + source.find(value).filter(|_| !value.contains('\''))?;
    let quotes = [start, start + value.len()].map(|at| insertion(key, at, "'")).to_vec();
    let aim = Aim::Values(vec![fault.finding.value.clone()?]);
    let edit = ValuesEdit::CommentToValue { key: key.clone() };
    Some(vec![Proposal::new("quote it in the values", quotes, aim).making(edit)])
}

fn as_text(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let value = fault.value().filter(|it| fault.is(RULES) && it.role != Role::String)?;
    // A whole number that is only printed badly must still reach a typed config as a number.
    let may_be_string = !fault.is(&["type/integer-as-float"])
        || value.password_like
        || fault.default_of(&value.path).is_some_and(|it| it.kind() == Some(Type::String));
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
    Some(all)
}
