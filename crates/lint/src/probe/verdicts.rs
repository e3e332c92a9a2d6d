//! From suspects to findings: one for each template line, the worst and the shortest first.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::confirm::{Evidence, confirm};
use super::kind::Kind;
use super::reproduce::counterexample;
use super::scenario::Scenario;
use super::screen::Suspect;
use super::trial::Trial;
use crate::check;
use crate::finding::{Finding, Related, Severity};
use crate::rules::{RetypedInConfig, latent};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_text::{Span, ValuePath};

/// The renders that one suspect may take, to find the switches that it needs.
const FOR_A_WARNING: usize = 24;
const FOR_A_NOTE: usize = 6;

type Line = (String, usize);
type Case<'s, 'a> = (&'s Scenario<'a>, Suspect);

fn line_of(span: Option<&Span>) -> Line {
    span.map(|span| (span.file.name().to_owned(), span.start().line)).unwrap_or_default()
}

/// The findings, and how many lines are still under suspicion when the budget ends.
pub fn of(
    given: &Analysis,
    known: &[Finding],
    mut cases: Vec<Case<'_, '_>>,
    budget: &mut Budget<'_>,
) -> (Vec<Finding>, usize) {
    let mut found = Found { known, by_line: IndexMap::new() };
    cases.retain(|(_, it)| !found.is_known(it.site.as_ref(), &it.trial.path));
    cases.sort_by_key(|(scenario, it)| {
        let is_global = it.trial.path.keys().any(|key| key == "global");
        (!it.may_warn, it.trial.kind, is_global, it.trial.spelling().len(), scenario.changes.len())
    });
    loop {
        cases.retain(|(_, suspect)| found.could_gain_from(suspect));
        if budget.left() == 0 || cases.is_empty() {
            break;
        }
        let share = if cases[0].1.may_warn { FOR_A_WARNING } else { FOR_A_NOTE };
        let wave = next_wave(&mut cases, (budget.left() / share).max(1));
        let try_case = |(scenario, suspect): &Case<'_, '_>, budget: &mut Budget<'_>| {
            let evidence = confirm(given, scenario, suspect, budget);
            evidence.map(|evidence| findings_in(given, &evidence, suspect)).unwrap_or_default()
        };
        budget.share(&wave, share, try_case).into_iter().flatten().for_each(|it| found.add(it));
    }
    let open: FxHashSet<_> = cases.iter().map(|(_, it)| line_of(it.site.as_ref())).collect();
    let mut findings: Vec<_> = found.by_line.into_values().collect();
    check::sort(&mut findings);
    (findings, open.len())
}

/// Takes the first cases of one severity that share no line and no value, since the render for one
/// of those may settle the other.
fn next_wave<'s, 'a>(cases: &mut Vec<Case<'s, 'a>>, most: usize) -> Vec<Case<'s, 'a>> {
    let may_warn = cases[0].1.may_warn;
    let (mut lines, mut paths, mut taken) = (FxHashSet::default(), FxHashSet::default(), 0);
    let is_next = |(_, it): &mut Case<'_, '_>| {
        let is_next = taken < most
            && it.may_warn == may_warn
            && lines.insert(line_of(it.site.as_ref()))
            && paths.insert(it.trial.path.clone());
        taken += usize::from(is_next);
        is_next
    };
    cases.extract_if(.., is_next).collect()
}

fn findings_in(given: &Analysis, evidence: &Evidence, suspect: &Suspect) -> Vec<Finding> {
    let (analysis, trial) = (&evidence.analysis, &suspect.trial);
    let example = counterexample(analysis, trial, &evidence.changes);
    let current = given.rendered.as_ref().and_then(|rendered| rendered.values.at_path(&trial.path));
    let set_at = current.and_then(|node| node.origin()?.value()?.span.clone());
    // What the API server refuses is not silent, whatever else is wrong with it.
    let is_refused = evidence
        .findings
        .iter()
        .any(|it| latent::page_for(analysis, it) == latent::BreaksRelease::PAGE);
    let latent = |cause| {
        let mut finding = latent::finding(analysis, cause, example.clone(), trial.is_key);
        // Only generated passwords have `$$` in them by chance.
        let is_far_fetched = trial.kind != Kind::Password && trial.spelling().contains("$$");
        if !trial.is_likely()
            || is_far_fetched
            || is_refused
            || is_for_a_schema(analysis, trial, cause)
        {
            finding.severity = Severity::Note;
        }
        finding.related.splice(..0, set_at.clone().map(Related::setting));
        finding
    };
    // What Helm refuses, no consumer gets to misread.
    let is_met = |it: &Finding| analysis.renders() || it.page == latent::BreaksRelease::PAGE;
    evidence.findings.iter().map(latent).filter(is_met).collect()
}

/// A name that becomes a number or a bool in a custom resource is not silent: its definition
/// nearly always gives the field a type.
fn is_for_a_schema(analysis: &Analysis, trial: &Trial, cause: &Finding) -> bool {
    trial.kind != Kind::Password
        && cause.page == RetypedInConfig::PAGE
        && cause.marks.iter().any(|mark| analysis.configs[mark.config].slot == Slot::Manifest)
}

struct Found<'a> {
    known: &'a [Finding],
    by_line: IndexMap<Line, Finding>,
}

impl Found<'_> {
    fn is_known(&self, site: Option<&Span>, value: &ValuePath) -> bool {
        let is_it = |it: &Finding| it.span.as_ref() == site && it.value.as_ref() == Some(value);
        self.known.iter().any(|finding| finding.is_loud() && is_it(finding))
    }

    fn could_gain_from(&self, suspect: &Suspect) -> bool {
        let reported = self.by_line.get(&line_of(suspect.site.as_ref()));
        reported.is_none_or(|finding| suspect.may_warn && !finding.is_loud())
    }

    fn add(&mut self, finding: Finding) {
        let line = line_of(finding.span.as_ref());
        let is_worse = self.by_line.get(&line).is_none_or(|old| old.severity < finding.severity);
        let is_known =
            finding.value.as_ref().is_some_and(|it| self.is_known(finding.span.as_ref(), it));
        if is_worse && !is_known {
            self.by_line.insert(line, finding);
        }
    }
}
