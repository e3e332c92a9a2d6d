//! Parses what is inside an action.

use smallvec::SmallVec;

use super::blocks::Parser;
use super::scanner::{Symbol, refuse};
use super::{
    Callee, Command, Extent, Literal, Operand, Parsed, Parts, Pipeline, Term, Variable, literal,
};
use crate::Helm;
use helmloupe_text::narrow;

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
    /// Reads up to the token `end`. `place` names the construct in errors.
    pub(super) fn pipeline(&mut self, place: &str, end: Symbol) -> Parsed<Pipeline> {
        let known = self.scope.variables.len();
        if !self.is_at_target() {
            let commands = self.commands(place, end)?;
            let declares = self.scope.variables.len() > known;
            return Ok(Pipeline { targets: Parts::NONE, commands, declares });
        }
        let (names, declares) = self.targets(place)?;
        let tolerated = self.scope.tolerated.len();
        self.scope.tolerated.extend(names.iter().map(|name| self.scanner.spelling(*name)));
        let commands = self.commands(place, end)?;
        let outer: SmallVec<[_; 2]> =
            names.iter().map(|name| self.slot(self.scanner.spelling(*name))).collect();
        if declares {
            self.scope.tolerated.truncate(tolerated);
            self.scope.variables.extend(names.iter().map(|name| self.scanner.spelling(*name)));
            self.scope.slots = self.scope.slots.max(self.scope.variables.len());
        }
        let variable = |(extent, outer): (_, Option<u32>)| Variable {
            slot: self.slot(self.scanner.spelling(extent)),
            extent,
            is_declared: declares,
            hides: outer.filter(|_| declares),
        };
        let targets: SmallVec<[_; 2]> = names.into_iter().zip(outer).map(variable).collect();
        let declares = self.scope.variables.len() > known;
        Ok(Pipeline { targets: self.store.add_all(targets.into_iter()), commands, declares })
    }

    fn is_at_target(&self) -> bool {
        self.scanner.symbol == Symbol::Variable && self.scanner.is_before_assignment()
    }

    fn slot(&self, name: &[u8]) -> Option<u32> {
        self.scope.variables.iter().rposition(|known| *known == name).map(narrow)
    }

    /// The variables before `:=` or `=`, and whether it was `:=`.
    fn targets(&mut self, place: &str) -> Parsed<(SmallVec<[Extent; 2]>, bool)> {
        let mut names = SmallVec::new();
        while self.is_at_target() {
            names.push(self.scanner.token());
            self.scanner.advance()?;
            let (operator, extent) = (self.scanner.symbol, self.scanner.token());
            if operator == Symbol::Comma && (place != "range" || names.len() > 1) {
                return refuse(format!("too many declarations in {place}"), extent);
            }
            self.scanner.advance()?;
            if operator != Symbol::Comma {
                return Ok((names, operator == Symbol::Declare));
            } else if self.scanner.symbol != Symbol::Variable {
                return refuse("range can only initialize variables", extent);
            }
        }
        Ok((names, true))
    }

    fn commands(&mut self, place: &str, end: Symbol) -> Parsed<Parts<Command>> {
        let first = self.unfinished.count::<Command>();
        loop {
            let stage = self.unfinished.count::<Command>() - first + 1;
            let problem = match self.scanner.symbol {
                symbol if symbol == end && stage == 1 => &format!("missing value for {place}"),
                symbol if symbol == end => {
                    return Ok(self.store.adopt(&mut self.unfinished, first));
                }
                Symbol::Close => "unclosed left paren",
                Symbol::RightParen => "unexpected right paren",
                _ => {
                    self.command(place, stage)?;
                    continue;
                }
            };
            return refuse(problem, self.scanner.token());
        }
    }

    /// Reads a command and the `|` after it, if there is one.
    fn command(&mut self, mut place: &str, stage: usize) -> Parsed<()> {
        let (first, start) = (self.unfinished.count::<Operand>(), self.scanner.start);
        let extent = loop {
            self.operand(place)?;
            let extent = self.scanner.since(start);
            self.scanner.advance()?;
            place = "operand";
            match self.scanner.symbol {
                Symbol::Pipe | Symbol::Close | Symbol::RightParen => break extent,
                _ if self.scanner.after_space => {}
                _ => return self.unexpected(place),
            }
        };
        let operands = self.store.adopt::<Operand>(&mut self.unfinished, first);
        if stage > 1 && !self.store[operands][0].is_executable() {
            return refuse(format!("non executable command in pipeline stage {stage}"), extent);
        }
        self.unfinished.add(Command { operands, extent });
        if self.scanner.symbol == Symbol::Pipe { self.scanner.advance() } else { Ok(()) }
    }

    /// Stops at the operand's last byte.
    fn operand(&mut self, place: &str) -> Parsed<()> {
        let (start, is_fields) = (self.scanner.start, self.scanner.symbol == Symbol::Fields);
        let term = self.term(place)?;
        let own = self.scanner.since(start);
        if self.scanner.fields()? && !term.can_have_fields() {
            let spelling = String::from_utf8_lossy(self.scanner.spelling(own));
            let fields = self.scanner.since(own.end as usize);
            return refuse(format!("unexpected . after term {spelling:?}"), fields);
        }
        let fields_start = if is_fields { own.start } else { own.end };
        self.unfinished.add(Operand { term, extent: self.scanner.since(start), fields_start });
        Ok(())
    }

    #[inline]
    fn term(&mut self, place: &str) -> Parsed<Term> {
        let spelling = self.scanner.word();
        match self.scanner.symbol {
            Symbol::Dot | Symbol::Fields => Ok(Term::Dot),
            Symbol::Variable => match self.slot(spelling) {
                None if !self.scope.tolerated.contains(&spelling) => {
                    self.invalid("undefined variable ", "")
                }
                slot => Ok(Term::Variable(slot)),
            },
            Symbol::Number => {
                number(spelling).map_or_else(|| self.invalid("illegal number syntax: ", ""), Ok)
            }
            Symbol::Character => match literal::character(spelling) {
                Some(code) => Ok(Term::Int(code)),
                None => self.invalid("malformed character constant: ", ""),
            },
            Symbol::String if literal::is_string(spelling) => {
                Ok(Term::String(self.store.add(Literal::default())))
            }
            Symbol::String => {
                refuse("invalid syntax: this string has an unknown escape", self.scanner.token())
            }
            Symbol::LeftParen => {
                let pipeline = self.nested(|parser| {
                    parser.scanner.advance()?;
                    parser.pipeline("parenthesized pipeline", Symbol::RightParen)
                })?;
                Ok(Term::Pipeline(self.store.add(pipeline)))
            }
            Symbol::Word
                if let Some(names) = &mut self.foreign
                    && !matches!(spelling, b"nil" | b"true" | b"false")
                    && !KEYWORDS.contains(&spelling) =>
            {
                names.push(self.scanner.token());
                Ok(Term::Callee(Callee::Hosted(&"")))
            }
            Symbol::Word => match (spelling, Callee::named(spelling, self.host)) {
                (_, Some(Callee::Function(function))) => {
                    let (since, newest) = (function.since, self.needs.last().map(|it| it.0));
                    if since > newest.unwrap_or(Helm::V3) {
                        self.needs.push((since, self.scanner.token()));
                    }
                    Ok(Term::Callee(Callee::Function(function)))
                }
                (_, Some(callee)) => Ok(Term::Callee(callee)),
                (b"nil", _) => Ok(Term::Nil),
                (b"true" | b"false", _) => Ok(Term::Bool(spelling == b"true")),
                _ if KEYWORDS.contains(&spelling) => self.unexpected(place),
                _ => self.invalid("function ", " not defined"),
            },
            _ => self.unexpected(place),
        }
    }

    #[cold]
    fn invalid(&self, before: &str, after: &str) -> Parsed<Term> {
        let spelling = String::from_utf8_lossy(self.scanner.word());
        refuse(format!("{before}{spelling:?}{after}"), self.scanner.token())
    }
}

fn number(spelling: &[u8]) -> Option<Term> {
    let spelling = std::str::from_utf8(spelling).ok()?;
    if let Some(integer) = literal::parse_integer(spelling) {
        // Go takes the `e` for an exponent, unless the number starts with `0x`.
        if spelling.starts_with(['+', '-']) && spelling.contains(['e', 'E']) {
            return Some(Term::Float(integer as f64));
        }
        return i64::try_from(integer)
            .map(Term::Int)
            .ok()
            .or((integer > 0).then_some(Term::Unusable));
    }
    match spelling.strip_suffix('i') {
        Some(imaginary) => literal::parse_float(imaginary).map(|_| Term::Unusable),
        None if spelling.contains(['.', 'e', 'E', 'p', 'P']) => {
            literal::parse_float(spelling).map(Term::Float)
        }
        None => None,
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
        self.has_fields() || self.term.can_have_fields()
    }
}
