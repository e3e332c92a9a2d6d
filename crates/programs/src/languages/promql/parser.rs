//! Expressions, and their types.

use std::ops::Range;

use super::lexer::{Kind, Token};
use super::{Refusal, refuse};
use crate::check::Checker;
use crate::table::{self, Type as Names};

const DEEPEST: usize = 200;
const AGGREGATIONS: [&str; 8] = ["avg", "count", "group", "max", "min", "stddev", "stdvar", "sum"];
const WITH_NUMBER: [&str; 5] = ["bottomk", "limit_ratio", "limitk", "quantile", "topk"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const SET_OPERATORS: [&str; 3] = ["and", "or", "unless"];
const NO_METRICS: [&str; 6] = ["atan2", "bool", "group_left", "group_right", "ignoring", "on"];

/// Each is the letter that the table's signatures have for it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Type {
    Scalar = b'n',
    Vector = b'v',
    Range = b'm',
    String = b's',
}

impl Type {
    fn of_letter(letter: u8) -> Self {
        let mut all = [Self::Scalar, Self::Range, Self::String].into_iter();
        all.find(|it| *it as u8 == letter).unwrap_or(Self::Vector)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "a number",
            Self::Vector => "an instant vector",
            Self::Range => "a range vector, such as `metric[5m]`",
            Self::String => "a string",
        }
    }
}

pub struct Typed {
    pub kind: Type,
    pub range: Range<usize>,
}

pub type Parsed<T = Typed> = Result<T, Refusal>;

pub struct Parser<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    depth: usize,
    pub checker: &'a Checker<'a>,
    functions: Vec<&'a Names>,
    /// Among the arguments of `info`, where a selector may match anything.
    pub is_in_info: bool,
}

pub fn parse(tokens: &[Token<'_>], checker: &Checker<'_>, functions: &str) -> Parsed<()> {
    let functions = checker.with_parts(functions, false);
    let mut parser = Parser { tokens, at: 0, depth: 0, checker, functions, is_in_info: false };
    parser.expression(0)?;
    if parser.peek().kind == Kind::End { Ok(()) } else { parser.unexpected("an operator") }
}

fn precedence(token: Token<'_>) -> Option<u8> {
    let levels: [&[&str]; 6] = [
        &["or"],
        &["and", "unless"],
        &["==", "!=", "<", "<=", ">", ">=", "</", ">/"],
        &["+", "-"],
        &["*", "/", "%", "atan2"],
        &["^"],
    ];
    (1..).zip(levels).find(|(_, level)| token.is_any(level)).map(|(level, _)| level)
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, by: usize) -> Token<'a> {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn takes(&mut self, spellings: &[&str]) -> bool {
        self.peek().is_any(spellings) && self.next().kind != Kind::End
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.takes(&[symbol]) { Ok(()) } else { self.unexpected(&format!("`{symbol}`")) }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let place = if self.peek().kind == Kind::End { "at the end" } else { "here" };
        refuse(format!("{wanted} is expected {place}"), self.peek().range())
    }

    pub fn since(&self, start: usize, kind: Type) -> Typed {
        Typed { kind, range: start..self.tokens[self.at.saturating_sub(1)].range().end }
    }

    fn expression(&mut self, least: u8) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Refusal::NotJudged);
        }
        let mut left = self.operand()?;
        while let Some(level) = precedence(self.peek()).filter(|level| *level >= least) {
            left = self.binary(&left, level)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn binary(&mut self, left: &Typed, level: u8) -> Parsed {
        let operator = self.next();
        let (is_comparison, is_set) =
            (operator.is_any(&COMPARISONS), operator.is_any(&SET_OPERATORS));
        let is_bool = self.takes(&["bool"]);
        let (mut matching, mut grouping, is_on) = (Vec::new(), None, self.peek().is("on"));
        if self.takes(&["on", "ignoring"]) {
            matching = self.labels()?;
            if self.takes(&["group_left", "group_right"]) {
                grouping = Some(if self.peek().is("(") { self.labels()? } else { Vec::new() });
            }
        }
        while self.ahead(1).is("(") && self.takes(&["fill", "fill_left", "fill_right"]) {
            self.primary()?;
        }
        let right = self.expression(level + u8::from(!operator.is("^")))?;
        let mut sides = [left, &right].into_iter();
        if let Some(side) = sides.find(|it| matches!(it.kind, Type::Range | Type::String)) {
            let why = format!(
                "an operator takes numbers and instant vectors, and this is {}",
                side.kind.name()
            );
            return refuse(why, side.range.clone());
        }
        let scalars = [left, &right].iter().filter(|it| it.kind == Type::Scalar).count();
        let why = match grouping {
            _ if is_bool && !is_comparison => "`bool` goes only with a comparison",
            _ if is_comparison && !is_bool && scalars == 2 => "comparing two numbers needs `bool`",
            _ if scalars > 0 && (is_set || !matching.is_empty()) => {
                "both sides must be instant vectors"
            }
            Some(_) if is_set => "`and`, `or` and `unless` take no grouping",
            Some(labels) if is_on && labels.iter().any(|it| matching.contains(it)) => {
                "a label is both in `on` and in the grouping"
            }
            _ => {
                return Ok(self.since(
                    left.range.start,
                    if scalars == 2 { Type::Scalar } else { Type::Vector },
                ));
            }
        };
        refuse(why, operator.range())
    }

    fn operand(&mut self) -> Parsed {
        let start = self.peek().start;
        if self.takes(&["+", "-"]) {
            let inner = self.expression(6)?;
            return match inner.kind {
                Type::Scalar | Type::Vector => Ok(self.since(start, inner.kind)),
                other => {
                    refuse(format!("a sign cannot stand before {}", other.name()), inner.range)
                }
            };
        }
        let (inner, is_selector) = self.primary()?;
        self.modifiers(inner, is_selector)
    }

    /// With whether it is a selector.
    fn primary(&mut self) -> Parsed<(Typed, bool)> {
        let (token, after) = (self.peek(), self.ahead(1));
        let is_aggregation =
            token.is_any(&AGGREGATIONS) || token.is_any(&WITH_NUMBER) || token.is("count_values");
        let kind = match token.kind {
            Kind::Duration if self.checker.is_before("2.54") => return self.unexpected("a number"),
            Kind::Number | Kind::Duration => self.literal(Type::Scalar),
            Kind::String => self.literal(Type::String),
            Kind::Word if token.is_any(&["inf", "nan"]) => self.literal(Type::Scalar),
            Kind::Word if token.is_any(&NO_METRICS) => return self.unexpected("an expression"),
            Kind::Word if is_aggregation && after.is_any(&["(", "by", "without"]) => {
                self.aggregation()?
            }
            Kind::Word if after.is("(") => self.call()?,
            _ if token.kind == Kind::Word || token.is("{") => return Ok((self.selector()?, true)),
            _ if self.takes(&["("]) => {
                let inner = self.expression(0)?;
                self.expect(")")?;
                inner.kind
            }
            _ => return self.unexpected("an expression"),
        };
        Ok((self.since(token.start, kind), false))
    }

    fn literal(&mut self, kind: Type) -> Type {
        self.next();
        kind
    }

    fn aggregation(&mut self) -> Parsed<Type> {
        let name = self.next();
        let is_grouped = self.takes(&["by", "without"]) && self.labels().map(|_| true)?;
        let wanted: &[u8] = match name {
            _ if name.is("count_values") => b"sv",
            _ if name.is_any(&WITH_NUMBER) => b"nv",
            _ => b"v",
        };
        self.arguments(name, wanted, &wanted.len().to_string())?;
        if !is_grouped && self.takes(&["by", "without"]) {
            self.labels()?;
        }
        Ok(Type::Vector)
    }

    fn call(&mut self) -> Parsed<Type> {
        let name = self.next();
        let signature = match self.checker.look_up(&self.functions, name.text).last() {
            Some(table::Field { kind: table::Kind::Check(_, signature), .. }) => *signature,
            _ => return Err(Refusal::UnknownFunction(name.range())),
        };
        let (wanted, rest) = signature.split_once('>').unwrap_or_default();
        let (result, count) = rest.split_once(',').unwrap_or_default();
        let outer = self.is_in_info;
        self.is_in_info |= name.text == "info";
        self.arguments(name, wanted.as_bytes(), count)?;
        self.is_in_info = outer;
        Ok(Type::of_letter(result.bytes().next().unwrap_or_default()))
    }

    /// The last of `wanted` may repeat.
    fn arguments(&mut self, name: Token<'_>, wanted: &[u8], count: &str) -> Parsed<()> {
        self.expect("(")?;
        let mut given = Vec::new();
        while !self.takes(&[")"]) {
            if !given.is_empty() && !self.takes(&[","]) {
                return self.unexpected("`)` or `,`");
            }
            given.push(self.expression(0)?);
        }
        if let Some(count) = table::range(count).filter(|it| !it.contains(&(given.len() as i128))) {
            let takes = table::Kind::Words(count, Box::new(table::Kind::Any)).description();
            return refuse(format!("`{}` takes {takes}", name.text), name.range());
        }
        let letters = wanted.iter().chain(wanted.last().into_iter().cycle());
        for (argument, wanted) in given.into_iter().zip(letters.map(|&it| Type::of_letter(it))) {
            if argument.kind != wanted {
                return refuse(format!("`{}` takes {}", name.text, wanted.name()), argument.range);
            }
        }
        Ok(())
    }
}
