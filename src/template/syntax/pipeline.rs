//! Parses what is inside an action.

use smallvec::SmallVec;

use super::blocks::Parser;
use super::scanner::{Symbol, Token, refuse};
use super::{Callee, Command, Extent, Operand, Parsed, Pipeline, Term, Variable, literal};
use crate::text::narrow;

const KEYWORDS: &[&[u8]] = &[
    b"block",
    b"break",
    b"continue",
    b"define",
    b"else",
    b"end",
    b"if",
    b"range",
    b"template",
    b"with",
];

impl Parser<'_> {
    /// Reads up to and including `end`. `place` names the construct in errors.
    pub(super) fn pipeline(&mut self, place: &str, end: Symbol) -> Parsed<Pipeline> {
        let (names, declares) = self.targets(place)?;
        let tolerated = self.scope.tolerated.len();
        self.scope.tolerated.extend(names.iter().map(|name| self.scanner.spelling(*name)));
        let commands = self.commands(place, end)?;
        if declares {
            self.scope.tolerated.truncate(tolerated);
            self.scope.variables.extend(names.iter().map(|name| self.scanner.spelling(*name)));
            self.scope.slots = self.scope.slots.max(self.scope.variables.len());
        }
        Ok(Pipeline { targets: names.iter().map(|name| self.resolve(*name)).collect(), commands })
    }

    fn resolve(&self, extent: Extent) -> Variable {
        let name = self.scanner.spelling(extent);
        let slot = self.scope.variables.iter().rposition(|known| *known == name);
        Variable { slot: slot.map(narrow), extent }
    }

    /// The variables before `:=` or `=`, and whether it was `:=`.
    fn targets(&mut self, place: &str) -> Parsed<(SmallVec<[Extent; 2]>, bool)> {
        let mut names = SmallVec::new();
        while self.peek()?.symbol == Symbol::Variable {
            let mut ahead = self.scanner.clone();
            let operator = ahead.token()?;
            if !matches!(operator.symbol, Symbol::Declare | Symbol::Assign | Symbol::Comma) {
                break;
            }
            names.push(self.next()?.extent);
            self.scanner = ahead;
            if operator.symbol != Symbol::Comma {
                return Ok((names, operator.symbol == Symbol::Declare));
            }
            if place != "range" || names.len() > 1 {
                return refuse(format!("too many declarations in {place}"), operator.extent);
            }
            if self.peek()?.symbol != Symbol::Variable {
                return refuse("range can only initialize variables", operator.extent);
            }
        }
        Ok((names, true))
    }

    fn commands(&mut self, place: &str, end: Symbol) -> Parsed<Box<[Command]>> {
        let first = self.unfinished.commands.len();
        loop {
            let (token, stage) = (self.next()?, self.unfinished.commands.len() - first + 1);
            match token.symbol {
                symbol if symbol == end && stage == 1 => {
                    return refuse(format!("missing value for {place}"), token.extent);
                }
                symbol if symbol == end => {
                    return Ok(self.unfinished.commands.drain(first..).collect());
                }
                Symbol::Close => return refuse("unclosed left paren", token.extent),
                Symbol::RightParen => return refuse("unexpected right paren", token.extent),
                _ => {}
            }
            let command = self.command(token, place)?;
            if stage > 1 && !command.head.is_executable() {
                let message = format!("non executable command in pipeline stage {stage}");
                return refuse(message, command.extent);
            }
            self.unfinished.commands.push(command);
        }
    }

    /// Reads a command and the `|` after it, if there is one.
    fn command(&mut self, first: Token, place: &str) -> Parsed<Command> {
        let head = self.operand(first, place)?;
        let first = self.unfinished.operands.len();
        loop {
            let token = self.next()?;
            match token.symbol {
                Symbol::Pipe => break,
                Symbol::Close | Symbol::RightParen => {
                    self.peeked = Some(token);
                    break;
                }
                _ if token.after_space => {
                    let operand = self.operand(token, "operand")?;
                    self.unfinished.operands.push(operand);
                }
                _ => return self.unexpected(token, "operand"),
            }
        }
        let arguments: Box<[_]> = self.unfinished.operands.drain(first..).collect();
        let extent = Extent { end: arguments.last().unwrap_or(&head).extent.end, ..head.extent };
        Ok(Command { head, arguments, extent })
    }

    fn operand(&mut self, first: Token, place: &str) -> Parsed<Operand> {
        let name = |field: Token| Extent { start: field.extent.start + 1, ..field.extent };
        let mut fields: SmallVec<[Extent; 8]> = SmallVec::new();
        let term = self.term(first, place)?;
        if first.symbol == Symbol::Field {
            fields.push(name(first));
        }
        let mut extent = self.scanner.since(first.extent.start as usize);
        let has_fields = !fields.is_empty() || term.can_have_fields();
        while let token @ Token { symbol: Symbol::Field, after_space: false, .. } = self.peek()? {
            if !has_fields {
                let spelling = String::from_utf8_lossy(self.scanner.spelling(first.extent));
                return refuse(format!("unexpected . after term {spelling:?}"), token.extent);
            }
            fields.push(name(self.next()?));
            extent.end = token.extent.end;
        }
        Ok(Operand { term, fields: fields.as_slice().into(), extent })
    }

    fn term(&mut self, token: Token, place: &str) -> Parsed<Term> {
        let spelling = self.scanner.spelling(token.extent);
        let invalid = |before: &str, after: &str| {
            refuse(format!("{before}{:?}{after}", String::from_utf8_lossy(spelling)), token.extent)
        };
        match token.symbol {
            Symbol::Dot | Symbol::Field => Ok(Term::Dot),
            Symbol::Variable => match self.resolve(token.extent) {
                Variable { slot: None, .. } if !self.scope.tolerated.contains(&spelling) => {
                    invalid("undefined variable ", "")
                }
                variable => Ok(Term::Variable(variable)),
            },
            Symbol::Number => {
                literal::number(spelling).map_or_else(|| invalid("illegal number syntax: ", ""), Ok)
            }
            Symbol::Character => match literal::character(spelling) {
                Some(code) => Ok(Term::Int(code)),
                None => invalid("malformed character constant: ", ""),
            },
            Symbol::String => match literal::string(spelling) {
                Some(text) => Ok(Term::String(text)),
                None => refuse("invalid syntax: this string has an unknown escape", token.extent),
            },
            Symbol::LeftParen => self
                .nested(|parser| parser.pipeline("parenthesized pipeline", Symbol::RightParen))
                .map(|pipeline| Term::Pipeline(Box::new(pipeline))),
            Symbol::Word => match (spelling, Callee::named(spelling)) {
                (b"mustToYaml" | b"mustToToml", Some(callee)) => {
                    self.needs_helm_4.get_or_insert(token.extent);
                    Ok(Term::Callee(callee))
                }
                (_, Some(callee)) => Ok(Term::Callee(callee)),
                (b"nil", _) => Ok(Term::Nil),
                (b"true" | b"false", _) => Ok(Term::Bool(spelling == b"true")),
                _ if KEYWORDS.contains(&spelling) => self.unexpected(token, place),
                _ => invalid("function ", " not defined"),
            },
            _ => self.unexpected(token, place),
        }
    }
}

impl Term {
    fn can_have_fields(&self) -> bool {
        matches!(self, Self::Variable(_) | Self::Callee(_) | Self::Pipeline(_))
    }
}

impl Operand {
    /// Whether a value may be piped into it, as far as the parser can tell.
    fn is_executable(&self) -> bool {
        !self.fields.is_empty() || self.term.can_have_fields()
    }
}
