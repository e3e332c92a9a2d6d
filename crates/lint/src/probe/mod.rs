//! `--probe`: trying awkward values where they land, to find a fault before a user's value does.
//!
//! It goes in three steps. [`reach`] switches on what is off. [`screen`] tries many values in each
//! render. [`confirm`] renders each suspect alone, and only what that render shows is reported.

mod awkward;
mod budget;
mod change;
mod conditions;
mod confirm;
mod coverage;
mod harm;
mod kind;
mod landing;
mod reach;
mod reproduce;
mod scenario;
mod screen;
#[cfg(test)]
mod tests;
mod trial;
mod verdicts;

pub use budget::Progress;
pub use coverage::Coverage;

use crate::finding::Finding;
use budget::Budget;
use helmloupe_analysis::Analysis;
use helmloupe_text::ValuePath;
use helmloupe_text::cores;
use scenario::Scenario;
use screen::Suspect;
use trial::{Planner, Series};

pub const DEFAULT_BUDGET: usize = 300;

#[derive(Clone)]
pub struct Settings<'a> {
    /// The most renders to make.
    pub budget: usize,
    /// Try only this value, and those inside it.
    pub only: Option<ValuePath>,
    pub progress: Progress<'a>,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self { budget: DEFAULT_BUDGET, only: None, progress: &|| () }
    }
}

pub struct Probed {
    /// Of the family `latent`, one for each template line.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
}

/// Probes a chart. A fault among the `known` findings is not reported again.
pub fn run(given: &Analysis, known: &[Finding], settings: &Settings<'_>) -> Probed {
    let mut budget = Budget::new(settings.budget, settings.progress);
    let is_wanted =
        |path: &ValuePath| settings.only.as_ref().is_none_or(|only| path.starts_with(only));
    let reached = budget.within(settings.budget / 5, |it| reach::reach(Scenario::of(given), it));
    let mut planner = Planner::default();
    let lanes = lanes(&reached.scenarios, &mut planner, is_wanted);
    let screen = |(at, series): &Lane, budget: &mut Budget<'_>| {
        screen::screen(&reached.scenarios[*at], series, budget)
    };
    let for_screening = budget.left() * 2 / 3;
    let screened = budget.within(for_screening, |it| it.share(&lanes, for_screening / 4, screen));

    let skipped = lanes[screened.len()..].iter().flat_map(|(_, all)| all);
    let mut unfinished: Vec<_> = skipped.map(|series| series[0].path.clone()).collect();
    let mut suspects = samples(&reached.scenarios);
    for ((at, _), screened) in lanes.iter().zip(screened) {
        unfinished.extend(screened.unfinished);
        suspects.extend(screened.suspects.into_iter().map(|it| (&reached.scenarios[*at], it)));
    }
    suspects.retain(|(_, suspect)| is_wanted(&suspect.trial.path));
    let (findings, unconfirmed) = verdicts::of(given, known, suspects, &mut budget);

    planner.strings.retain(|path, _| is_wanted(path));
    let coverage = Coverage {
        renders: settings.budget - budget.left(),
        budget: settings.budget,
        unconfirmed,
        branches: reached.branches.count(),
        unreached: reached.branches.unreached(),
        ..Coverage::of_values(&planner.strings, &unfinished)
    };
    Probed { findings, coverage }
}

/// Trials that can share renders, and the position of their scenario.
type Lane = (usize, Vec<Series>);

/// Text comes before `false` and `0`, in case the budget does not last.
fn lanes(
    scenarios: &[Scenario<'_>],
    planner: &mut Planner,
    is_wanted: impl Fn(&ValuePath) -> bool,
) -> Vec<Lane> {
    let (mut lanes, mut falsy_lanes) = (Vec::new(), Vec::new());
    for (at, scenario) in scenarios.iter().enumerate() {
        let all = planner.plan(scenario).into_iter().filter(|series| is_wanted(&series[0].path));
        let (falsy, others) = all.partition(|series| series[0].is_falsy());
        lanes.push((at, others));
        falsy_lanes.push((at, falsy));
    }
    lanes.extend(falsy_lanes);
    lanes.retain(|(_, series): &Lane| !series.is_empty());
    lanes
}

fn samples<'s, 'a>(scenarios: &'s [Scenario<'a>]) -> Vec<(&'s Scenario<'a>, Suspect)> {
    let spoilt =
        |scenario| screen::spoilt_samples(scenario).into_iter().map(move |it| (scenario, it));
    cores::map_long(&scenarios[1..], spoilt).into_iter().flatten().collect()
}
