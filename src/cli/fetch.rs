//! `helmloupe fetch`: gets the charts that a check needs, so that it can run offline.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;

use super::console;
use super::project_flags::{ProjectFlags, open};
use super::status::Status;
use helmloupe_project::Problem;
use helmloupe_report::{Mask, counted};
use helmloupe_session::{reason, select};

#[derive(Args)]
#[command(after_help = "Examples:
  helmloupe fetch && helmloupe --check --offline
  helmloupe fetch --into vendor && helmloupe --check --offline --chart-dir vendor")]
pub struct Arguments {
    /// A folder to search, or a chart [default: .]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Also save each archive in this folder, for --chart-dir
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
    #[command(flatten)]
    flags: ProjectFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let project = open(arguments.flags.request(&arguments.inputs))?;
    let releases = select(&project, &arguments.inputs)?.releases;
    project.prefetch(releases.iter());
    let (mut names, mut failures, mask) = (BTreeSet::new(), 0, Mask::of(None, false));
    for release in &releases {
        let (archives, mut problems) = project.fetch(release);
        for archive in archives {
            let saved = arguments.into.as_ref().map(|folder| archive.save_into(folder));
            problems.extend(saved.and_then(Result::err).map(Problem::from));
            names.insert(archive.file_name);
        }
        failures += usize::from(!problems.is_empty());
        for Problem { message, span, help, .. } in problems {
            let (name, why) =
                (mask.name(&release.description()), reason(&message, span.as_ref(), &mask));
            let help = help.map(|help| format!("\n   = help: {help}")).unwrap_or_default();
            console::complain(&format!("error: {name}: {why}{help}"));
        }
    }
    let failed = (failures > 0).then(|| format!(" {} failed.", counted(failures, "release")));
    console::print(format!(
        "{} at hand.{}\n",
        counted(names.len(), "chart"),
        failed.unwrap_or_default()
    ))?;
    Ok(if failures > 0 { Status::Failure } else { Status::Success })
}
