//! `helmloupe --check`: checks charts and manifests without a screen.

mod accept;
mod changed;
mod discover;
mod examine;
mod ignores;
mod job;
mod plan;
mod repair;

use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Status;
use super::report_flags::ReportFlags;
use super::setup::{InputFlags, Setup};
use super::snapshot::Snapshots;
use accept::{Accepted, BaselineFlags};
use examine::{ExamineFlags, Examiner};
use helmloupe_report::{Report, ShownFinding, Target};
use helmloupe_text::cores;
use ignores::{IgnoreUse, Tally};
use job::Runner;
use plan::{Plan, PlanFlags};
use repair::Repairs;

pub(super) use examine::Render;
pub(super) use job::{obstacle, reason};
pub(super) use plan::{Job, jobs};

/// The flags that only `--check` has.
#[derive(Args, Clone, Debug)]
pub struct CheckFlags {
    #[command(flatten)]
    examine: ExamineFlags,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
}

pub fn run(
    inputs: &[PathBuf],
    flags: &CheckFlags,
    input: &InputFlags,
    report: &ReportFlags,
) -> anyhow::Result<Status> {
    let mut setup = Setup::new(input)?;
    let report_flags = &report.under(&setup.settings);
    let accepted = Accepted::load(&flags.baseline, &setup)?;
    let plan = Plan::of(inputs, &flags.plan, &setup)?;
    let repairs = Repairs::make(&plan, &flags.examine, &mut setup, report_flags)?;
    let shows_progress = plan.is_single();
    let examiner =
        Examiner { flags: &flags.examine, setup: &setup, report: report_flags, shows_progress };
    let runner = Runner { examiner, plan: &plan };

    let (mut targets, uses): (Vec<_>, _) = run_all(&runner)?.into_iter().unzip();
    let tally = Tally::settle(&mut targets, uses);
    repairs.report_in(&mut targets);
    let mut loose = unused_entries(&runner, &tally);
    if plan.is_whole {
        loose.extend(Snapshots::open(&setup)?.stale(report_flags)?);
    }
    let mut report = Report::with_loose(targets, loose);
    report.ignored = tally.silenced();
    if let Some(accepted) = accepted {
        accepted.apply(&mut report, plan.is_whole, report_flags.fail_on())?;
    }
    report_flags.print(&report)
}

/// The outcomes come back in the order of the jobs, whichever ends first.
fn run_all(runner: &Runner<'_>) -> anyhow::Result<Vec<(Target, IgnoreUse)>> {
    let jobs = match runner.plan.jobs.as_slice() {
        [only] => return Ok(runner.run(only)),
        many => many,
    };
    let progress = progress_bar("checking", jobs.len());
    let run = |job| {
        let outcomes = runner.run(job);
        progress.inc(1);
        outcomes
    };
    Ok(cores::map_long(jobs, run).into_iter().flatten().collect())
}

/// The ignores in the configuration that nothing needed.
fn unused_entries(runner: &Runner<'_>, tally: &Tally) -> Vec<ShownFinding> {
    let Examiner { setup, report, .. } = &runner.examiner;
    let runs = |family: &str| runner.plan.is_whole && runner.examiner.runs(family);
    let mut unused = setup.policy().entries_if_unused(runs);
    unused.retain(|finding| !finding.span.as_ref().is_some_and(|span| tally.was_needed(span)));
    unused.iter().map(|finding| ShownFinding::of(finding, &report.mask(None))).collect()
}

/// indicatif draws only where standard error is a terminal.
fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
