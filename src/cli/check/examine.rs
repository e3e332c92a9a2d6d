//! What is asked of one render: the rules, and whatever the flags add to them.

use clap::Args;

use crate::analysis::Analysis;
use crate::check::{self, Environment, Sifted};
use crate::cli::report_flags::ReportFlags;
use crate::cli::setup::Setup;
use crate::report::Target;

#[derive(Args, Clone, Debug)]
pub struct ExamineFlags {}

pub struct Examiner<'a> {
    pub flags: &'a ExamineFlags,
    pub setup: &'a Setup,
    pub report: &'a ReportFlags,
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
        !matches!(family, "latent" | "change" | "snapshot")
    }

    /// The findings to report, after severities and ignores. Anything else that the report should
    /// say goes into `target`. An error gives this target up, and the run goes on.
    pub fn examine(&self, render: &Render<'_>, target: &mut Target) -> anyhow::Result<Sifted> {
        let _ = target;
        let findings = check::check(render.analysis);
        Ok(self.setup.policy().apply(findings))
    }
}
