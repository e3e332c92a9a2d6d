//! What an edit does to one release, found by rendering with it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::apart;
use super::files::EditedFiles;
use super::readings::{self, Allowance, Blanks};
use crate::check::check;
use crate::edits::{Aim, Proposal, ValuesEdit};
use crate::finding::{Family, Finding, Mark, Page};
use crate::rules::UnusedValue;
use helmloupe_analysis::{Analysis, Input};
use helmloupe_helm::chart::Chart;
use helmloupe_text::{SourceFile, ValuePath};

/// Gives a release with some files edited. Only the project knows how a file reaches a release.
pub type Reload<'a> = dyn Fn(&EditedFiles) -> Option<Input> + Sync + 'a;

/// A finding, and a fix that is proposed for it.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub finding: &'a Finding,
    pub proposal: &'a Proposal,
}

/// One or more proposed fixes for findings of one rule, with the files as they leave them.
pub struct Trial<'a> {
    pub files: &'a EditedFiles,
    pub page: &'static Page,
    pub attempts: &'a [Attempt<'a>],
}

impl Trial<'_> {
    /// The paths that renames take out of the values.
    fn old_keys(&self) -> impl Iterator<Item = &ValuePath> {
        let is_rename =
            |it: &&Attempt<'_>| matches!(it.proposal.values_edit, ValuesEdit::Rename { .. });
        self.attempts
            .iter()
            .filter(is_rename)
            .filter_map(|it| Some(&it.finding.meant_key.as_ref()?.given))
    }
}

/// A render before the fix.
pub struct Witness<'a> {
    pub analysis: &'a Analysis,
    reload: &'a Reload<'a>,
    findings: OnceLock<Vec<Finding>>,
    /// The last edit that it was asked about, and what that gave. One proof asks several times.
    reloaded: Mutex<Option<(EditedFiles, Option<Input>)>>,
}

/// How the findings after an edit compare with those before.
struct Comparison<'a> {
    has_new: bool,
    gone: Vec<&'a Finding>,
}

impl<'a> Witness<'a> {
    pub fn of(analysis: &'a Analysis, reload: &'a Reload<'a>) -> Self {
        Self { analysis, reload, findings: OnceLock::new(), reloaded: Mutex::default() }
    }

    /// All of them, whatever the user chose to ignore.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| check(self.analysis))
    }

    pub fn input_with(&self, files: &EditedFiles) -> Option<Input> {
        let input = &self.analysis.input;
        // This keeps the parsed templates, and most trials edit one.
        match files.iter().all(|file| file.is_template_of(input)) {
            true => files.applied_to(input),
            false => self.reloaded_with(files),
        }
    }

    fn reloaded_with(&self, files: &EditedFiles) -> Option<Input> {
        let last = || self.reloaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, input)) = last().as_ref().filter(|(known, _)| known.is(files)) {
            return input.clone();
        }
        let input = (self.reload)(files);
        *last() = Some((files.clone(), input.clone()));
        input
    }

    fn after(&self, trial: &Trial<'_>) -> Option<Analysis> {
        let after = self.analysis.again(self.input_with(trial.files)?);
        // Of several edits, any may be the one that opens a block.
        let keeps_course = !matches!(trial.attempts, [only] if !only.proposal.keeps_course);
        let is_on_course = !keeps_course || course(&after).eq(course(self.analysis));
        (is_on_course && (after.renders() || !self.analysis.renders())).then_some(after)
    }

    /// The render after the edit, if the trial's findings are gone from it and nothing else is harmed.
    pub fn without_its_findings(&self, trial: &Trial<'_>) -> Option<Analysis> {
        let goals = Vec::from_iter(trial.attempts.iter().map(|it| it.finding));
        self.after(trial).filter(|after| {
            let keeps_the_rest = match trial.attempts {
                [only] => self.keeps_the_rest(after, trial.page, &only.proposal.aim),
                many => self.keeps_apart(after, many, &goals, Blanks::Differ),
            };
            keeps_the_rest && !self.compare(after, &goals).has_new
        })
    }

    /// Whether all is read exactly as before.
    pub fn is_unchanged_by(&self, trial: &Trial<'_>) -> bool {
        self.after(trial).is_some_and(|after| {
            readings::are_the_same(self.analysis, &after, Blanks::Differ)
                && readings::keep_their_errors(self.analysis, &after)
                && !self.compare(&after, &[]).has_new
        })
    }

    /// Whether all is read as before, or else the edit fixes a fault here too and does no more.
    pub fn is_unharmed_by(&self, trial: &Trial<'_>) -> bool {
        let Some(after) = self.after(trial) else { return false };
        let Comparison { has_new, gone } = self.compare(&after, &[]);
        let fixes_it_too = || match trial.attempts {
            [only] => {
                let is_wanted = gone.iter().any(|it| it.page == trial.page);
                let aim = if is_wanted { &only.proposal.aim } else { &Aim::Marks };
                !gone.is_empty() && self.keeps_the_rest(&after, trial.page, aim)
            }
            many => self.keeps_apart(&after, many, &gone, Blanks::AreAlike),
        };
        !has_new
            && (readings::are_the_same(self.analysis, &after, Blanks::AreAlike) || fixes_it_too())
    }

    /// Whether the edit could matter in a part of the chart that this render does not show: a
    /// template that fails, or one that reads the old key when a switch is on.
    pub fn may_miss(&self, trial: &Trial<'_>) -> bool {
        let changes_values = || {
            let merged = |input: &Input| input.values()?.merged(input.options.helm).ok();
            let after = self.input_with(trial.files).and_then(|input| merged(&input));
            merged(&self.analysis.input).zip(after).is_some_and(|(a, b)| !a.means_the_same(&b))
        };
        (!self.analysis.renders() || trial.old_keys().any(|it| self.knows(it))) && changes_values()
    }

    fn knows(&self, key: &ValuePath) -> bool {
        let (input, name) = (&self.analysis.input, key.keys().next().unwrap_or_default());
        let is_idle = |it: &Finding| {
            it.page == UnusedValue::PAGE
                && it.is_loud()
                && it.value.as_ref().is_some_and(|it| it.starts_with(key) || key.starts_with(it))
        };
        let names_it = |file: &Arc<SourceFile>| {
            let text = String::from_utf8_lossy(file.bytes());
            let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
            text.match_indices(name).any(|(at, _)| {
                text[..at].ends_with(['.', '"']) && !text[at + name.len()..].starts_with(is_in_word)
            })
        };
        let charts = input.chart().into_iter().flat_map(|top| top.all());
        charts.flat_map(Chart::template_files).any(names_it) && !self.findings().iter().any(is_idle)
    }

    fn keeps_the_rest(&self, after: &Analysis, page: &Page, aim: &Aim) -> bool {
        let wrong = self.findings().iter().filter(|it| it.is_loud() || it.page == page);
        let allowance = Allowance::new(wrong.flat_map(|finding| &finding.marks), aim);
        readings::are_kept(self.analysis, after, &allowance) && self.is_checked_as_far(after)
    }

    fn keeps_apart(
        &self,
        after: &Analysis,
        attempts: &[Attempt<'_>],
        gone: &[&Finding],
        blanks: Blanks,
    ) -> bool {
        apart::are_apart((self.analysis, after), attempts, gone, blanks)
            && self.is_checked_as_far(after)
    }

    fn is_checked_as_far(&self, after: &Analysis) -> bool {
        after.partly_checked().count() <= self.analysis.partly_checked().count()
    }

    fn compare(&self, after: &Analysis, goals: &[&Finding]) -> Comparison<'_> {
        let places = FxHashSet::from_iter(goals.iter().map(|it| (likeness(it), &it.span)));
        let is_goal = |it: &Finding| places.contains(&(likeness(it), &it.span));
        // A file that several charts share has keys that this one ignores under any name.
        let likeness = |it| match likeness(it) {
            (rule, _, file) if goals.is_empty() && it.page == UnusedValue::PAGE => {
                (rule, &None, file)
            }
            whole => whole,
        };
        let found = check(after);
        let mut old: FxHashMap<_, Vec<&Finding>> = FxHashMap::default();
        for finding in self.findings().iter().filter(|it| !is_goal(it)) {
            old.entry(likeness(finding)).or_default().push(finding);
        }
        let has_new = found.iter().any(|new| {
            let old = old.entry(likeness(new)).or_default();
            let known = old.iter().rposition(|it| it.severity >= new.severity);
            let is_aside = || {
                !new.is_loud()
                    && new.page.family == Family::Fallback
                    && !goals.iter().any(|it| is_alike(it, new))
            };
            let is_for_another = goals.is_empty() && new.page == UnusedValue::PAGE;
            known.map(|at| old.remove(at)).is_none()
                && !is_aside()
                && !is_for_another
                && (goals.is_empty() || !goals.iter().all(|goal| self.hid(goal, new)))
        });
        Comparison { has_new, gone: old.into_values().flatten().collect() }
    }

    /// Whether `new` is another value's own fault, which could not be seen while `goal` kept the
    /// config from parsing.
    fn hid(&self, goal: &Finding, new: &Finding) -> bool {
        let is_broken = |mark: &Mark| self.analysis.configs[mark.config].reading.error.is_some();
        let line = |finding: &Finding| finding.span.as_ref().map(|span| span.start().line);
        goal.marks.iter().any(is_broken)
            && new.value.is_some()
            && new.value != goal.value
            && line(new) != line(goal)
    }
}

/// Which way each block of the templates went.
fn course(analysis: &Analysis) -> impl Iterator<Item = (bool, bool)> {
    let branches = analysis.rendered.iter().flat_map(|it| it.trace.branches());
    branches.map(|branch| (branch.entered, branch.skipped))
}

/// Edits move lines, so a finding is known again by its rule, its value and its file.
fn likeness(finding: &Finding) -> (&str, &Option<ValuePath>, Option<&str>) {
    (finding.rule(), &finding.value, finding.span.as_ref().map(|span| span.file.name()))
}

fn is_alike(a: &Finding, b: &Finding) -> bool {
    likeness(a) == likeness(b)
}
