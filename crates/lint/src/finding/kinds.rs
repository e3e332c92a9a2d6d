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

/// The part of a rule's name before its `/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Change,
    Comment,
    Escape,
    Fallback,
    Kubernetes,
    Latent,
    Reference,
    Render,
    Setting,
    Snapshot,
    Syntax,
    Type,
}

impl Family {
    const fn of(rule: &str) -> Self {
        match rule.as_bytes() {
            name if starts(name, b"change/") => Self::Change,
            name if starts(name, b"comment/") => Self::Comment,
            name if starts(name, b"escape/") => Self::Escape,
            name if starts(name, b"fallback/") => Self::Fallback,
            name if starts(name, b"kubernetes/") => Self::Kubernetes,
            name if starts(name, b"latent/") => Self::Latent,
            name if starts(name, b"reference/") => Self::Reference,
            name if starts(name, b"render/") => Self::Render,
            name if starts(name, b"setting/") => Self::Setting,
            name if starts(name, b"snapshot/") => Self::Snapshot,
            name if starts(name, b"syntax/") => Self::Syntax,
            name if starts(name, b"type/") => Self::Type,
            _ => panic!("a rule's name starts with its family"),
        }
    }
}

/// `starts_with`, for the compiler to run.
const fn starts(name: &[u8], prefix: &[u8]) -> bool {
    match (name, prefix) {
        ([a, name @ ..], [b, prefix @ ..]) => *a == *b && starts(name, prefix),
        _ => prefix.is_empty(),
    }
}

/// A rule's name and its documentation, which is the doc comment in its file. Pages are equal when
/// their names are.
#[derive(Debug)]
pub struct Page {
    /// `family/name`.
    pub name: &'static str,
    pub family: Family,
    /// As the compiler hands its lines over, with the space after `///`.
    pub doc: &'static str,
}

impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Page {}

impl Page {
    pub const fn new(name: &'static str, doc: &'static str) -> Self {
        Self { name, family: Family::of(name), doc }
    }

    /// As users and reports spell it.
    pub fn family(&self) -> &'static str {
        self.name.split('/').next().unwrap_or_default()
    }

    pub fn lines(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    /// The first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn markdown(&self) -> String {
        self.lines().flat_map(|line| [line, "\n"]).collect()
    }
}
