//! HCL's tokens. After an error there are no more.

use std::ops::Range;

use super::strings;
use super::syntax::{Syntax, refusal};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{ParseError, Reading};
use helmloupe_text::data::{DEEPEST_NESTING, Node, Style, Type};
use helmloupe_text::{Text, text};

#[derive(Clone)]
pub enum Kind {
    End,
    Word,
    /// A string or a number.
    Literal(Node),
    Sign(u8),
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub spelling: Stretch<'a>,
    pub starts_line: bool,
}

pub struct Lexer<'a> {
    rest: Stretch<'a>,
    syntax: Syntax,
    pub token: Token<'a>,
    /// Where the token before this one ends.
    last_end: usize,
    comments: Vec<Range<usize>>,
    pub error: Option<ParseError>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a Text, syntax: Syntax) -> Self {
        let whole = Stretch::whole(text);
        let rest =
            whole.strip_prefix("\u{feff}").filter(|_| syntax == Syntax::Alloy).unwrap_or(whole);
        let token = Token { kind: Kind::End, spelling: rest.take(0), starts_line: true };
        let mut lexer =
            Self { rest, syntax, token, last_end: 0, comments: Vec::new(), error: None };
        lexer.advance();
        lexer
    }

    pub fn sign(&self) -> Option<u8> {
        match self.token.kind {
            Kind::Sign(sign) => Some(sign),
            _ => None,
        }
    }

    pub fn eat(&mut self, sign: u8) -> bool {
        let found = self.sign() == Some(sign);
        if found {
            self.advance();
        }
        found
    }

    pub fn at_end(&self) -> bool {
        matches!(self.token.kind, Kind::End)
    }

    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.last_end.max(start)
    }

    pub fn unexpected(&mut self, problem: &str) {
        let found = self.token.spelling.first_line();
        let name = if self.at_end() { "EOF".into() } else { found.text() };
        self.fail(found, text![problem, name]);
    }

    pub fn deeper(&mut self, depth: usize) -> usize {
        if depth >= DEEPEST_NESTING {
            self.fail(self.token.spelling, format!("nested more than {DEEPEST_NESTING} deep"));
        }
        depth + 1
    }

    pub fn finish(self, root: Node) -> Reading {
        let Self { comments, error, .. } = self;
        Reading { documents: vec![root], comments, expansions: Vec::new(), error }
    }

    pub fn fail(&mut self, place: Stretch, problem: impl Into<Text>) {
        self.error.get_or_insert_with(|| refusal(place, problem));
        self.token.kind = Kind::End;
    }

    pub fn advance(&mut self) {
        if self.error.is_some() {
            return;
        }
        self.last_end = self.token.spelling.end;
        match self.next() {
            Ok(token) => (self.rest, self.token) = (self.rest.after(token.spelling), token),
            Err(error) => (self.error, self.token.kind) = (Some(error), Kind::End),
        }
    }

    fn next(&mut self) -> Result<Token<'a>, ParseError> {
        let from = self.rest;
        self.skip_gap()?;
        let rest = self.rest;
        let has_expressions = self.syntax != Syntax::Literals;
        let literal = |node: Node| (node.range().len(), Kind::Literal(node));
        let (length, kind) = match rest.bytes() {
            [] => (0, Kind::End),
            [b'"', ..] => literal(strings::quoted(rest, self.syntax)?),
            [b'`', ..] if has_expressions => literal(strings::raw(rest)?),
            [b'<', b'<', ..] if self.syntax != Syntax::Alloy => {
                literal(strings::here_document(rest, self.syntax)?)
            }
            [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] => literal(number(rest)),
            [sign, ..] if b"{}[],=".contains(sign) => (1, Kind::Sign(*sign)),
            [sign, ..] if has_expressions && b"():.?!+-*/%^<>&|".contains(sign) => {
                (1, Kind::Sign(*sign))
            }
            _ => (word(rest, self.syntax)?.len(), Kind::Word),
        };
        let starts_line = from.before(rest).bytes().contains(&b'\n');
        Ok(Token { kind, spelling: rest.take(length), starts_line })
    }

    fn skip_gap(&mut self) -> Result<(), ParseError> {
        loop {
            let rest = self.rest.skip_while(|byte| b" \t\r\n".contains(&byte));
            self.rest = rest;
            let comment = match rest.bytes() {
                [b'#', ..] if self.syntax == Syntax::Alloy => return Ok(()),
                [b'#', ..] | [b'/', b'/', ..] => rest.first_line(),
                [b'/', b'*', ..] => match rest.skip(2).split_once("*/") {
                    Some((_, after)) => rest.before(after),
                    None => return Err(refusal(rest.take(2), "comment not terminated")),
                },
                _ => return Ok(()),
            };
            self.comments.push(comment.range());
            self.rest = rest.after(comment);
        }
    }
}

fn word(rest: Stretch<'_>, syntax: Syntax) -> Result<Stretch<'_>, ParseError> {
    match rest.first_char() {
        Some((first, _)) if first.is_alphabetic() || first == '_' => {
            let signs = if syntax == Syntax::Alloy { "_." } else { "_-." };
            Ok(rest.before(rest.trim_start(|c| c.is_alphanumeric() || signs.contains(c))))
        }
        other => Err(refusal(rest.take(other.map_or(0, |(_, width)| width)), "illegal char")),
    }
}

fn number(rest: Stretch) -> Node {
    let digits = |from: Stretch<'_>| from.take_while(|byte| byte.is_ascii_digit()).len();
    let mut length = usize::from(rest.starts_with("-"));
    if matches!(rest.skip(length).bytes(), [b'0', b'x' | b'X', ..]) {
        length += 2 + rest.skip(length + 2).take_while(|byte| byte.is_ascii_hexdigit()).len();
    } else {
        length += digits(rest.skip(length));
        if rest.get(length) == Some(b'.') {
            length += 1 + digits(rest.skip(length + 1));
        }
        if matches!(rest.get(length), Some(b'e' | b'E')) {
            length += 1 + usize::from(matches!(rest.get(length + 1), Some(b'+' | b'-')));
            length += digits(rest.skip(length));
        }
    }
    let text = rest.take(length).text();
    let kind = number_type(&text.to_str()).unwrap_or(Type::String);
    Node::scalar(text, kind, Style::Plain, rest.take(length).range())
}

/// `None` if it is malformed or too large.
fn number_type(spelling: &str) -> Option<Type> {
    let (sign, unsigned) = spelling.split_at(usize::from(spelling.starts_with('-')));
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        _ if unsigned.contains(['.', 'e', 'E']) => {
            return spelling.parse().ok().filter(|float: &f64| float.is_finite()).map(Type::Float);
        }
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Type::Int)
}
