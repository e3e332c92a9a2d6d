//! How bad a finding is, and which rule it comes from.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth a look, or it depends on who reads it.
    Note,
    /// Very likely wrong: every plausible consumer agrees, or an experiment showed it.
    Warning,
    /// The consumer refuses the config or reads another value, and the consumer is known.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A rule's name and its documentation, which is the doc comment in its file.
#[derive(Debug, PartialEq, Eq)]
pub struct Page {
    /// `family/name`.
    pub name: &'static str,
    /// As the compiler hands them over, with the space after `///`.
    pub doc_lines: &'static [&'static str],
}

impl Page {
    pub fn family(&self) -> &'static str {
        self.name.split('/').next().unwrap_or_default()
    }

    pub fn lines(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.doc_lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    /// The first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn markdown(&self) -> String {
        self.lines().flat_map(|line| [line, "\n"]).collect()
    }
}
