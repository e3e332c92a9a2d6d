//! The syntax of Go templates.
//!
//! A tree holds ranges of its source and no origins, so one tree serves every text with the same
//! bytes. Variables are resolved to slots and functions to their definitions while parsing.

mod blocks;
mod literal;
mod pipeline;
mod scanner;
mod store;

use std::sync::OnceLock;

pub use blocks::{functions_named, parse};
pub use literal::{parse_float, parse_integer};
pub use store::{One, Parts, Store};

use super::Helm;
use super::functions::Function;
use super::host::{HostFunctions, is_helms_own};
use helmloupe_text::Text;

/// Bytes of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    /// The limits on size keep every source far below 4 GiB.
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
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
    /// Where it first names a function that needs a newer Helm than all before, and which.
    pub needs: Vec<(Helm, Extent)>,
    pub store: Store,
}

/// One template.
#[derive(Clone, Copy)]
pub struct Body {
    pub statements: Parts<Statement>,
    /// How many variables it needs at once. The first is `$`.
    pub slots: usize,
    /// It holds only white space and comments, so it never replaces another definition.
    pub is_blank: bool,
}

pub enum Statement {
    Text(Extent),
    /// Prints the pipeline's value, unless it sets a variable. The extent includes the braces.
    Action(Extent, Pipeline),
    Block(One<Block>),
    Template(One<Invocation>),
    Break,
    Continue,
}

/// `template`, or the call that `block` makes.
pub struct Invocation {
    pub extent: Extent,
    pub name: Text,
    pub argument: Option<Pipeline>,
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
    pub body: Parts<Statement>,
    pub otherwise: Parts<Statement>,
    pub has_else: bool,
    /// Where its `{{ end }}` starts.
    pub end: u32,
}

#[derive(Clone, Copy)]
pub struct Pipeline {
    /// The variables that it declares or assigns. Only `range` has two.
    pub targets: Parts<Variable>,
    /// Never empty.
    pub commands: Parts<Command>,
    /// It declares a variable, or one in parentheses inside it does.
    pub declares: bool,
}

#[derive(Clone, Copy)]
pub struct Variable {
    /// `None` where Go finds out only at run time that there is no such variable.
    pub slot: Option<u32>,
    pub extent: Extent,
    pub is_declared: bool,
    /// If it is declared here, the slot that had its name until now.
    pub hides: Option<u32>,
}

pub struct Command {
    /// What is called or fetched, then its arguments.
    pub operands: Parts<Operand>,
    pub extent: Extent,
}

/// A term and the fields or methods that follow it.
pub struct Operand {
    pub term: Term,
    pub extent: Extent,
    /// Where the first field's dot is, or else the end.
    fields_start: u32,
}

impl Operand {
    pub fn has_fields(&self) -> bool {
        self.fields_start < self.extent.end
    }

    pub fn term_extent(&self) -> Extent {
        Extent { end: self.fields_start, ..self.extent }
    }

    /// Each name, without its dot.
    pub fn fields(&self, source: &[u8]) -> impl Iterator<Item = Extent> {
        let (mut dot, end) = (self.fields_start as usize, self.extent.end as usize);
        std::iter::from_fn(move || {
            let (start, rest) = (dot + 1, source.get(dot + 1..end)?);
            dot = start + rest.iter().position(|byte| *byte == b'.').unwrap_or(rest.len());
            Some(Extent::new(start, dot))
        })
    }
}

#[derive(Clone, Copy)]
pub enum Term {
    Dot,
    /// By its [slot](Variable::slot).
    Variable(Option<u32>),
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A constant that parses, but that no function can take: above `i64::MAX`, or complex.
    Unusable,
    String(One<Literal>),
    Callee(Callee),
    Pipeline(One<Pipeline>),
}

/// A string in quotes. Most are never reached, so one without escapes is copied out on first use.
#[derive(Default)]
pub struct Literal(OnceLock<Text>, OnceLock<Box<Placed>>);

/// A source, and the literal with the origins that it has there.
type Placed = (Text, Text);

impl Literal {
    /// `spelling` includes the quotes.
    pub fn text(&self, spelling: &[u8]) -> &Text {
        self.0.get_or_init(|| literal::string(spelling).unwrap_or_default())
    }

    /// What `place` makes of it in this source. Equal sources of `tpl` share one tree.
    pub fn placed_in(&self, source: &Text, place: impl Fn() -> Text) -> Text {
        let (known, text) = &**self.1.get_or_init(|| Box::new((source.clone(), place())));
        if known.id() == source.id() { text.clone() } else { place() }
    }
}

/// The evaluator itself runs those functions that skip arguments or run templates.
#[derive(Clone, Copy)]
pub enum Callee {
    And,
    Or,
    Include,
    Tpl,
    Function(&'static Function),
    /// One of a [`Host`](crate::Host)'s.
    Hosted(&'static &'static str),
}

impl Callee {
    fn named(name: &[u8], host: Option<HostFunctions>) -> Option<Self> {
        if let Some(functions) = host {
            match functions.iter().find(|it| it.as_bytes() == name) {
                Some(&"include" | &"tpl") => {}
                Some(function) => return Some(Self::Hosted(function)),
                None if str::from_utf8(name).is_ok_and(is_helms_own) => return None,
                None => {}
            }
        }
        Some(match name {
            b"and" => Self::And,
            b"or" => Self::Or,
            b"include" => Self::Include,
            b"tpl" => Self::Tpl,
            _ => Self::Function(Function::named(name)?),
        })
    }
}
