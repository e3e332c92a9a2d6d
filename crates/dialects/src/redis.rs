//! `redis.conf` and `sentinel.conf`, also as Valkey and KeyDB read them.

use helmloupe_formats::decoded::{Decoded, control_character, style_of};
use helmloupe_formats::statements::{is_space, read_by_line};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, ParseError, Reading, Shape};
use helmloupe_text::data::Node;

pub static REDIS: Dialect = Dialect {
    name: "redis",
    shape: Shape::Statements,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        special: &["a b", "a\"b", "a'b", "a$b", "a#b", "a;b", "a\\b"],
        ..Escaping::DOUBLE_QUOTES
    },
    read: |text| read_by_line(text, split),
};

/// Directives that take one argument in every version, and whose argument is free text.
const ONE_ARGUMENT: [&[u8]; 3] = [b"requirepass", b"masterauth", b"masteruser"];

/// Only a whole line can be a comment.
fn split(line: Stretch, words: &mut Vec<Node>, reading: &mut Reading) -> Result<(), ParseError> {
    let line = line.trim(|found| " \t\r".contains(found));
    if line.starts_with("#") {
        reading.comments.push(line.range());
        return Ok(());
    }
    let mut rest = line.skip_while(is_space);
    while !rest.is_empty() {
        words.push(word(&mut rest)?);
        rest = rest.skip_while(is_space);
    }
    let name = words.first().map(|name| name.text().as_bytes().to_ascii_lowercase());
    if words.len() != 2 && name.is_some_and(|name| ONE_ARGUMENT.contains(&name.as_slice())) {
        return Err(line.error("wrong number of arguments"));
    }
    Ok(())
}

/// A quote may open in the middle of a word, but has to close at its end.
fn word(rest: &mut Stretch) -> Result<Node, ParseError> {
    let from = *rest;
    let bare = from.until(b" \t\r\"'");
    let mut word = Decoded::of(bare);
    *rest = from.after(bare);
    let quote = rest.first().filter(|byte| b"\"'".contains(byte));
    if let Some(quote) = quote {
        let opening = *rest;
        let after = quoted(opening.skip(1), quote, &mut word);
        *rest = after
            .filter(|after| after.first().is_none_or(is_space))
            .ok_or_else(|| opening.error("Unbalanced quotes in configuration line"))?;
    }
    Ok(word.node(style_of(quote), from.before(*rest)))
}

/// Decodes up to the closing quote, and returns what follows it.
fn quoted<'a>(mut rest: Stretch<'a>, quote: u8, word: &mut Decoded) -> Option<Stretch<'a>> {
    loop {
        let hex = rest.strip_prefix(r"\x").and_then(Stretch::hex_byte);
        let (meant, width) = match (quote, rest.first()?, rest.get(1), hex) {
            (_, byte, ..) if byte == quote => return Some(rest.skip(1)),
            (b'"', _, _, Some(byte)) => (byte, 4),
            (b'"', b'\\', Some(letter), _) => {
                (control_character(letter, b"abtnr").unwrap_or(letter), 2)
            }
            (b'\'', b'\\', Some(b'\''), _) => (b'\'', 2),
            (_, byte, ..) => (byte, 1),
        };
        word.put([meant], rest.start + width - 1);
        rest = rest.skip(width);
    }
}
