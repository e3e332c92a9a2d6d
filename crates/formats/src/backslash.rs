//! Backslash escapes that several formats have in common.

use std::borrow::Cow;

/// How JSON and TOML both spell a character, if it cannot stand for itself.
pub fn escape(character: char) -> Option<Cow<'static, str>> {
    Some(Cow::Borrowed(match character {
        '"' => "\\\"",
        '\\' => "\\\\",
        '\x08' => "\\b",
        '\x0C' => "\\f",
        '\n' => "\\n",
        '\r' => "\\r",
        '\t' => "\\t",
        ..' ' => return Some(unicode_escape(character)),
        _ => return None,
    }))
}

pub fn unicode_escape(character: char) -> Cow<'static, str> {
    format!("\\u{:04x}", u32::from(character)).into()
}

/// What the letter after a backslash stands for in JSON, TOML and HCL.
pub fn escaped_by(letter: u8) -> Option<char> {
    Some(match letter {
        b'"' | b'\\' => char::from(letter),
        b'b' => '\x08',
        b'f' => '\x0C',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return None,
    })
}

/// The number that the first `count` bytes spell in hexadecimal.
pub fn hexadecimal(bytes: &[u8], count: usize) -> Option<u32> {
    let mut digits = bytes.get(..count)?.iter().map(|&byte| char::from(byte).to_digit(16));
    digits.try_fold(0, |code, digit| Some(code << 4 | digit?))
}
