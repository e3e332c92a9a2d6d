//! Cuts a source into text and actions, and an action into tokens.

use super::{Extent, Parsed, SyntaxError};
use helmloupe_text::{first_character, length_before};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// `}}`, with any trim marker.
    Close,
    /// A keyword, a function, `true`, `false` or `nil`.
    Word,
    Dot,
    /// One field or several: `.a.b`.
    Fields,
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

#[cold]
pub fn refuse<T>(message: impl Into<String>, extent: Extent) -> Parsed<T> {
    Err(Box::new(SyntaxError { message: message.into(), extent, is_limit: false }))
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

fn is_ascii_in_name(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// After a dot, a digit starts a number.
fn starts_field(name: &[u8]) -> bool {
    match name {
        [byte @ ..0x80, ..] => is_ascii_in_name(*byte) && !byte.is_ascii_digit(),
        _ => first_character(name).is_some_and(is_in_name),
    }
}

/// Holds one token at a time.
pub struct Scanner<'a> {
    source: &'a [u8],
    at: usize,
    pub symbol: Symbol,
    /// Where the token starts. It ends where reading has got to.
    pub start: usize,
    pub after_space: bool,
    /// Where the current action's `{{` is.
    pub opened_at: usize,
    /// The last action ended in `-}}`.
    trims_next: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let (symbol, after_space) = (Symbol::Close, false);
        Self { source, at: 0, symbol, start: 0, after_space, opened_at: 0, trims_next: false }
    }

    pub fn token(&self) -> Extent {
        self.since(self.start)
    }

    pub fn word(&self) -> &'a [u8] {
        &self.source[self.start..self.at]
    }

    /// Whether `=`, `,` or the colon of `:=` comes after the token.
    pub fn is_before_assignment(&self) -> bool {
        let spaces = self.rest().iter().take_while(|byte| is_space(**byte)).count();
        matches!(self.rest()[spaces..], [b':' | b'=' | b',', ..])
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
        let open = match rest {
            [b'{', b'{', ..] => Some(0),
            _ => memchr::memchr_iter(b'{', rest).find(|at| rest.get(at + 1) == Some(&b'{')),
        };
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
        let mut stars = memchr::memchr_iter(b'*', inside);
        let Some(length) = stars.find(|at| inside.get(at + 1) == Some(&b'/')) else {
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

    /// Reads the next token.
    pub fn advance(&mut self) -> Parsed<()> {
        self.after_space = self.skip(is_space) > 0;
        self.start = self.at;
        let (symbol, length) = match self.rest() {
            [b'}', b'}', ..] => (Symbol::Close, 2),
            [b'-', b'}', b'}', ..] if self.after_space => {
                self.trims_next = true;
                (Symbol::Close, 3)
            }
            [b'.', b'0'..=b'9', ..] | [b'+' | b'-' | b'0'..=b'9', ..] => (self.number()?, 0),
            [b'.', ..] if self.fields()? => (Symbol::Fields, 0),
            [b'.', ..] => self.name(1).map(|()| (Symbol::Dot, 0))?,
            [b'$', ..] => self.name(1).map(|()| (Symbol::Variable, 0))?,
            [b'a'..=b'z', ..] => self.name(1).map(|()| (Symbol::Word, 0))?,
            [b'"', ..] => (self.quoted(b'"', "quoted string", Symbol::String)?, 0),
            [b':', b'=', ..] => (Symbol::Declare, 2),
            [b'=', ..] => (Symbol::Assign, 1),
            [b'|', ..] => (Symbol::Pipe, 1),
            [b',', ..] => (Symbol::Comma, 1),
            [b'(', ..] => (Symbol::LeftParen, 1),
            [b')', ..] => (Symbol::RightParen, 1),
            _ => (self.rare_symbol()?, 0),
        };
        self.at += length;
        self.symbol = symbol;
        Ok(())
    }

    #[cold]
    fn rare_symbol(&mut self) -> Parsed<Symbol> {
        match self.rest() {
            [] => refuse("unclosed action", Extent::new(self.opened_at, self.opened_at + 2)),
            [b'`', ..] => self.quoted(b'`', "raw quoted string", Symbol::String),
            [b'\'', ..] => self.quoted(b'\'', "character constant", Symbol::Character),
            [b':', ..] => refuse("expected :=", Extent::new(self.at, self.at + 1)),
            _ if self.letter_width() > 0 => self.name(0).map(|()| Symbol::Word),
            [b'!'..=b'~', ..] => {
                self.at += 1;
                Ok(Symbol::Other)
            }
            _ => self.refuse_character("unrecognized character in action:"),
        }
    }

    /// Reads the fields that come next without a space, and says whether there were any.
    pub fn fields(&mut self) -> Parsed<bool> {
        let start = self.at;
        while let [b'.', name @ ..] = self.rest()
            && starts_field(name)
        {
            self.name(1)?;
        }
        Ok(self.at > start)
    }

    /// The bytes of the letter, digit or underscore that comes next, or 0.
    fn letter_width(&self) -> usize {
        first_character(self.rest()).filter(|it| is_in_name(*it)).map_or(0, char::len_utf8)
    }

    /// Reads a prefix, and the name after it if there is one.
    #[inline]
    fn name(&mut self, prefix: usize) -> Parsed<()> {
        self.at += prefix;
        self.at += length_before(self.rest(), |byte| !is_ascii_in_name(byte));
        match self.rest() {
            [b' ' | b'.' | b')', ..] => Ok(()),
            _ => self.rest_of_name(),
        }
    }

    fn rest_of_name(&mut self) -> Parsed<()> {
        while self.rest().first().is_some_and(|byte| !byte.is_ascii()) && self.letter_width() > 0 {
            self.at += self.letter_width();
            self.skip(is_ascii_in_name);
        }
        match self.rest() {
            [] | [b'.' | b',' | b'|' | b':' | b'(' | b')', ..] | [b'}', b'}', ..] => Ok(()),
            [space, ..] if is_space(*space) => Ok(()),
            _ => self.refuse_character("bad character"),
        }
    }

    fn refuse_character<T>(&self, message: &str) -> Parsed<T> {
        let character = first_character(self.rest()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let shown = if character.is_control() { String::new() } else { format!(" '{character}'") };
        let message = format!("{message} U+{:04X}{shown}", u32::from(character));
        refuse(message, Extent::new(self.at, self.at + 1))
    }

    #[inline]
    fn quoted(&mut self, quote: u8, what: &str, symbol: Symbol) -> Parsed<Symbol> {
        let start = self.at;
        self.at += 1;
        loop {
            let is_raw = quote == b'`';
            let stops = |byte| (byte == quote) | (!is_raw & ((byte == b'\\') | (byte == b'\n')));
            self.at += length_before(self.rest(), stops);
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
