//! Narrowing a run to a change or a shard. Narrowed to a change, it fails whenever the whole run
//! newly would.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Plan;
use super::options::{Options, Shard};
use super::pass::{Outcome, Pass};
use crate::selection::select;
use crate::snapshot::Snapshots;
use helmloupe_lint::finding::Severity;
use helmloupe_project::{Access, Changes, Project, Release};
use helmloupe_report::ShownFinding;

pub struct Narrowing<'a> {
    pub options: &'a Options<'a>,
    pub snapshots: &'a Snapshots,
    pub baseline: Option<&'a Path>,
}

impl Narrowing<'_> {
    pub fn is_narrow(&self) -> bool {
        self.options.changes.is_some() || self.options.shard.is_some()
    }

    /// Takes out the releases that this run does not check, and returns them.
    pub fn apply(&self, project: &Project, releases: &mut Vec<Release>) -> Vec<Release> {
        let mut left_out = Vec::new();
        if let Some(changes) = &self.options.changes {
            let mut touched = self.touched(project, changes, releases).into_iter();
            left_out.extend(releases.extract_if(.., |_| touched.next() == Some(false)));
        }
        if let Some(Shard { index, count }) = self.options.shard {
            // A chart's environments stay together, since they share the work of loading it.
            let (mut group, mut last) = (0, None);
            left_out.extend(releases.extract_if(.., |release| {
                let chart = (!release.is_deployed()).then(|| release.path());
                group += usize::from(chart.is_none() || chart != last);
                last = chart;
                (group - 1) % count != index - 1
            }));
        }
        left_out
    }

    fn touched(&self, project: &Project, changes: &Changes, releases: &[Release]) -> Vec<bool> {
        // What git ignores decides what a search finds.
        if changes.has_file_named(".gitignore")
            || self.baseline.is_some_and(|path| changes.touch(path, Access::Found))
        {
            return vec![true; releases.len()];
        }
        let has_new_snapshot = |release: &Release| {
            self.snapshots.folders_of(release).iter().any(|it| changes.touch(it, Access::Missing))
        };
        let all = releases.iter().zip(project.reads_of(releases));
        all.map(|(release, reads)| changes.affect(&reads) || has_new_snapshot(release)).collect()
    }

    /// A change can break a release that it does not touch: by taking away an object that the
    /// release refers to, or the last use of a shared key or an ignore. Where that may be, the rest
    /// is checked too, for the findings that it did not have before. Tells whether the run has then
    /// seen every release.
    pub fn widen(&self, pass: &Pass<'_>, plan: &Plan, outcomes: &mut Vec<Outcome>) -> bool {
        let Some(changes) = &self.options.changes else { return false };
        let Some(base) = changes.base().filter(|_| !plan.untouched.is_empty()) else {
            return false;
        };
        let may_lose_ignore = plan.covers_all
            && (!pass.project.policy().ignores.is_empty()
                || outcomes.iter().any(|it| it.ignores.has_comments()));
        if (plan.survey.is_empty() && !may_lose_ignore && !changes.has_deletion())
            || self.options.shard.is_some_and(|it| it.index > 1)
        {
            return false;
        }
        let past = pass.project.as_of(Path::new("."), base).ok();
        let past = past.and_then(|past| Some((select(&past, pass.inputs).ok()?, past)));
        let check_before = |wanted: &dyn Fn(&Project, &[Release]) -> Vec<bool>| {
            let Some((survey, project)) = &past else { return Vec::new() };
            let chosen = survey.releases.iter().zip(wanted(project, &survey.releases));
            let chosen: Vec<_> = chosen.filter(|it| it.1).map(|it| it.0.clone()).collect();
            Pass { project, survey, ..*pass }.run(&chosen)
        };
        if plan.survey.is_empty() && past.as_ref().is_some_and(|(survey, _)| survey.is_empty()) {
            let before = check_before(&|project, all| self.touched(project, changes, all));
            let idle = |all: &[Outcome]| super::ignores::state(all.iter().map(|it| &it.ignores));
            let ((needed_before, idle_before), (needed, idle_now)) =
                (idle(&before), idle(outcomes));
            if needed_before.is_subset(&needed) && idle_now.is_subset(&idle_before) {
                return false;
            }
        }
        let mut rest = pass.run(&plan.untouched);
        let is_loud = |finding: &ShownFinding| finding.severity > Severity::Note;
        let suspects = rest.iter().filter(|it| it.target.findings.iter().any(is_loud));
        let suspects: FxHashSet<_> = suspects.map(|it| it.target.identity.clone()).collect();
        let before = check_before(&|project, all| {
            all.iter().map(|it| suspects.contains(&project.identity(it))).collect()
        });
        let known = before.iter().flat_map(|it| {
            it.target.findings.iter().map(|finding| key(&it.target.identity, finding))
        });
        let known: FxHashSet<_> = known.collect();
        for Outcome { target, .. } in &mut rest {
            let identity = &target.identity;
            target.findings.retain(|it| is_loud(it) && !known.contains(&key(identity, it)));
            target.is_bystander = true;
        }
        outcomes.append(&mut rest);
        plan.covers_all
    }
}

/// The files of an untouched release are as they were, and so are its findings' lines.
fn key(identity: &str, finding: &ShownFinding) -> String {
    format!("{identity}\0{}\0{:?}\0{}", finding.rule, finding.place, finding.message)
}
