//! The order in which go-yaml writes keys: `a2` before `a10`, and signs before letters.

use super::Flavor;
use helmloupe_text::data::{Entry, Node, Type};

/// The entries of a map that go-yaml v3 has read, as it would write them: numbers before strings.
pub fn entries_in_v3(map: &Node) -> Vec<&Entry> {
    let number = |entry: &Entry| match entry.key.kind()? {
        Type::Bool(truth) => Some(f64::from(truth)),
        other => other.number(),
    };
    let (mut numbers, mut strings): (Vec<_>, Vec<_>) =
        map.sorted_entries().into_iter().partition(|entry| number(entry).is_some());
    numbers.sort_by(|a, b| number(a).unwrap_or_default().total_cmp(&number(b).unwrap_or_default()));
    sort(&mut strings, |entry| entry.name().as_bytes(), Flavor::V3);
    [numbers, strings].concat()
}

/// The comparison is not transitive for every set of keys, and the standard sorts may panic on
/// such a one. Items come sorted by bytes, so few of them have far to go.
pub fn sort<T>(items: &mut [T], key: impl Fn(&T) -> &[u8], flavor: Flavor) {
    for next in 1..items.len() {
        let goes_before = |other: &T| precedes(key(&items[next]), key(other), flavor);
        if goes_before(&items[next - 1]) {
            let place = items[..next - 1].partition_point(|other| !goes_before(other));
            items[place..=next].rotate_right(1);
        }
    }
}

fn precedes(a: &[u8], b: &[u8], flavor: Flavor) -> bool {
    let mut shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    if shared == a.len().min(b.len()) {
        return a.len() < b.len();
    }
    while shared > 0 && a[shared].leading_ones() == 1 {
        shared -= 1;
    }
    let (prefix, a, b) = (&a[..shared], &a[shared..], &b[shared..]);
    let shared_digits = || prefix.iter().rev().take_while(|byte| byte.is_ascii_digit());
    match (starts_with_letter(a), starts_with_letter(b)) {
        (true, true) => a < b,
        (false, false) => {
            let inside_number = shared_digits().any(|&digit| digit != b'0');
            let carried = i64::from(inside_number && (a[0] == b'0' || b[0] == b'0'));
            (leading_number(a, carried), a) < (leading_number(b, carried), b)
        }
        (is_letter, _) => is_letter == (flavor == Flavor::V3 && shared_digits().next().is_some()),
    }
}

fn starts_with_letter(bytes: &[u8]) -> bool {
    let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next();
    chunk.and_then(|chunk| chunk.valid().chars().next()).is_some_and(char::is_alphabetic)
}

/// Its value, which overflows as Go's does, and its length.
fn leading_number(bytes: &[u8], carried: i64) -> (i64, usize) {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((carried, 0), |(value, length), digit| {
        (value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), length + 1)
    })
}
