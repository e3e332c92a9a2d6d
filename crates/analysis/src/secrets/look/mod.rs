//! Secrets told from bytes alone, by name and by shape.
//!
//! This needs no parser and no origins, so it also serves a fragment inside a value, a template,
//! and a file that does not parse. Each search takes time in proportion to the text.

mod commands;
mod flow;
mod found;
mod inline;
mod lines;
mod logins;
mod sections;
mod strings;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;

use std::ops::Range;

use data_encoding::BASE64_NOPAD;
use memchr::memmem;

use self::found::{Found, is_in_name};
pub use self::sections::{begin, near};
use helmloupe_text::joined;

/// How many layers of base64 and of escapes are looked into.
const DEEPEST: usize = 3;

/// The secrets in a file, a manifest, a config or a value, in order and apart.
pub fn in_document(bytes: &[u8]) -> Vec<Range<usize>> {
    at_depth(bytes, 0)
}

/// What may be secret in a text that is kept with secrets. Of a config, that leaves its keys.
pub fn in_doubt(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Found::new(bytes);
    let has_sign =
        || [" = ", ": "].iter().any(|sign| memmem::find(bytes, sign.as_bytes()).is_some());
    match bytes.trim_ascii().contains(&b'\n') || (bytes.contains(&b'\n') && has_sign()) {
        true => lines::all_values(&mut found),
        false => found.hide(0..bytes.len()),
    }
    found.ranges
}

/// The secrets in the argument of `--set`, where each `,name=` starts another setting.
pub fn in_assignments(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Found::new(bytes);
    let starts_another = |comma: &usize| {
        let end = found.end_of(comma + 1, |byte| is_in_name(byte) || b"[]\\/".contains(&byte));
        end > comma + 1 && bytes.get(end) == Some(&b'=') && !bytes[..*comma].ends_with(b"\\")
    };
    let commas: Vec<_> = memchr::memchr_iter(b',', bytes).filter(starts_another).collect();
    let mut start = 0;
    for end in commas.into_iter().chain([bytes.len()]) {
        found.within(start..end, |part| everything(part, 0));
        start = end + 1;
    }
    joined(found.ranges)
}

/// The secrets in a sentence, where `token: expected a name` is no setting.
pub fn in_prose(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Found::new(bytes);
    inline::search(&mut found);
    tokens::private_keys(&mut found);
    shapes(&mut found, 0);
    joined(found.ranges)
}

/// Those that are plain to see whatever stands around them.
pub fn by_shape(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut found = Found::new(bytes);
    tokens::private_keys(&mut found);
    shapes(&mut found, 0);
    joined(found.ranges)
}

fn at_depth(bytes: &[u8], depth: usize) -> Vec<Range<usize>> {
    // Most values are one short word, which has neither a name nor a shape.
    if bytes.len() < tokens::SHORTEST_TOKEN && bytes.iter().all(|byte| is_in_name(*byte)) {
        return Vec::new();
    }
    let mut found = Found::new(bytes);
    everything(&mut found, depth);
    joined(found.ranges)
}

fn everything(found: &mut Found<'_>, depth: usize) {
    across_lines(found);
    within_sections(found, depth);
}

/// What a line that is any distance away can give away.
fn across_lines(found: &mut Found<'_>) {
    lines::search(found);
    inline::search(found);
    tokens::private_keys(found);
}

/// What finds the same in a text's [sections] one by one as in all of it.
fn within_sections(found: &mut Found<'_>, depth: usize) {
    commands::search(found);
    logins::search(found);
    if depth < DEEPEST {
        strings::search(found, depth);
    }
    shapes(found, depth);
}

fn shapes(found: &mut Found<'_>, depth: usize) {
    urls::search(found);
    tokens::search(found);
    if depth < DEEPEST {
        in_base64(found, depth);
    }
}

/// Base64 is hidden whole if it holds a secret. It may be wrapped over several lines.
fn in_base64(found: &mut Found<'_>, depth: usize) {
    const SHORTEST: usize = 16;
    const SHORTEST_WRAPPED: usize = 60;
    let bytes = found.bytes;
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let mut at = 0;
    while at < bytes.len() {
        let (start, mut end) = (at, found.end_of(at, is_digit));
        at = end + 1;
        if end - start < SHORTEST {
            continue;
        }
        let (mut digits, mut line) = (bytes[start..end].to_vec(), start..end);
        while line.len() >= SHORTEST_WRAPPED && matches!(bytes.get(end), Some(b'\r' | b'\n')) {
            let next = found.end_of(end, |byte| byte.is_ascii_whitespace());
            line = next..found.end_of(next, is_digit);
            if line.is_empty() || !matches!(bytes.get(line.end), None | Some(b'\r' | b'\n' | b'='))
            {
                break;
            }
            digits.extend_from_slice(&bytes[line.clone()]);
            end = line.end;
        }
        at = end + 1;
        let plain = BASE64_NOPAD.decode(&digits).ok().filter(|it| str::from_utf8(it).is_ok());
        if plain.is_some_and(|plain| !at_depth(&plain, depth + 1).is_empty()) {
            found.hide(start..found.end_of(end, |byte| byte == b'='));
        }
    }
}
