//! What all formats share.

use helmloupe_lint::check::FailOn;
use helmloupe_lint::finding::Severity;

/// How much a report says, and how.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Whether notes and configs are listed, and not only counted.
    pub verbose: bool,
    pub colour: bool,
    pub fail_on: FailOn,
}

impl Look {
    /// Whatever fails the run is listed.
    pub(super) fn lists(self, severity: Severity) -> bool {
        self.verbose || severity > Severity::Note || self.fail_on.is_reached_by(severity)
    }
}
