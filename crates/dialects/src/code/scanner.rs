//! What the readers of source code share.

use helmloupe_formats::statements::{is_name_byte, statement};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub type Outcome<T = ()> = Result<T, ParseError>;

pub struct Scanner<'a> {
    pub rest: Stretch<'a>,
    pub reading: Reading,
    /// Those that are open.
    pub brackets: Vec<Stretch<'a>>,
    /// Where the code starts that is not yet a word.
    code_start: usize,
    words: Vec<Node>,
    statements: Vec<Node>,
}

pub fn is_in_name(byte: u8) -> bool {
    is_name_byte(byte) || !byte.is_ascii()
}

pub fn read(text: &Text, scan: impl Fn(&mut Scanner) -> Outcome) -> Reading {
    let (reading, brackets, code_start, words, statements) = Default::default();
    let rest = Stretch::whole(text);
    let mut scanner = Scanner { rest, reading, brackets, code_start, words, statements };
    let unclosed = |it: &Stretch| it.error(format!("'{}' was never closed", it.text().to_str()));
    let error = scan(&mut scanner).err().or_else(|| scanner.brackets.last().map(unclosed));
    scanner.end_statement();
    let documents = vec![Node::list(scanner.statements, 0..text.len())];
    Reading { documents, error, ..scanner.reading }
}

impl<'a> Scanner<'a> {
    pub fn advance(&mut self, count: usize) {
        self.rest = self.rest.skip(count);
    }

    /// The code since the last string, comment or statement.
    pub fn code(&self) -> Stretch<'a> {
        Stretch::new(self.rest.source, self.code_start..self.rest.start).trim(char::is_whitespace)
    }

    fn end_code(&mut self, skipped: usize) {
        let code = self.code();
        self.words.extend((!code.is_empty()).then(|| code.node()));
        self.advance(skipped);
        self.code_start = self.rest.start;
    }

    pub fn end_statement(&mut self) {
        self.end_code(0);
        self.statements.extend(statement(std::mem::take(&mut self.words)));
    }

    /// Takes the comment that starts here.
    pub fn comment(&mut self, comment: Stretch) {
        self.reading.comments.push(comment.range());
        self.end_code(comment.len());
    }

    pub fn block_comment(&mut self) -> Outcome {
        let unclosed = || self.rest.take(2).error("unterminated comment");
        let (_, after) = self.rest.skip(2).split_once("*/").ok_or_else(unclosed)?;
        self.comment(self.rest.before(after));
        Ok(())
    }

    /// Takes the string that starts here.
    pub fn string(&mut self, string: Node) {
        self.end_code(string.range().len());
        self.words.push(string);
    }

    /// Takes one byte of code, which may be a bracket.
    pub fn sign(&mut self) -> Outcome {
        let sign = self.rest.take(1);
        match (sign.first(), self.brackets.last().and_then(|it| it.first())) {
            (Some(b'(' | b'[' | b'{'), _) => self.brackets.push(sign),
            (Some(b')'), Some(b'(')) | (Some(b']'), Some(b'[')) | (Some(b'}'), Some(b'{')) => {
                self.brackets.pop();
            }
            (Some(close @ (b')' | b']' | b'}')), _) => {
                return Err(sign.error(format!("unmatched '{}'", char::from(close))));
            }
            _ => {}
        }
        self.advance(1);
        Ok(())
    }

    /// After a string, refuses a name or number on the same line that is none of `allowed`.
    pub fn expect_operator(&self, allowed: impl Fn(Stretch) -> bool) -> Outcome {
        let name = self.rest.skip_while(|byte| b" \t".contains(&byte)).take_while(is_in_name);
        match name.is_empty() || allowed(name) {
            true => Ok(()),
            false => Err(name.error("invalid syntax: this follows the end of a string")),
        }
    }
}

/// Up to three octal digits: their value, and how many they are.
pub fn octal(from: Stretch) -> (u32, usize) {
    let digits = from.take(3).take_while(|digit| matches!(digit, b'0'..=b'7'));
    (digits.bytes().iter().fold(0, |sum, digit| sum * 8 + u32::from(digit - b'0')), digits.len())
}
