//! Sets of bytes, as lists of ranges.

use std::ops::Range;

/// The same bytes, as ranges that are in order and apart.
pub fn joined(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    ranges
}

/// Whether any of `ranges`, whose ends are in order, shares a byte with `range`.
pub fn overlaps(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    let first = ranges.partition_point(|it| it.end <= range.start);
    ranges.get(first).is_some_and(|it| it.start < range.end)
}
