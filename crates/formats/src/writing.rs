//! What the emitters share.
//!
//! A value's own bytes, escapes and line breaks keep its origin. Quote marks, punctuation and
//! indentation have none.

use std::borrow::Cow;

use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder, first_character};

/// An emitter gives up once it has written more than this: a tree that shares its parts can stand
/// for far more text than memory holds.
pub const LONGEST_OUTPUT: usize = 64 << 20;
/// Or more origins than this, which take more memory than their bytes.
pub const MOST_RUNS: usize = 2_000_000;

/// Writes a number or a bool with its node's origin.
pub fn push_spelling(out: &mut TextBuilder, node: &Node, spelling: &str) {
    match node.origin().or_else(|| node.text().origin_at(0)) {
        // In a located tree the node's origin is its whole file, and only its text knows the place.
        Some(origin) if origin.file().is_some() => out.push_for(spelling, node.text(), 0),
        Some(origin) => out.push_text(&Text::with_origin(spelling, Some(origin.clone()))),
        None => out.push(spelling),
    }
}

pub fn push_spaces(out: &mut TextBuilder, count: usize) {
    const SPACES: [u8; 64] = [b' '; 64];
    (0..count / SPACES.len()).for_each(|_| out.push(SPACES));
    out.push(&SPACES[..count % SPACES.len()]);
}

/// Copies `text`, with a replacement for each character that `escape` has one for. A byte that is
/// not UTF-8 is offered as `None`. Of printable ASCII, only quotes, `\` and `<>&` are offered.
pub fn push_escaped(
    out: &mut TextBuilder,
    text: &Text,
    escape: impl Fn(Option<char>) -> Option<Cow<'static, str>>,
) {
    let (bytes, mut copied, mut at) = (text.as_bytes(), 0, 0);
    while let Some(plain) = bytes[at..].iter().position(|byte| !IS_PLAIN[usize::from(*byte)]) {
        at += plain;
        let character = first_character(&bytes[at..]);
        let end = at + character.map_or(1, char::len_utf8);
        if let Some(replacement) = escape(character) {
            out.push_slice(text, copied..at);
            out.push_for(&*replacement, text, at);
            copied = end;
        }
        at = end;
    }
    out.push_slice(text, copied..bytes.len());
}

static IS_PLAIN: [bool; 256] = {
    let (mut is_plain, mut byte) = ([false; 256], b' ');
    while byte <= b'~' {
        is_plain[byte as usize] = !matches!(byte, b'"' | b'\'' | b'\\' | b'<' | b'>' | b'&');
        byte += 1;
    }
    is_plain
};

/// `text` with U+FFFD for each byte that is not UTF-8, as Go's JSON package leaves it.
pub fn made_valid(text: Text) -> Text {
    if text.as_bytes().is_ascii() || text.as_str().is_some() {
        return text;
    }
    let mut out = TextBuilder::new();
    push_escaped(&mut out, &text, |character| character.is_none().then(|| "\u{FFFD}".into()));
    out.finish()
}
