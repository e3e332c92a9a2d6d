//! gcfg 1.2.3, the git-config syntax of the vSphere, OpenStack, AWS and GCE cloud providers.
//!
//! Which names exist and what type each has is up to the program, so only syntax is judged.

use std::sync::LazyLock;

use regex::Regex;

use crate::sections::{SectionId, Sections};
use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;

pub static GCFG: Dialect = Dialect {
    name: "gcfg",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping { special: &["a;b", "a#b", "a\\b", "a\"b"], ..Escaping::DOUBLE_QUOTES },
    read,
};

fn read(text: &Text) -> Reading {
    let whole = Stretch::whole(text);
    let mut parser = Parser {
        rest: whole,
        sections: Sections::new(text),
        section: None,
        reading: Reading::default(),
    };
    let syntax = parser.file().err();
    let nul = whole.split_once("\0").map(|(before, _)| whole.after(before).take(1));
    let errors = [
        nul.map(|at| fault(at, "illegal character NUL")),
        whole.stray_byte().map(|at| fault(at, "illegal UTF-8 encoding")),
        syntax,
    ];
    let error = errors.into_iter().flatten().min_by_key(|error| error.range.start);
    Reading { documents: vec![parser.sections.finish()], error, ..parser.reading }
}

fn fault(at: Stretch, message: impl Into<Text>) -> ParseError {
    let column = at.start - at.source.line_around(at.start).start + 1;
    at.error(text![format!("{}:{column}: ", at.line_number()), message.into()])
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// Letters, digits and `-`, starting with a letter. There is no `_`.
fn name_at(rest: Stretch) -> Option<Stretch> {
    static NAME: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^\p{L}[\p{L}\p{Nd}-]*").ok());
    let run = rest.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte > 127);
    if run.bytes().is_ascii() {
        return run.first().is_some_and(|byte| byte.is_ascii_alphabetic()).then_some(run);
    }
    let valid = run.bytes().utf8_chunks().next()?.valid();
    Some(run.take(NAME.as_ref()?.find(valid)?.end()))
}

struct Parser<'a> {
    rest: Stretch<'a>,
    sections: Sections,
    section: Option<SectionId>,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Result<(), ParseError> {
        while let Some(byte) = self.next_token() {
            match (byte, name_at(self.rest), self.section) {
                (b'\n', ..) => self.rest = self.rest.skip(1),
                (b'[', ..) => self.header()?,
                (_, Some(name), Some(section)) => self.setting(section, name)?,
                (.., None) => return Err(self.expected("section header")),
                _ => return Err(self.expected("section header or variable declaration")),
            }
        }
        Ok(())
    }

    /// Passes blanks and a comment, and tells what follows.
    fn next_token(&mut self) -> Option<u8> {
        self.rest = self.rest.skip_while(is_blank);
        if matches!(self.rest.first(), Some(b';' | b'#')) {
            self.reading.comments.push(self.rest.first_line().range());
            self.rest = self.rest.skip_while(|byte| byte != b'\n');
        }
        self.rest.first()
    }

    /// A character that can start no token is reported as such, whatever was expected.
    fn expected(&self, what: &str) -> ParseError {
        match (self.rest.first_char(), name_at(self.rest)) {
            (Some((found, width)), None) if !"\n\"[]=".contains(found) => {
                let at = self.rest.take(width);
                let shown = if found.is_control() { String::new() } else { format!(" '{found}'") };
                let mut named = Decoded::default();
                named.put(format!("U+{:04X}{shown}", u32::from(found)), at.start);
                fault(at, text!["illegal character ", named.text(at.source)])
            }
            (_, name) => fault(name.unwrap_or(self.rest.take(1)), format!("expected {what}")),
        }
    }

    fn header(&mut self) -> Result<(), ParseError> {
        self.rest = self.rest.skip(1);
        self.next_token();
        let name = name_at(self.rest).ok_or_else(|| self.expected("section name"))?;
        self.rest = self.rest.after(name);
        let identity = name.text().to_str().to_lowercase().into_bytes();
        let mut section = self.sections.open_as(Sections::TOP, identity, name.node());
        let mut wanted = "subsection name or right bracket";
        if self.next_token() == Some(b'"') {
            let subsection = self.subsection()?;
            section = self.sections.open(section, subsection);
            wanted = "right bracket";
        }
        if self.next_token() != Some(b']') {
            return Err(self.expected(wanted));
        }
        self.rest = self.rest.skip(1);
        self.section = Some(section);
        match self.next_token() {
            None | Some(b'\n') => Ok(()),
            Some(_) => Err(self.expected("EOL, EOF, or comment")),
        }
    }

    fn subsection(&mut self) -> Result<Node, ParseError> {
        let from = self.rest;
        let mut name = Decoded::default();
        self.quoted(&mut name, from, Place::Subsection)?;
        let spelling = from.before(self.rest);
        if name.is_empty() {
            return Err(fault(spelling, "empty subsection name"));
        }
        Ok(name.node(Style::DoubleQuoted, spelling))
    }

    fn setting(&mut self, section: SectionId, name: Stretch<'a>) -> Result<(), ParseError> {
        self.rest = self.rest.after(name);
        match self.next_token() {
            None | Some(b'\n') => self.sections.flag(section, name.node()),
            Some(b'=') => {
                self.rest = self.rest.skip(1).skip_while(is_blank);
                let value = self.value()?;
                self.sections.set(section, name.node(), value);
            }
            Some(_) => return Err(self.expected("'='")),
        }
        Ok(())
    }

    /// Quotes may open and close anywhere in a value.
    fn value(&mut self) -> Result<Node, ParseError> {
        let from = self.rest;
        let (mut value, mut style) = (Decoded::default(), Style::Plain);
        let (mut spelling, mut kept) = (from.take(0), 0);
        while let Some(byte) = self.rest.first().filter(|byte| !b"\n;#".contains(byte)) {
            match byte {
                b'"' => {
                    self.quoted(&mut value, from, Place::Value)?;
                    style = Style::DoubleQuoted;
                }
                b'\\' => self.unquoted_escape(&mut value, from)?,
                b'\r' => self.rest = self.rest.skip(1),
                _ => self.copy_byte(&mut value),
            }
            if !is_blank(byte) {
                (spelling, kept) = (from.before(self.rest), value.len());
            }
        }
        value.truncate(kept);
        Ok(value.node(style, spelling))
    }

    fn copy_byte(&mut self, value: &mut Decoded) {
        value.copy(self.rest.take(1));
        self.rest = self.rest.skip(1);
    }

    fn unquoted_escape(&mut self, value: &mut Decoded, from: Stretch) -> Result<(), ParseError> {
        let backslash = self.rest.take(1);
        self.rest = self.rest.strip_prefix("\\\r").unwrap_or(self.rest.skip(1));
        match self.rest.first() {
            Some(b'\n') => self.rest = self.rest.skip(1),
            Some(b'"') => self.copy_byte(value),
            _ => {
                let message = "unquoted '\\' must be followed by new line or double quote";
                return Err(fault(from, message).at(backslash.range()));
            }
        }
        Ok(())
    }

    fn quoted(
        &mut self,
        into: &mut Decoded,
        from: Stretch,
        place: Place,
    ) -> Result<(), ParseError> {
        let opening = self.rest;
        self.rest = self.rest.skip(1);
        loop {
            match self.rest.first() {
                None | Some(b'\n') => {
                    let range = opening.before(self.rest).range();
                    return Err(fault(from, "string not terminated").at(range));
                }
                Some(b'"') => break,
                Some(b'\\') => self.quoted_escape(into, place)?,
                Some(b'\r') if place == Place::Value => self.rest = self.rest.skip(1),
                Some(_) => self.copy_byte(into),
            }
        }
        self.rest = self.rest.skip(1);
        Ok(())
    }

    fn quoted_escape(&mut self, into: &mut Decoded, place: Place) -> Result<(), ParseError> {
        let escape = self.rest.take(2);
        let controls: &[u8] = if place == Place::Value { b"nt" } else { b"" };
        let meant = escape.get(1).and_then(|letter| match letter {
            b'\\' | b'"' => Some(letter),
            _ => control_character(letter, controls),
        });
        let unknown = || fault(escape.skip(1), "unknown escape sequence").at(escape.range());
        into.put([meant.ok_or_else(unknown)?], escape.start + 1);
        self.rest = self.rest.after(escape);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Subsection,
    Value,
}
