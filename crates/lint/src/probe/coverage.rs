//! How much of a chart a probe has covered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trial::Standing;
use helmloupe_text::{Span, ValuePath};

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The string values that reach the output.
    pub values: usize,
    /// Those that were rendered with each of their awkward values.
    pub probed: usize,
    /// Those that have no realistic value that could be misread where they land.
    pub safe: usize,
    pub renders: usize,
    pub budget: usize,
    /// The template lines under suspicion for which no render was left.
    pub unconfirmed: usize,
    /// The blocks that were reached: `if`, `with` and `range`.
    pub branches: usize,
    /// Those of them whose body or `else` never ran.
    pub unreached: Vec<Span>,
}

impl Coverage {
    pub(super) fn of_values(
        all: &FxHashMap<ValuePath, Standing>,
        unfinished: &[ValuePath],
    ) -> Self {
        let unfinished: FxHashSet<_> = unfinished.iter().collect();
        let with = |wanted| all.iter().filter(move |(_, standing)| **standing == wanted);
        Self {
            values: all.len(),
            probed: with(Standing::ToProbe).filter(|(path, _)| !unfinished.contains(path)).count(),
            safe: with(Standing::Safe).count(),
            ..Self::default()
        }
    }
}
