//! Sets of bytes, as lists of ranges.

use std::ops::Range;
use std::sync::OnceLock;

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

/// Those of `ranges`, which are in order and apart, that share a byte or an end with `part`.
pub fn touching<'a>(ranges: &'a [Range<usize>], part: &Range<usize>) -> &'a [Range<usize>] {
    let later = &ranges[ranges.partition_point(|it| it.end < part.start)..];
    &later[..later.partition_point(|it| it.start <= part.end)]
}

/// Ranges in a long text, of which each section is searched when it is first asked about.
pub struct LazyRanges {
    known: Vec<Range<usize>>,
    sections: Vec<Section>,
}

/// Where it lies, and what was found in it.
type Section = (Range<usize>, OnceLock<Vec<Range<usize>>>);

impl LazyRanges {
    /// The sections are in order.
    pub fn new(known: Vec<Range<usize>>, sections: impl IntoIterator<Item = Range<usize>>) -> Self {
        let sections = sections.into_iter().map(|it| (it, OnceLock::new())).collect();
        Self { known: joined(known), sections }
    }

    /// Those that touch `part`, in order and apart.
    pub fn near(
        &self,
        part: &Range<usize>,
        search: impl Fn(Range<usize>) -> Vec<Range<usize>>,
    ) -> Vec<Range<usize>> {
        let mut near = touching(&self.known, part).to_vec();
        let later = &self.sections[self.sections.partition_point(|it| it.0.end < part.start)..];
        for (section, found) in later.iter().take_while(|it| it.0.start <= part.end) {
            let found = found.get_or_init(|| joined(search(section.clone())));
            near.extend_from_slice(touching(found, part));
        }
        joined(near)
    }
}
