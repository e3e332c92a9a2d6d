//! `--fix`: making every proven fix in memory, each on top of those before it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::files::EditedFiles;
use super::proof::{Prover, is_same_place};
use super::releases::{Objection, Releases, State};
use crate::finding::{Finding, Fix};
use helmloupe_analysis::Secrets;
use helmloupe_text::cores;

/// One fix can bring the next fault to light, but not for ever.
const MOST_PASSES: usize = 16;

#[derive(Default)]
pub struct Fixes {
    pub fixed: Vec<Fixed>,
    pub blocked: Vec<Blocked>,
    /// Not yet saved.
    pub files: EditedFiles,
}

pub struct Fixed {
    pub release: usize,
    pub finding: Finding,
    /// What must be masked in it, in the files as they then were.
    pub secrets: Arc<Secrets>,
}

/// A finding whose fix suits its own release, and is not proven for another.
pub struct Blocked {
    pub release: usize,
    pub finding: Finding,
    pub by: usize,
}

/// Fixes the errors and warnings of the `selected` releases, until nothing more can be fixed.
pub fn fix_all(releases: &dyn Releases, selected: &[usize]) -> Fixes {
    let selected = BTreeSet::from_iter(selected.iter().copied());
    let (mut state, mut fixes) = (State::of(releases), Fixes::default());
    let mut due = selected.clone();
    for _ in 0..MOST_PASSES {
        let batch = Vec::from_iter(std::mem::take(&mut due));
        fixes.blocked.retain(|it| !batch.contains(&it.release));
        let found = cores::map_long(&batch, |release| loud_findings(&state, *release));
        for (release, findings) in batch.into_iter().zip(found) {
            for finding in findings {
                let changed = fixes.attempt(&mut state, release, finding);
                due.extend(changed.into_iter().flatten().filter(|it| selected.contains(it)));
            }
        }
    }
    Fixes { files: state.files, ..fixes }
}

fn loud_findings(state: &State<'_>, release: usize) -> Vec<Finding> {
    let Some(analysis) = state.analysis(release) else { return Vec::new() };
    let mut findings = state.releases.findings(release, &analysis);
    findings.retain(Finding::is_loud);
    if findings.is_empty() {
        state.forget(release);
    }
    findings
}

impl Fixes {
    /// Tells which releases the fix changed, if there was one.
    fn attempt(
        &mut self,
        state: &mut State<'_>,
        release: usize,
        finding: Finding,
    ) -> Option<Vec<usize>> {
        let secrets = Arc::clone(state.analysis(release)?.secrets());
        let blocker = Cell::new(None);
        let Some(fix) = current_fix(state, release, &finding, &blocker) else {
            self.blocked.extend(blocker.get().map(|by| Blocked { release, finding, by }));
            return None;
        };
        let changed = state.apply(&EditedFiles::of(&fix.edits)?)?;
        let finding = Finding { fix: Some(fix), ..finding };
        self.fixed.push(Fixed { release, finding, secrets });
        Some(changed)
    }
}

/// The fix of a finding that was made before the latest fixes. If those moved it to another line,
/// it waits for the next pass.
fn current_fix(
    state: &State<'_>,
    release: usize,
    earlier: &Finding,
    blocker: &Cell<Option<usize>>,
) -> Option<Fix> {
    let analysis = state.analysis(release)?;
    let reload = |more: &EditedFiles| state.load_with(release, more);
    let prover = Prover::new(&analysis, &reload);
    let is_it = |it: &&Finding| it.page == earlier.page && is_same_place(it, earlier);
    let finding = match earlier.counterexample {
        Some(_) => earlier,
        None => prover.findings().iter().find(is_it)?,
    };
    prover.fix(finding, &|trial| {
        let objection = state.objection(release, trial);
        if let Some(Objection::From(other)) = objection {
            blocker.set(blocker.get().or(Some(other)));
        }
        objection.is_none()
    })
}
