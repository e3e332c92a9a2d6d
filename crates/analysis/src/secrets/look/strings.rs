//! Strings in double quotes, which may hold a whole config with its line breaks and quotes escaped.

use std::ops::Range;

use super::found::Found;
use super::{at_depth, logins};
use crate::secrets::forms::quoted_length;

pub fn search(found: &mut Found<'_>, depth: usize) {
    let bytes = found.bytes;
    for (line, _) in found.lines() {
        let mut done = line.start;
        while let Some(start) = memchr::memchr(b'"', &bytes[done..line.end]).map(|at| done + at) {
            // YAML may have folded a long one.
            let length = quoted_length(&bytes[start..line.end]);
            done = length.map_or(line.end, |length| start + length);
            string(found, start + 1..done - usize::from(length.is_some()), depth);
        }
    }
}

fn string(found: &mut Found<'_>, inside: Range<usize>, depth: usize) {
    let spelt = &found.bytes[inside.clone()];
    if !spelt.contains(&b'\\') {
        return found.within(inside, logins::search);
    }
    let (plain, offsets) = unescaped(spelt);
    for range in at_depth(&plain, depth + 1) {
        found.hide(inside.start + offsets[range.start]..inside.start + offsets[range.end]);
    }
}

/// With the offset in `spelt` of each byte, and of the end. Only escapes of ASCII are undone.
fn unescaped(spelt: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let (mut plain, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = spelt.get(at) {
        let escape = match &spelt[at..] {
            [b'\\', b'n', ..] => Some((b'\n', 2)),
            [b'\\', b'r', ..] => Some((b'\r', 2)),
            [b'\\', b't', ..] => Some((b'\t', 2)),
            [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => Some((*byte, 2)),
            [b'\\', b'u', b'0', b'0', high @ b'0'..=b'7', low, ..] => {
                char::from(*low).to_digit(16).map(|low| ((high - b'0') * 16 + low as u8, 6))
            }
            _ => None,
        };
        let (byte, length) = escape.unwrap_or((*first, 1));
        plain.push(byte);
        offsets.push(at);
        at += length;
    }
    offsets.push(at);
    (plain, offsets)
}
