//! Every release of the repositories that an editor has files open in, and the files of each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use helmloupe_project::{
    Access, ChartRef, Problem, Project, Reads, Release, Request, Survey, ValuesSource,
};
use helmloupe_text::{SourceFile, typed_name};

pub struct Index {
    pub project: Project,
    pub(super) survey: Survey,
    tops: Vec<PathBuf>,
    /// One for each release of the survey.
    reads: Vec<ReadFiles>,
    folders: Vec<PathBuf>,
    /// The open files as the disk had them; `None` for one that it lacks.
    saved: Mutex<FxHashMap<PathBuf, Option<Arc<SourceFile>>>>,
}

/// By their names.
struct ReadFiles {
    all: Reads,
    of_chart: FxHashSet<String>,
}

/// The folder of the chart that a file lies in.
fn chart_around(path: &Path) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).map(|folder| Path::new(".").join(folder));
    folders.find(|folder| folder.join("Chart.yaml").is_file()).map(|folder| typed_or_here(&folder))
}

fn typed_or_here(folder: &Path) -> PathBuf {
    Some(typed_name(folder)).filter(|name| !name.is_empty()).unwrap_or(".".into()).into()
}

fn top_of(project: &Project, file: &Path) -> PathBuf {
    let folder = || typed_or_here(file.parent().unwrap_or(file));
    project.top_of(&chart_around(file).unwrap_or_else(folder))
}

impl Index {
    /// It fetches every chart that is not at hand, and renders the releases that bear on others.
    pub fn of(project: Project, open: &[PathBuf]) -> Result<Self, Problem> {
        let saved = open.iter().map(|path| (path.clone(), SourceFile::read(path).ok())).collect();
        let mut tops = Vec::from_iter(open.iter().map(|file| top_of(&project, file)));
        tops.sort();
        tops.dedup();
        let listed = tops.iter().map(|top| project.list_all(top)).collect::<Result<Vec<_>, _>>()?;
        let survey = project.survey(listed.concat(), Vec::new());
        let mut folders = FxHashSet::from_iter(tops.iter().cloned());
        let mut reads = Vec::new();
        for (release, all) in survey.releases.iter().zip(project.reads_of(&survey.releases)) {
            let mut of_chart = FxHashSet::default();
            all.any_beyond(&release.reads, |path, access| {
                of_chart.extend((access == Access::Found).then(|| typed_name(path)));
                false
            });
            reads.push(ReadFiles { all, of_chart });
        }
        Reads::after(reads.iter().map(|it| &it.all)).any(|path, access| {
            folders.insert(typed_or_here(
                path.parent().filter(|_| access != Access::Listed).unwrap_or(path),
            ));
            false
        });
        let (folders, saved) = (folders.into_iter().collect(), Mutex::new(saved));
        Ok(Self { project, survey, tops, reads, folders, saved })
    }

    /// Whether it has the releases of the repository that a file lies in.
    pub fn covers(&self, file: &Path) -> bool {
        self.tops.contains(&top_of(&self.project, file))
    }

    /// A change in any of these may outdate it.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Whether a buffer differs from the file that the index was made from.
    pub(super) fn is_edit(&self, buffer: &SourceFile) -> bool {
        let Some(path) = buffer.disk_path() else { return false };
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        let saved = saved.entry(path.into()).or_insert_with(|| SourceFile::read(path).ok());
        saved.as_ref().is_none_or(|saved| saved.bytes() != buffer.bytes())
    }

    /// The releases that a file is part of, each with all that it reads.
    pub(super) fn releases_of(&self, file: &SourceFile) -> Vec<(Release, Reads)> {
        let all = || self.survey.releases.iter().zip(&self.reads);
        if all().all(|(release, _)| !is_written_in(release, file))
            && let Some(release) = self.presumed(file)
        {
            let reads = self.project.reads_of(std::slice::from_ref(&release));
            return [release].into_iter().zip(reads).collect();
        }
        let own = all().filter(|(release, reads)| {
            is_written_in(release, file) || reads.of_chart.contains(file.name())
        });
        own.map(|(release, reads)| (release.clone(), reads.all.clone())).collect()
    }

    /// A file such as `values-prod.yaml` in a chart's folder is for that chart, though nothing says so.
    fn presumed(&self, file: &SourceFile) -> Option<Release> {
        let path = file.disk_path()?;
        let chart = chart_around(path)?;
        let inside = path.strip_prefix(&chart).unwrap_or(path);
        let is_values = inside.to_string_lossy().contains("values")
            && inside.extension().is_some_and(|it| it == "yaml" || it == "yml")
            && inside != Path::new("values.yaml")
            && !inside.starts_with("templates");
        let request = Request { values: vec![path.into()], ..self.project.request().clone() };
        is_values.then(|| {
            self.project.with_request(request).releases_of(&chart).ok()?.into_iter().next()
        })?
    }

    /// Every release under edits, but of those that a release renders only what `wanted` are.
    pub(super) fn relisted(&self, edited: &Project, wanted: &[&Release]) -> Vec<Release> {
        let mut all = Vec::from_iter(
            self.tops.iter().flat_map(|top| edited.list_all(top).unwrap_or_default()),
        );
        let surveyed = self.survey.releases.iter().zip(&self.reads);
        let renders = |it: &(&Release, &ReadFiles)| {
            wanted.iter().any(|child| {
                child.reads.includes(&it.0.reads) && !it.0.reads.includes(&child.reads)
            })
        };
        let parents =
            FxHashSet::from_iter(surveyed.filter(renders).map(|(it, _)| edited.identity(it)));
        let parents = all.extract_if(.., |it| parents.contains(&edited.identity(it))).collect();
        all.extend(edited.survey(parents, Vec::new()).releases);
        all
    }
}

/// Whether a file declares a release, or holds some of its values or objects.
pub(super) fn is_written_in(release: &Release, file: &SourceFile) -> bool {
    let is_it = |other: &SourceFile| other.name() == file.name();
    let has_it = |source: &ValuesSource| match source {
        ValuesSource::File(own) => is_it(own),
        ValuesSource::Inline(tree) => {
            let mut is_there = false;
            tree.walk(&mut |_, node| is_there |= node.place().is_some_and(|it| is_it(&it.file)));
            is_there
        }
        ValuesSource::Set(_, argument) => {
            argument.origins().filter_map(|it| it.file()).any(|it| is_it(it))
        }
        _ => false,
    };
    let problems = release.problems.iter().flat_map(|problem| &problem.span);
    let is_manifest = match &release.chart {
        ChartRef::Objects { objects, .. } => {
            objects.iter().filter_map(|it| it.place()).any(|it| is_it(&it.file))
        }
        ChartRef::File(path) => typed_name(path) == file.name(),
        _ => false,
    };
    is_manifest
        || release
            .declared
            .span
            .iter()
            .chain(&release.declared.chart_span)
            .chain(problems)
            .any(|it| is_it(&it.file))
        || release.given.iter().any(|it| is_it(it))
        || release.values.iter().chain(&release.chart_values).any(has_it)
}
