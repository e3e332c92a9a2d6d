//! Comparing two states of one release. A side that does not render is never taken for an empty one.

use crate::examination::{Examination, move_to_users_files};
use crate::target::{View, reason};
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_lint::compare;
use helmloupe_lint::finding::Finding;
use helmloupe_project::{Problem, Project, Release};
use helmloupe_report::{ChangeKind, Comparison, Mask, ShownDocument, Status, Target};
use helmloupe_text::{SourceFile, cores};

/// `None` where the release does not exist.
pub type Side<'a> = Option<(&'a Release, Examination)>;

pub struct Pair<'a> {
    pub project: &'a Project,
    pub view: View,
    /// Whether the run is about this release alone, and so has failed if it cannot compare it.
    pub is_alone: bool,
}

impl Pair<'_> {
    pub fn compare<'r>(
        &self,
        before: impl FnOnce() -> Side<'r> + Send,
        after: impl FnOnce() -> Side<'r> + Send,
    ) -> Option<Target> {
        cores::engage();
        let (before, after) = cores::join(before, after);
        let (release, shown) = after.as_ref().or(before.as_ref())?;
        let [was, is] = [&before, &after].map(|side| side.as_ref().map(|(_, it)| it));
        let nothing = shown.analysis.as_ref().map(|it| {
            Analysis::of(it.input.with_subject(Subject::Manifests(SourceFile::new("", ""))))
        });
        let [old, new] = [was, is].map(|side| side.map_or(nothing.as_ref(), |it| it.judged()));
        let mask = match (old.or(was.and_then(|it| it.analysis.as_ref())), new) {
            (Some(old), Some(new)) => Mask::of_both(old, new, self.view.shows_secrets),
            _ => self.view.mask_for(release, shown.analysis.as_ref()),
        };
        let mut target = shown.target(self.project, release, &mask);
        let is_new = |it: &Finding| {
            was.is_none_or(|was| was.findings.iter().all(|old| old.message != it.message))
        };
        let stands = is.is_some_and(|it| it.obstacle.is_some());
        let own = is.iter().flat_map(|it| &it.findings).filter(|it| stands || is_new(it));
        let mut findings = self.project.policy().apply(own.cloned().collect()).findings;
        match (old, new) {
            (Some(old), Some(new)) => {
                let compared = compare::compare(old, new, self.project.policy());
                if self.view.shows_output {
                    target.output = ShownDocument::all_in(new, &compared.new, self.is_alone, &mask);
                }
                if old.renders() && new.renders() {
                    target.comparison = Some(Comparison::of(&compared, &mask));
                }
                findings.extend(compared.new);
            }
            (None, Some(new)) => findings.extend(self.project.policy().check(new)),
            _ => {}
        }
        if target.comparison.is_none() && target.status != Status::Failed {
            target = self.not_compared(target, [was, is], &mut findings, &mask);
        }
        move_to_users_files(release, shown.analysis.as_ref(), &mut findings);
        let version = |it: &Examination| {
            Some(it.analysis.as_ref()?.input.chart()?.metadata().version.clone())
        };
        target.version_before =
            was.and_then(version).filter(|it| Some(it) != target.version.as_ref());
        if !self.is_alone {
            let differs = target.comparison.as_ref().is_some_and(|it| !it.changes.is_empty());
            target.change = match (was, is) {
                (None, _) => Some(ChangeKind::Added),
                (_, None) => Some(ChangeKind::Removed),
                _ => (differs || target.version_before.is_some()).then_some(ChangeKind::Changed),
            };
        }
        Some(target.with_findings(&findings, &mask))
    }

    fn not_compared(
        &self,
        target: Target,
        [was, is]: [Option<&Examination>; 2],
        findings: &mut Vec<Finding>,
        mask: &Mask<'_>,
    ) -> Target {
        let broken = [("after", is), ("before", was)].into_iter();
        let Some((which, why)) =
            broken.filter_map(|(which, it)| Some((which, refusal(it?)?))).next()
        else {
            return target;
        };
        let said = format!(
            "nothing is compared, as the state {which} does not render: {}",
            reason(&why.message, why.span.as_ref(), mask)
        );
        // Without a finding to fail the run, it must not pass as if nothing had changed.
        let is_silenced = || {
            self.project.policy().apply(vec![why.finding()]).findings.iter().all(|it| !it.is_loud())
        };
        if (which == "after" && findings.iter().any(Finding::is_loud)) || is_silenced() {
            return target.with_status(Status::NotChecked, said);
        } else if self.is_alone {
            return target.with_status(Status::Failed, said);
        }
        // A change that makes a broken release render again is not to be turned away.
        let is_cured = which == "before"
            && was.is_some_and(|it| {
                it.obstacle.as_ref().is_none_or(|it| it.status == Status::Checked)
            });
        if !is_cured {
            let problem = Problem::not_checked(said.as_str(), None);
            findings.extend(self.project.policy().apply(vec![problem.finding()]).findings);
        }
        target.with_status(Status::NotChecked, said)
    }
}

/// Why one state does not render, if it does not.
pub fn refusal(state: &Examination) -> Option<Problem> {
    if let Some(obstacle) = &state.obstacle {
        return Some(obstacle.problem.clone());
    }
    let analysis = state.analysis.as_ref()?;
    let mut errors = analysis.rendered.iter().flat_map(|rendered| rendered.refusals());
    errors.next().map(|error| Problem::refused(error.message, error.span)).or_else(|| {
        analysis.manifests().find_map(|(_, manifest)| {
            let error = manifest.reading.error.as_ref()?;
            Some(Problem::refused(
                error.message.clone(),
                manifest.text.written_at(error.range.clone()),
            ))
        })
    })
}

pub fn in_state_before(problem: Problem) -> Problem {
    Problem { message: helmloupe_text::text!["the state before: ", problem.message], ..problem }
}
