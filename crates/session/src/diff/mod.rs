//! `diff`: what a change does to one release, or to all of a repository.

mod pair;
mod repository;

use std::path::{Path, PathBuf};

use crate::examination::Examination;
use crate::selection::{has_many, one_release};
use crate::target::View;
use helmloupe_project::{Aim, ChartRef, Problem, Project, Release, Request, Survey};
use helmloupe_report::Report;
pub(crate) use pair::Pair;
use pair::in_state_before;

/// The parts in which the state before differs from the state after.
#[derive(Clone, Debug, Default)]
pub struct Before {
    pub values: Vec<PathBuf>,
    pub chart: Option<PathBuf>,
    /// Of a chart that is fetched.
    pub version: Option<String>,
    pub revision: Option<String>,
    pub manifests: Option<PathBuf>,
}

pub fn run(
    project: &Project,
    input: &Path,
    before: &Before,
    view: View,
) -> Result<Report, Problem> {
    let replaces_part =
        !before.values.is_empty() || before.chart.is_some() || before.version.is_some();
    let whole_revision = before.revision.as_ref().filter(|_| !replaces_part);
    if let Some(revision) = whole_revision.filter(|_| has_many(project, input)) {
        return repository::compare(project, input, revision, view);
    }
    let (release, survey) = one_release(project, input)?;
    let declares_others = || project.survey(vec![release.clone()], Vec::new()).releases.len() > 1;
    if let Some(revision) = whole_revision.filter(|_| release.is_plain() && declares_others()) {
        return repository::compare(project, input, revision, view);
    }
    if release.is_plain() && replaces_part {
        return Err(Problem::unusable(
            "manifests are compared with --before-manifests or --before-ref",
        ));
    }
    let earlier = before.release(project, input, &release).map_err(in_state_before)?;
    let target = Pair { project, view, is_alone: true }.compare(
        || {
            earlier
                .as_ref()
                .map(|(past, it)| (it, Examination::of(past, &Survey::default(), it, Aim::Install)))
        },
        || Some((&release, Examination::of(project, &survey, &release, Aim::Install))),
    );
    Ok(Report::of(Vec::from_iter(target)))
}

impl Before {
    /// `None` if the revision does not have the chart.
    fn release(
        &self,
        project: &Project,
        input: &Path,
        after: &Release,
    ) -> Result<Option<(Project, Release)>, Problem> {
        if let Some(path) = &self.manifests {
            let saved = Release {
                chart: ChartRef::File(path.clone()),
                problems: Vec::new(),
                ..after.clone()
            };
            return Ok(Some((project.clone(), saved)));
        }
        let mut past = match &self.revision {
            Some(revision) => project.at_revision(input, revision)?,
            None => project.clone(),
        };
        if !self.values.is_empty() {
            let (values, set) = (self.values.clone(), Vec::new());
            past = past.with_request(Request {
                values,
                set,
                has_only_own_values: true,
                ..project.request().clone()
            });
        }
        if self.revision.is_some()
            && (!past.has(input) || past.is_searched(input) != project.is_searched(input))
        {
            return Ok(None);
        }
        // An environment that is new has nothing else to be compared with.
        if one_release(&past, input).is_err() {
            past = past.configured_as(project);
        }
        let (mut release, _) = one_release(&past, input)?;
        if after.is_adopted && !release.is_adopted {
            (release.name, release.namespace) = (after.name.clone(), after.namespace.clone());
        }
        if let Some(chart) = &self.chart {
            release.chart = project
                .with_request(Request { environment: None, ..project.request().clone() })
                .releases_of(chart)?
                .swap_remove(0)
                .chart;
            release.wanted_version = None;
            return Ok(Some((project.clone(), release)));
        }
        match (&self.version, &mut release.chart) {
            (Some(version), ChartRef::Remote(chart)) => {
                (chart.version, chart.digest) = (version.clone(), None)
            }
            (Some(_), _) => {
                return Err(Problem::unusable("--before-version is for a chart that is fetched"));
            }
            (None, _) => {}
        }
        Ok(Some((past, release)))
    }
}
