//! PromQL's tokens.

use std::ops::Range;

use super::{Refusal, refuse};
use crate::units;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Duration,
    String,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Keywords are matched in any case.
    pub fn is(self, spelling: &str) -> bool {
        self.text.eq_ignore_ascii_case(spelling)
    }

    pub fn is_any(self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.is(spelling))
    }
}

const PAIRS: [&str; 8] = ["==", "!=", "<=", ">=", "=~", "!~", "</", ">/"];

/// The last token is the end.
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, Refusal> {
    let (mut all, mut start, mut in_brackets) = (Vec::new(), 0, false);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (kind, length) = match first {
            ' ' | '\t' | '\r' | '\n' => (None, 1),
            '#' => (None, until(&|c| c == '\n')),
            '"' | '\'' | '`' => (Some(Kind::String), string(rest, start)?),
            '0'..='9' | '.' => number(rest, start).map(|(kind, length)| (Some(kind), length))?,
            ':' if in_brackets => (Some(Kind::Symbol), 1),
            'a'..='z' | 'A'..='Z' | '_' | ':' => {
                let is_inside =
                    |c: char| c.is_ascii_alphanumeric() || c == '_' || (c == ':' && !in_brackets);
                (Some(Kind::Word), until(&|c| !is_inside(c)))
            }
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Some(Kind::Symbol), 2),
            _ if "+-*/%^<>=(){}[],@".contains(first) => (Some(Kind::Symbol), 1),
            '|' if !rest.starts_with("||") => return Err(Refusal::NotJudged),
            _ => return refuse("unexpected character", start..start + first.len_utf8()),
        };
        in_brackets = first == '[' || (in_brackets && first != ']');
        all.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        start += length;
    }
    all.push(Token { kind: Kind::End, text: "", start: source.trim_end().len().saturating_sub(1) });
    Ok(all)
}

fn string(rest: &str, start: usize) -> Result<usize, Refusal> {
    let (bytes, mut at) = (rest.as_bytes(), 1);
    let (quote, is_raw) = (bytes[0], bytes[0] == b'`');
    loop {
        match (bytes.get(at), bytes.get(at + 1)) {
            (Some(&byte), _) if byte == quote => return Ok(at + 1),
            (Some(b'\\'), Some(&next)) if !is_raw => {
                if next != quote && !b"abfnrtv\\01234567xuU".contains(&next) {
                    return refuse(
                        "unknown escape; write `\\\\` for a backslash",
                        start + at..start + at + 1,
                    );
                }
                at += 2;
            }
            (Some(&byte), _) if is_raw || byte != b'\n' => at += 1,
            _ => return refuse("the string does not end", start..start + 1),
        }
    }
}

fn number(rest: &str, start: usize) -> Result<(Kind, usize), Refusal> {
    let bytes = rest.as_bytes();
    let goes_on = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1] | 0x20 == b'e' && !rest.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric() || b"._".contains(&byte),
    };
    let text = &rest[..(1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())];
    let digits = text.replace('_', "");
    if digits.parse::<f64>().is_ok() || units::integer(&digits).is_some() {
        Ok((Kind::Number, text.len()))
    } else if units::prometheus_duration(text).is_some() {
        Ok((Kind::Duration, text.len()))
    } else {
        refuse("this is neither a number nor a duration", start..start + text.len())
    }
}

/// What a string means, as far as a regular expression can tell.
pub fn unquoted(token: Token<'_>) -> String {
    let inside = &token.text[1..token.text.len() - 1];
    if token.text.starts_with('`') {
        return inside.into();
    }
    let parts = inside.split("\\\\").map(|part| part.replace('\\', ""));
    parts.collect::<Vec<_>>().join("\\")
}
