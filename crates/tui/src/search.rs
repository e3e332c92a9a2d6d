//! Finding typed text. Case counts only if the query has a capital.

use std::ops::Range;

use super::action::Direction;
use helmloupe_text::overlaps;

pub fn is_in(query: &str, text: &str) -> bool {
    query.is_empty() || !matches(query, text.as_bytes(), 0..text.len(), &[]).is_empty()
}

/// The matches in a part of `bytes`. None is found in a secret, which would give it away.
pub fn matches(
    query: &str,
    bytes: &[u8],
    part: Range<usize>,
    hidden: &[Range<usize>],
) -> Vec<Range<usize>> {
    if query.is_empty() {
        return Vec::new();
    }
    let mut text = bytes[part.clone()].to_vec();
    if !query.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.make_ascii_lowercase();
    }
    let starts = memchr::memmem::find_iter(&text, query).map(|at| part.start + at);
    starts.map(|at| at..at + query.len()).filter(|found| !overlaps(hidden, found)).collect()
}

/// The start of the nearest match from `at`, without going round.
pub fn nearest(matches: &[Range<usize>], at: usize, direction: Direction) -> Option<usize> {
    let mut starts = matches.iter().map(|found| found.start);
    match direction {
        Direction::Here => starts.find(|start| *start >= at),
        Direction::Forward => starts.find(|start| *start > at),
        Direction::Backward => starts.rfind(|start| *start < at),
    }
}

/// The start of the match that a search meets first after going round.
pub fn outermost(matches: &[Range<usize>], direction: Direction) -> Option<usize> {
    let found = if direction == Direction::Backward { matches.last() } else { matches.first() };
    found.map(|found| found.start)
}
