//! The syntax of Go templates.
//!
//! A tree holds ranges of its source and no origins, so one tree serves every text with the same
//! bytes. Variables are resolved to slots and functions to their definitions while parsing.

mod blocks;
mod literal;
mod pipeline;
mod scanner;

pub use blocks::parse;
pub use literal::{parse_float, parse_integer};

use super::functions::Function;
use crate::text::Text;

/// Bytes of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    fn new(start: usize, end: usize) -> Self {
        Self { start: crate::text::narrow(start), end: crate::text::narrow(end) }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct SyntaxError {
    pub message: String,
    pub extent: Extent,
    pub is_limit: bool,
}

type Parsed<T> = Result<T, Box<SyntaxError>>;

/// A file, or the argument of `tpl`.
pub struct Tree {
    pub main: Body,
    pub defines: Vec<(Text, Body)>,
    /// The first name of a function that Helm 3 lacks.
    pub needs_helm_4: Option<Extent>,
}

/// One template.
pub struct Body {
    pub statements: Box<[Statement]>,
    /// How many variables it needs at once. The first is `$`.
    pub slots: usize,
    /// It holds only white space and comments, so it never replaces another definition.
    pub is_blank: bool,
}

pub enum Statement {
    Text(Extent),
    /// Prints the pipeline's value, unless it sets a variable. The extent includes the braces.
    Action(Extent, Pipeline),
    Block(Box<Block>),
    Template {
        extent: Extent,
        name: Text,
        argument: Option<Pipeline>,
    },
    Break,
    Continue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    If,
    With,
    Range,
}

impl Keyword {
    pub fn name(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::With => "with",
            Self::Range => "range",
        }
    }
}

pub struct Block {
    pub keyword: Keyword,
    /// The opening action.
    pub extent: Extent,
    pub condition: Pipeline,
    pub body: Box<[Statement]>,
    pub otherwise: Box<[Statement]>,
    pub has_else: bool,
    /// Where its `{{ end }}` starts.
    pub end: u32,
}

pub struct Pipeline {
    /// The variables that it declares or assigns. Only `range` has two.
    pub targets: Box<[Variable]>,
    /// Never empty.
    pub commands: Box<[Command]>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    /// `None` where Go finds out only at run time that there is no such variable.
    pub slot: Option<u32>,
    pub extent: Extent,
}

pub struct Command {
    pub head: Operand,
    pub arguments: Box<[Operand]>,
    pub extent: Extent,
}

/// A term and the fields or methods that follow it.
pub struct Operand {
    pub term: Term,
    /// Each name, without its dot.
    pub fields: Box<[Extent]>,
    pub extent: Extent,
}

pub enum Term {
    Dot,
    Variable(Variable),
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A constant that parses, but that no function can take: above `i64::MAX`, or complex.
    Unusable,
    String(Text),
    Callee(Callee),
    Pipeline(Box<Pipeline>),
}

/// The evaluator itself runs those functions that skip arguments or run templates.
#[derive(Clone, Copy)]
pub enum Callee {
    And,
    Or,
    Include,
    Tpl,
    Function(Function),
}

impl Callee {
    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"and" => Self::And,
            b"or" => Self::Or,
            b"include" => Self::Include,
            b"tpl" => Self::Tpl,
            _ => Self::Function(Function::named(name)?),
        })
    }
}
