//! What is asked of one render: the rules, and whatever the flags add to them.

use clap::Args;
use indicatif::ProgressBar;

use super::progress_bar;
use crate::cli::report_flags::ReportFlags;
use crate::cli::setup::Setup;
use crate::cli::snapshot::Snapshots;
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::{self, Sifted};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::fix;
use helmloupe_lint::probe::{self, Coverage};
use helmloupe_project::Environment;
use helmloupe_report::{Place, ProbeCoverage, Target};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Probing and repairing, for --check")]
pub struct ExamineFlags {
    /// Also try awkward values, to find what would break
    #[arg(long, requires = "check")]
    probe: bool,
    /// The most renders that --probe makes of one chart under one set of values
    #[arg(long, value_name = "RENDERS", default_value_t = probe::DEFAULT_BUDGET, requires = "probe")]
    probe_budget: usize,
    /// Apply the repairs that were verified by rendering again
    #[arg(long, requires = "check")]
    pub fix: bool,
}

impl ExamineFlags {
    /// What the rules find, and what the probe finds if it was asked for.
    pub fn findings(
        &self,
        analysis: &Analysis,
        shows_progress: bool,
    ) -> (Vec<Finding>, Option<Coverage>) {
        let mut findings = check::check_on_all_cores(analysis);
        if !self.probe || analysis.rendered.is_none() {
            return (findings, None);
        }
        let budget = self.probe_budget;
        let bar =
            if shows_progress { progress_bar("probing", budget) } else { ProgressBar::hidden() };
        let settings = probe::Settings { budget, only: None, progress: &|| bar.inc(1) };
        let outcome = probe::run(analysis, &findings, &settings);
        findings.extend(outcome.findings);
        (findings, Some(outcome.coverage))
    }
}

pub struct Examiner<'a> {
    pub flags: &'a ExamineFlags,
    pub setup: &'a Setup,
    pub report: &'a ReportFlags,
    /// With several jobs, the bar counts those.
    pub shows_progress: bool,
}

/// One render of a job.
pub struct Render<'a> {
    /// The chart or the file of manifests, as it was typed or found.
    pub path: &'a std::path::Path,
    pub environment: &'a Environment,
    pub analysis: &'a Analysis,
}

impl Examiner<'_> {
    /// Whether the rules of a family run, so that an ignore for them could have been needed.
    pub fn runs(&self, family: &str) -> bool {
        match family {
            "latent" => self.flags.probe,
            _ => !matches!(family, "change" | "snapshot"),
        }
    }

    /// The findings to report, after severities and ignores. Anything else that the report should
    /// say goes into `target`. An error gives this target up, and the run goes on.
    pub fn examine(&self, render: &Render<'_>, target: &mut Target) -> anyhow::Result<Sifted> {
        let (mut findings, coverage) = self.flags.findings(render.analysis, self.shows_progress);
        target.probe = coverage.as_ref().map(shown);
        let mask = self.report.mask(Some(render.analysis));
        findings.extend(Snapshots::open(self.setup)?.check(render, target, &mask)?);
        let mut sifted = self.setup.policy().apply(findings);
        let reload = |files: &fix::EditedFiles| files.applied_to(&render.analysis.input);
        fix::attach(render.analysis, &mut sifted.findings, &reload);
        Ok(sifted)
    }
}

fn shown(coverage: &Coverage) -> ProbeCoverage {
    let Coverage { values, probed, safe, unconfirmed, renders, budget, branches, .. } = *coverage;
    let unreached = coverage.unreached.iter().map(Place::of).collect();
    ProbeCoverage { values, probed, safe, unconfirmed, renders, budget, branches, unreached }
}
