//! Which style go-yaml writes a string in.

use super::Flavor;
use super::resolve::{is_timestamp, resolve};
use helmloupe_text::data::{Style, Type};

pub fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// go-yaml escapes everything else, emoji included.
pub fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{A0}'..='\u{FEFE}' | '\u{FF00}'..='\u{FFFD}')
}

pub fn style_for(string: &str, flavor: Flavor) -> Style {
    let traits = Traits::of(string, flavor);
    if traits.needs_escapes {
        Style::DoubleQuoted
    } else if traits.has_line_feed {
        if string.ends_with(' ') { Style::DoubleQuoted } else { Style::Literal }
    } else if traits.needs_block_or_escapes || reads_as_another_type(string.as_bytes(), flavor) {
        Style::DoubleQuoted
    } else if traits.needs_quotes || has_marker_at_an_end(string.as_bytes()) {
        Style::SingleQuoted
    } else {
        Style::Plain
    }
}

#[derive(Default)]
struct Traits {
    has_line_feed: bool,
    needs_quotes: bool,
    needs_block_or_escapes: bool,
    needs_escapes: bool,
}

impl Traits {
    fn of(string: &str, flavor: Flavor) -> Self {
        let mut traits = Self::default();
        let mut previous = '\0';
        for character in string.chars() {
            match character {
                ' ' => {
                    traits.needs_quotes |= previous == ':';
                    traits.needs_block_or_escapes |= is_break(previous);
                }
                '#' => traits.needs_quotes |= previous == ' ',
                '!'..='~' => {}
                '\t' if flavor == Flavor::V3 => traits.needs_block_or_escapes = true,
                '\n' | '\u{2028}' | '\u{2029}' => {
                    traits.has_line_feed |= character == '\n';
                    traits.needs_quotes = true;
                    traits.needs_escapes |= previous == ' ';
                }
                _ => traits.needs_escapes |= !is_printable(character),
            }
            previous = character;
        }
        traits
    }
}

fn has_marker_at_an_end(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| b" #,[]{}&*!|>'\"%@`".contains(first))
        || matches!(bytes, [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [.., b' ' | b':'])
        || bytes.starts_with(b"---")
        || bytes.starts_with(b"...")
}

/// Even v3 quotes what YAML 1.1 would take for a bool or for a number in base 60.
fn reads_as_another_type(bytes: &[u8], flavor: Flavor) -> bool {
    resolve(bytes, Flavor::V2) != Type::String
        || (flavor == Flavor::V3 && resolve(bytes, flavor) != Type::String)
        || is_timestamp(bytes)
        || is_sexagesimal(bytes)
}

fn is_sexagesimal(bytes: &[u8]) -> bool {
    let is_digits = |part: &[u8]| part.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'_'));
    let ([b'+' | b'-', unsigned @ ..] | unsigned) = bytes;
    if !unsigned.first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let mut halves = unsigned.splitn(2, |&byte| byte == b'.');
    let whole = halves.next().unwrap_or_default();
    let mut places = whole.split(|&byte| byte == b':');
    whole.contains(&b':')
        && halves.all(is_digits)
        && places.next().is_some_and(is_digits)
        && places.all(|place| matches!(place, [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}
