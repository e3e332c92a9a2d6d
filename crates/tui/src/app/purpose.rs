//! What a line of input is for.

use std::sync::Arc;

use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text, ValuePath};

pub enum Purpose {
    Search {
        has_failed: bool,
    },
    Assign(Assignment),
    /// The open buffer needs a file.
    SaveAs,
    /// With what it last printed, or why it failed.
    Expression(Option<Result<Text, Text>>),
    Revision,
    Version,
}

impl Purpose {
    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Assign(assignment) if assignment.is_secret)
    }
}

/// A value that is being edited in place. Each key sets it anew in the file as it was.
pub struct Assignment {
    pub path: ValuePath,
    pub before: Arc<SourceFile>,
    pub merged: Node,
    pub stays_string: bool,
    pub is_secret: bool,
}
