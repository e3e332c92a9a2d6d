//! A Logstash pipeline. Sections, plugins and branches are maps, whose keys may repeat.
//!
//! A branch is under `if` or `else`, and then under its condition as it is spelt. Strings keep
//! their backslashes, as they do without `config.support_escapes`.

use helmloupe_formats::decoded::style_of;
use helmloupe_formats::statements::is_name_byte;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Expansion, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Entry, Node};

use crate::variables::enclosed;

pub static LOGSTASH: Dialect = Dialect {
    name: "logstash",
    shape: Shape::Tree,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "Logstash undoes no escapes: wrap it in the kind of quotes that it does not hold, or pass it as `${NAME}`",
        special: &["a\"b", "a\\b", "a${b}"],
        in_template: &[Spelling::Quote("squote"), Spelling::Wrap("\"")],
        in_values: &[Respelling::Quoted("\"", &[]), Respelling::Quoted("'", &[])],
    },
    read,
};

type Outcome<T = ()> = Result<T, ParseError>;

fn read(text: &Text) -> Reading {
    let mut parser = Parser { rest: Stretch::whole(text), reading: Reading::default(), depth: 0 };
    let mut sections = Vec::new();
    let error = parser.sections(&mut sections).err();
    Reading { documents: vec![Node::map(sections, 0..text.len())], error, ..parser.reading }
}

struct Parser<'a> {
    rest: Stretch<'a>,
    reading: Reading,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn skip_gap(&mut self) {
        loop {
            self.rest = self.rest.skip_while(|byte| b" \t\r\n".contains(&byte));
            if !self.rest.starts_with("#") {
                return;
            }
            let comment = self.take(self.rest.first_line());
            self.reading.comments.push(comment.range());
        }
    }

    fn take(&mut self, part: Stretch<'a>) -> Stretch<'a> {
        self.rest = self.rest.after(part);
        part
    }

    fn is_at(&mut self, sign: &str) -> bool {
        self.skip_gap();
        self.rest.starts_with(sign)
    }

    fn expected(&self, what: &str) -> ParseError {
        self.rest.take(1).error(format!("Expected {what}"))
    }

    fn expect(&mut self, sign: &str) -> Outcome {
        if !self.is_at(sign) {
            return Err(self.expected(&format!("\"{sign}\"")));
        }
        self.rest = self.rest.skip(sign.len());
        Ok(())
    }

    fn sections(&mut self, sections: &mut Vec<Entry>) -> Outcome {
        while let Some(kind) = ["input", "filter", "output"].iter().find(|kind| self.is_at(kind)) {
            let name = self.take(self.rest.take(kind.len()));
            sections.push(Entry::new(name.node(), self.block(Self::plugin_or_branch)?));
        }
        let what = "one of \"input\", \"filter\", \"output\"";
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected(what)) }
    }

    fn open(&mut self, bracket: &str) -> Outcome<usize> {
        self.expect(bracket)?;
        self.depth += 1;
        match self.depth * 2 > DEEPEST_NESTING {
            true => Err(self.expected("less nesting")),
            false => Ok(self.rest.start - 1),
        }
    }

    fn close(&mut self, bracket: &str) -> Outcome<usize> {
        self.depth -= 1;
        self.expect(bracket).map(|()| self.rest.start)
    }

    fn block(&mut self, member: fn(&mut Self) -> Outcome<Entry>) -> Outcome<Node> {
        let (start, mut entries) = (self.open("{")?, Vec::new());
        while !self.is_at("}") {
            entries.push(member(self)?);
        }
        Ok(Node::map(entries, start..self.close("}")?))
    }

    fn plugin_or_branch(&mut self) -> Outcome<Entry> {
        let name = self.name()?;
        if name.text() != "if" && name.text() != "else" {
            return Ok(Entry::new(name, self.block(Self::attribute)?));
        }
        self.skip_gap();
        let from = self.rest;
        while !self.is_at("{") {
            self.take(match self.rest.first() {
                Some(b'"' | b'\'' | b'/') => self.delimited()?,
                Some(b'[') if !self.rest.until(b"],").bytes().contains(&b'"') => {
                    self.rest.until(b"],")
                }
                None | Some(b'}') => return Err(self.expected("\"{\"")),
                _ => self.rest.take(1),
            });
        }
        let condition = from.before(self.rest).trim_end(char::is_whitespace);
        let branch = Entry::new(condition.node(), self.block(Self::plugin_or_branch)?);
        Ok(Entry::new(name, Node::map(vec![branch], from.start..self.rest.start)))
    }

    fn attribute(&mut self) -> Outcome<Entry> {
        let name = self.name()?;
        self.expect("=>")?;
        Ok(Entry::new(name, self.value()?))
    }

    fn value(&mut self) -> Outcome<Node> {
        if self.is_at("{") {
            return self.block(Self::attribute);
        }
        if self.is_at("[") {
            let (start, mut items) = (self.open("[")?, Vec::new());
            while !self.is_at("]") {
                if !items.is_empty() {
                    self.expect(",")?;
                }
                items.push(self.value()?);
            }
            return Ok(Node::list(items, start..self.close("]")?));
        }
        let (from, word) = (self.rest, self.name()?);
        if self.is_at("{") {
            let codec = Entry::new(word, self.block(Self::attribute)?);
            return Ok(Node::map(vec![codec], from.start..self.rest.start));
        }
        let is_valid = match from.take(word.range().len()).bytes() {
            [b'"' | b'\'', ..] => true,
            [b'-' | b'0'..=b'9', rest @ ..] => {
                let mut others = rest.iter().filter(|it| !it.is_ascii_digit());
                matches!((others.next(), others.next()), (None | Some(b'.'), None))
            }
            bare => bare.len() > 1 && !bare.contains(&b'-'),
        };
        if is_valid {
            Ok(word)
        } else {
            Err(ParseError::new("Expected quotes around this", word.range()))
        }
    }

    /// A bare word, a number or a string.
    fn name(&mut self) -> Outcome<Node> {
        if let quote @ Some(b'"' | b'\'') = self.rest.first() {
            let spelling = self.take(self.delimited()?);
            let inside = spelling.skip(1).drop_last(1);
            let names_a_variable = |it: &Expansion| {
                let name = Stretch::new(inside.source, it.range.clone()).skip(2).until(b":}");
                name.first().is_some_and(|first| !first.is_ascii_digit())
                    && name.bytes().iter().all(|byte| is_name_byte(*byte) || *byte == b'.')
            };
            self.reading.expansions.extend(enclosed(inside, "${", "}").filter(names_a_variable));
            return Ok(Node::string(inside.text(), style_of(quote), spelling.range()));
        }
        let is_number = matches!(self.rest.first(), Some(b'-' | b'0'..=b'9'));
        let word =
            self.rest.take_while(|it| is_name_byte(it) || it == b'-' || is_number && it == b'.');
        if word.is_empty() {
            Err(self.expected("a name, a value or \"}\""))
        } else {
            Ok(self.take(word).node())
        }
    }

    /// A string or a regular expression, in which only the delimiter can be escaped.
    fn delimited(&self) -> Outcome<Stretch<'a>> {
        let (mark, mut rest) = (self.rest.first(), self.rest.skip(1));
        while rest.first() != mark {
            if rest.is_empty() {
                return Err(self.expected("the end of this string"));
            }
            rest = rest.skip(if rest.starts_with("\\") && rest.get(1) == mark { 2 } else { 1 });
        }
        Ok(self.rest.before(rest.skip(1)))
    }
}
