//! Fluent Bit's classic format: a map of sections, each a map. Sections and keys may repeat.
//!
//! The first indented line sets the indentation of the whole file. A value is the rest of its line,
//! with no quotes, escapes or comments.

use helmloupe_formats::statements::is_space;
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node};

use crate::variables::enclosed;

pub static FLUENT_BIT: Dialect = Dialect {
    name: "fluent-bit",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "Fluent Bit has no quotes or escapes: keep it on one line, or pass it in a variable and write `${NAME}`",
        special: &["a\"b", "a${b}"],
        in_template: &[],
        in_values: &[],
    },
    read,
};

#[derive(Default)]
struct Parser<'a> {
    reading: Reading,
    indent: Option<Stretch<'a>>,
    /// `@INCLUDE` and `@SET`, which end no section.
    commands: Vec<Entry>,
    sections: Vec<(Stretch<'a>, Vec<Entry>)>,
}

fn read(text: &Text) -> Reading {
    let mut parser = Parser::default();
    let error = Stretch::whole(text).lines().find_map(|it| parser.line(it.first_line()).err());
    let section = |(name, entries): (Stretch, Vec<Entry>)| {
        let end = entries.last().map_or(name.end, |last| last.value.range().end);
        Entry::new(name.node(), Node::map(entries, name.start..end))
    };
    let mut entries = parser.commands;
    entries.extend(parser.sections.into_iter().map(section));
    entries.sort_by_key(|entry| entry.key.range().start);
    Reading { documents: vec![Node::map(entries, 0..text.len())], error, ..parser.reading }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl<'a> Parser<'a> {
    fn line(&mut self, line: Stretch<'a>) -> Result<(), ParseError> {
        match line.first() {
            None => {}
            Some(b'#') => self.reading.comments.push(line.range()),
            Some(b'@') if line.len() > 3 => {
                let command = self.entry(line)?;
                self.commands.push(command);
            }
            Some(b'[') => {
                let header = line.skip(1).split_once("]");
                let (name, _) = header.ok_or_else(|| line.error("bad header definition"))?;
                self.sections.push((name, Vec::new()));
            }
            Some(_) => self.indented(line)?,
        }
        Ok(())
    }

    fn indented(&mut self, line: Stretch<'a>) -> Result<(), ParseError> {
        let own = line.before(line.skip(1).skip_while(is_blank));
        let indent = *self.indent.get_or_insert(own);
        let shared = line.bytes().iter().zip(indent.bytes()).take_while(|(a, b)| a == b).count();
        let extra = line.skip(shared).take_while(is_blank);
        let fault = match (shared == indent.len(), extra.len()) {
            // Twice the indentation is for the keys of a group.
            (true, count) if count == 0 || count == shared => None,
            (true, _) => Some("extra indentation level found"),
            (false, 0) => Some("indentation level is too low"),
            (false, _) => Some("inconsistent use of tab and space"),
        };
        if let Some(fault) = fault {
            return Err(line.error(format!("invalid indentation level: {fault}")));
        }
        let content = line.after(extra);
        match content.first() {
            None => {}
            Some(b'#') => self.reading.comments.push(content.range()),
            Some(_) => {
                let entry = self.entry(content)?;
                let outside = || content.error("could not allocate key value pair: no section");
                self.sections.last_mut().ok_or_else(outside)?.1.push(entry);
            }
        }
        Ok(())
    }

    fn entry(&mut self, content: Stretch) -> Result<Entry, ParseError> {
        let why = "undefined value - check config is in valid classic format";
        let (key, value) = content.split_once(" ").ok_or_else(|| content.error(why))?;
        if value.is_empty() {
            return Err(content.error("key has an empty value"));
        }
        let [key, value] = [key, value].map(|it| it.trim(|c| c.is_ascii() && is_space(c as u8)));
        self.reading.expansions.extend(enclosed(value, "${", "}"));
        Ok(Entry::new(key.node(), value.node()))
    }
}
