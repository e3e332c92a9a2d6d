//! `helmloupe diff`: what a change does, to manifests and to the configs inside them.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::project_flags::{AnalysisFlags, open};
use super::report_flags::ReportFlags;
use super::status::Status;
use helmloupe_session::diff::{self, Before};

const EXAMPLES: &str = "Examples:
  helmloupe diff --before-ref origin/main --format markdown
  helmloupe diff ./web -f new.yaml --before-values old.yaml
  helmloupe diff ./web -f prod.yaml --before-ref origin/main --format markdown
  helmloupe diff web-2.0.0.tgz -f prod.yaml --before-chart web-1.9.0.tgz
  helm get manifest web | helmloupe diff ./web --release web -f prod.yaml --before-manifests -";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("before").required(true).multiple(true))]
pub struct Arguments {
    /// What to compare, after the change: a folder of releases, a chart, or a file of manifests
    #[arg(default_value = ".")]
    input: PathBuf,
    /// The values before, in place of -f and --set; /dev/null for the chart's defaults
    #[arg(long, value_name = "FILE", value_delimiter = ',', group = "before")]
    before_values: Vec<PathBuf>,
    /// The chart before
    #[arg(long, value_name = "PATH", group = "before")]
    before_chart: Option<PathBuf>,
    /// The chart's version before, for a chart from a repository or registry
    #[arg(long, value_name = "VERSION", group = "before", conflicts_with = "before_chart")]
    before_version: Option<String>,
    /// The git revision to compare with
    #[arg(long, value_name = "GIT_REF", group = "before")]
    before_ref: Option<String>,
    /// The manifests before, as `helm get manifest` prints them; - for standard input
    #[arg(long, value_name = "FILE", group = "before")]
    #[arg(conflicts_with_all = ["before_values", "before_chart", "before_version", "before_ref"])]
    before_manifests: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let project = open(arguments.flags.request(std::slice::from_ref(&arguments.input)))?;
    let flags = arguments.report.under(project.settings());
    let before = Before {
        values: arguments.before_values.clone(),
        chart: arguments.before_chart.clone(),
        version: arguments.before_version.clone(),
        revision: arguments.before_ref.clone(),
        manifests: arguments.before_manifests.clone(),
    };
    flags.print(&diff::run(&project, &arguments.input, &before, flags.view())?)
}
