//! Choosing among the proposed fixes of a finding, by rendering with each.
//!
//! The finding must be gone, no new one may appear, and whatever was read correctly must be read
//! the same: under the values that show the fault, and under every other set at hand.

use std::sync::Arc;

use super::delivery::Delivery;
use super::document;
use super::files::{EditedFile, EditedFiles};
use super::ownership::Rights;
use super::witness::{Attempt, Reload, Trial, Witness};
use crate::edits::{Aim, Fault, Proposal};
use crate::finding::{Edit, Finding, Fix};
use crate::rules;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::UserValues;
use helmloupe_text::{Role, Text, ValuePath};

/// Tells whether the other releases allow an edit.
type Consent<'a> = dyn Fn(&Trial<'_>) -> bool + 'a;

pub struct Proven {
    pub fix: Fix,
    /// Whether it is the first that was tried, and so may well suit other findings of its kind.
    pub is_first_choice: bool,
}

/// Proves fixes for one release.
pub struct Prover<'a> {
    own: Witness<'a>,
    /// The chart without the user's values, if there are any. It has other users too.
    defaults: Option<Analysis>,
}

impl<'a> Prover<'a> {
    pub fn new(analysis: &'a Analysis, reload: &'a Reload<'a>) -> Self {
        let has_values = analysis.input.values().is_some_and(|it| !it.layers().is_empty());
        let defaults = with_values(&analysis.input, |_| UserValues::default());
        let defaults = defaults.filter(|_| has_values).map(|input| analysis.again(input));
        Self { own: Witness::of(analysis, reload), defaults }
    }

    pub fn findings(&self) -> &[Finding] {
        self.own.findings()
    }

    /// `finding` is one of the release's own, or of its probe.
    pub fn fix(&self, finding: &Finding, others_allow: &Consent<'_>) -> Option<Proven> {
        let is_allowed = |trial: &Trial<'_>| self.allows(trial) && others_allow(trial);
        let Some(example) = &finding.counterexample else {
            return best(finding, &self.own, &is_allowed);
        };
        let with_example = |values: &UserValues| values.with_values(&example.settings);
        let reload = |files: &EditedFiles| with_values(&self.own.input_with(files)?, with_example);
        let probed = self.own.analysis.with_values(&example.settings)?;
        let showing = Witness::of(&probed, &reload);
        let cause = showing.findings().iter().find(|it| is_same_place(it, finding))?;
        best(cause, &showing, &|trial| self.own.is_unharmed_by(trial) && is_allowed(trial))
    }

    /// Whether the fixes of some of the release's own findings hold together, each as the best of its
    /// kind. The files may have the edits of other releases too.
    pub fn proves(&self, trial: &Trial<'_>) -> bool {
        shown(trial, &self.own).is_some_and(|it| it.carries_anything()) && self.allows(trial)
    }

    fn allows(&self, trial: &Trial<'_>) -> bool {
        self.defaults_allow(trial) && self.other_phases_allow(trial)
    }

    /// An upgrade reads the same values as an install, and so do the hooks that a flag leaves out.
    fn other_phases_allow(&self, trial: &Trial<'_>) -> bool {
        let own = &self.own.analysis.input;
        if own.chart().is_none() || trial.files.iter().all(|file| file.is_template_of(own)) {
            return true;
        }
        let is_whole = !own.options.no_hooks && !own.options.skip_tests;
        let mut phases =
            [false, true].into_iter().filter(|it| !is_whole || *it != own.options.is_upgrade);
        phases.all(|is_upgrade| {
            let in_phase = |mut input: Input| {
                let options = &mut input.options;
                (options.is_upgrade, options.no_hooks, options.skip_tests) =
                    (is_upgrade, false, false);
                input
            };
            let reload = |files: &EditedFiles| self.own.input_with(files).map(in_phase);
            let before = self.own.analysis.again(in_phase(own.clone()));
            !before.renders() || Witness::of(&before, &reload).is_unharmed_by(trial)
        })
    }

    fn defaults_allow(&self, trial: &Trial<'_>) -> bool {
        self.defaults.as_ref().is_none_or(|defaults| {
            let reload = |files: &EditedFiles| files.applied_to(&defaults.input);
            Witness::of(defaults, &reload).is_unharmed_by(trial)
        })
    }
}

fn with_values(input: &Input, change: impl Fn(&UserValues) -> UserValues) -> Option<Input> {
    let (chart, values) = (Arc::clone(input.chart()?), change(input.values()?));
    Some(input.with_subject(Subject::Chart { chart, values }))
}

/// Whether two findings, of two renders, are about one value on one line.
pub fn is_same_place(a: &Finding, b: &Finding) -> bool {
    place_of(a) == place_of(b)
}

pub fn place_of(finding: &Finding) -> (&Option<ValuePath>, Option<(&str, usize)>) {
    (&finding.value, finding.span.as_ref().map(|span| (span.file.name(), span.start().line)))
}

/// The first proposal that is proven. Of the spellings of a value, one that would carry any other
/// value too is preferred, and one in the template to one in the values.
fn best(finding: &Finding, showing: &Witness<'_>, is_allowed: &Consent<'_>) -> Option<Proven> {
    let proposals = rules::proposals(Fault { analysis: showing.analysis, finding });
    let mut rights = Rights::of(&showing.analysis.input);
    let mut second_best = None;
    for (rank, proposal) in proposals.iter().filter(|it| rights.allow(it)).enumerate() {
        if matches!(proposal.aim, Aim::Respelling) && second_best.is_some() {
            break;
        }
        let Some(files) = EditedFiles::of(&proposal.edits) else { continue };
        let attempts = &[Attempt { finding, proposal }];
        let trial = Trial { files: &files, page: finding.page, attempts };
        let Some(after) = shown(&trial, showing).filter(|_| is_allowed(&trial)) else { continue };
        if after.carries_anything() {
            return Some(Proven { fix: proposal.to_fix(), is_first_choice: rank == 0 });
        }
        if second_best.is_none() && !after.spoils_mild_text() {
            second_best = Some(proposal);
        }
    }
    second_best.map(|it| Proven { fix: it.to_fix(), is_first_choice: false })
}

/// The render in which the trial's findings are gone, if the edits do no more than that.
fn shown<'a>(trial: &Trial<'a>, showing: &Witness<'a>) -> Option<Delivery<'a>> {
    let (analysis, input) = (showing.analysis, &showing.analysis.input);
    let is_kept = |file: &EditedFile| {
        let edits_it =
            |it: &&Proposal| it.edits.iter().any(|it| it.span.file.name() == file.before.name());
        let own = Vec::from_iter(trial.attempts.iter().map(|it| it.proposal).filter(edits_it));
        own.is_empty() || document::is_kept(file, &own, input)
    };
    let rewrites = |it: &Attempt<'_>| {
        rewrites_a_variable(Fault { analysis, finding: it.finding }, it.proposal)
    };
    if !trial.files.iter().all(is_kept) || trial.attempts.iter().any(rewrites) {
        return None;
    }
    Delivery::of(analysis, trial.attempts, showing.without_its_findings(trial)?)
}

/// Whether it edits a value that a deployment tool made of something else, such as `${PASSWORD}`.
/// Today's result would take the variable's place.
fn rewrites_a_variable(fault: Fault<'_>, proposal: &Proposal) -> bool {
    let value =
        fault.value().filter(|it| matches!(it.role, Role::String | Role::Number | Role::Bool));
    let Some((value, span)) = value.and_then(|it| Some((it, it.span.as_ref()?))) else {
        return false;
    };
    let is_inside = |edit: &Edit| {
        let (own, at) = (span.range(), edit.span.range());
        edit.span.file.name() == span.file.name() && own.start <= at.end && at.start <= own.end
    };
    let is_as_typed = || {
        let reading = yaml::read(&Text::plain(&span.file.bytes()[span.range()]));
        reading.root().is_some_and(|it| it.text().trim() == value.typed.trim())
    };
    proposal.edits.iter().any(is_inside) && !is_as_typed()
}
