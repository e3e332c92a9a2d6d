//! What goes wrong between two states, though each may be sound by itself.
//!
//! In the examples of these rules `before.yaml` is given with `--before-values`.

mod differs_every_upgrade;
mod immutable_field;
mod no_effect;
mod no_restart;
mod old_value_lingers;
mod ports;
mod storage_replaced;
mod superseded;

pub use differs_every_upgrade::DiffersEveryUpgrade;
pub use no_effect::NoEffect;

use crate::finding::{Draft, Page, Report, Severity};
use helmloupe_analysis::diff::{Change, Diff, Pair};
use helmloupe_text::Text;

pub trait ChangeRule: Sync {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>);
}

/// The rules that only `diff` runs.
pub const CHANGE_RULES: &[(&Page, &dyn ChangeRule)] = registry![
    immutable_field::ImmutableField,
    storage_replaced::StorageReplaced,
    old_value_lingers::OldValueLingers,
    no_restart::NoRestart,
    differs_every_upgrade::DiffersEveryUpgrade,
    NoEffect,
];

/// A finding about one change, placed at its cause.
fn at_cause<'r>(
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
