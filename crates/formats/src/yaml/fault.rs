//! Errors, and the line that go-yaml names for each.

use std::ops::Range;

use super::Flavor;
use crate::ParseError;
use crate::reading::Cause;
use helmloupe_text::Text;
use helmloupe_text::data::DEEPEST_NESTING;
use helmloupe_text::text;

pub struct Fault {
    problem: Text,
    range: Range<usize>,
    place: Place,
    cause: Cause,
}

/// Lines are counted from 0: where the problem showed, and where the construct around it began.
enum Place {
    InToken { found: usize, began: usize },
    BetweenTokens { found: usize, began: usize },
    Unnamed,
}

pub type Lexed<T> = Result<T, Box<Fault>>;

impl Fault {
    fn new(problem: impl Into<Text>, range: Range<usize>, place: Place) -> Box<Self> {
        Box::new(Self { problem: problem.into(), range, place, cause: Cause::Syntax })
    }

    pub fn because(mut self: Box<Self>, cause: Cause) -> Box<Self> {
        self.cause = cause;
        self
    }

    pub fn in_token(problem: &str, range: Range<usize>, found: usize, began: usize) -> Box<Self> {
        Self::new(problem, range, Place::InToken { found, began })
    }

    pub fn in_grammar(problem: &str, range: Range<usize>, found: usize, began: usize) -> Box<Self> {
        Self::new(problem, range, Place::BetweenTokens { found, began })
    }

    pub fn without_line(problem: impl Into<Text>, range: Range<usize>) -> Box<Self> {
        Self::new(problem, range, Place::Unnamed)
    }

    pub fn too_deep(range: Range<usize>) -> Box<Self> {
        Self::without_line(format!("exceeded max depth of {DEEPEST_NESTING}"), range)
            .because(Cause::Limit)
    }

    /// go-yaml names no line for the first, and one line too few for an error of grammar.
    fn line(&self, flavor: Flavor) -> usize {
        let (found, began, shift) = match self.place {
            Place::InToken { found, began } => (found, began, 1),
            Place::BetweenTokens { found, began } => (found, began, 0),
            Place::Unnamed => return 0,
        };
        match (flavor, found, began) {
            (Flavor::V3, _, 1..) => began + shift,
            (_, 1.., _) => found + shift,
            _ => began,
        }
    }

    pub fn into_error(self, flavor: Flavor) -> ParseError {
        let message = match self.line(flavor) {
            0 => text!["yaml: ", self.problem],
            line => text![format!("yaml: line {line}: "), self.problem],
        };
        ParseError::new(message, self.range).because(self.cause)
    }
}
