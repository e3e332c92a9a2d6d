//! `int64` for a whole number that is printed as a float.

use crate::fix::action::QUOTERS;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::data::Type;

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let value = fault.value().filter(|_| fault.is(&["type/integer-as-float"]))?;
    // `int64` makes 0 of any text, so the action must be one that prints nothing but this number.
    let is_text = fault.default_of(&value.path).is_some_and(|it| it.kind() == Some(Type::String));
    let key = value.path.keys().next().filter(|_| !value.password_like && !is_text)?;
    let mut actions = fault.actions();
    actions.retain(|action| action.span.source().contains(key));
    let propose = |action: &crate::fix::action::Action| {
        let edits = action.insert(
            action.find(&[QUOTERS, &["toString", "b64enc"]].concat()).unwrap_or(action.count()),
            "int64",
        );
        Proposal::new("pass it through `int64`", edits, Aim::Marks)
    };
    Some(actions.iter().map(propose).collect())
}
