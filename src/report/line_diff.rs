//! Two texts compared line by line, for repairs and for changed values.

use std::fmt;

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

/// How many unchanged lines are kept around a changed one.
const CONTEXT: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DiffLine {
    /// `-`, `+`, or a space.
    pub sign: char,
    pub text: String,
}

impl DiffLine {
    pub fn all(sign: char, text: &str) -> impl Iterator<Item = Self> {
        text.split('\n').map(move |line| Self { sign, text: line.into() })
    }

    pub fn between(before: &str, after: &str) -> Vec<Self> {
        let diff = TextDiff::from_lines(before, after);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT) {
            lines.extend((!lines.is_empty()).then(|| Self { sign: ' ', text: "…".into() }));
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let sign = match change.tag() {
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                    ChangeTag::Equal => ' ',
                };
                lines.push(Self { sign, text: change.value().trim_end_matches('\n').into() });
            }
        }
        lines
    }
}

impl fmt::Display for DiffLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.sign, self.text)
    }
}
