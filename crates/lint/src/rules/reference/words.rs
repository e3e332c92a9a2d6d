//! Picking names out of text that has no known syntax.

use std::ops::Range;

/// The longest stretches of letters, digits and others, outside the lines that are comments.
pub fn words(text: &[u8], is_other: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let is_part = move |byte: &u8| byte.is_ascii_alphanumeric() || is_other(*byte);
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + text[next..].iter().position(|it| is_part(it) || *it == b'#')?;
            let rest = &text[start..];
            if rest[0] != b'#' {
                next = start + rest.iter().take_while(|it| is_part(it)).count();
                return Some(start..next);
            }
            let is_comment = start == 0 || text[start - 1].is_ascii_whitespace();
            let line = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            next = start + if is_comment { line } else { 1 };
        }
    })
}
