//! Go templates in a deployment tool's own files.

use std::rc::Rc;

use crate::problem::Problem;
use helmloupe_template::{Call, ErrorKind, Fault, Host, Outcome, Settings, TemplateError, Value};
use helmloupe_text::data::{Node, stamp};
use helmloupe_text::{Layer, Origin, Text, ValuePath, text};

/// Origins are kept, and random values are the same in every run.
pub(crate) fn settings(host: Rc<dyn Host>) -> Settings {
    Settings { traced: true, stand_ins: true, host: Some(host), ..Settings::default() }
}

pub(crate) fn has_action(text: &Text) -> bool {
    memchr::memmem::find(text.as_bytes(), b"{{").is_some()
}

/// A located tree as values, so that whatever a template prints of it leads back to its place.
pub(crate) fn as_values(tree: &Node) -> Node {
    stamp(tree, &Text::EMPTY, &ValuePath::default(), Layer::User)
}

/// A string that stands in is known not to be empty. Of anything made from it nothing is known.
pub(crate) fn is_computed_from_stand_in(condition: &Value) -> bool {
    condition.as_text().is_none() && condition.origins().any(Origin::is_stand_in)
}

pub(crate) fn no_such_key(key: &Text) -> Fault {
    Fault::new(text!["map has no entry for key \"", key, "\""])
}

/// Sprig's `fromJson`, which unlike Helm's takes any value and gives nil for a fault.
pub(crate) fn from_json(call: &Call) -> Outcome {
    call.invoke(|_: &Text| match call.pass_to("mustFromJson") {
        Err(fault) if fault.kind == ErrorKind::Failed => Ok(Value::NIL),
        outcome => outcome,
    })
}

pub(crate) fn problem(error: TemplateError) -> Problem {
    match error.kind {
        ErrorKind::Limit | ErrorKind::Cancelled => Problem::not_checked(error.message, error.span),
        _ => Problem::refused(error.message, error.span),
    }
}
