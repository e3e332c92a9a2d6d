//! Searching a long text only where it is quoted.
//!
//! A section starts at a line such as `name: …` or `{{ …`, which continues no command and no base64.

use std::ops::Range;

use super::found::Found;
use super::{across_lines, within_sections};
use helmloupe_text::LazyRanges;

const SHORTEST_SECTION: usize = 128;

/// Prepares for [`near`].
pub fn begin(bytes: &[u8]) -> LazyRanges {
    in_sections_of(SHORTEST_SECTION, bytes)
}

pub(super) fn in_sections_of(shortest: usize, bytes: &[u8]) -> LazyRanges {
    let mut found = Found::new(bytes);
    across_lines(&mut found);
    let from = |start: usize| Some(start..next_start(bytes, start + shortest));
    let sections = std::iter::successors(from(0), |it| from(it.end).filter(|it| !it.is_empty()));
    LazyRanges::new(found.ranges, sections)
}

/// Of what [`in_document`](super::in_document) gives, those that touch `part`.
pub fn near(begun: &LazyRanges, bytes: &[u8], part: &Range<usize>) -> Vec<Range<usize>> {
    begun.near(part, |section| {
        let mut found = Found::new(bytes);
        found.within(section, |inside| within_sections(inside, 0));
        found.ranges
    })
}

fn next_start(bytes: &[u8], from: usize) -> usize {
    let rest = bytes.get(from..).unwrap_or_default();
    let mut lines = memchr::memchr_iter(b'\n', rest).map(|at| from + at + 1);
    lines.find(|start| starts_afresh(&bytes[*start..])).unwrap_or(bytes.len())
}

fn starts_afresh(text: &[u8]) -> bool {
    let indent = text.iter().take_while(|byte| **byte == b' ').count();
    let mut words = text[indent..].split(u8::is_ascii_whitespace);
    let is_key = |word: &[u8]| word.ends_with(b":") && !word.contains(&b'=');
    words.next().is_some_and(|word| is_key(word) || word.starts_with(b"{{"))
}
