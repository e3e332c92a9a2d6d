//! What a rule about a change does.

use crate::finding::{Draft, Report, Severity};
use helmloupe_analysis::diff::{Change, Diff, Pair};
use helmloupe_text::Text;

pub trait ChangeRule: Sync {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>);
}

/// A finding about one change, placed at its cause.
pub fn at_cause<'r>(
    report: &'r mut Report<'_>,
    severity: Severity,
    (pair, change): (&Pair<'_>, &Change),
    message: impl Into<Text>,
) -> Draft<'r> {
    let draft = report.add(severity, change.cause.span.clone(), message);
    draft.finding.value = change.cause.value.clone();
    draft.finding.resource = Some(pair.title().to_owned());
    draft.finding.setting = (!change.trail.is_empty()).then(|| change.trail.text());
    draft.related(change.written_at(), "written here")
}
