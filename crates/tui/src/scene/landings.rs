//! Where values land in the output, and where something else stands in for one.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Branch, Spot, ancestors};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_text::{Origin, Role, ValuePath, overlaps};

/// Bytes that a value decided, in the innermost listed config that holds them.
#[derive(Clone)]
pub struct Landing {
    pub config: ConfigId,
    pub range: Range<usize>,
    pub origin: Origin,
}

impl Landing {
    pub fn spot(&self) -> Spot {
        Spot { config: self.config, at: self.range.start }
    }

    /// Whether it is a digest or the like, and not the value or its stand-in.
    pub fn is_derived(&self) -> bool {
        !self.origin.carries_value() && !self.origin.is_fallback()
    }
}

/// Every place where something stands in for one value.
pub struct Fallback {
    pub passed_over: ValuePath,
    /// Never empty.
    pub landings: Vec<Landing>,
}

pub(super) fn of(analysis: &Analysis, outline: &[Branch]) -> Vec<Landing> {
    let mut taken: Vec<Vec<Range<usize>>> = vec![Vec::new(); analysis.configs.len()];
    for config in outline.iter().flat_map(|branch| ancestors(analysis, branch.config)) {
        let config = &analysis.configs[config];
        if let Some((parent, holder)) = config.parent.zip(config.holder.as_ref()) {
            taken[parent].push(holder.range());
        }
    }
    let mut landings: Vec<Landing> = Vec::new();
    for &Branch { config, .. } in outline {
        let taken = &mut taken[config];
        taken.sort_by_key(|range| range.start);
        let runs = analysis.configs[config].text.runs().iter().filter(|run| matters(&run.origin));
        for run in runs.filter(|run| !overlaps(taken, &run.range())) {
            match landings.last_mut().filter(|it| it.config == config && it.origin == run.origin) {
                Some(last) => last.range.end = run.range().end,
                None => landings.push(Landing {
                    config,
                    range: run.range(),
                    origin: run.origin.clone(),
                }),
            }
        }
    }
    landings
}

fn matters(origin: &Origin) -> bool {
    match origin.value() {
        _ if origin.is_fallback() => true,
        Some(value) => value.role != Role::Key,
        None => {
            let mut depends_on_value = false;
            origin.each_source(&mut |source| depends_on_value |= source.carries_value());
            depends_on_value
        }
    }
}

/// In the order of their paths.
pub(super) fn fallbacks(landings: &[Landing]) -> Vec<Fallback> {
    let mut by_path: IndexMap<&ValuePath, Vec<Landing>, FxBuildHasher> = IndexMap::default();
    for landing in landings {
        for path in landing.origin.passed_over().filter_map(Origin::path) {
            let known = by_path.entry(path).or_default();
            match known
                .last_mut()
                .filter(|it| (it.config, it.range.end) == (landing.config, landing.range.start))
            {
                Some(last) => last.range.end = landing.range.end,
                None => known.push(landing.clone()),
            }
        }
    }
    by_path.sort_by_cached_key(|path, _| path.to_string());
    let fallback =
        |(path, landings): (&ValuePath, _)| Fallback { passed_over: path.clone(), landings };
    by_path.into_iter().map(fallback).collect()
}
