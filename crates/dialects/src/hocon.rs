//! HOCON, as Lightbend's Config reads it. A dotted key is nested maps, and keys may repeat.
//!
//! `${path}` keeps its spelling. Maps and lists that are joined become a list of their parts.

use helmloupe_formats::backslash::{escaped_by, hexadecimal};
use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node, Style, Type};

pub static HOCON: Dialect = Dialect {
    name: "hocon",
    shape: Shape::Tree,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        special: &["a#b", "a\\b", "a\"b", "a:b", "a$b"],
        ..Escaping::JSON_STRINGS
    },
    read,
};

type Outcome<T = ()> = Result<T, ParseError>;

const RESERVED: &[u8] = b"$\"{}[]:=,+#`^?!@*&\\";

fn read(text: &Text) -> Reading {
    let mut parser = Parser { rest: Stretch::whole(text), reading: Reading::default() };
    let root = parser.root();
    let error = root.clone().err();
    let root = root.unwrap_or_else(|_| Node::map(Vec::new(), 0..text.len()));
    Reading { documents: vec![root], error, ..parser.reading }
}

fn is_blank(found: char) -> bool {
    found != '\n' && (found.is_whitespace() || found == '\u{feff}')
}

struct Parser<'a> {
    rest: Stretch<'a>,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|after| self.rest = after).is_some()
    }

    fn is_at_comment(&self) -> bool {
        self.rest.starts_with("#") || self.rest.starts_with("//")
    }

    /// Returns whether it passed a line break.
    fn skip_gap(&mut self) -> bool {
        let mut has_break = false;
        loop {
            self.rest = self.rest.trim_start(is_blank);
            if self.is_at_comment() {
                self.reading.comments.push(self.rest.first_line().range());
                self.rest = self.rest.after(self.rest.until(b"\n"));
            }
            if !self.eat("\n") {
                return has_break;
            }
            has_break = true;
        }
    }

    fn expected(&self, what: &str) -> ParseError {
        self.rest.take(1).error(format!(
            "Expecting {what} (if this is part of a key or value, try double quotes)"
        ))
    }

    fn root(&mut self) -> Outcome<Node> {
        self.skip_gap();
        let root =
            if self.rest.starts_with("{") { self.value(0)? } else { self.collection("", 0)? };
        self.skip_gap();
        if self.rest.is_empty() { Ok(root) } else { Err(self.expected("the end of the file")) }
    }

    /// An empty `closing` is the end of the file.
    fn collection(&mut self, closing: &str, depth: usize) -> Outcome<Node> {
        let (start, mut entries, mut items) = (self.rest.start, Vec::new(), Vec::new());
        self.rest = self.rest.skip(closing.len());
        let mut is_separated = true;
        loop {
            self.skip_gap();
            if if closing.is_empty() { self.rest.is_empty() } else { self.eat(closing) } {
                let range = start..self.rest.start;
                return Ok(if closing == "]" {
                    Node::list(items, range)
                } else {
                    Node::map(entries, range)
                });
            }
            match closing {
                _ if !is_separated => return Err(self.expected("a comma or a new line")),
                "]" => items.push(self.value(depth + 1)?),
                _ => entries.push(self.field(depth + 1)?),
            }
            is_separated = self.skip_gap() | self.eat(",");
        }
    }

    fn field(&mut self, depth: usize) -> Outcome<Entry> {
        if depth > DEEPEST_NESTING {
            return Err(self.expected("less nesting"));
        }
        let from = self.rest;
        if from.starts_with("include ") {
            self.rest = from.skip("include ".len()).trim_start(is_blank);
            return Ok(Entry::new(from.take("include".len()).node(), self.value(depth)?));
        }
        let key = self.words(true)?;
        let value = if self.eat(".") {
            let start = self.rest.start;
            let inner = self.field(depth + 1)?;
            Node::map(vec![inner], start..self.rest.start)
        } else {
            self.skip_gap();
            if !(self.rest.starts_with("{") || self.eat("=") || self.eat(":") || self.eat("+=")) {
                return Err(self.expected("`=`, `:` or `{` after the key"));
            }
            self.skip_gap();
            self.value(depth)?
        };
        Ok(Entry::new(key, value))
    }

    fn value(&mut self, depth: usize) -> Outcome<Node> {
        let (start, mut parts) = (self.rest.start, Vec::new());
        loop {
            parts.push(match self.rest.first() {
                _ if depth > DEEPEST_NESTING => return Err(self.expected("less nesting")),
                Some(b'{') => self.collection("}", depth + 1)?,
                Some(b'[') => self.collection("]", depth + 1)?,
                _ => self.words(false)?,
            });
            self.rest = self.rest.trim_start(is_blank);
            if !["{", "[", "${"].iter().any(|next| self.rest.starts_with(next)) {
                break;
            }
        }
        if let [only] = &parts[..] {
            return Ok(only.clone());
        }
        let is_text =
            |it: &&Node| it.as_scalar().is_some() && !it.text().as_bytes().starts_with(b"${");
        match parts.iter().find(is_text) {
            Some(text) => {
                Err(ParseError::new("Cannot concatenate text with an object or list", text.range()))
            }
            None => Ok(Node::list(parts, start..self.rest.start)),
        }
    }

    /// Quoted and unquoted text, joined with the blanks between. A key ends at a dot.
    fn words(&mut self, is_key: bool) -> Outcome<Node> {
        let (from, mut text, mut style) = (self.rest, Decoded::default(), Style::Plain);
        let (mut length, mut end) = (0, from);
        while let Some((found, width)) = self.rest.first_char().filter(|_| !self.is_at_comment()) {
            let rest = self.rest;
            let is_exponent = || matches!(text.bytes(), [b'0'..=b'9' | b'-', .., b'e' | b'E']);
            let kept = match found {
                '"' => {
                    style = self.quoted(&mut text)?;
                    0
                }
                '$' if !is_key && rest.starts_with("${") => {
                    let unclosed = || rest.take(2).error("Substitution ${ was not closed with a }");
                    let (_, after) = rest.split_once("}").ok_or_else(unclosed)?;
                    self.reading.expansions.push(Expansion { range: rest.start..after.start });
                    after.start - rest.start
                }
                '+' if !is_key && is_exponent() => 1,
                '.' if is_key => break,
                _ if found == '\n' || found.is_ascii() && RESERVED.contains(&(found as u8)) => {
                    break;
                }
                _ => width,
            };
            text.copy(self.rest.take(kept));
            self.rest = self.rest.skip(kept);
            if !is_blank(found) {
                (length, end) = (text.len(), self.rest);
            }
        }
        let spelling = from.before(end);
        if spelling.is_empty() {
            return Err(self.expected(if is_key { "a key" } else { "a value" }));
        }
        text.truncate(length);
        let kind = if is_key { Type::String } else { type_of(&spelling.text().to_str()) };
        Ok(Node::scalar(text.text(from.source), kind, style, spelling.range()))
    }

    fn quoted(&mut self, text: &mut Decoded) -> Outcome<Style> {
        let from = self.rest;
        let unterminated =
            || from.take(1).error("End of line or input but string quote was still open");
        if let Some(inside) = from.strip_prefix("\"\"\"") {
            let (_, after) = inside.split_once("\"\"\"").ok_or_else(unterminated)?;
            self.rest = after.skip_while(|byte| byte == b'"');
            text.copy(inside.before(self.rest).drop_last(3));
            return Ok(Style::Literal);
        }
        self.rest = from.skip(1);
        while !self.eat("\"") {
            let rest = self.rest;
            let width = match rest.bytes() {
                [] | [0..b' ', ..] => return Err(unterminated()),
                [b'\\', letter, after @ ..] => {
                    let character =
                        |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                    let (meant, width) = match letter {
                        b'u' => (hexadecimal(after, 4).map(character), 6),
                        b'/' => (Some('/'), 2),
                        _ => (escaped_by(*letter), 2),
                    };
                    let meant =
                        meant.ok_or_else(|| rest.take(2).error("not a valid escape sequence"))?;
                    text.put(meant.encode_utf8(&mut [0; 4]), rest.start + width - 1);
                    width
                }
                _ => {
                    text.copy(rest.take(1));
                    1
                }
            };
            self.rest = rest.skip(width);
        }
        Ok(Style::DoubleQuoted)
    }
}

/// A number stays text, since a program that asks for a string gets its spelling.
fn type_of(spelling: &str) -> Type {
    if spelling == "null" { Type::Null } else { Type::String }
}
