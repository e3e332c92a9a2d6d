//! Which releases the input of the TUI stands for, and which files hold their values.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::selection::{has_many, select};
use helmloupe_project::{Problem, Project, Release, Survey, ValuesSource};
use helmloupe_text::SourceFile;

/// The releases that a repository's own files declare, if they make a list. It takes no render.
pub fn declared_releases(project: &Project, input: &Path) -> Option<Vec<Release>> {
    // `--only` may name a release that another renders.
    (project.is_searched(input) && project.request().only.is_empty()).then_some(())?;
    let mut releases = project.list(&[input.into()]).ok()?.releases;
    releases.retain(|release| !release.is_plain());
    (releases.len() > 1).then_some(releases)
}

pub fn releases_of(project: &Project, input: &Path) -> Result<(Vec<Release>, Survey), Problem> {
    if !has_many(project, input) {
        let releases = project.releases_of(input)?;
        let others = match releases.iter().any(|it| it.is_configured) {
            true => project.list_all(&project.settings().folder()).unwrap_or_default(),
            false => Vec::new(),
        };
        return Ok((releases.clone(), project.survey(releases, others)));
    }
    let survey = select(project, &[input.into()])?;
    let mut releases = survey.releases.clone();
    releases.retain(|release| !release.is_plain());
    match releases.is_empty() {
        true => Err(Problem::unusable(format!("{} has no release to open", input.display()))),
        false => Ok((releases, survey)),
    }
}

pub fn name_of(project: &Project, input: &Path, release: &Release) -> String {
    let unnamed = if project.request().values.is_empty() { "defaults" } else { "your values" };
    match has_many(project, input) {
        true => release.description(),
        false => release.label().unwrap_or(unnamed.into()),
    }
}

/// The nearest chart above a folder, in the same repository.
pub fn chart_around(folder: &Path) -> Option<PathBuf> {
    let real = folder.canonicalize().ok().filter(|it| it.is_dir())?;
    let is_end = |it: &Path| it.join("Chart.yaml").is_file() || it.join(".git").exists();
    let steps = real.ancestors().position(is_end).filter(|steps| *steps > 0)?;
    let start = if folder == Path::new(".") { PathBuf::new() } else { folder.into() };
    let chart = (0..steps).fold(start, |path, _| path.join(".."));
    chart.join("Chart.yaml").is_file().then_some(chart)
}

/// A file after `-f` that is not there yet counts as empty.
pub fn with_new_files(project: &Project) -> Project {
    let is_new = |path: &&PathBuf| {
        let is_local = *path != Path::new("-") && !path.to_string_lossy().contains("://");
        is_local && path.symlink_metadata().is_err_and(|it| it.kind() == ErrorKind::NotFound)
    };
    let new = project.request().values.iter().filter(is_new);
    project.with_more_edits(new.map(|path| SourceFile::on_disk(path, "")))
}

/// Lowest precedence first. A patch comes before the file that it changes, so new values go there.
pub fn files_of(release: &Release) -> Vec<Arc<SourceFile>> {
    if !release.is_deployed() {
        return release.given.clone();
    }
    let mut files = Vec::from_iter(release.declared.span.iter().map(|it| Arc::clone(&it.file)));
    for source in &release.values {
        match source {
            ValuesSource::File(file) => files.push(Arc::clone(file)),
            ValuesSource::Inline(tree) => {
                tree.walk(&mut |key, _| {
                    let file = key.and_then(|key| key.place()).map(|place| place.file);
                    let file = file.filter(|new| files.iter().all(|it| it.name() != new.name()));
                    files.extend(file);
                });
                files.extend(tree.place().map(|place| place.file));
            }
            _ => {}
        }
    }
    files.retain(|file| file.disk_path().is_some());
    files
}
