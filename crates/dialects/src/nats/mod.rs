//! The NATS server's format, of which JSON is a part. An `include` is an entry of that name.

mod scalar;

use helmloupe_formats::decoded::style_of;
use helmloupe_formats::statements::is_space;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node};

pub static NATS: Dialect = Dialect {
    name: "nats",
    shape: Shape::Tree,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        // `toJson` writes `&` as `\u0026`, which is no escape here.
        special: &["a\\b", "a\"b", "a&b", "a b", "a;b", "$a"],
        ..Escaping::DOUBLE_QUOTES
    },
    read,
};

fn read(text: &Text) -> Reading {
    let mut parser = Parser { rest: Stretch::whole(text), reading: Reading::default() };
    let mut entries = Vec::new();
    let error = parser.top(&mut entries).err();
    Reading { documents: vec![Node::map(entries, 0..text.len())], error, ..parser.reading }
}

struct Parser<'a> {
    rest: Stretch<'a>,
    reading: Reading,
}

impl Parser<'_> {
    fn take(&mut self, any_of: &[u8]) -> bool {
        let is_there = self.rest.first().is_some_and(|byte| any_of.contains(&byte));
        self.rest = self.rest.skip(is_there.into());
        is_there
    }

    fn skip_comment(&mut self) -> bool {
        let is_comment = self.rest.starts_with("#") || self.rest.starts_with("//");
        if is_comment {
            let comment = self.rest.until(b"\r\n");
            self.reading.comments.push(comment.range());
            self.rest = self.rest.after(comment);
        }
        is_comment
    }

    fn skip_gap(&mut self) {
        self.rest = self.rest.skip_while(is_space);
        while self.skip_comment() {
            self.rest = self.rest.skip_while(is_space);
        }
    }

    /// Takes one of `separators`, or stops before `closing` or at the end of the line.
    fn end_of_value(&mut self, separators: &[u8], closing: u8) -> Result<(), ParseError> {
        while self.take(b" \t") {}
        self.skip_comment();
        if self.take(separators)
            || self.rest.first().is_none_or(|it| [b'\r', b'\n', closing].contains(&it))
        {
            return Ok(());
        }
        Err(self.rest.take(1).error("Expected a value to end with a new line, comment or EOF"))
    }

    /// Braces around the top level mean nothing, and need not match.
    fn top(&mut self, entries: &mut Vec<Entry>) -> Result<(), ParseError> {
        loop {
            self.skip_gap();
            if self.rest.is_empty() {
                return Ok(());
            }
            if !self.take(b"{}") {
                entries.extend(self.entry(0)?);
                self.end_of_value(b";,", b'}')?;
            }
        }
    }

    fn entry(&mut self, depth: usize) -> Result<Option<Entry>, ParseError> {
        let from = self.rest;
        let (name, spelling) = match from.first() {
            Some(b'=' | b':') => return Err(from.take(1).error("Unexpected key separator")),
            Some(b']') if depth > 0 => {
                return Err(from.take(1).error("Unexpected array end processing map."));
            }
            Some(quote @ (b'"' | b'\'')) => {
                let quoted = from.skip(1).split_at_any(&[quote]);
                let (name, after) = quoted.ok_or_else(|| from.take(1).error("Unexpected EOF."))?;
                (name, from.before(after))
            }
            _ => {
                let name = from.take_while(|byte| !is_space(byte) && !b"=:".contains(&byte));
                (name, name)
            }
        };
        self.rest = from.after(spelling);
        let includes = spelling.bytes().eq_ignore_ascii_case(b"include")
            && self.rest.first().is_some_and(is_space);
        self.rest = self.rest.skip_while(is_space);
        let has_sign = self.take(b"=:");
        self.rest =
            self.rest.skip_while(|byte| is_space(byte) && (depth > 0 || b" \t".contains(&byte)));
        if depth > 0 && self.rest.starts_with(",") {
            return Err(self.rest.take(1).error("Unexpected map value terminator ','."));
        }
        if depth > 0 && self.rest.starts_with("}") || !has_sign && self.rest.is_empty() {
            return Ok(None);
        }
        let key = Node::string(name.text(), style_of(from.first()), spelling.range());
        Ok(Some(Entry::new(key, self.value(depth)?).merged_if(includes)))
    }

    fn value(&mut self, depth: usize) -> Result<Node, ParseError> {
        let opening = self.rest.take(1);
        if depth > DEEPEST_NESTING {
            return Err(opening.error("maps and arrays are nested too deeply"));
        }
        let closing = match opening.first() {
            Some(b'{') => b'}',
            Some(b'[') => b']',
            _ => return scalar::read(&mut self.rest, &mut self.reading.expansions),
        };
        self.rest = self.rest.skip(1);
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        loop {
            self.skip_gap();
            if self.take(&[closing]) {
                let range = opening.start..self.rest.start;
                let is_map = closing == b'}';
                return Ok(if is_map {
                    Node::map(entries, range)
                } else {
                    Node::list(items, range)
                });
            }
            match (self.rest.first(), closing) {
                (None, _) => return Err(opening.error("Unexpected EOF: this is never closed")),
                (_, b'}') => entries.extend(self.entry(depth + 1)?),
                (Some(b','), _) => {
                    return Err(self.rest.take(1).error("Unexpected array value terminator ','."));
                }
                _ => items.push(self.value(depth + 1)?),
            }
            self.end_of_value(if closing == b'}' { b";," } else { b"," }, closing)?;
        }
    }
}
