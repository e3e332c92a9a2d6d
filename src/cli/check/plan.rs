//! Which inputs a run checks, and in which environments.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::changed::Changes;
use super::discover::{charts_in, is_chart_folder};
use crate::cli::setup::{Setup, is_chart, no_such_environment};
use helmloupe_project::Environment;
use helmloupe_report::Target;
use helmloupe_text::typed_name;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Choosing charts, for --check")]
pub struct PlanFlags {
    /// Only the charts that changes since the branch left this git revision may affect
    #[arg(long, value_name = "REF", requires = "check")]
    changed_since: Option<String>,
    /// Only the charts that the INPUT files, or deletions staged in git, may affect
    #[arg(long, requires = "check", conflicts_with = "changed_since")]
    changed_files: bool,
    /// Only the I-th of N equal shares of the charts, counted from 1
    #[arg(long, value_name = "I/N", requires = "check")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, Debug)]
struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/4"),
        }
    }
}

/// A chart or a file of manifests.
pub struct Job {
    pub path: PathBuf,
    /// Whether a search found it, as against the user naming it.
    pub was_found: bool,
    pub environments: Vec<Environment>,
}

impl Job {
    pub fn target(&self, environment: &Environment) -> Target {
        let name = if self.path == Path::new(".") { ".".into() } else { typed_name(&self.path) };
        Target::new(&name, environment.label().as_deref())
    }
}

pub struct Plan {
    pub jobs: Vec<Job>,
    /// Whether it has every chart and environment that the configuration could be about.
    pub is_whole: bool,
}

impl Plan {
    /// Whether the run has one render, so that the process ends after it.
    pub fn is_single(&self) -> bool {
        matches!(self.jobs.as_slice(), [only] if only.environments.len() == 1)
    }

    pub fn of(inputs: &[PathBuf], flags: &PlanFlags, setup: &Setup) -> anyhow::Result<Self> {
        let (changed, inputs) = inputs.split_at(if flags.changed_files { inputs.len() } else { 0 });
        let mut jobs = jobs(inputs, setup)?;
        let at_the_top = setup.settings.folder() == Path::new(".");
        let searches_all =
            inputs.is_empty() || inputs == [Path::new(".")] && !is_chart_folder(&inputs[0]);
        let mut is_whole = searches_all && at_the_top && !setup.has_values();
        if let Some(wanted) = &setup.flags.environment {
            keep_environment(&mut jobs, wanted)?;
            is_whole = false;
        }
        let changes = match &flags.changed_since {
            Some(revision) => Some(Changes::since(revision)?),
            None => flags.changed_files.then(|| Changes::of(changed)),
        };
        if let Some(changes) = changes {
            let affects_all = setup.settings_file().is_some_and(|file| changes.touch(file));
            jobs.retain(|job| affects_all || changes.affect(job, &setup.flags.helm.values));
            is_whole = false;
        }
        if let Some(Shard { index, count }) = flags.shard.filter(|shard| shard.count > 1) {
            jobs = jobs.into_iter().skip(index - 1).step_by(count).collect();
            is_whole = false;
        }
        Ok(Self { jobs, is_whole })
    }
}

pub fn jobs(inputs: &[PathBuf], setup: &Setup) -> anyhow::Result<Vec<Job>> {
    let here = Path::new(".");
    // Values on the command line are meant for the chart that the user stands in.
    if inputs.is_empty() && !(setup.has_values() && is_chart_folder(here)) {
        return search(here, setup);
    }
    let mut jobs = Vec::new();
    for path in inputs.iter().map(PathBuf::as_path).chain(inputs.is_empty().then_some(here)) {
        if path.is_dir() && !is_chart_folder(path) {
            jobs.extend(search(path, setup)?);
            continue;
        }
        if path != Path::new("-") {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        }
        jobs.push(job(path.into(), false, setup));
    }
    Ok(jobs)
}

fn job(path: PathBuf, was_found: bool, setup: &Setup) -> Job {
    let environments = if !is_chart(&path) {
        setup.defaults(&path)
    } else if was_found || setup.flags.environment.is_some() {
        setup.environments(&path)
    } else {
        let declared = if setup.has_values() { Vec::new() } else { setup.declared(&path) };
        if declared.is_empty() { setup.defaults(&path) } else { declared }
    };
    Job { path, was_found, environments }
}

/// The charts below a folder, and whatever else the configuration lists there.
fn search(folder: &Path, setup: &Setup) -> anyhow::Result<Vec<Job>> {
    let name = folder.display();
    let mut paths = charts_in(folder).with_context(|| format!("cannot search {name}"))?;
    let real = folder.canonicalize().with_context(|| format!("cannot search {name}"))?;
    let settings = setup.settings_file().map(typed_name).unwrap_or_default();
    for listed in setup.settings.listed() {
        setup.admit(&listed)?;
        let missing = || format!("{settings} lists {}, which cannot be read", listed.display());
        let listed = listed.canonicalize().with_context(missing)?;
        paths.extend(listed.strip_prefix(&real).ok().map(|below| folder.join(below)));
    }
    ensure!(!paths.is_empty(), "no Chart.yaml in or below {name}");
    paths.sort();
    paths.dedup();
    paths.retain(|path| !setup.settings.excludes(&path.canonicalize().unwrap_or(path.clone())));
    Ok(paths.into_iter().map(|path| job(path, true, setup)).collect())
}

fn keep_environment(jobs: &mut Vec<Job>, wanted: &str) -> anyhow::Result<()> {
    let known: Vec<_> = jobs.iter().flat_map(|job| job.environments.clone()).collect();
    jobs.retain_mut(|job| {
        job.environments.retain(|environment| environment.name.as_deref() == Some(wanted));
        !job.environments.is_empty()
    });
    if jobs.is_empty() {
        bail!(no_such_environment(wanted, &known));
    }
    Ok(())
}
