//! Strings, numbers, switches and variables. What starts like a number mostly has to be one.

use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Expansion, ParseError};
use helmloupe_text::data::{Node, Style, Type};

const ENDS_NUMBER: &[u8] = b"\r\n \t;,}";
const ENDS_STRING: &[u8] = b"\r\n \t;,}]'";
const UNITS: &[u8] = b"kmgtpe";

pub fn read(rest: &mut Stretch, expansions: &mut Vec<Expansion>) -> Result<Node, ParseError> {
    let from = *rest;
    let unclosed = || from.take(1).error("Unexpected EOF: this is never closed");
    let node = match from.first() {
        Some(b'\'') => {
            let (inside, after) = from.skip(1).split_once("'").ok_or_else(unclosed)?;
            Node::string(inside.text(), Style::SingleQuoted, from.before(after).range())
        }
        Some(b'"') => {
            let (value, after) = unescaped(from.skip(1), b"\"")?;
            value.node(
                Style::DoubleQuoted,
                from.before(after.strip_prefix("\"").ok_or_else(unclosed)?),
            )
        }
        Some(b'(') => {
            let at_the_end = || Some((from.strip_suffix("\n)")?, from.after(from)));
            let (before, _) = from.split_once("\n)\n").or_else(at_the_end).ok_or_else(unclosed)?;
            let inside = from.take(before.len() + 1).skip(1);
            Node::string(inside.text(), Style::Literal, from.start..inside.end + 1)
        }
        Some(b'.') => return Err(from.take(1).error("Floats must start with a digit")),
        Some(b'\r' | b'\n') => return Err(from.take(0).error("Expected value but found new line")),
        Some(b'-' | b'0'..=b'9') if let Some(number) = number(from)? => number,
        _ => bare(from, expansions)?,
    };
    *rest = from.skip(node.range().len());
    Ok(node)
}

fn bare(from: Stretch, expansions: &mut Vec<Expansion>) -> Result<Node, ParseError> {
    // The character which shows that digits are no number is taken as it is.
    let digits = from.take_while(|byte| byte.is_ascii_digit());
    let start = from.take(digits.len() + usize::from(!digits.is_empty()));
    let (rest, after) = unescaped(from.after(start), ENDS_STRING)?;
    let mut value = Decoded::of(start);
    value.copy_from(&rest, 0..rest.len());
    if let Some(after) = after.strip_prefix("'") {
        return Ok(value.node(Style::Plain, from.before(after)));
    }
    let spelling = from.before(after);
    // A bcrypt hash is no variable.
    if spelling.starts_with("$") && !spelling.starts_with("$2a$") && value.len() == spelling.len() {
        expansions.push(Expansion { range: spelling.range() });
    }
    let kind = match &spelling.bytes().to_ascii_lowercase()[..] {
        b"true" | b"yes" | b"on" => Type::Bool(true),
        b"false" | b"no" | b"off" => Type::Bool(false),
        _ => Type::String,
    };
    Ok(Node::scalar(value.text(from.source), kind, Style::Plain, spelling.range()))
}

fn unescaped<'a>(mut rest: Stretch<'a>, ends: &[u8]) -> Result<(Decoded, Stretch<'a>), ParseError> {
    let mut value = Decoded::default();
    while let Some(byte) = rest.first().filter(|byte| !ends.contains(byte)) {
        let (meant, width) = match (byte, rest.get(1)) {
            (b'\\', Some(b'x')) => (rest.skip(2).hex_byte(), 4),
            (b'\\', Some(mark @ (b'"' | b'\\'))) => (Some(mark), 2),
            (b'\\', letter) => (letter.and_then(|it| control_character(it, b"tnr")), 2),
            _ => (Some(byte), 1),
        };
        let why = r#"Invalid escape character. Only the following escape characters are allowed: \xXX, \t, \n, \r, \", \\."#;
        value.put([meant.ok_or_else(|| rest.take(2).error(why))?], rest.start + width - 1);
        rest = rest.skip(width);
    }
    Ok((value, rest))
}

/// `None` if it turns out to be a string.
fn number(from: Stretch) -> Result<Option<Node>, ParseError> {
    let is_digit = |byte: u8| byte.is_ascii_digit();
    let unsigned = from.strip_prefix("-").unwrap_or(from);
    let after = unsigned.skip_while(is_digit);
    let whole = from.before(after);
    let ends =
        |it: Stretch| it.first().is_none_or(|byte| ENDS_NUMBER.contains(&byte) || is_digit(byte));
    let typed = |kind, after| {
        let spelling = from.before(after);
        Ok(Some(Node::scalar(spelling.text(), kind, Style::Plain, spelling.range())))
    };
    if after.start == unsigned.start {
        return Err(from.take(2).error("Expected a digit after '-'."));
    }
    if let Some(fraction) = after.strip_prefix(".") {
        let after = fraction.skip_while(is_digit);
        if after.start == fraction.start {
            return Err(fraction.take(1).error("Floats must have a digit after the '.'"));
        }
        if after.starts_with(".") {
            return typed(
                Type::String,
                after.skip_while(|it| is_digit(it) || b".:-".contains(&it)),
            );
        }
        let float = from.before(after).text().to_str().parse().unwrap_or_default();
        return typed(Type::Float(float), after);
    }
    let is_negative = unsigned.start > from.start;
    if after.starts_with("-") && !is_negative {
        let form = b"0000-00-00T00:00:00Z";
        let shape = from.bytes().iter().map(|&byte| if is_digit(byte) { b'0' } else { byte });
        return match shape.take(form.len()).eq(*form) {
            true => typed(Type::String, from.skip(form.len())),
            false => Err(after.take(1).error("All ISO8601 dates must be in full Zulu form.")),
        };
    }
    let unit =
        after.first().and_then(|byte| UNITS.iter().position(|it| *it == byte.to_ascii_lowercase()));
    let (factor, end) = match unit {
        Some(unit) => {
            let end = after.skip(1).skip_while(|byte| b"bBiI".contains(&byte));
            let base: i64 = if end.start > after.start + 1 { 1024 } else { 1000 };
            (base.pow(unit as u32 + 1), end)
        }
        None => (1, after),
    };
    if !ends(end) && (unit.is_some() || !is_negative) {
        return Ok(None);
    }
    let count = whole.text().to_str().parse::<i64>();
    let count = count.map_err(|_| whole.error("integer is out of the range"))?;
    typed(Type::Int(count.wrapping_mul(factor)), end)
}
