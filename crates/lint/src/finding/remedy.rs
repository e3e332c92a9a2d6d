//! What a finding may offer besides its message: a way to fix it, and a way to reproduce it.

use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text, ValuePath};

/// Edits that were shown, by rendering again, to remove a finding and to harm nothing else.
#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, in a few words.
    pub title: Text,
    /// They do not overlap.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Edit {
    /// Empty for an insertion.
    pub span: Span,
    pub replacement: Text,
}

/// An awkward value that was really rendered, and showed the fault.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// It is made up, and so is never masked.
    pub value: String,
    /// Flags that reproduce the finding, quoted for a shell.
    pub reproduce: Text,
    /// Everything that was set for it, switches included.
    pub settings: Vec<(ValuePath, Node)>,
}

/// A key of the values that no template reads, and the nearest that one does.
#[derive(Clone, Debug)]
pub struct MeantKey {
    pub given: ValuePath,
    pub read: ValuePath,
    /// `None` for a guess.
    pub sameness: Option<Sameness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sameness {
    /// One path in two spellings: capitals, `-` and `_`, dots for nesting, a subchart's alias.
    Path,
    /// One name under two parents.
    Name,
}
