//! Which inputs a run checks.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::discover::{charts_in, is_chart_folder};
use crate::cli::setup::Setup;

/// A chart or a file of manifests.
pub struct Job {
    pub path: PathBuf,
    /// Whether a search found it, as against the user naming it.
    pub was_found: bool,
}

pub fn jobs(inputs: &[PathBuf], setup: &Setup<'_>) -> anyhow::Result<Vec<Job>> {
    let here = Path::new(".");
    // Values on the command line are meant for the chart that the user stands in.
    if inputs.is_empty() && !(setup.has_values() && is_chart_folder(here)) {
        return search(here);
    }
    let mut jobs = Vec::new();
    for path in inputs.iter().map(PathBuf::as_path).chain(inputs.is_empty().then_some(here)) {
        if path.is_dir() && !is_chart_folder(path) {
            jobs.extend(search(path)?);
            continue;
        }
        if path != Path::new("-") {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        }
        jobs.push(Job { path: path.into(), was_found: false });
    }
    Ok(jobs)
}

fn search(folder: &Path) -> anyhow::Result<Vec<Job>> {
    let charts =
        charts_in(folder).with_context(|| format!("cannot search {}", folder.display()))?;
    ensure!(!charts.is_empty(), "no Chart.yaml in or below {}", folder.display());
    Ok(charts.into_iter().map(|path| Job { path, was_found: true }).collect())
}
