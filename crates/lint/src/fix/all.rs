//! `--fix`: making every proven fix in memory, each on top of those before it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::files::EditedFiles;
use super::proof::{Proven, Prover, is_same_place};
use super::releases::{Objection, Releases, State};
use super::together::{self, Batch, Candidate, Due};
use crate::finding::Finding;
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
    let mut run =
        Run { state: State::of(releases), fixes: Fixes::default(), changed: selected.clone() };
    for _ in 0..MOST_PASSES {
        let batch =
            Vec::from_iter(std::mem::take(&mut run.changed).intersection(&selected).copied());
        run.fixes.blocked.retain(|it| batch.binary_search(&it.release).is_err());
        let found = cores::map_long(&batch, |release| loud_findings(&run.state, *release));
        let due = batch.into_iter().zip(found);
        run.pass(&Vec::from_iter(
            due.flat_map(|(release, all)| all.into_iter().map(move |it| (release, it))),
        ));
    }
    Fixes { files: run.state.files, ..run.fixes }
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

struct Run<'a> {
    state: State<'a>,
    fixes: Fixes,
    /// The releases that have changed since their findings were taken.
    changed: BTreeSet<usize>,
}

impl Run<'_> {
    /// Once the first choice of fix has suited one finding, it is tried for all the rest of its kind.
    fn pass(&mut self, due: &[Due]) {
        let mut kinds = together::kinds(&self.state, due);
        let mut is_open = vec![true; due.len()];
        for (at, (release, finding)) in due.iter().enumerate() {
            if is_open[at]
                && self.fix_one(*release, finding) == Some(true)
                && let Some(kind) = kinds.iter().position(|it| it.binary_search(&at).is_ok())
            {
                let kind = kinds.swap_remove(kind);
                let rest = &kind[kind.partition_point(|it| *it <= at)..];
                rest.iter().for_each(|at| is_open[*at] = false);
                self.fix_many(due, rest).into_iter().for_each(|at| is_open[at] = true);
            }
        }
    }

    /// Tells whether the fix was the first choice, if there was one.
    fn fix_one(&mut self, release: usize, finding: &Finding) -> Option<bool> {
        let secrets = Arc::clone(self.state.analysis(release)?.secrets());
        let (blocker, mut finding) = (Cell::new(None), finding.clone());
        let Some(Proven { fix, is_first_choice }) =
            current_fix(&self.state, release, &finding, &blocker)
        else {
            self.fixes.blocked.extend(blocker.get().map(|by| Blocked { release, finding, by }));
            return None;
        };
        self.changed.extend(self.state.apply(&EditedFiles::of(&fix.edits)?)?);
        finding.fix = Some(fix);
        self.fixes.fixed.push(Fixed { release, finding, secrets });
        Some(is_first_choice)
    }

    /// If they do not hold together, each half is tried. Gives those that are left to try one by one.
    fn fix_many(&mut self, due: &[Due], positions: &[usize]) -> Vec<usize> {
        if positions.len() < together::FEWEST {
            return positions.into();
        }
        let batch = together::prove(&self.state, due, positions);
        let Some(Batch { proven, files, waiting }) = batch else {
            let (first, second) = positions.split_at(positions.len() / 2);
            return [first, second].map(|half| self.fix_many(due, half)).concat();
        };
        if proven.is_empty() {
            return waiting;
        }
        let fixed = |candidate: Candidate| {
            let release = due[candidate.at].0;
            let secrets = Arc::clone(self.state.analysis(release)?.secrets());
            Some(Fixed { release, finding: candidate.into_fixed(), secrets })
        };
        let fixed = Vec::from_iter(proven.into_iter().filter_map(fixed));
        let Some(changed) = self.state.apply(&files) else { return positions.into() };
        self.changed.extend(changed);
        self.fixes.fixed.extend(fixed);
        self.fix_many(due, &waiting)
    }
}

/// The fix of a finding that was made before the latest fixes. If those moved it to another line,
/// it waits for the next pass.
fn current_fix(
    state: &State<'_>,
    release: usize,
    earlier: &Finding,
    blocker: &Cell<Option<usize>>,
) -> Option<Proven> {
    let analysis = state.analysis(release)?;
    let reload = |more: &EditedFiles| state.load_with(release, more);
    let prover = Prover::new(&analysis, &reload);
    let is_it = |it: &&Finding| it.page == earlier.page && is_same_place(it, earlier);
    let finding = match earlier.counterexample {
        Some(_) => earlier,
        None => prover.findings().iter().find(is_it)?,
    };
    prover.fix(finding, &|trial| {
        let objection = state.objection(&[release], trial);
        if let Some(Objection::From(other)) = objection {
            blocker.set(blocker.get().or(Some(other)));
        }
        objection.is_none()
    })
}
