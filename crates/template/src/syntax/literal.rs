//! Go's spelling of numbers and strings.

use std::borrow::Cow;

use helmloupe_text::{Text, first_character};

/// Digits may be grouped by single underscores, and one may follow a radix prefix.
fn without_underscores(digits: &str) -> Option<Cow<'_, str>> {
    if !digits.contains('_') {
        return Some(digits.into());
    }
    let bytes = digits.as_bytes();
    let is_digit =
        |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_alphanumeric);
    let mut underscores = memchr::memchr_iter(b'_', bytes);
    underscores
        .all(|at| is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)))
        .then(|| digits.replace('_', "").into())
}

fn split_sign(spelling: &str) -> (bool, &str) {
    (spelling.starts_with('-'), spelling.strip_prefix(['+', '-']).unwrap_or(spelling))
}

/// An integer in any radix: `0x1F`, `0o17`, `017`, `0b11`, `1_000`.
pub fn parse_integer(spelling: &str) -> Option<i128> {
    let (negative, unsigned) = split_sign(spelling);
    let unsigned = without_underscores(unsigned)?;
    let (radix, prefix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'o' | b'O', ..] => (8, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', _, ..] => (8, 1),
        _ => (10, 0),
    };
    let digits = unsigned.get(prefix..).filter(|digits| !digits.starts_with('+'))?;
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if negative { -magnitude } else { magnitude })
}

/// A decimal or hexadecimal float, `Inf` or `NaN`. One that is too large is refused.
pub fn parse_float(spelling: &str) -> Option<f64> {
    let spelling = without_underscores(spelling)?.to_ascii_lowercase();
    let (negative, unsigned) = split_sign(&spelling);
    let Some(hexadecimal) = unsigned.strip_prefix("0x") else {
        let number: f64 = spelling.parse().ok()?;
        let is_named = unsigned.starts_with("inf") || spelling == "nan";
        return (number.is_finite() || is_named).then_some(number);
    };
    let (mantissa, exponent) = hexadecimal.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    let number = digits as f64 * exponent.exp2();
    number.is_finite().then_some(if negative { -number } else { number })
}

/// What an escape stands for.
enum Unit {
    Byte(u8),
    Character(char),
}

/// Decodes what follows a backslash, and returns the rest too.
fn escape(after: &[u8], quote: u8) -> Option<(Unit, &[u8])> {
    let digits = |skipped: usize, count: usize, radix| {
        let (digits, rest) = after.get(skipped..)?.split_at_checked(count)?;
        let add = |sum: u32, digit: &u8| Some(sum * radix + char::from(*digit).to_digit(radix)?);
        Some((digits.iter().try_fold(0, add)?, rest))
    };
    let byte = |(code, rest)| Some((Unit::Byte(u8::try_from(code).ok()?), rest));
    let character = |(code, rest)| Some((Unit::Character(char::from_u32(code)?), rest));
    match *after.first()? {
        b'x' => byte(digits(1, 2, 16)?),
        b'0'..=b'7' => byte(digits(0, 3, 8)?),
        b'u' => character(digits(1, 4, 16)?),
        b'U' => character(digits(1, 8, 16)?),
        letter if letter == quote || letter == b'\\' => Some((Unit::Byte(letter), &after[1..])),
        letter => {
            let at = b"abtnvfr".iter().position(|known| *known == letter)?;
            Some((Unit::Byte(b"\x07\x08\t\n\x0B\x0C\r"[at]), &after[1..]))
        }
    }
}

/// Whether [`string`] accepts it.
pub fn is_string(spelling: &[u8]) -> bool {
    !spelling.contains(&b'\\') || string(spelling).is_some()
}

/// `spelling` includes the quotes.
pub fn string(spelling: &[u8]) -> Option<Text> {
    let [quote, rest @ .., _] = spelling else { return None };
    let special = if *quote == b'`' { b'\r' } else { b'\\' };
    if !rest.contains(&special) {
        return Some(Text::plain(rest));
    }
    let (mut rest, mut bytes) = (rest, Vec::new());
    while let Some(at) = memchr::memchr(special, rest) {
        bytes.extend_from_slice(&rest[..at]);
        rest = &rest[at + 1..];
        if special == b'\\' {
            let (unit, after) = escape(rest, b'"')?;
            match unit {
                Unit::Byte(byte) => bytes.push(byte),
                Unit::Character(c) => {
                    bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes())
                }
            }
            rest = after;
        }
    }
    bytes.extend_from_slice(rest);
    Some(Text::plain(bytes))
}

/// The code point of a character in single quotes.
pub fn character(spelling: &[u8]) -> Option<i64> {
    match spelling {
        [_, b'\\', after @ .., _] => match escape(after, b'\'')? {
            (Unit::Byte(byte), []) => Some(byte.into()),
            (Unit::Character(character), []) => Some(u32::from(character).into()),
            _ => None,
        },
        [_, inside @ .., _] => {
            let character = first_character(inside).filter(|c| c.len_utf8() == inside.len())?;
            Some(u32::from(character).into())
        }
        _ => None,
    }
}
