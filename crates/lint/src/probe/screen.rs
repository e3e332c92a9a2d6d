//! Trying many values in one render, to find the few that deserve a render of their own.

use std::cell::LazyCell;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::kind::Kind;
use super::scenario::Scenario;
use super::trial::{Series, Trial, kind_at};
use super::{awkward, harm, landing};
use crate::check::check_rules;
use crate::finding::{Family, Finding, Page};
use crate::rules::latent;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_helm::render::{ErrorKind, RenderError};
use helmloupe_text::data::Type;
use helmloupe_text::{Origin, Span, ValuePath};

/// A trial that seemed to do harm.
pub struct Suspect {
    pub trial: Trial,
    /// Where, if that is known.
    pub site: Option<Span>,
    /// The other actions and includes on the way there.
    pub via: Vec<Span>,
    pub may_warn: bool,
}

#[derive(Default)]
pub struct Screened {
    pub suspects: Vec<Suspect>,
    /// The values that still had trials when the budget ended.
    pub unfinished: Vec<ValuePath>,
}

type Queue = VecDeque<Trial>;

/// What one render says of a trial.
enum Verdict {
    Passed,
    /// The chart or its schema does not take the value.
    Refused,
    Suspected(Vec<Suspect>),
    /// Another trial broke the place where it lands.
    Hidden,
    /// A template failed, and any trial may be the reason.
    Unclear,
}

/// `series` are all falsy, or none of them is.
pub fn screen(scenario: &Scenario<'_>, series: &[Series], budget: &mut Budget<'_>) -> Screened {
    let is_falsy = series.iter().flatten().any(Trial::is_falsy);
    let signs = |analysis: &Analysis| check_rules(analysis, |page| latent::is_sign(page, is_falsy));
    let before = LazyCell::new(|| signs(scenario.analysis()));

    let mut screened = Screened::default();
    let mut groups: VecDeque<Vec<Queue>> =
        [series.iter().cloned().map(Queue::from).collect()].into();
    while let Some(mut group) = groups.pop_front() {
        let changes: Vec<_> = group.iter().map(|queue| queue[0].change()).collect();
        let Some(after) = budget.render(scenario.analysis(), &changes) else {
            let left = groups.into_iter().flatten().chain(group);
            screened.unfinished.extend(left.map(|queue| queue[0].path.clone()));
            break;
        };
        let trials: Vec<_> = group.iter().map(|queue| &queue[0]).collect();
        let mut found = signs(&after);
        found.retain(|finding| {
            trials.iter().any(|it| is_about(finding, it))
                && !before.iter().any(|old| is_same_fault(old, finding))
        });
        let verdicts = judge(scenario.analysis(), &after, &trials, &found);
        let mut unclear = Vec::new();
        for (queue, verdict) in group.iter_mut().zip(verdicts) {
            match verdict {
                Verdict::Hidden => {}
                Verdict::Unclear => unclear.push(std::mem::take(queue)),
                verdict => screened.suspects.extend(advance(queue, verdict)),
            }
        }
        group.retain(|queue| !queue.is_empty());
        let half = unclear.split_off(unclear.len() / 2);
        groups.extend([group, unclear, half].into_iter().filter(|group| !group.is_empty()));
    }
    screened
}

fn is_same_fault(a: &Finding, b: &Finding) -> bool {
    (a.rule(), &a.span, &a.value) == (b.rule(), &b.span, &b.value)
}

pub fn is_about(finding: &Finding, trial: &Trial) -> bool {
    // Most settings mean the same when they are left out as when they are false.
    finding.value.as_ref() == Some(&trial.path) && (finding.is_loud() || !trial.is_falsy())
}

/// The samples that are themselves spoilt, as any value would be: encoded twice, or left quoted.
pub fn spoilt_samples(scenario: &Scenario<'_>) -> Vec<Suspect> {
    let analysis = scenario.analysis();
    let spoils = |page: &Page| latent::is_sign(page, false) && page.family == Family::Escape;
    let suspect = |finding: Finding| {
        let (path, value) =
            scenario.changes.iter().find(|(it, _)| Some(it) == finding.value.as_ref())?;
        let node = scenario.described(path);
        let kind =
            kind_at(path, node, landing::landings(analysis).get(path).map_or(&[], Vec::as_slice));
        let trial = Trial::new(path, value.clone(), kind, Vec::new());
        trial.is_likely().then(|| Suspect::of(&trial, analysis, &finding))
    };
    check_rules(analysis, spoils).into_iter().filter_map(suspect).collect()
}

impl Suspect {
    pub fn places(&self) -> impl Iterator<Item = &Span> {
        self.site.iter().chain(&self.via)
    }

    fn of(trial: &Trial, analysis: &Analysis, finding: &Finding) -> Self {
        let is_refused = latent::page_for(analysis, finding) == latent::BreaksRelease::PAGE;
        Self {
            trial: trial.clone(),
            site: finding.span.clone(),
            via: finding.related.iter().map(|related| related.span.clone()).collect(),
            may_warn: trial.is_likely() && finding.is_loud() && !is_refused,
        }
    }

    fn at(trial: &Trial, origin: &Origin, may_warn: bool) -> Self {
        let via = origin.writers().filter_map(|site| site.span()).chain(origin.calls()).collect();
        Self { trial: trial.clone(), site: origin.action(), via, may_warn }
    }

    fn failing(trial: &Trial, error: &RenderError) -> Self {
        let via = error.includes.iter().map(|(_, span)| span.clone()).collect();
        Self { trial: trial.clone(), site: error.span.clone(), via, may_warn: false }
    }
}

/// Takes the first trial off its queue, and the later ones that could show nothing worse.
fn advance(queue: &mut Queue, verdict: Verdict) -> Vec<Suspect> {
    let Some(trial) = queue.pop_front() else { return Vec::new() };
    match verdict {
        Verdict::Refused => {
            let longer = awkward::lengthened(&trial.spelling());
            if trial.kind == Kind::Password && longer.len() > trial.spelling().len() {
                queue.push_front(Trial { value: awkward::string(&longer), ..trial });
            }
            Vec::new()
        }
        Verdict::Suspected(suspects) => {
            let has_worse = |it: &&Suspect| !it.may_warn && trial.kind <= Kind::FreeText;
            let settled: Vec<_> =
                suspects.iter().filter(|it| !has_worse(it)).flat_map(Suspect::places).collect();
            queue.retain(|later| !later.sites.iter().all(|site| settled.contains(&site)));
            suspects
        }
        _ => Vec::new(),
    }
}

fn judge(
    before: &Analysis,
    after: &Analysis,
    trials: &[&Trial],
    found: &[Finding],
) -> Vec<Verdict> {
    let is_tried = |path: &ValuePath| trials.iter().any(|trial| trial.path == *path);
    let errors = harm::new_errors(before, after);
    let (mut culprits, mut hidden, mut unclear) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for config in harm::newly_broken(before, after) {
        if let Some((path, origin)) = harm::nearest_value(config, is_tried) {
            culprits.push((path, origin, config.slot != Slot::Manifest));
            hidden.extend(paths_in(&config.text));
        }
    }
    for error in &errors {
        let is_explained = error.value.as_ref().is_some_and(is_tried);
        let lost = before.manifests().filter(|(_, it)| Some(&it.name) == error.template.as_ref());
        let lost = lost.flat_map(|(_, manifest)| paths_in(&manifest.text));
        if is_explained { hidden.extend(lost) } else { unclear.extend(lost) }
    }
    let verdict = |trial: &&Trial| {
        let is_own =
            |error: &&&RenderError| trials.len() == 1 || error.value.as_ref() == Some(&trial.path);
        let broke = culprits.iter().filter(|(path, ..)| **path == trial.path);
        let broke = broke.map(|(_, origin, is_inner)| {
            Suspect::at(trial, origin, *is_inner && trial.is_likely())
        });
        let spoilt = found.iter().filter(|finding| is_about(finding, trial));
        let suspects: Vec<_> =
            broke.chain(spoilt.map(|it| Suspect::of(trial, after, it))).collect();
        match errors.iter().find(is_own) {
            Some(error)
                if error.kind == ErrorKind::Failed && trial.value.kind() == Some(Type::String) =>
            {
                Verdict::Suspected(vec![Suspect::failing(trial, error)])
            }
            Some(_) => Verdict::Refused,
            None if culprits.iter().any(|(path, ..)| **path == trial.path) => {
                Verdict::Suspected(suspects)
            }
            None if hidden.contains(&trial.path) => Verdict::Hidden,
            None if unclear.contains(&trial.path) => Verdict::Unclear,
            None if suspects.is_empty() => Verdict::Passed,
            None => Verdict::Suspected(suspects),
        }
    };
    trials.iter().map(verdict).collect()
}

fn paths_in(text: &helmloupe_text::Text) -> impl Iterator<Item = &ValuePath> {
    text.origins().flat_map(Origin::values).map(|value| &value.path)
}
