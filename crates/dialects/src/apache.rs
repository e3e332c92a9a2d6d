//! Apache httpd: statements, of which a `<Section>` has its block as the last item.
//!
//! Only a whole line can be a comment. `${NAME}` stays unless it is defined, so it is not listed.

use helmloupe_formats::decoded::{Decoded, style_of};
use helmloupe_formats::statements::{is_space, statement};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Node};

use crate::continued::joined_lines;

pub static APACHE: Dialect = Dialect {
    name: "apache",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping { special: &["a b", "a\"b", "a\\\\b"], ..Escaping::DOUBLE_QUOTES },
    read,
};

#[derive(Default)]
struct Parser {
    statements: Vec<Node>,
    /// The words of each open section, and the statements before it.
    open: Vec<(Vec<Node>, Vec<Node>)>,
    reading: Reading,
}

fn read(text: &Text) -> Reading {
    let mut parser = Parser::default();
    let mut error = joined_lines(text).find_map(|line| parser.line(&line, text).err());
    while let Some((words, _)) = parser.open.last() {
        error.get_or_insert_with(|| {
            ParseError::new("this section was not closed", words[0].range())
        });
        parser.close(text.len());
    }
    Reading {
        documents: vec![Node::list(parser.statements, 0..text.len())],
        error,
        ..parser.reading
    }
}

impl Parser {
    fn line(&mut self, line: &Decoded, text: &Text) -> Result<(), ParseError> {
        let start = line.len() - line.bytes().trim_ascii_start().len();
        let content = line.bytes().trim_ascii();
        let whole = line.places(start..start + content.len());
        let refuse = |why: &str| Err(ParseError::new(why, whole.clone()));
        match content {
            [b'#', ..] => self.reading.comments.push(whole),
            [b'<', b'/', tag @ ..] => {
                let name =
                    tag.split(|byte| is_space(*byte)).next().and_then(|it| it.strip_suffix(b">"));
                let Some((words, _)) = self.open.last() else {
                    return refuse("this end tag is without a matching section");
                };
                if !name.is_some_and(|it| it.eq_ignore_ascii_case(words[0].text().as_bytes())) {
                    return refuse("expected the end tag of the innermost section");
                }
                self.close(whole.end);
            }
            [b'<', ..] => {
                let end = content.iter().rposition(|byte| *byte == b'>');
                let words = words(line, start + 1, start + end.unwrap_or(0), text);
                if words.is_empty() {
                    return refuse("directive missing closing '>'");
                }
                if self.open.len() * 2 > DEEPEST_NESTING {
                    return refuse("sections are nested too deeply");
                }
                self.open.push((words, std::mem::take(&mut self.statements)));
            }
            _ => self.statements.extend(statement(words(line, start, start + content.len(), text))),
        }
        Ok(())
    }

    fn close(&mut self, end: usize) {
        let Some((mut words, before)) = self.open.pop() else { return };
        let start = words.last().map_or(end, |last| last.range().end);
        words.push(Node::list(std::mem::replace(&mut self.statements, before), start..end));
        self.statements.extend(statement(words));
    }
}

/// A quote counts only at the start of a word, and the end of the line closes it.
fn words(line: &Decoded, mut at: usize, end: usize, text: &Text) -> Vec<Node> {
    let (bytes, mut words) = (&line.bytes()[..end], Vec::new());
    while let Some(&first) = bytes.get(at) {
        if is_space(first) {
            at += 1;
            continue;
        }
        let quote = Some(first).filter(|byte| b"\"'".contains(byte));
        let (start, mut word) = (at, Decoded::default());
        at += usize::from(quote.is_some());
        while let Some(&byte) =
            bytes.get(at).filter(|it| quote.map_or(!is_space(**it), |q| q != **it))
        {
            let is_escaped = |next: &u8| *next == b'\\' || Some(*next) == quote;
            at += usize::from(byte == b'\\' && bytes.get(at + 1).is_some_and(is_escaped));
            word.copy_from(line, at..at + 1);
            at += 1;
        }
        at = end.min(at + usize::from(quote.is_some()));
        words.push(word.node(style_of(quote), Stretch::new(text, line.places(start..at))));
    }
    words
}
