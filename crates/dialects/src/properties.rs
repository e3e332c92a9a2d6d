//! Java's `Properties.load`, from a UTF-8 reader or from a stream of bytes.

use std::ops::Range;

use helmloupe_formats::decoded::{Decoded, control_character};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{
    Dialect, Escaping, Notation, ParseError, Reading, Respelling, Shape, Spelling,
};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};

pub static PROPERTIES: Dialect = Dialect {
    name: "properties",
    shape: Shape::Settings,
    notation: Notation::Own,
    keys_repeat: false,
    escaping: Escaping {
        advice: "leave it unquoted and double each backslash: `| replace \"\\\\\" \"\\\\\\\\\"`",
        special: &["a\\b"],
        in_template: &[
            Spelling::Escape(r#"replace "\\" "\\\\""#),
            Spelling::Escape(r#"replace "\\" "\\\\" | replace "\n" "\\n""#),
            // In a key.
            Spelling::Escape(r#"replace ":" "\\:" | replace "=" "\\=" | replace " " "\\ ""#),
        ],
        in_values: &[Respelling::Escaped(&[("\\", "\\\\")])],
    },
    read: |text| read(text, false),
};

/// From an `InputStream`, in which each byte is a character of ISO 8859-1.
pub static LATIN_1_PROPERTIES: Dialect = Dialect {
    escaping: Escaping {
        advice: "leave it unquoted, double each backslash, and write each character outside ASCII as `\\uXXXX`: the file is read as ISO 8859-1",
        special: &["a\\b", "aüb"],
        ..PROPERTIES.escaping
    },
    read: |text| read(text, true),
    ..PROPERTIES
};

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c')
}

fn read(text: &Text, is_latin_1: bool) -> Reading {
    let (mut reading, mut entries) = (Reading::default(), Vec::new());
    let mut joined = Decoded::default();
    let mut lines = Stretch::whole(text).universal_lines().peekable();
    while let Some(line) = lines.next().map(|line| line.skip_while(is_blank)) {
        if joined.is_empty() && matches!(line.first(), Some(b'#' | b'!')) {
            reading.comments.push(line.range());
            continue;
        }
        let backslashes = line.bytes().iter().rev().take_while(|&&byte| byte == b'\\').count();
        let content = line.drop_last(backslashes % 2);
        if is_latin_1 && !content.bytes().is_ascii() {
            for (place, &byte) in content.range().zip(content.bytes()) {
                joined.put(char::from(byte).encode_utf8(&mut [0; 2]), place);
            }
        } else {
            joined.copy(content);
        }
        let continues = backslashes % 2 == 1;
        // A lone backslash at the very end is a setting without a name.
        let is_blank_line = joined.is_empty() && !(continues && text.len() - line.end <= 1);
        if is_blank_line || (continues && lines.peek().is_some()) {
            continue;
        }
        match setting(&std::mem::take(&mut joined), text) {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                reading.error = Some(error);
                break;
            }
        }
    }
    Reading { documents: vec![Node::map(entries, 0..text.len())], ..reading }
}

/// The key ends at the first `=`, `:` or blank that is not escaped.
fn setting(line: &Decoded, source: &Text) -> Result<Entry, ParseError> {
    let bytes = line.bytes();
    let is_sign = |byte: u8| byte == b'=' || byte == b':';
    let mut key_end = 0;
    while let Some(&byte) = bytes.get(key_end).filter(|&&byte| !is_sign(byte) && !is_blank(byte)) {
        key_end = bytes.len().min(key_end + if byte == b'\\' { 2 } else { 1 });
    }
    let past_blanks = |at: usize| at + bytes[at..].iter().take_while(|&&b| is_blank(b)).count();
    let mut start = past_blanks(key_end);
    if bytes.get(start).copied().is_some_and(is_sign) {
        start = past_blanks(start + 1);
    }
    Ok(Entry::new(unescape(line, 0..key_end, source)?, unescape(line, start..bytes.len(), source)?))
}

fn unescape(line: &Decoded, range: Range<usize>, source: &Text) -> Result<Node, ParseError> {
    let bytes = &line.bytes()[..range.end];
    let (mut scalar, mut at) = (Decoded::default(), range.start);
    while let Some(&byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b'\\', Some(b'u')) => {
                let malformed =
                    || ParseError::new(r"Malformed \uxxxx encoding.", line.places(at..at + 2));
                let (found, width) = unicode_escape(&bytes[at..]).ok_or_else(malformed)?;
                scalar.put(found.encode_utf8(&mut [0; 4]), line.place(at + 1));
                at += width;
            }
            (b'\\', Some(&letter)) => {
                let meant = control_character(letter, b"tnfr").unwrap_or(letter);
                scalar.put([meant], line.place(at + 1));
                at += 2;
            }
            _ => {
                scalar.copy_from(line, at..at + 1);
                at += 1;
            }
        }
    }
    Ok(Node::string(scalar.text(source), Style::Plain, line.places(range)))
}

/// The character that one `\uXXXX` or a surrogate pair spells, and the length of that spelling.
fn unicode_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(br"\u")?;
        let add = |unit: u32, &digit: &u8| Some(unit * 16 + char::from(digit).to_digit(16)?);
        u16::try_from(digits.iter().try_fold(0, add)?).ok()
    };
    Some(match char::decode_utf16(std::iter::once(unit(0)?).chain(unit(6))).next()? {
        Ok(found) => (found, 6 * found.len_utf16()),
        Err(_) => (char::REPLACEMENT_CHARACTER, 6),
    })
}
