//! What a rule does.

use crate::edits::{Fault, Proposal};
use crate::finding::Report;
use helmloupe_analysis::Analysis;

pub trait Rule: Sync {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>);

    /// The edits that may fix one of its findings, the likeliest first. A proof shows that an edit
    /// does no harm, but not that it is what the user meant: a guess belongs in the finding's help.
    fn fixes(&self, _: Fault<'_>) -> Option<Vec<Proposal>> {
        None
    }

    /// Whether it often renders again, and so takes long enough to be started first.
    fn experiments(&self) -> bool {
        false
    }
}
