//! Rendering a suspect by itself, with as few other changes as it needs.

use super::budget::Budget;
use super::change::Change;
use super::harm;
use super::scenario::{Scenario, remedy};
use super::screen::{Suspect, is_about};
use super::trial::Trial;
use crate::check::check_rules;
use crate::finding::Finding;
use crate::rules::latent;
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::ErrorKind;

/// How many required values are filled in, one after another.
const MOST_REQUIRED: usize = 6;

/// A note may name this many switches, even if it does not need them all.
const FEW_CHANGES: usize = 3;

/// A render that shows a fault.
pub struct Evidence {
    pub analysis: Analysis,
    /// Besides the trial's own.
    pub changes: Vec<Change>,
    pub findings: Vec<Finding>,
}

impl Evidence {
    /// The errors that keep Helm from showing the fault.
    fn obstacles(&self, trial: &Trial) -> usize {
        let explains = |span| self.findings.iter().any(|it| is_about(it, trial) && it.span == span);
        let errors = harm::errors(&self.analysis).iter();
        let errors = errors.filter(|it| it.kind != ErrorKind::Failed || !explains(it.span.clone()));
        let broken = self.analysis.manifests().filter(|(id, manifest)| {
            let marks = |it: &Finding| it.marks.iter().any(|mark| mark.config == *id);
            manifest.reading.error.is_some() && !self.findings.iter().any(marks)
        });
        errors.count() + broken.count()
    }
}

/// Evidence for a suspect, in a render that nothing else keeps Helm from making.
pub fn confirm(
    given: &Analysis,
    scenario: &Scenario<'_>,
    suspect: &Suspect,
    budget: &mut Budget<'_>,
) -> Option<Evidence> {
    let trial = &suspect.trial;
    let places: Vec<_> = suspect.places().cloned().collect();
    let likely = scenario.needed_for(&trial.path, &places);
    let mut attempt = Attempt { given, suspect, budget };
    let mut evidence = attempt.meeting_requirements(likely);
    if suspect.may_warn {
        let all =
            || scenario.changes.iter().filter(|(path, _)| *path != trial.path).cloned().collect();
        evidence = evidence.or_else(|| attempt.with(scenario.analysis(), all()));
    }
    let is_worth_shrinking = |it: &Evidence| suspect.may_warn || it.changes.len() > FEW_CHANGES;
    let evidence = evidence.map(|it| if is_worth_shrinking(&it) { attempt.shrunk(it) } else { it });
    evidence.filter(|evidence| evidence.obstacles(trial) == 0)
}

struct Attempt<'a, 'b> {
    given: &'a Analysis,
    suspect: &'a Suspect,
    budget: &'a mut Budget<'b>,
}

impl Attempt<'_, '_> {
    fn render(&mut self, near: &Analysis, changes: Vec<Change>) -> Option<Evidence> {
        let trial = &self.suspect.trial;
        let all: Vec<_> = changes.iter().cloned().chain([trial.change()]).collect();
        let analysis = self.budget.render_after(near, self.given, &all)?;
        let mut findings = check_rules(&analysis, |page| latent::is_cause(page, trial.is_falsy()));
        findings.retain(|finding| is_about(finding, trial));
        Some(Evidence { analysis, changes, findings })
    }

    fn shows_fault(&self, evidence: &Evidence) -> bool {
        let is_at_site =
            |it: &Finding| self.suspect.places().any(|at| it.span.as_ref() == Some(at));
        evidence.findings.iter().any(|it| !self.suspect.may_warn || is_at_site(it))
    }

    fn with(&mut self, near: &Analysis, changes: Vec<Change>) -> Option<Evidence> {
        self.render(near, changes).filter(|evidence| self.shows_fault(evidence))
    }

    /// [`with`](Self::with) these changes, and the values that the chart then requires.
    fn meeting_requirements(&mut self, mut changes: Vec<Change>) -> Option<Evidence> {
        let mut last = None;
        for _ in 0..MOST_REQUIRED {
            let evidence = self.render(last.as_ref().unwrap_or(self.given), changes.clone())?;
            for error in harm::errors(&evidence.analysis) {
                let is_new = |(path, _): &Change| {
                    *path != self.suspect.trial.path && changes.iter().all(|(it, _)| it != path)
                };
                changes.extend(remedy(&evidence.analysis, error).filter(is_new));
            }
            if changes.len() == evidence.changes.len() {
                return self.shows_fault(&evidence).then_some(evidence);
            }
            last = Some(evidence.analysis);
        }
        None
    }

    /// Leaves out halves of the changes, then quarters and so on, as long as the fault stays.
    fn shrunk(&mut self, mut best: Evidence) -> Evidence {
        let trial = &self.suspect.trial;
        let mut size = best.changes.len().div_ceil(2);
        while size > 0 && self.budget.left() > 0 {
            let mut start = 0;
            while start < best.changes.len() {
                let mut fewer = best.changes.clone();
                fewer.drain(start..(start + size).min(fewer.len()));
                let near =
                    if 2 * fewer.len() > best.changes.len() { &best.analysis } else { self.given };
                match self
                    .with(near, fewer)
                    .filter(|it| it.obstacles(trial) <= best.obstacles(trial))
                {
                    Some(better) => best = better,
                    None => start += size,
                }
            }
            size = if size == 1 { 0 } else { size.min(best.changes.len()).div_ceil(2) };
        }
        best
    }
}
