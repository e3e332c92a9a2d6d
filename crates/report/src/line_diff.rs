//! Two texts compared line by line, for fixes and for changed values.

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
        Self::between_masked([before, after], [before, after])
    }

    /// Compares the lines of `told_apart`, and gives the lines of `shown` that stand in their places.
    pub fn between_masked(shown: [&str; 2], told_apart: [&str; 2]) -> Vec<Self> {
        let split = |text| Vec::from_iter(str::split_inclusive(text, '\n'));
        let (shown, told_apart) = (shown.map(split), told_apart.map(split));
        let is_parallel = shown.iter().zip(&told_apart).all(|(a, b)| a.len() == b.len());
        let [before, after] = if is_parallel { &told_apart } else { &shown };
        let diff = TextDiff::from_slices(before, after);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT) {
            lines.extend((!lines.is_empty()).then(|| Self { sign: ' ', text: "…".into() }));
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let sign = match change.tag() {
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                    ChangeTag::Equal => ' ',
                };
                let old = change.old_index().map(|at| shown[0][at]);
                let text = old.or(change.new_index().map(|at| shown[1][at])).unwrap_or_default();
                lines.push(Self { sign, text: text.trim_end_matches('\n').into() });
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
