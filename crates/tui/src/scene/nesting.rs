//! Finding the bytes of a config in the configs around it.

use std::ops::Range;

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_text::Run;

/// A config, then the one around it, and so on to its manifest.
pub fn ancestors(analysis: &Analysis, config: ConfigId) -> impl Iterator<Item = ConfigId> {
    let known = (config < analysis.configs.len()).then_some(config);
    std::iter::successors(known, |config| analysis.configs[*config].parent)
}

pub fn manifest_of(analysis: &Analysis, config: ConfigId) -> ConfigId {
    ancestors(analysis, config).last().unwrap_or_default()
}

/// Where ranges of `inner` are spelt in `outer`, which must be around it. Bytes inside base64 have
/// no place of their own, so they get the whole scalar if `must_show`, and otherwise nothing.
pub fn projected(
    analysis: &Analysis,
    inner: ConfigId,
    outer: ConfigId,
    ranges: Vec<Range<usize>>,
    must_show: bool,
) -> Vec<Range<usize>> {
    let way = ancestors(analysis, inner).take_while(|config| *config != outer);
    way.fold(ranges, |ranges, config| in_parent(analysis, config, &ranges, must_show))
}

/// Decoding keeps origins, so a byte is found again by its origin and its offset in that.
fn in_parent(
    analysis: &Analysis,
    config: ConfigId,
    ranges: &[Range<usize>],
    must_show: bool,
) -> Vec<Range<usize>> {
    let child = &analysis.configs[config];
    let (Some(parent), Some(holder), [_, ..]) = (child.parent, &child.holder, ranges) else {
        return Vec::new();
    };
    let key = |run: &Run, at: usize| (run.origin.id(), run.offset_of(at));
    let mut spelt = Vec::from_iter(analysis.configs[parent].text.runs_in(holder.range()));
    spelt.sort_by_key(|run| key(run, run.range().end));
    let mut found = Vec::new();
    for range in ranges {
        for run in child.text.runs_in(range.clone()) {
            let (from, to) = (key(run, range.start), key(run, range.end.min(run.range().end)));
            let after = &spelt[spelt.partition_point(|it| key(it, it.range().end) <= from)..];
            for outer in after.iter().take_while(|it| key(it, 0) < to) {
                let place = |offset: usize| {
                    outer
                        .range()
                        .end
                        .min(outer.range().start + offset.saturating_sub(outer.offset_of(0)))
                };
                found.push(place(from.1)..place(to.1));
            }
        }
    }
    if found.is_empty() && must_show {
        found.push(holder.range());
    }
    found.sort_by_key(|range| range.start);
    found
}
