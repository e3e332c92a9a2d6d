//! Shortening and wrapping text for people to read. Sprig does all of it by the byte.

use crate::Fault;
use crate::limits::check_length;
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

functions! {
    "abbrev" => Change, |width: i64, text: &Text| abbreviate(0, width, text);
    "abbrevboth" => Change, abbreviate;
    "initials" => Change, initials;
    "nospace" => Change, without_spaces;
    "wrap" => Change, |width: i64, text: &Text| wrap(width, &Text::EMPTY, text, false);
    "wrapWith" => Change, |width: i64, end: &Text, text: &Text| wrap(width, end, text, true);
}

const ELLIPSIS: &str = "...";

/// Shortens to `width`, keeping the part around `offset`.
fn abbreviate(offset: i64, width: i64, text: &Text) -> Text {
    let narrowest = if offset > 0 { 7 } else { 4 };
    let width = usize::try_from(width).unwrap_or(0);
    if width < narrowest || text.len() <= width {
        return text.clone();
    }
    let kept = width - ELLIPSIS.len();
    let last_start = text.len() - kept;
    match usize::try_from(offset).unwrap_or(0).min(last_start) {
        ..=4 => text![text.slice(0..kept), ELLIPSIS],
        start if start == last_start => text![ELLIPSIS, text.slice(start..text.len())],
        start => text![ELLIPSIS, text.slice(start..start + kept - ELLIPSIS.len()), ELLIPSIS],
    }
}

/// Keeps the bytes that `keep` wants, given the byte before and the byte. Sprig reads them as
/// Latin-1, which garbles any other text.
fn filter_bytes(text: &Text, keep: fn(char, char) -> bool) -> Text {
    let (mut out, mut before) = (TextBuilder::new(), ' ');
    for (at, character) in text.as_bytes().iter().copied().map(char::from).enumerate() {
        if keep(std::mem::replace(&mut before, character), character) {
            out.push_for(character.encode_utf8(&mut [0; 2]), text, at);
        }
    }
    out.finish()
}

fn initials(text: &Text) -> Text {
    filter_bytes(text, |before, character| before.is_whitespace() && !character.is_whitespace())
}

fn without_spaces(text: &Text) -> Text {
    if !text.as_bytes().iter().any(|byte| char::from(*byte).is_whitespace()) {
        return text.clone();
    }
    filter_bytes(text, |_, character| !character.is_whitespace())
}

fn wrap(width: i64, line_end: &Text, text: &Text, breaks_words: bool) -> Result<Text, Fault> {
    let width = usize::try_from(width).unwrap_or(0).max(1);
    let line_end = if line_end.is_empty() { b"\n" } else { line_end.as_bytes() };
    let (mut out, mut start) = (TextBuilder::new(), 0);
    while text.len() - start > width {
        let rest = &text.as_bytes()[start..];
        let (length, skipped) = match memchr::memrchr(b' ', &rest[..=width]) {
            _ if rest[0] == b' ' => {
                start += 1;
                continue;
            }
            Some(space) => (space, 1),
            None if breaks_words => (width, 0),
            None => match memchr::memchr(b' ', rest) {
                Some(space) => (space, 1),
                None => break,
            },
        };
        out.push_slice(text, start..start + length);
        out.push_for(line_end, text, start + length);
        check_length(out.len())?;
        start += length + skipped;
    }
    out.push_slice(text, start..text.len());
    Ok(out.finish())
}
