//! `helmloupe --check`: checks releases, charts and manifests without a screen.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::coverage_flags::CoverageFlags;
use super::progress::Bars;
use super::project_flags::{AnalysisFlags, open};
use super::report_flags::ReportFlags;
use super::status::Status;
use helmloupe_lint::probe;
use helmloupe_project::Changes;
use helmloupe_session::check::{self, BaselineUse, Checked, Options, Shard};
use helmloupe_unittest::coverage::Coverage;

/// The flags that only `--check` has.
#[derive(Args, Clone, Debug)]
#[command(mut_group("CoverageFlags", |group| group.requires("check")))]
#[command(next_help_heading = "For --check")]
pub struct CheckFlags {
    /// Also test values with special characters, such as `#`, `$` and `"`, to find what would break
    #[arg(long, requires = "check")]
    probe: bool,
    /// Limit --probe to this many renders for each release
    #[arg(long, value_name = "RENDERS", default_value_t = probe::DEFAULT_BUDGET, requires = "probe")]
    probe_budget: usize,
    /// Apply the safe fixes; each is verified by rendering again
    #[arg(long, requires = "check")]
    fix: bool,
    /// Only the releases affected by this branch's changes since this git revision
    #[arg(long, value_name = "REF", requires = "check")]
    changed_since: Option<String>,
    /// Only the releases affected by the INPUT files, or by deletions staged in git
    #[arg(long, requires = "check", conflicts_with = "changed_since")]
    changed_files: bool,
    /// Split the charts and releases into N parts, and check part I: 1/4 to 4/4
    #[arg(long, value_name = "I/N", requires = "check")]
    shard: Option<Shard>,
    /// Report only the findings that are not in this file
    #[arg(long, value_name = "FILE", requires = "check")]
    baseline: Option<PathBuf>,
    /// Accept today's findings, by writing them to the baseline
    #[arg(long, requires = "check")]
    update_baseline: bool,
    /// Report every finding, although the configuration names a baseline
    #[arg(long, requires = "check", conflicts_with_all = ["baseline", "update_baseline"])]
    no_baseline: bool,
    #[command(flatten)]
    coverage: CoverageFlags,
}

pub fn run(
    inputs: &[PathBuf],
    flags: &CheckFlags,
    analysis: &AnalysisFlags,
    report_flags: &ReportFlags,
) -> anyhow::Result<Status> {
    let (changed, inputs) = inputs.split_at(if flags.changed_files { inputs.len() } else { 0 });
    let project = open(analysis.request(inputs))?;
    let report_flags = report_flags.under(project.settings());
    let changes = match &flags.changed_since {
        Some(revision) => Some(Changes::since_branching_from(revision)?),
        None => flags.changed_files.then(|| Changes::of(changed)),
    };
    let options = Options {
        probe: flags.probe.then_some(flags.probe_budget),
        fix: flags.fix,
        changes,
        shard: flags.shard,
        baseline: BaselineUse {
            file: flags.baseline.clone(),
            updates: flags.update_baseline,
            is_off: flags.no_baseline,
        },
        fail_on: report_flags.fail_on(),
        view: report_flags.view(),
        watcher: &Bars,
    };
    let Checked { report, remarks } = check::run(&project, inputs, &options)?;
    remarks.iter().for_each(|remark| console::complain(remark));
    let mut status = report_flags.print(&report)?;
    if flags.coverage.is_asked_for() {
        let coverage = Coverage::of_releases(&project, inputs)?;
        status = status.max(flags.coverage.report(&coverage, report_flags.is_for_people())?);
    }
    // The process ends now, and freeing the charts would be wasted time.
    std::mem::forget(project);
    Ok(status)
}
