//! Reading JSON. After an error nothing is left to read, so the tree so far closes by itself.

use std::ops::Range;

use crate::backslash::{escaped_by, hexadecimal};
use crate::reading::Cause;
use crate::writing::made_valid;
use crate::{ParseError, Reading};
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node, Style, Type};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder, leading_spaces, length_before};

pub fn read(text: &Text) -> Reading {
    let mut parser = Parser {
        text,
        bytes: text.as_bytes(),
        at: 0,
        error: None,
        out_of_range: None,
        decoded: TextBuilder::new(),
    };
    let root = parser.value(0);
    if parser.next_token().is_some() {
        parser.refuse("after top-level value");
    }
    let error = parser.error.or(parser.out_of_range);
    Reading { documents: vec![root], error, ..Reading::default() }
}

/// Whether the only fault is a number too large for a float. Go keeps the rest, with nil for it.
pub fn is_out_of_range(error: &ParseError) -> bool {
    error.cause == Cause::NumberOutOfRange
}

struct Parser<'a> {
    text: &'a Text,
    bytes: &'a [u8],
    at: usize,
    error: Option<ParseError>,
    out_of_range: Option<ParseError>,
    /// Room in which strings are decoded, so that each is then given no more than it needs.
    decoded: TextBuilder,
}

impl Parser<'_> {
    fn byte(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    fn eat(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let found = self.byte().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    fn next_token(&mut self) -> Option<u8> {
        loop {
            match self.byte() {
                Some(b'\n') => self.at += 1 + leading_spaces(&self.bytes[self.at + 1..]),
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                token => return token,
            }
        }
    }

    fn eat_token(&mut self, token: u8) -> bool {
        self.next_token();
        self.eat(|byte| byte == token)
    }

    fn stop(&mut self, message: Text) {
        let range = self.at..self.bytes.len().min(self.at + 1);
        self.error.get_or_insert(ParseError::new(message, range));
        self.bytes = &[];
    }

    fn refuse(&mut self, context: &str) {
        match self.byte() {
            Some(_) => self.refuse_in_token(context),
            None => self.stop("unexpected end of JSON input".into()),
        }
    }

    /// Inside a token, Go takes the end of the text for a space.
    fn refuse_in_token(&mut self, context: &str) {
        let mut character = TextBuilder::new();
        character.push_for(spell(self.byte().unwrap_or(b' ')), self.text, self.at);
        self.stop(text!["invalid character '", character.finish(), "' ", context]);
    }

    fn value(&mut self, depth: usize) -> Node {
        match self.next_token() {
            Some(b'[' | b'{') if depth >= DEEPEST_NESTING => self.refuse("exceeded max depth"),
            Some(b'[') => return self.array(depth + 1),
            Some(b'{') => return self.object(depth + 1),
            Some(b'"') => return self.string(),
            Some(b'-' | b'0'..=b'9') => return self.number(),
            Some(b't') => return self.literal("true", Type::Bool(true)),
            Some(b'f') => return self.literal("false", Type::Bool(false)),
            Some(b'n') => return self.literal("null", Type::Null),
            _ => self.refuse("looking for beginning of value"),
        }
        Node::null(self.at..self.at)
    }

    /// Moves to the next item or member, or past the last.
    fn has_more(&mut self, is_first: bool, close: u8, context: &str) -> bool {
        self.at += usize::from(is_first);
        if self.eat_token(close) {
            return false;
        }
        if !is_first && !self.eat_token(b',') {
            self.refuse(context);
        }
        self.error.is_none()
    }

    fn array(&mut self, depth: usize) -> Node {
        let (start, mut items) = (self.at, Vec::new());
        while self.has_more(items.is_empty(), b']', "after array element") {
            items.push(self.value(depth));
        }
        Node::list(items, start..self.at)
    }

    fn object(&mut self, depth: usize) -> Node {
        let (start, mut entries) = (self.at, Vec::new());
        while self.has_more(entries.is_empty(), b'}', "after object key:value pair") {
            if self.next_token() != Some(b'"') {
                self.refuse("looking for beginning of object key string");
                break;
            }
            let key = self.string();
            if !self.eat_token(b':') {
                self.refuse("after object key");
            }
            entries.push(Entry::new(key, self.value(depth)));
        }
        Node::map(entries, start..self.at)
    }

    fn plain(&self, kind: Type, range: Range<usize>) -> Node {
        Node::scalar(self.text.slice(range.clone()), kind, Style::Plain, range)
    }

    fn literal(&mut self, word: &str, kind: Type) -> Node {
        let start = self.at;
        if let Some(missing) = word.bytes().find(|&letter| !self.eat(|byte| byte == letter)) {
            self.refuse_in_token(&format!(
                "in literal {word} (expecting '{}')",
                char::from(missing)
            ));
        }
        self.plain(kind, start..self.at)
    }

    fn digits(&mut self, context: &str) {
        if !self.eat(|byte| byte.is_ascii_digit()) {
            self.refuse_in_token(context);
        }
        while self.eat(|byte| byte.is_ascii_digit()) {}
    }

    fn number(&mut self) -> Node {
        let start = self.at;
        self.eat(|byte| byte == b'-');
        if !self.eat(|byte| byte == b'0') {
            self.digits("in numeric literal");
        }
        if self.eat(|byte| byte == b'.') {
            self.digits("after decimal point in numeric literal");
        }
        if self.eat(|byte| matches!(byte, b'e' | b'E')) {
            self.eat(|byte| matches!(byte, b'+' | b'-'));
            self.digits("in exponent of numeric literal");
        }
        let (range, text) = (start..self.at, self.text.slice(start..self.at));
        let kind = number_type(&text.to_str()).unwrap_or_else(|| {
            let message =
                text!["json: cannot unmarshal number ", &text, " into Go value of type float64"];
            let error = ParseError::new(message, range.clone());
            self.out_of_range.get_or_insert(error.because(Cause::NumberOutOfRange));
            Type::Null
        });
        Node::scalar(text, kind, Style::Plain, range)
    }

    fn string(&mut self) -> Node {
        let start = self.at;
        self.at += 1;
        let rest = self.bytes.get(self.at..).unwrap_or_default();
        let length = ordinary_length(rest);
        if rest.get(length) == Some(&b'"') {
            self.at += length + 1;
            let text = made_valid(self.text.slice(start + 1..self.at - 1));
            return Node::string(text, Style::DoubleQuoted, start..self.at);
        }
        while self.error.is_none() {
            let from = self.at;
            let rest = self.bytes.get(from..).unwrap_or_default();
            self.at += ordinary_length(rest);
            self.decoded.push_slice(self.text, from..self.at);
            if self.eat(|byte| byte == b'"') {
                break;
            }
            let at = self.at;
            if !self.eat(|byte| byte == b'\\') {
                self.refuse("in string literal");
            } else if let Some(character) = self.escape() {
                self.decoded.push_for(character.encode_utf8(&mut [0; 4]), self.text, at);
            }
        }
        Node::string(made_valid(self.decoded.take()), Style::DoubleQuoted, start..self.at)
    }

    fn escape(&mut self) -> Option<char> {
        if self.eat(|byte| byte == b'u') {
            return self.code_point();
        }
        let character = self.byte().and_then(|b| escaped_by(b).or((b == b'/').then_some('/')));
        match character {
            Some(_) => self.at += 1,
            None => self.refuse_in_token("in string escape code"),
        }
        character
    }

    fn code_point(&mut self) -> Option<char> {
        let Some(mut code) = hexadecimal(&self.bytes[self.at..], 4) else {
            while self.eat(|byte| byte.is_ascii_hexdigit()) {}
            self.refuse_in_token("in \\u hexadecimal character escape");
            return None;
        };
        self.at += 4;
        let next = self.bytes[self.at..].strip_prefix(b"\\u").and_then(|rest| hexadecimal(rest, 4));
        if let (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) = (code, next) {
            code = 0x1_0000 + ((code & 0x3FF) << 10 | low & 0x3FF);
            self.at += 6;
        }
        Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

/// How many bytes of a string stand for themselves.
fn ordinary_length(bytes: &[u8]) -> usize {
    length_before(bytes, |byte| (byte == b'"') | (byte == b'\\') | (byte < b' '))
}

fn number_type(spelling: &str) -> Option<Type> {
    let integer = spelling.parse().map(Type::Int).or_else(|_| spelling.parse().map(Type::Uint));
    let float = || spelling.parse().ok().filter(|float: &f64| float.is_finite()).map(Type::Float);
    integer.ok().filter(|_| spelling != "-0").or_else(float)
}

/// Go shows one byte, as if it were Latin-1.
fn spell(byte: u8) -> String {
    match byte {
        b'"' | 0xA1..=0xAC | 0xAE.. => char::from(byte).to_string(),
        0x07 => "\\a".to_owned(),
        0x08 => "\\b".to_owned(),
        0x0B => "\\v".to_owned(),
        0x0C => "\\f".to_owned(),
        0x80.. => format!("\\u{byte:04x}"),
        _ => byte.escape_ascii().to_string(),
    }
}
