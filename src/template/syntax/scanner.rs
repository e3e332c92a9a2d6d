//! Cuts a source into text and actions, and an action into tokens.

use super::{Extent, Parsed, SyntaxError};
use crate::text::first_character;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// `}}`, with any trim marker.
    Close,
    /// A keyword, a function, `true`, `false` or `nil`.
    Word,
    Dot,
    Field,
    Variable,
    Number,
    /// In double quotes or back quotes.
    String,
    Character,
    Declare,
    Assign,
    Pipe,
    Comma,
    LeftParen,
    RightParen,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub symbol: Symbol,
    pub extent: Extent,
    pub after_space: bool,
}

pub fn refuse<T>(message: impl Into<String>, extent: Extent) -> Parsed<T> {
    Err(Box::new(SyntaxError { message: message.into(), extent, is_limit: false }))
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Scanner<'a> {
    pub source: &'a [u8],
    at: usize,
    /// Where the current action's `{{` is.
    pub opened_at: usize,
    /// The last action ended in `-}}`.
    trims_next: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self { source, at: 0, opened_at: 0, trims_next: false }
    }

    pub fn spelling(&self, extent: Extent) -> &'a [u8] {
        &self.source[extent.range()]
    }

    /// From `start` to the end of what has been read.
    pub fn since(&self, start: usize) -> Extent {
        Extent::new(start, self.at)
    }

    fn rest(&self) -> &'a [u8] {
        &self.source[self.at..]
    }

    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let rest = self.rest();
        let count = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += count;
        count
    }

    fn accept(&mut self, any_of: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|byte| any_of.contains(byte));
        self.at += usize::from(found);
        found
    }

    /// Reads the text before the next `{{`, trimmed as the markers ask, and says if there is one.
    pub fn text(&mut self) -> (Extent, bool) {
        if std::mem::take(&mut self.trims_next) {
            self.skip(is_space);
        }
        let (start, rest) = (self.at, self.rest());
        let open = memchr::memchr_iter(b'{', rest).find(|at| rest.get(at + 1) == Some(&b'{'));
        let Some(mut length) = open else {
            self.at = self.source.len();
            return (self.since(start), false);
        };
        self.opened_at = start + length;
        self.at = self.opened_at + 2;
        if matches!(self.rest(), [b'-', space, ..] if is_space(*space)) {
            self.at += 2;
            length -= rest[..length].iter().rev().take_while(|&&byte| is_space(byte)).count();
        }
        (Extent::new(start, start + length), true)
    }

    /// Reads the rest of the action, if it is a comment.
    pub fn comment(&mut self) -> Parsed<bool> {
        let Some(inside) = self.rest().strip_prefix(b"/*") else { return Ok(false) };
        let Some(length) = memchr::memmem::find(inside, b"*/") else {
            return refuse("unclosed comment", self.since(self.opened_at));
        };
        self.at += length + 4;
        if !self.close() {
            return refuse("comment ends before closing delimiter", self.since(self.at - 2));
        }
        Ok(true)
    }

    fn close(&mut self) -> bool {
        match self.rest() {
            [b'}', b'}', ..] => self.at += 2,
            [space, b'-', b'}', b'}', ..] if is_space(*space) => {
                self.at += 4;
                self.trims_next = true;
            }
            _ => return false,
        }
        true
    }

    pub fn token(&mut self) -> Parsed<Token> {
        let after_space = self.skip(is_space) > 0;
        let start = self.at;
        if after_space && self.rest().starts_with(b"-}}") {
            self.at -= 1;
        }
        let symbol = if self.close() { Symbol::Close } else { self.symbol()? };
        Ok(Token { symbol, extent: self.since(start), after_space })
    }

    fn symbol(&mut self) -> Parsed<Symbol> {
        let start = self.at;
        let (symbol, length) = match self.rest() {
            [] => {
                return refuse("unclosed action", Extent::new(self.opened_at, self.opened_at + 2));
            }
            [b'.', b'0'..=b'9', ..] | [b'+' | b'-' | b'0'..=b'9', ..] => return self.number(),
            [b'.', ..] => return Ok(if self.name(1)? { Symbol::Field } else { Symbol::Dot }),
            [b'$', ..] => return self.name(1).map(|_| Symbol::Variable),
            [b'"', ..] => return self.quoted(b'"', "quoted string", Symbol::String),
            [b'`', ..] => return self.quoted(b'`', "raw quoted string", Symbol::String),
            [b'\'', ..] => return self.quoted(b'\'', "character constant", Symbol::Character),
            [b':', b'=', ..] => (Symbol::Declare, 2),
            [b':', ..] => return refuse("expected :=", Extent::new(start, start + 1)),
            [b'=', ..] => (Symbol::Assign, 1),
            [b'|', ..] => (Symbol::Pipe, 1),
            [b',', ..] => (Symbol::Comma, 1),
            [b'(', ..] => (Symbol::LeftParen, 1),
            [b')', ..] => (Symbol::RightParen, 1),
            _ if self.letter_width() > 0 => return self.name(0).map(|_| Symbol::Word),
            [b'!'..=b'~', ..] => (Symbol::Other, 1),
            _ => return self.refuse_character("unrecognized character in action:"),
        };
        self.at += length;
        Ok(symbol)
    }

    /// The bytes of the letter, digit or underscore that comes next, or 0.
    fn letter_width(&self) -> usize {
        match first_character(self.rest()) {
            Some(letter) if letter.is_alphanumeric() || letter == '_' => letter.len_utf8(),
            _ => 0,
        }
    }

    /// Reads a name after a prefix, and says whether there was one.
    fn name(&mut self, prefix: usize) -> Parsed<bool> {
        self.at += prefix;
        let start = self.at;
        self.skip(|byte| IS_IN_NAME[usize::from(byte)]);
        while self.rest().first().is_some_and(|byte| !byte.is_ascii()) && self.letter_width() > 0 {
            self.at += self.letter_width();
            self.skip(|byte| IS_IN_NAME[usize::from(byte)]);
        }
        match self.rest() {
            [] | [b'.' | b',' | b'|' | b':' | b'(' | b')', ..] | [b'}', b'}', ..] => {}
            [space, ..] if is_space(*space) => {}
            _ => return self.refuse_character("bad character"),
        }
        Ok(self.at > start)
    }

    fn refuse_character<T>(&self, message: &str) -> Parsed<T> {
        let character = first_character(self.rest()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let shown = if character.is_control() { String::new() } else { format!(" '{character}'") };
        let message = format!("{message} U+{:04X}{shown}", u32::from(character));
        refuse(message, Extent::new(self.at, self.at + 1))
    }

    fn quoted(&mut self, quote: u8, what: &str, symbol: Symbol) -> Parsed<Symbol> {
        let start = self.at;
        self.at += 1;
        loop {
            self.skip(|byte| byte != quote && (quote == b'`' || !matches!(byte, b'\\' | b'\n')));
            match self.rest() {
                [b'\\', escaped, ..] if *escaped != b'\n' => self.at += 2,
                _ if self.accept(&[quote]) => return Ok(symbol),
                _ => return refuse(format!("unterminated {what}"), Extent::new(start, start + 1)),
            }
        }
    }

    fn number(&mut self) -> Parsed<Symbol> {
        let start = self.at;
        self.accept(b"+-");
        let radix = match self.rest() {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', b'o' | b'O', ..] => 8,
            [b'0', b'b' | b'B', ..] => 2,
            _ => 10,
        };
        self.at += if radix == 10 { 0 } else { 2 };
        let digits = |radix| move |byte: u8| byte == b'_' || char::from(byte).is_digit(radix);
        self.skip(digits(radix));
        if self.accept(b".") {
            self.skip(digits(radix));
        }
        if (radix == 10 && self.accept(b"eE")) || (radix == 16 && self.accept(b"pP")) {
            self.accept(b"+-");
            self.skip(digits(10));
        }
        self.accept(b"i");
        let stray = self.letter_width();
        self.at += stray;
        // Without a space, a sign can only begin the second half of a complex number.
        if stray > 0 || matches!(self.rest(), [b'+' | b'-', ..]) {
            let spelling = String::from_utf8_lossy(&self.source[start..self.at]);
            return refuse(format!("bad number syntax: {spelling:?}"), self.since(start));
        }
        Ok(Symbol::Number)
    }
}
