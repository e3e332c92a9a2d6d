//! The releases that a command's inputs and flags select.

use std::path::{Path, PathBuf};

use helmloupe_lint::check::did_you_mean;
use helmloupe_project::{Listing, Problem, Project, Release, Survey};

/// The releases of the inputs, with those that they render, less what `--only` leaves out.
pub fn select(project: &Project, inputs: &[PathBuf]) -> Result<Survey, Problem> {
    let listing = project.list(inputs)?;
    surveyed(project, listing)
}

pub(crate) fn surveyed(project: &Project, listing: Listing) -> Result<Survey, Problem> {
    surveyed_by(project, listing, Project::survey)
}

pub(crate) fn surveyed_by(
    project: &Project,
    listing: Listing,
    survey: impl FnOnce(&Project, Vec<Release>, Vec<Release>) -> Survey,
) -> Result<Survey, Problem> {
    let mut survey = whole_survey(project, listing, survey);
    let unwanted = take_unwanted(project, &mut survey)?;
    survey.others.extend(unwanted);
    Ok(survey)
}

/// Whatever `--only` says.
pub(crate) fn whole_survey(
    project: &Project,
    listing: Listing,
    survey: impl FnOnce(&Project, Vec<Release>, Vec<Release>) -> Survey,
) -> Survey {
    let Listing { releases, mut others, .. } = listing;
    // The configuration may give a named chart's values files to other charts too.
    let is_configured = |release: &Release| release.given.len() > project.request().values.len();
    if others.is_empty() && releases.iter().any(|it| !it.was_found && is_configured(it)) {
        others = project.list_all(&project.settings().folder()).unwrap_or_default();
    }
    survey(project, releases, others)
}

/// Those that `--only` leaves out, which must not be all.
pub(crate) fn take_unwanted(
    project: &Project,
    survey: &mut Survey,
) -> Result<Vec<Release>, Problem> {
    let unwanted: Vec<_> = survey.releases.extract_if(.., |it| !project.wants(it)).collect();
    if survey.releases.is_empty() && !unwanted.is_empty() {
        let (wanted, names) =
            (project.request().only.join("`, `"), unwanted.iter().flat_map(Release::names));
        let names: Vec<_> = names.collect();
        let hider = unwanted.iter().find(|it| project.may_hide_releases(survey, it));
        let hider = hider.map(|it| format!("; {} is broken, and may declare it", it.description()));
        let hint = hider.or_else(|| did_you_mean(&wanted, names.iter().map(String::as_str)));
        let hint = hint.unwrap_or("; `helmloupe releases` lists them".into());
        return Err(Problem::unusable(format!("there is no release `{wanted}`{hint}")));
    }
    Ok(unwanted)
}

/// Whether an input stands for a repository's releases, and not for one chart.
pub(crate) fn has_many(project: &Project, input: &Path) -> bool {
    project.is_searched(input) || project.request().follow
}

/// For a command that works on one release: a chart under the flags, or the release of a folder
/// that `--only` names.
pub fn one_release(project: &Project, input: &Path) -> Result<(Release, Survey), Problem> {
    if project.request().only.is_empty() || !has_many(project, input) {
        return Ok((project.releases_of(input)?.swap_remove(0), Survey::default()));
    }
    let mut survey = select(project, &[input.into()])?;
    if survey.releases.iter().any(|release| !release.is_plain()) {
        survey.releases.retain(|release| !release.is_plain());
    }
    match survey.releases.as_slice() {
        [only] => Ok((only.clone(), survey)),
        many => {
            let names: Vec<_> = many.iter().take(12).map(Release::description).collect();
            Err(Problem::unusable(format!(
                "--only leaves {} releases, and this takes one: {}; narrow it with a namespace, -e or a folder",
                many.len(),
                names.join(", ")
            )))
        }
    }
}
