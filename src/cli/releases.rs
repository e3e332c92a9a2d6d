//! `helmloupe releases`: lists what a check of a folder would be about.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::console;
use super::project_flags::{ProjectFlags, open};
use super::status::Status;
use helmloupe_project::{ChartRef, Project, Release};
use helmloupe_report::{Mask, Target, without_commands};
use helmloupe_session::{reason, select, target_of};

#[derive(Args)]
pub struct Arguments {
    /// A folder to search, or a chart [default: .]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The list's format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    flags: ProjectFlags,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let project = open(arguments.flags.request(&arguments.inputs))?;
    let mut releases = select(&project, &arguments.inputs)?.releases;
    releases.retain(|release| !release.is_plain());
    let rows: Vec<_> = releases.iter().map(|release| described(&project, release)).collect();
    match arguments.format {
        Format::Human => console::print(without_commands(&table(&rows, &releases)))?,
        Format::Json => {
            let row = |it: &Target| {
                json!({
                    "release": it.release, "namespace": it.namespace, "chart": it.chart,
                    "version": it.version, "path": it.path, "environment": it.environment,
                    "declared": it.declared, "reason": it.reason,
                })
            };
            let document = json!({"version": 1, "releases": Vec::from_iter(rows.iter().map(row))});
            console::print(format!("{document:#}\n"))?;
        }
    }
    if matches!(arguments.format, Format::Human) {
        for (row, reason) in rows.iter().filter_map(|row| Some((row, row.reason.as_ref()?))) {
            console::complain(&format!("warning: {row}: {reason}"));
        }
    }
    Ok(Status::Success)
}

/// With the name and the version of a chart on disk, and with what is wrong with its declaration.
fn described(project: &Project, release: &Release) -> Target {
    let (mut target, mask) =
        (target_of(project, release, None), Mask::of_kept(&release.kept_secret, false));
    if let ChartRef::Local(path) = &release.chart
        && let Ok(chart) = project.chart_alone(path)
    {
        target.chart = Some(mask.name(&chart.metadata().name));
        target.version = Some(mask.name(&chart.metadata().version));
    }
    let problem = release.problems.iter().find(|problem| problem.stops());
    target.reason = problem.map(|it| reason(&it.message, it.span.as_ref(), &mask));
    target
}

fn table(targets: &[Target], releases: &[Release]) -> String {
    let row = |(it, release): (&Target, &Release)| {
        let name = it.release.clone().map(|name| name + &release.number());
        let declared = it.declared.as_ref().and_then(|it| it.file.as_ref().zip(it.line));
        let declared =
            declared.map_or_else(|| it.path.clone(), |(file, line)| format!("{file}:{line}"));
        let cells =
            [&name, &it.namespace, &it.chart, &it.version, &it.environment, &Some(declared)];
        cells.map(|cell| cell.clone().unwrap_or("-".into()))
    };
    let head =
        ["NAME", "NAMESPACE", "CHART", "VERSION", "ENVIRONMENT", "DECLARED"].map(String::from);
    let rows: Vec<_> = [head].into_iter().chain(targets.iter().zip(releases).map(row)).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &[String; 6]| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
