//! Work that nobody asked for: checking the listed releases, keeping a probe up to date, and
//! looking for the fix of the finding at hand.

use rustc_hash::FxHashMap;

use crate::task::Offer;
use helmloupe_text::ValuePath;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Check(usize),
    Probe,
    Fix(usize),
}

#[derive(Default)]
pub struct Background {
    pub under_way: Option<Work>,
    /// The value whose probe has findings in the list.
    pub probed: Option<ValuePath>,
    pub is_probe_due: bool,
    /// By the finding's place in the list. `None` where there is no fix.
    pub offers: FxHashMap<usize, Option<Offer>>,
    /// The finding whose fix is to be shown as soon as it is known.
    pub awaited: Option<usize>,
}

impl Background {
    /// The findings are about to change.
    pub fn forget(&mut self) {
        (self.under_way, self.awaited, self.is_probe_due) = (None, None, true);
        self.offers.clear();
    }
}
