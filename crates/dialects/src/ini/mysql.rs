//! The option files of MySQL and MariaDB. `!include` lines are kept as settings, and not followed.

use crate::sections::{SectionId, Sections};
use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};

pub static MYSQL: Dialect = Dialect {
    name: "mysql",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping { special: &["a#b", "a\\b", "a\"b", "a'b"], ..Escaping::DOUBLE_QUOTES },
    read,
};

fn read(text: &Text) -> Reading {
    let mut parser =
        Parser { sections: Sections::new(text), group: None, reading: Reading::default() };
    let error = Stretch::whole(text).lines().try_for_each(|line| parser.line(line)).err();
    Reading { documents: vec![parser.sections.finish()], error, ..parser.reading }
}

/// The file is taken for Latin-1, so the last byte of a UTF-8 `à` is a no-break space.
fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ' | 0xA0)
}

fn trim_end(part: Stretch) -> Stretch {
    part.drop_last(part.bytes().iter().rev().take_while(|&&byte| is_space(byte)).count())
}

struct Parser {
    sections: Sections,
    group: Option<SectionId>,
    reading: Reading,
}

impl Parser {
    fn line(&mut self, line: Stretch) -> Result<(), ParseError> {
        let line = line.until(b"\0").skip_while(is_space);
        let refuse = |why: &str| line.first_line().error(format!("{why} {}", line.line_number()));
        match (line.first(), self.group) {
            (None, _) => {}
            (Some(b'#' | b';'), _) => self.reading.comments.push(line.first_line().range()),
            (Some(b'!'), _) => {
                let word = line.skip(1).skip_while(is_space).take_while(|byte| !is_space(byte));
                let path = trim_end(line.after(word).skip_while(is_space));
                let key = Stretch { end: word.end, ..line };
                self.sections.set(Sections::TOP, key.node(), path.node());
            }
            (Some(b'['), _) => {
                let unclosed = || refuse("Wrong group definition in config file at line");
                let (name, _) = line.skip(1).split_once("]").ok_or_else(unclosed)?;
                let identity = trim_end(name).bytes().to_ascii_lowercase();
                self.group =
                    Some(self.sections.open_as(Sections::TOP, identity, trim_end(name).node()));
            }
            (Some(_), Some(group)) => self.option(group, line),
            (Some(_), None) => {
                return Err(refuse("Found option without preceding group in config file at line"));
            }
        }
        Ok(())
    }

    fn option(&mut self, group: SectionId, line: Stretch) {
        let option = before_comment(line);
        if option.end < line.end {
            self.reading.comments.push(line.after(option).first_line().range());
        }
        match option.split_once("=") {
            Some((key, spelling)) => {
                let value = value(trim_end(spelling.skip_while(is_space)));
                self.sections.set(group, trim_end(key).node(), value);
            }
            None => self.sections.flag(group, trim_end(option).node()),
        }
    }
}

/// Quotes protect a `#` wherever they open, even those that stay part of the value.
fn before_comment(line: Stretch) -> Stretch {
    let (mut quote, mut at) = (None, 0);
    while let Some(byte) = line.get(at) {
        match (quote, byte) {
            (None, b'#') => break,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(_), b'\\') => at += 1,
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        at += 1;
    }
    line.take(at)
}

/// Escapes count with or without quotes.
fn value(spelling: Stretch) -> Node {
    let (mut rest, style) = match spelling.bytes() {
        [open @ (b'"' | b'\''), .., close] if open == close => {
            (spelling.skip(1).drop_last(1), style_of(Some(*open)))
        }
        _ => (spelling, Style::Plain),
    };
    let mut value = Decoded::default();
    while let Some((before, after)) = rest.split_once("\\") {
        value.copy(before);
        let meant = after.first().and_then(|letter| match letter {
            b's' => Some(b' '),
            b'"' | b'\'' | b'\\' => Some(letter),
            _ => control_character(letter, b"btnr"),
        });
        match meant {
            Some(byte) => value.put([byte], after.start),
            None => value.copy(rest.after(before).take(2)),
        }
        rest = after.skip(1);
    }
    value.copy(rest);
    value.node(style, spelling)
}
