//! What is wrong with the configuration file, and where.

use std::sync::Arc;

use crate::problem::Problem;
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span, Text};

#[derive(Debug)]
pub struct SettingsError {
    pub span: Option<Span>,
    pub message: Text,
}

impl From<SettingsError> for Problem {
    fn from(error: SettingsError) -> Self {
        Self::unusable(error.message).or_at(error.span)
    }
}

impl SettingsError {
    pub(super) fn at(file: &Arc<SourceFile>, node: &Node, message: impl Into<String>) -> Self {
        Self { span: Some(Span::new(file, node.range())), message: message.into().into() }
    }

    pub(super) fn of_serde(file: &Arc<SourceFile>, error: &serde_yaml::Error) -> Self {
        let (line, column, at) =
            error.location().map_or((1, 1, 0), |it| (it.line(), it.column(), it.index()));
        let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        Self { span: Some(Span::new(file, at..at + 1)), message: reworded(&message).into() }
    }
}

/// serde's "unknown field `a`, expected one of `b`, `c`", with a suggestion if there is one.
fn reworded(message: &str) -> String {
    let message = message.replacen(" field `", " key `", 1).replacen(" variant `", " choice `", 1);
    let message = message.replace(", `<<`", "");
    let suggested = || {
        let (complaint, expected) = message.rsplit_once(", expected ")?;
        let typed = complaint.split_once("unknown ")?.1.split('`').nth(1)?;
        let hint = did_you_mean(typed, expected.split('`').skip(1).step_by(2))?;
        Some(format!("{complaint}{hint}"))
    };
    suggested().unwrap_or(message)
}
