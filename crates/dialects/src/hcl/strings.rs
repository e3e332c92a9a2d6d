//! Quoted strings, Alloy's raw strings, and here-documents. Each function gets the text from the
//! string's first byte on.

use super::syntax::{Syntax, refusal};
use helmloupe_formats::ParseError;
use helmloupe_formats::backslash::hexadecimal;
use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::data::{Node, Style};

const UNTERMINATED: &str = "literal not terminated";

pub fn quoted(from: Stretch, syntax: Syntax) -> Result<Node, ParseError> {
    let (mut decoded, mut rest) = (Decoded::default(), from.skip(1));
    let unterminated = || refusal(from.first_line(), UNTERMINATED);
    loop {
        let verbatim = match rest.bytes() {
            [] | [b'\n', ..] => return Err(unterminated()),
            [b'"', ..] => return Ok(decoded.node(Style::DoubleQuoted, from.before(rest.skip(1)))),
            [b'\\', ..] => {
                let (bytes, length) = escape(rest)?;
                decoded.put(bytes, rest.start);
                rest = rest.skip(length);
                continue;
            }
            [b'$', b'{', ..] if syntax != Syntax::Alloy => {
                interpolation(rest).ok_or_else(unterminated)?
            }
            _ => rest.take(1 + rest.skip(1).until(b"\"\\\n$").len()),
        };
        decoded.copy(verbatim);
        rest = rest.after(verbatim);
    }
}

/// From `${` to its own `}`. Quote marks and line breaks may stand inside.
fn interpolation(from: Stretch<'_>) -> Option<Stretch<'_>> {
    let mut depth = 0;
    let last = from.bytes().iter().skip(1).position(|&byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    })?;
    Some(from.take(last + 2))
}

/// The bytes that an escape stands for, and its length.
fn escape(from: Stretch) -> Result<(Vec<u8>, usize), ParseError> {
    let after = from.skip(2).bytes();
    let byte = |code: u32| Some(vec![u8::try_from(code).ok()?]);
    let character = |code| Some(char::from_u32(code)?.to_string().into_bytes());
    let (bytes, length) = match from.get(1).unwrap_or(0) {
        letter @ (b'"' | b'\\') => (Some(vec![letter]), 2),
        b'x' => (hexadecimal(after, 2).and_then(byte), 4),
        b'u' => (hexadecimal(after, 4).and_then(character), 6),
        b'U' => (hexadecimal(after, 8).and_then(character), 10),
        b'0'..=b'7' => {
            let digit = |at| char::from(from.get(at)?).to_digit(8);
            ((1..4).try_fold(0, |code, at| Some(code * 8 + digit(at)?)).and_then(byte), 4)
        }
        letter => (control_character(letter, b"abtnvfr").map(|byte| vec![byte]), 2),
    };
    Ok((bytes.ok_or_else(|| refusal(from.take(2), "illegal char escape"))?, length))
}

pub fn raw(from: Stretch) -> Result<Node, ParseError> {
    let (inside, after) =
        from.skip(1).split_once("`").ok_or_else(|| refusal(from.first_line(), UNTERMINATED))?;
    Ok(Node::string(inside.text(), Style::Literal, from.before(after).range()))
}

/// After `<<-`, the lines lose the indentation of the closing one, if they all have it.
///
/// HCL 1 takes the `-` for part of the marker's length, so that the closing line has to be
/// indented. Without the `-` it leaves that line's indentation in the value.
pub fn here_document(from: Stretch, syntax: Syntax) -> Result<Node, ParseError> {
    let header = from.first_line();
    let indented = header.starts_with("<<-");
    let marker = header.skip(2 + usize::from(indented));
    if marker.is_empty() {
        return Err(refusal(header, "zero-length heredoc anchor"));
    }
    if !marker.trim_start(|c| c.is_alphanumeric() || c == '_').is_empty() {
        return Err(refusal(header, "invalid characters in heredoc anchor"));
    }
    let body = from.after(from.until(b"\n")).skip(1);
    let is_hcl1 = syntax == Syntax::Literals;
    let shortest = marker.len() + usize::from(indented && is_hcl1);
    let closing = body.lines().filter(|line| line.first_line().len() >= shortest).find(|line| {
        line.bytes()
            .trim_ascii_start()
            .strip_prefix(marker.bytes())
            .is_some_and(|rest| rest.iter().all(|&byte| byte == b'\r'))
    });
    let closing = closing.ok_or_else(|| refusal(header, "heredoc not terminated"))?;
    let (body, margin) = (body.before(closing), closing.take_while(|b| b.is_ascii_whitespace()));
    let dedents = indented && body.lines().all(|line| line.bytes().starts_with(margin.bytes()));
    let mut decoded = Decoded::default();
    for line in body.lines() {
        decoded.copy(line.first_line().skip(if dedents { margin.len() } else { 0 }));
        decoded.put("\n", line.end);
    }
    if is_hcl1 && !indented {
        decoded.copy(margin);
    }
    Ok(decoded.node(Style::Literal, from.take(closing.end - from.start)))
}
