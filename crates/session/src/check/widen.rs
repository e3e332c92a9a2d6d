//! Checking the releases that a change does not touch, where it can break them all the same.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::narrow::Narrowing;
use super::pass::{CheckedRelease, Pass};
use super::plan::Plan;
use crate::selection::surveyed_by;
use helmloupe_lint::finding::Severity;
use helmloupe_project::{Changes, Project, Release, Survey};
use helmloupe_report::ShownFinding;

impl Narrowing<'_> {
    /// A change can break a release that it does not touch: by taking away an object that the
    /// release refers to, or the last use of a shared key or an ignore. Where that may be, the rest
    /// is checked too, for the findings that it did not have before. Tells whether the run has then
    /// seen every release.
    pub fn widen(&self, pass: &Pass<'_>, plan: &Plan, outcomes: &mut Vec<CheckedRelease>) -> bool {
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
        let past = state_at(base, pass);
        let check_before = |wanted: &dyn Fn(&Project, &[Release]) -> Vec<bool>| {
            let Some((survey, project)) = &past else { return Vec::new() };
            let chosen = survey.releases.iter().zip(wanted(project, &survey.releases));
            let chosen: Vec<_> = chosen.filter(|it| it.1).map(|it| it.0.clone()).collect();
            Pass { project, survey, ..*pass }.run(&chosen)
        };
        if plan.survey.is_empty() && past.as_ref().is_some_and(|(survey, _)| survey.is_empty()) {
            let before = check_before(&|project, all| self.touched(project, changes, all));
            let idle =
                |all: &[CheckedRelease]| super::ignores::state(all.iter().map(|it| &it.ignores));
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
        for CheckedRelease { target, .. } in &mut rest {
            let identity = &target.identity;
            target.findings.retain(|it| is_loud(it) && !known.contains(&key(identity, it)));
            target.is_bystander = true;
        }
        outcomes.append(&mut rest);
        plan.covers_all
    }
}

/// The releases of a revision. Only those are rendered that differ from the present ones.
fn state_at(revision: &str, pass: &Pass<'_>) -> Option<(Survey, Project)> {
    let past = pass.project.as_of(Path::new("."), revision).ok()?;
    // The run may have been told of only some of the files that differ.
    let changes = Arc::new(Changes::since(Path::new("."), revision).ok()?);
    let beside =
        |past: &Project, asked, others| past.survey_beside((pass.survey, &changes), asked, others);
    Some((surveyed_by(&past, past.list(pass.inputs).ok()?, beside).ok()?, past))
}

/// The files of an untouched release are as they were, and so are its findings' lines.
fn key(identity: &str, finding: &ShownFinding) -> String {
    format!("{identity}\0{}\0{:?}\0{}", finding.rule, finding.place, finding.message)
}
