//! Env files as godotenv 1.5.1 reads them. `$NAME` sees only the earlier lines of the same file.

mod minio;

use rustc_hash::FxHashMap;

pub use self::minio::MINIO_ENV;
use helmloupe_formats::decoded::{Allowance, Decoded, control_character, style_of};
use helmloupe_formats::go_syntax::quoted;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Expansion, Notation, ParseError, Reading, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::text;

pub static DOTENV: Dialect = Dialect {
    name: "dotenv",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "wrap it in single quotes (`| squote`), inside which `$` and `#` mean nothing",
        special: &["a$B", "a'b", "a\"b", "a\\b", "a #b"],
        in_template: &[Spelling::Quote(r#"quote | replace "$" "\\$""#), Spelling::Quote("squote")],
        ..Escaping::DOUBLE_QUOTES
    },
    read,
};

fn read(text: &Text) -> Reading {
    let mut parser = Parser {
        rest: Stretch::whole(text),
        past_last_key: false,
        entries: Vec::new(),
        variables: FxHashMap::default(),
        allowance: Allowance::for_text(text),
        reading: Reading::default(),
    };
    let error = parser.file().err();
    Reading { documents: vec![Node::map(parser.entries, 0..text.len())], error, ..parser.reading }
}

/// White space within a line.
fn is_blank(found: char) -> bool {
    matches!(found, '\t' | '\x0b' | '\x0c' | '\r' | ' ' | '\u{85}' | '\u{a0}')
}

/// godotenv judges a name byte by byte, as if it were Latin-1.
fn fits_in_name(byte: u8) -> bool {
    let found = char::from(byte);
    found.is_alphanumeric() || is_blank(found) || found == '_' || found == '.'
}

struct Parser<'a> {
    rest: Stretch<'a>,
    /// The file is known to end without another `=`. What is left becomes the value of no name.
    past_last_key: bool,
    entries: Vec<Entry>,
    variables: FxHashMap<Text, Text>,
    allowance: Allowance,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Result<(), ParseError> {
        loop {
            self.rest = self.rest.trim_start(char::is_whitespace);
            match self.rest.first() {
                None => return Ok(()),
                Some(b'#') => {
                    self.reading.comments.push(self.rest.first_line().range());
                    self.rest = self.rest.after(self.rest.until(b"\n"));
                }
                Some(_) => {
                    let (key, value) = (self.key()?, self.value()?);
                    self.variables.insert(key.text(), value.text().clone());
                    self.entries.push(Entry::new(key.node(), value));
                }
            }
        }
    }

    fn key(&mut self) -> Result<Stretch<'a>, ParseError> {
        if let Some(after) = self.rest.strip_prefix("export")
            && after.first_char().is_some_and(|(found, _)| is_blank(found))
        {
            let keyword = self.rest.before(after);
            self.rest = after.trim_start(is_blank);
            if self.rest.is_empty() {
                return Err(keyword.error("zero length string"));
            }
        }
        let name = if self.past_last_key { self.rest } else { self.rest.take_while(fits_in_name) };
        let after = self.rest.after(name);
        match after.first() {
            Some(b'=' | b':') => {
                self.rest = after.skip(1).trim_start(is_blank);
                Ok(name.trim_end(char::is_whitespace))
            }
            None => {
                self.past_last_key = true;
                Ok(name.take(0))
            }
            Some(_) => {
                // godotenv quotes all the rest of the file, other settings' secrets included.
                let (found, near) =
                    (quoted(&after.take(1).text()), quoted(&self.rest.first_line().text()));
                let message =
                    text!["unexpected character ", found, " in variable name near ", near];
                Err(self.rest.take(name.len() + 1).error(message))
            }
        }
    }

    fn value(&mut self) -> Result<Node, ParseError> {
        if let Some(quote @ (b'"' | b'\'')) = self.rest.first() {
            return self.quoted(quote);
        }
        let line = self.rest.until(b"\r\n");
        self.rest = self.rest.after(line);
        // It is the last ` #` of the line that starts the comment.
        let after_blank = |&at: &usize| line.take(at).trim_end(is_blank).len() < at;
        let hash = memchr::memrchr_iter(b'#', line.bytes()).find(after_blank);
        self.reading.comments.extend(hash.map(|at| line.skip(at).range()));
        let spelling = line.take(hash.unwrap_or(line.len())).trim(is_blank);
        Ok(self.expand(&Decoded::of(spelling))?.node(Style::Plain, spelling))
    }

    /// A quote after a backslash never closes, even if that backslash is itself escaped.
    fn quoted(&mut self, quote: u8) -> Result<Node, ParseError> {
        let closes = |pair: &[u8]| pair[0] != b'\\' && pair[1] == quote;
        let Some(last) = self.rest.bytes().windows(2).position(closes) else {
            let line = self.rest.first_line();
            return Err(line.error(text!["unterminated quoted value ", line]));
        };
        let spelling = self.rest.take(last + 2);
        self.rest = self.rest.after(spelling);
        let mut inside = spelling.trim(|found| found == char::from(quote));
        let mut value = Decoded::default();
        while let Some((before, _)) = inside.split_once("\r\n") {
            value.copy(before);
            inside = inside.skip(before.len() + 1);
        }
        value.copy(inside);
        if quote == b'"' {
            value = self.expand(&unescape(&value))?;
        }
        Ok(value.node(style_of(Some(quote)), spelling))
    }

    fn expand(&mut self, raw: &Decoded) -> Result<Decoded, ParseError> {
        let (mut value, mut done) = (Decoded::default(), 0);
        let bytes = raw.bytes();
        while let Some(at) = memchr::memchr(b'$', &bytes[done..]).map(|offset| done + offset) {
            let escaped = bytes[done..at].ends_with(b"\\");
            value.copy_from(raw, done..at - usize::from(escaped));
            let (name, length) = variable(&bytes[at..]);
            done = at + length;
            if escaped || name.is_empty() {
                value.copy_from(raw, at..done);
                continue;
            }
            let range = raw.places(at..done);
            let known = self.variables.get(name).map_or(&[][..], Text::as_bytes);
            self.allowance.spend(known.len(), range.clone())?;
            value.put(known, range.start);
            self.reading.expansions.push(Expansion { range });
        }
        value.copy_from(raw, done..raw.len());
        Ok(value)
    }
}

/// The name after a `$`, and the length of the whole reference. Only capitals, digits and `_`
/// make a name, and each bracket is optional on its own: `$(A)` leaves its `)` behind.
fn variable(reference: &[u8]) -> (&[u8], usize) {
    let past = |at: usize, byte: u8| at + usize::from(reference.get(at) == Some(&byte));
    let start = past(past(1, b'('), b'{');
    let fits = |byte: &&u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    let end = start + reference[start..].iter().take_while(fits).count();
    (&reference[start..end], past(end, b'}'))
}

/// `\$` is left for the expansion to undo.
fn unescape(raw: &Decoded) -> Decoded {
    let (mut value, mut at) = (Decoded::default(), 0);
    while let Some(&byte) = raw.bytes().get(at) {
        match raw.bytes().get(at + 1).filter(|&&next| byte == b'\\' && next != b'$') {
            Some(&letter) => {
                at += 1;
                value.put([control_character(letter, b"nr").unwrap_or(letter)], raw.place(at));
            }
            None => value.copy_from(raw, at..at + 1),
        }
        at += 1;
    }
    value
}
