//! What a run is about.

use std::path::PathBuf;

use super::narrow::Narrowing;
use crate::selection::{take_unwanted, whole_survey};
use helmloupe_project::{Problem, Project, Release, Survey};

/// The releases of a run, and what else it has to judge.
pub struct Plan {
    pub survey: Survey,
    /// What the configuration declares in vain.
    pub problems: Vec<Problem>,
    /// Whether the inputs are all that the configuration could be about.
    pub covers_all: bool,
    /// Whether, on top of that, nothing narrows the run.
    pub is_whole: bool,
    /// Those that a change does not touch.
    pub untouched: Vec<Release>,
}

impl Plan {
    pub fn of(
        project: &Project,
        inputs: &[PathBuf],
        narrowing: &Narrowing<'_>,
    ) -> Result<Self, Problem> {
        let mut listing = project.list(inputs)?;
        let (problems, covers_all) = (std::mem::take(&mut listing.problems), listing.is_whole);
        let mut survey = whole_survey(project, listing, Project::survey_and_keep);
        let unwanted = take_unwanted(project, &mut survey)?.into_iter();
        let (hiders, unwanted): (Vec<_>, Vec<_>) =
            unwanted.partition(|it| project.may_hide_releases(&survey, it));
        survey.releases.extend(hiders);
        survey.others.extend(unwanted);
        let count = survey.releases.len();
        let untouched = narrowing.apply(project, &mut survey.releases);
        let is_whole = covers_all && survey.releases.len() == count;
        Ok(Self { survey, problems, covers_all, is_whole, untouched })
    }
}
