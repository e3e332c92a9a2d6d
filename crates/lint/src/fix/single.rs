//! Fixes that are shown or offered one by one, each for the files as they are.

use super::files::EditedFiles;
use super::proof::Prover;
use super::releases::{Releases, State};
use super::witness::{Reload, Trial};
use crate::edits::Fault;
use crate::finding::{Finding, Fix};
use crate::rules;
use helmloupe_analysis::Analysis;
use helmloupe_text::cores;

/// Proofs take renders, and nobody reads more diffs than this. `--fix` has no such limit.
const MOST_SHOWN: usize = 32;

/// The fix of a finding of `analysis` or of its probe, proven for every release that reads the
/// edited files.
pub fn prove(
    releases: &dyn Releases,
    release: usize,
    analysis: &Analysis,
    finding: &Finding,
) -> Option<Fix> {
    let state = State::of(releases);
    let reload = |files: &EditedFiles| releases.load(release, files);
    let others_allow = |trial: &Trial<'_>| state.objection(&[release], trial).is_none();
    Some(Prover::new(analysis, &reload).fix(finding, &others_allow)?.fix)
}

/// Gives the errors and warnings the fixes that a report shows, proven for this release.
pub fn attach(analysis: &Analysis, findings: &mut [Finding], reload: &Reload<'_>) {
    let has_hope = |finding: &&mut Finding| {
        finding.is_loud()
            && (finding.counterexample.is_some()
                || !rules::proposals(Fault { analysis, finding }).is_empty())
    };
    let hopeful: Vec<_> = findings.iter_mut().filter(has_hope).take(MOST_SHOWN).collect();
    if !hopeful.is_empty() {
        let prover = Prover::new(analysis, reload);
        cores::map_long(hopeful, |finding| {
            finding.fix = prover.fix(finding, &|_| true).map(|it| it.fix)
        });
    }
}
