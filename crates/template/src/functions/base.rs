//! Base64 and base32. Encoded text remembers what it holds, so decoding it recovers the origins.

use std::sync::LazyLock;

use data_encoding::{BASE32, BASE64, Encoding};

use helmloupe_text::{Origin, Text};

functions! {
    "b64enc" => Move, |text: &Text| text.wrapped_as("b64enc", BASE64.encode(text.as_bytes()));
    "b32enc" => Move, |text: &Text| text.wrapped_as("b32enc", BASE32.encode(text.as_bytes()));
    "b64dec" => Move, |text: &Text| or_complaint("b64dec", text, decode_base64(text.as_bytes()));
    "b32dec" => Move, |text: &Text| or_complaint("b32dec", text, decode_base32(text.as_bytes()));
}

#[derive(Debug, thiserror::Error)]
#[error("illegal base{base} data at input byte {at}")]
pub struct Undecodable {
    base: u8,
    at: usize,
}

/// These functions do not fail: the error message is their result.
fn or_complaint(
    function: &'static str,
    text: &Text,
    decoded: Result<Vec<u8>, Undecodable>,
) -> Text {
    match decoded {
        Ok(bytes) => text.unwrapped_as(function, bytes),
        Err(error) => {
            Text::with_origin(error.to_string(), Origin::derived(function, text.origins()))
        }
    }
}

/// Decodes digits without padding, whatever their spare bits.
fn lenient(encoding: &Encoding) -> Encoding {
    let mut specification = encoding.specification();
    (specification.padding, specification.check_trailing_bits) = (None, false);
    specification.encoding().unwrap_or_else(|_| encoding.clone())
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// As Go reads it: line breaks are skipped, and padding is required.
pub fn decode_base64(text: &[u8]) -> Result<Vec<u8>, Undecodable> {
    static DIGITS: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE64));
    let wrong = |at| Undecodable { base: 64, at };
    let mut bytes =
        text.iter().copied().enumerate().filter(|(_, byte)| !is_line_break(*byte)).peekable();
    let is_digit = |(_, byte): &(usize, u8)| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let digits: Vec<_> = std::iter::from_fn(|| Some(bytes.next_if(is_digit)?.1)).collect();
    match (digits.len() % 4, bytes.next()) {
        (0, None) | (3, Some((_, b'='))) => {}
        (2, Some((_, b'='))) => match bytes.next() {
            Some((_, b'=')) => {}
            other => return Err(wrong(other.map_or(text.len(), |(at, _)| at - 1))),
        },
        (_, Some((at, _))) => return Err(wrong(at)),
        (spare, None) => return Err(wrong(text.len() - spare)),
    }
    match bytes.next() {
        Some((at, _)) => Err(wrong(at)),
        None => DIGITS.decode(&digits).map_err(|error| wrong(error.position)),
    }
}

/// Here Go counts positions without the line breaks, and overlooks a little after the padding.
fn decode_base32(text: &[u8]) -> Result<Vec<u8>, Undecodable> {
    static DIGITS: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE32));
    let wrong = |at| Undecodable { base: 32, at };
    let text: Vec<_> = text.iter().copied().filter(|byte| !is_line_break(*byte)).collect();
    let count = text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')).count();
    let (spare, rest) = (count % 8, &text[count..]);
    let padding = rest.iter().take_while(|byte| **byte == b'=').count();
    let problem = match spare {
        0 if rest.is_empty() => None,
        _ if rest.is_empty() => Some(count - spare),
        _ if padding == 0 || spare < 2 || rest.len() > 8 => Some(count),
        _ if spare + rest.len() < 8 => Some(text.len()),
        _ if spare + padding < 8 => Some(count + padding - 1),
        3 | 6 => Some(count),
        _ => None,
    };
    match problem {
        Some(at) => Err(wrong(at)),
        None => DIGITS.decode(&text[..count]).map_err(|error| wrong(error.position)),
    }
}
