//! `haproxy.cfg`. Section headers are statements like any other.

use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::statements::{is_name_byte, is_space, read_by_line};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Expansion, Notation, ParseError, Reading, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub static HAPROXY: Dialect = Dialect {
    name: "haproxy",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "wrap it in single quotes, and write each `'` in it as `'\\''`",
        special: &["a b", "a\"b", "a'b", "a$b", "a#b", "a;b", "a\\b"],
        ..crate::SHELL.escaping
    },
    read,
};

/// Since 2.3 a file has to end in a line break, which YAML's `|-` removes.
fn read(text: &Text) -> Reading {
    let mut reading = read_by_line(text, split);
    let last = Stretch::new(text, text.line_around(text.len()));
    if reading.error.is_none() && !last.is_empty() {
        let why = "Missing LF on last line, file might have been truncated";
        reading.error = Some(fault(last.after(last), why));
    }
    reading
}

fn fault(at: Stretch, why: &str) -> ParseError {
    let position = at.start - at.source.line_around(at.start).start + 1;
    at.error(format!("{why} at position {position}"))
}

fn split(line: Stretch, words: &mut Vec<Node>, reading: &mut Reading) -> Result<(), ParseError> {
    let mut rest = line.skip_while(is_space).until(b"\r");
    while let Some(first) = rest.first() {
        if first == b'#' {
            reading.comments.push(rest.range());
            break;
        }
        words.push(word(&mut rest, &mut reading.expansions)?);
        rest = rest.skip_while(is_space);
    }
    Ok(())
}

fn word(rest: &mut Stretch, expansions: &mut Vec<Expansion>) -> Result<Node, ParseError> {
    let from = *rest;
    let (mut word, mut first_quote) = (Decoded::default(), None);
    let mut opening: Option<Stretch> = None;
    while let Some(byte) = rest.first() {
        let quote = opening.and_then(Stretch::first);
        let mut spelling = rest.take(1);
        match (quote, byte) {
            (None, _) if is_space(byte) || byte == b'#' => break,
            (None, b'"' | b'\'') => {
                (opening, first_quote) = (Some(*rest), first_quote.or(Some(byte)))
            }
            (Some(open), _) if open == byte => opening = None,
            (None | Some(b'"'), b'\\') => spelling = escape(*rest, quote.is_some(), &mut word)?,
            (Some(b'"'), b'$') => {
                spelling = variable(*rest)?;
                expansions.push(Expansion { range: spelling.range() });
                word.copy(spelling);
            }
            _ => word.copy(spelling),
        }
        *rest = rest.after(spelling);
    }
    match opening {
        Some(opening) => Err(fault(opening, "unmatched quote")),
        None => Ok(word.node(style_of(first_quote), from.before(*rest))),
    }
}

/// An escape that HAProxy does not know keeps its backslash, for the sake of regular expressions.
fn escape<'a>(
    rest: Stretch<'a>,
    quoted: bool,
    word: &mut Decoded,
) -> Result<Stretch<'a>, ParseError> {
    let (meant, width) = match rest.get(1) {
        Some(b'x') => {
            let invalid =
                || fault(rest.skip(2).take(2), "truncated or invalid hexadecimal sequence");
            (rest.skip(2).hex_byte().ok_or_else(invalid)?, 4)
        }
        Some(letter @ (b' ' | b'#' | b'\\' | b'\'' | b'"')) => (letter, 2),
        Some(b'$') if quoted => (b'$', 2),
        letter => letter.and_then(|l| control_character(l, b"tnr")).map_or((b'\\', 1), |c| (c, 2)),
    };
    word.put([meant], rest.start + width - 1);
    Ok(rest.take(width))
}

/// `$NAME`, `${NAME}`, `${NAME-default}` or `${NAME[*]}`. Built-in names start with a dot.
fn variable(rest: Stretch) -> Result<Stretch, ParseError> {
    let braced = rest.strip_prefix("${");
    let inside = braced.unwrap_or(rest.skip(1));
    if !inside.first().is_some_and(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte)) {
        let why = "forbidden first char in environment variable name";
        return Err(fault(inside, why).at(rest.take(2).range()));
    }
    let mut after = inside.skip(1).skip_while(is_name_byte);
    if braced.is_some() {
        after = after.strip_prefix("[*]").unwrap_or(after);
        if after.starts_with("-") {
            after = after.after(after.until(b"}"));
        }
        let unmatched =
            || fault(rest.skip(1).take(1), "unmatched brace in environment variable name");
        after = after.strip_prefix("}").ok_or_else(unmatched)?;
    }
    Ok(rest.before(after))
}
