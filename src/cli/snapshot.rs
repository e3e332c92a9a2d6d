//! `helmloupe snapshot`: compares renders with their approved output, or approves them.

use std::path::PathBuf;

use clap::Args;

use super::project_flags::{AnalysisFlags, open};
use super::report_flags::ReportFlags;
use super::status::Status;
use helmloupe_session::snapshot::Snapshots;

const EXAMPLES: &str = "Examples:
  helmloupe snapshot --update                 approve every release and chart below the working folder
  helmloupe snapshot                          exit 1 if any has drifted
  helmloupe snapshot ./web -f prod.yaml --update

A secret that is not typed in the repository needs a key in HELMLOUPE_SNAPSHOT_KEY.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A chart, or a folder to search for releases and charts [default: .]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write the snapshots, and delete the stale ones
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { inputs, update, report, flags } = arguments;
    let project = open(flags.request(inputs))?;
    let report = report.under(project.settings());
    report.print(&Snapshots::open(&project)?.run(&project, inputs, *update, report.view())?)
}
