//! Fluentd's format. A section is a map under its name, and then under its argument if it has one.
//!
//! A list or map in JSON stays one string, and `#{…}` keeps its spelling.

use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::statements::is_name_byte;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Expansion, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node};

pub static FLUENTD: Dialect = Dialect {
    name: "fluentd",
    shape: Shape::Tree,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in single quotes, with a backslash before each `'` and `\\`; double quotes run `#{…}`",
        special: &["a #b", "a\"b", "a\\b", "a#{b}", "[a"],
        in_template: &[
            Spelling::Quote(r#"replace "\\" "\\\\" | replace "'" "\\'" | squote"#),
            Spelling::Escape(r#"replace "\\" "\\\\" | replace "'" "\\'""#),
            Spelling::Escape(r##"replace "\\" "\\\\" | replace "\"" "\\\"" | replace "#" "\\#""##),
        ],
        in_values: &[Respelling::Quoted("'", &[("\\", "\\\\"), ("'", "\\'")])],
    },
    read,
};

type Outcome<T = ()> = Result<T, ParseError>;

const SPACE: &[u8] = b" \t\r\n";

fn read(text: &Text) -> Reading {
    let mut parser = Parser { rest: Stretch::whole(text), reading: Reading::default() };
    let mut entries = Vec::new();
    let error = parser.body(None, 0, &mut entries).err();
    Reading { documents: vec![Node::map(entries, 0..text.len())], error, ..parser.reading }
}

struct Parser<'a> {
    rest: Stretch<'a>,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn skip(&mut self, any_of: &[u8]) {
        self.rest = self.rest.skip_while(|byte| any_of.contains(&byte));
    }

    fn take(&mut self, part: Stretch<'a>) -> Stretch<'a> {
        self.rest = self.rest.after(part);
        part
    }

    /// Whether only blanks and a comment are left of the line.
    fn ends_line(&mut self) -> bool {
        self.skip(b" \t");
        if self.rest.starts_with("#") {
            let comment = self.take(self.rest.first_line());
            self.reading.comments.push(comment.range());
        }
        matches!(self.rest.first(), None | Some(b'\r' | b'\n'))
    }

    fn expect_end_of_line(&mut self) -> Outcome {
        if self.ends_line() { Ok(()) } else { Err(self.rest.take(1).error("expected end of line")) }
    }

    fn end_of_tag(&mut self) -> Outcome {
        self.skip(SPACE);
        self.rest =
            self.rest.strip_prefix(">").ok_or_else(|| self.rest.take(1).error("expected '>'"))?;
        self.expect_end_of_line()
    }

    fn body(
        &mut self,
        section: Option<Stretch>,
        depth: usize,
        entries: &mut Vec<Entry>,
    ) -> Outcome {
        loop {
            while self.ends_line() && !self.rest.is_empty() {
                self.skip(SPACE);
            }
            if self.rest.is_empty() {
                let why = "expected this section's end tag but got end of file";
                return section.map_or(Ok(()), |name| Err(name.error(why)));
            }
            if let Some(after) = self.rest.strip_prefix("</") {
                let name = self.take(after.take_while(is_name_byte));
                if section.is_none_or(|it| it.bytes() != name.bytes()) {
                    return Err(name.error("unmatched end tag"));
                }
                return self.end_of_tag();
            }
            entries.push(if self.rest.starts_with("<") {
                self.section(depth)?
            } else {
                self.parameter()?
            });
        }
    }

    fn section(&mut self, depth: usize) -> Outcome<Entry> {
        let name = self.take(self.rest.skip(1).take_while(is_name_byte));
        if depth * 2 > DEEPEST_NESTING {
            return Err(name.error("sections are nested too deeply"));
        }
        self.skip(SPACE);
        let argument = match self.rest.first() {
            Some(b'"' | b'\'') => self.quoted()?,
            _ => self.take(self.rest.until(b">\n").trim_end(char::is_whitespace)).node(),
        };
        self.end_of_tag()?;
        let (start, mut entries) = (self.rest.start, Vec::new());
        self.body(Some(name), depth + 1, &mut entries)?;
        let mut body = Node::map(entries, start..self.rest.start);
        if !argument.text().is_empty() {
            let range = argument.range().start..self.rest.start;
            body = Node::map(vec![Entry::new(argument, body)], range);
        }
        Ok(Entry::new(name.node(), body))
    }

    fn parameter(&mut self) -> Outcome<Entry> {
        let key = match self.rest.first() {
            Some(b'"' | b'\'') => self.quoted()?,
            _ => self.take(self.rest.until(SPACE)).node(),
        };
        self.skip(b" \t");
        let from = self.rest;
        let value = match from.first() {
            Some(b'"' | b'\'') => self.quoted()?,
            Some(b'[' | b'{') => {
                let incomplete = || from.take(1).error("got incomplete JSON configuration");
                self.take(bracketed(from).ok_or_else(incomplete)?).node()
            }
            _ => {
                let line = from.until(b"\r\n");
                let comment = line.bytes().windows(2).position(|it| matches!(it, b" #" | b"\t#"));
                let value = line.take(comment.unwrap_or(line.len()));
                self.take(value.trim_end(|found| found == ' ' || found == '\t')).node()
            }
        };
        self.expect_end_of_line()?;
        Ok(Entry::new(key, value))
    }

    fn quoted(&mut self) -> Outcome<Node> {
        let (from, mut value) = (self.rest, Decoded::default());
        let (mut rest, is_double) = (from.skip(1), from.starts_with("\""));
        let unterminated = || from.take(1).error("unexpected end of file in a quoted string");
        while rest.first() != from.first() {
            let (skipped, kept) = match (rest.bytes(), is_double) {
                ([], _) | ([b'\n', ..], false) => return Err(unterminated()),
                ([b'\\', b'\\' | b'\'', ..], _) => (1, 1),
                ([b'\\', b'\r' | b'\n', ..], true) => (2, 0),
                ([b'\\', letter, ..], true) if letter.is_ascii_alphanumeric() => {
                    let meant =
                        control_character(*letter, b"rntfb").or((*letter == b'0').then_some(0));
                    let unknown = || rest.take(2).error("unexpected back-slash escape character");
                    value.put([meant.ok_or_else(unknown)?], rest.start + 1);
                    (2, 0)
                }
                ([b'\\', ..], true) => (1, 1),
                ([b'#', b'{', ..], true) => {
                    let code = bracketed(rest.skip(1)).ok_or_else(unterminated)?;
                    self.reading.expansions.push(Expansion { range: rest.start..code.end });
                    (0, 1 + code.len())
                }
                _ => (0, 1),
            };
            value.copy(rest.skip(skipped).take(kept));
            rest = rest.skip(skipped + kept);
        }
        Ok(value.node(style_of(from.first()), self.take(from.before(rest.skip(1)))))
    }
}

/// From a bracket to the one that closes it, passing over strings.
fn bracketed(from: Stretch) -> Option<Stretch> {
    let (mut rest, mut depth, mut in_string) = (from, 0, false);
    loop {
        let byte = rest.first()?;
        rest = rest.skip(if byte == b'\\' { 2 } else { 1 });
        match byte {
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Some(from.before(rest)),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
}
