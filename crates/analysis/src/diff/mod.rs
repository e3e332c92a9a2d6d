//! The semantic diff of two states: what changes, what caused it, and what restarts.
//!
//! Resources are paired by identity and list items by their keys, and a string that is a config is
//! compared as its consumer reads it. A state compared with itself has no changes.

mod cause;
mod change;
mod churn;
mod conceal;
mod configs;
mod defaults;
mod edits;
mod keys;
mod likeness;
mod lists;
mod matching;
mod object;
mod pairing;
mod restarts;
#[cfg(test)]
mod tests;
mod trail;
mod unstable;
mod walk;

pub use cause::presumed as presumed_cause;
pub use change::{Cause, Change, Kind, Weight};
pub use churn::Churn;
pub use conceal::{Concealer, Hidden};
pub use edits::Edit;
pub use matching::Matching;
pub use object::Object;
pub use pairing::{Pair, pairs};
pub use restarts::{Delivery, Restart, Way, deliveries, waits};
pub use trail::{Step, Trail};
pub use unstable::stable_parts;

use super::Analysis;
use helmloupe_text::cores;

pub struct Diff<'a> {
    pub before: &'a Analysis,
    pub after: &'a Analysis,
    /// Every resource of either state. There are none unless both states render.
    pub pairs: Vec<Pair<'a>>,
    pub edits: Vec<Edit>,
    /// Of the state after.
    pub churn: Vec<Churn>,
    pub restarts: Vec<Restart>,
}

impl<'a> Diff<'a> {
    pub fn of(before: &'a Analysis, after: &'a Analysis) -> Self {
        let (mut pairs, mut edits, mut churn) = (Vec::new(), Vec::new(), Vec::new());
        if before.renders() && after.renders() {
            pairs = self::pairs(&Object::all_of(before), &Object::all_of(after));
            edits = edits::between(before, after);
            let explain = || cause::explain(&mut pairs, &mut edits, before, after);
            churn = cores::join(explain, || churn::churn(after)).1;
        }
        let restarts = restarts::restarts(&pairs, &churn);
        Self { before, after, pairs, edits, churn, restarts }
    }

    /// Each change with its resource.
    pub fn changes(&self) -> impl Iterator<Item = (&Pair<'a>, &Change)> {
        self.pairs.iter().flat_map(|pair| pair.changes.iter().map(move |change| (pair, change)))
    }

    /// What every upgrade made anew in the state before. This takes a render.
    pub fn churn_before(&self) -> Vec<Churn> {
        churn::churn(self.before)
    }
}
