//! `helmloupe --check`: checks charts and manifests without a screen.

mod discover;
mod job;
mod plan;

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::Status;
use super::report_flags::ReportFlags;
use super::setup::{InputFlags, Setup};
use crate::report::{Report, Target};
use job::Runner;
use plan::Job;

pub fn run(inputs: &[PathBuf], flags: &InputFlags, report: &ReportFlags) -> anyhow::Result<Status> {
    let setup = Setup::new(flags)?;
    let jobs = plan::jobs(inputs, &setup)?;
    let runner = Runner { setup: &setup, report, is_only_job: jobs.len() == 1 };
    let targets = match jobs.as_slice() {
        [only] => runner.run(only),
        many => run_in_parallel(&runner, many)?,
    };
    report.print(&Report::of(targets))
}

/// The targets come back in the order of the jobs, whichever ends first.
fn run_in_parallel(runner: &Runner<'_>, jobs: &[Job]) -> anyhow::Result<Vec<Target>> {
    // indicatif draws only where standard error is a terminal.
    let progress = ProgressBar::new(jobs.len() as u64)
        .with_style(ProgressStyle::with_template("checking {bar:30} {pos}/{len}")?)
        .with_finish(ProgressFinish::AndClear);
    let run = |job| {
        let targets = runner.run(job);
        progress.inc(1);
        targets
    };
    Ok(jobs.par_iter().with_max_len(1).flat_map_iter(run).collect())
}
