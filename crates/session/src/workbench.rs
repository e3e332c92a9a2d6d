//! Releases under edits that have not been saved: all that the TUI does but drawing.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use crate::examination::{Examination, move_to_users_files};
use crate::fixing::{Readers, relisted};
use crate::selection::{has_many, select};
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::Policy;
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::fix;
use helmloupe_project::{Aim, Problem, ProblemKind, Project, Release, Survey, ValuesSource};
use helmloupe_text::SourceFile;
use helmloupe_text::data::Node;

/// What is in the editor.
#[derive(Clone, Default)]
pub struct Buffers {
    /// The release's [values files](Workbench::values_files), and any other goes on top of them.
    pub values: Vec<Arc<SourceFile>>,
    /// The chart's files that differ from the disk.
    pub chart: Vec<Arc<SourceFile>>,
}

impl Buffers {
    pub fn all(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.values.iter().chain(&self.chart)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.all().map(Arc::as_ptr).eq(other.all().map(Arc::as_ptr))
    }
}

/// The releases of one input, by number. The first is the one to start with.
pub struct Workbench {
    input: PathBuf,
    names: Vec<String>,
    saved: Mutex<Arc<Saved>>,
}

/// As the disk has it.
struct Saved {
    project: Project,
    /// One for each name, unless it is gone.
    releases: Vec<Option<Release>>,
    survey: Survey,
}

fn releases_of(project: &Project, input: &Path) -> Result<(Vec<Release>, Survey), Problem> {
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

fn name_of(project: &Project, input: &Path, release: &Release) -> String {
    let unnamed = if project.request().values.is_empty() { "defaults" } else { "as given" };
    match has_many(project, input) {
        true => release.description(),
        false => release.label().unwrap_or(unnamed.into()),
    }
}

impl Workbench {
    /// What Helm would refuse too is no error here, as it can be put right while the editor runs.
    pub fn open(project: Project, input: &Path) -> Result<Self, Problem> {
        let (releases, survey) = releases_of(&project, input)?;
        let problems = project.load(&releases[0], Aim::Install).problems;
        if let Some(problem) = problems.into_iter().find(|it| it.kind == ProblemKind::Unusable) {
            return Err(problem);
        }
        let names = releases.iter().map(|release| name_of(&project, input, release)).collect();
        let saved = Saved { project, releases: releases.into_iter().map(Some).collect(), survey };
        Ok(Self { input: input.into(), names, saved: Mutex::new(Arc::new(saved)) })
    }

    fn saved(&self) -> Arc<Saved> {
        Arc::clone(&self.saved.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Reads the charts and the configuration as they are on disk now.
    pub fn reload(&self) -> Result<(), Problem> {
        let project = self.saved().project.reloaded()?;
        let (all, survey) = releases_of(&project, &self.input)?;
        let named = |name: &String| {
            all.iter().find(|it| name_of(&project, &self.input, it) == *name).cloned()
        };
        let releases = self.names.iter().map(named).collect();
        *self.saved.lock().unwrap_or_else(PoisonError::into_inner) =
            Arc::new(Saved { project, releases, survey });
        Ok(())
    }

    /// The chart's folder or archive, a file of manifests, or a repository's folder.
    pub fn path(&self) -> &Path {
        &self.input
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        self.saved().project.settings().file()?.disk_path().map(Into::into)
    }

    /// Never empty.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The configured severities and ignores.
    pub fn policy(&self) -> Arc<Policy> {
        Arc::clone(self.saved().project.policy())
    }

    fn release(&self, saved: &Saved, number: usize) -> Result<Release, Problem> {
        let gone = || Problem::unusable(format!("`{}` is no longer declared", self.names[number]));
        saved.releases[number].clone().ok_or_else(gone)
    }

    /// The user's files that a release has values in, lowest precedence first.
    pub fn values_files(&self, number: usize) -> Result<Vec<Arc<SourceFile>>, Problem> {
        let release = self.release(&self.saved(), number)?;
        if let Some(problem) = release.problems.iter().find(|it| it.kind == ProblemKind::Unusable) {
            return Err(problem.clone());
        }
        Ok(files_of(&release))
    }

    /// The values that a version of one of its files gives a release, stamped.
    pub fn values_in(&self, number: usize, file: &Arc<SourceFile>) -> Option<Node> {
        let saved = self.saved();
        let buffers = Buffers { values: vec![Arc::clone(file)], chart: Vec::new() };
        let (project, release) =
            self.edited(&saved.project, self.release(&saved, number).ok()?, &buffers).ok()?;
        let input = project.load(&release, Aim::Install).input?;
        let layer = input
            .values()?
            .layers()
            .iter()
            .rfind(|it| it.is_yaml() && it.file().name() == file.name())?;
        Some(layer.tree(input.options.helm).clone())
    }

    fn edited(
        &self,
        saved: &Project,
        release: Release,
        buffers: &Buffers,
    ) -> Result<(Project, Release), Problem> {
        let own = files_of(&release);
        let is_own = |file: &Arc<SourceFile>| own.iter().any(|it| it.name() == file.name());
        let is_edited = |file: &&Arc<SourceFile>| {
            own.iter().all(|it| it.name() != file.name() || it.bytes() != file.bytes())
        };
        let project = saved.with_more_edits(buffers.all().filter(is_edited).cloned());
        let again = || {
            self.relisted(&project, &release).ok_or_else(|| {
                let broken = buffers.values.iter().find_map(|it| {
                    helmloupe_project::documents_in(&helmloupe_text::Text::of_file(it)).err()
                });
                broken.unwrap_or_else(|| {
                    Problem::unusable("the files no longer declare this release")
                })
            })
        };
        let mut edited = project.under_edits(&release).map_or_else(again, Ok)?;
        let flags = edited.values.len() - project.request().set.len().min(edited.values.len());
        let others = buffers.values.iter().filter(|file| !is_own(file));
        edited.values.splice(flags..flags, others.cloned().map(ValuesSource::File));
        Ok((project, edited))
    }

    fn relisted(&self, project: &Project, release: &Release) -> Option<Release> {
        let is_it = |other: &Release| other.label() == release.label();
        match has_many(project, &self.input) {
            true => relisted(project, std::slice::from_ref(&self.input), release),
            false => project.releases_of(&self.input).ok()?.into_iter().find(is_it),
        }
    }

    /// A release under edits. The error says why there is nothing to analyse. `earlier` saves time.
    pub fn analyse(
        &self,
        (number, buffers): (usize, &Buffers),
        earlier: Option<&Analysis>,
        cancel: &Arc<AtomicBool>,
    ) -> Result<(Analysis, Vec<Finding>), Problem> {
        let saved = self.saved();
        let original = self.release(&saved, number)?;
        let (project, release) = self.edited(&saved.project, original.clone(), buffers)?;
        let mut loaded = project.load(&release, Aim::Install);
        project.introduce(&saved.survey, &original, &mut loaded);
        loaded.input.iter_mut().for_each(|input| input.options.cancel = Arc::clone(cancel));
        let Examination { analysis, obstacle, findings, .. } =
            Examination::after(earlier, &release, loaded);
        match (analysis, obstacle) {
            (Some(analysis), _) => Ok((analysis, findings)),
            (None, obstacle) => {
                Err(obstacle.map_or(Problem::unusable("nothing was loaded"), |it| it.problem))
            }
        }
    }

    /// What `--check` would report, given the findings that [`analyse`](Self::analyse) gave.
    pub fn findings(
        &self,
        number: usize,
        analysis: &Analysis,
        known: Vec<Finding>,
    ) -> Vec<Finding> {
        let saved = self.saved();
        let mut findings = saved.project.policy().check(analysis);
        findings.splice(..0, saved.project.policy().apply(known).findings);
        if let Some(release) = saved.releases[number].as_ref().filter(|it| it.is_deployed()) {
            move_to_users_files(release, Some(analysis), &mut findings);
        }
        findings
    }

    /// The release as a git revision has it, or else with `files` as its values files.
    pub fn analyse_before(
        &self,
        number: usize,
        revision: Option<&str>,
        files: Vec<Arc<SourceFile>>,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Option<Analysis>, Problem> {
        let Some(revision) = revision else {
            let buffers = Buffers { values: files, chart: Vec::new() };
            return Ok(Some(self.analyse((number, &buffers), None, cancel)?.0));
        };
        let saved = self.saved();
        let (now, past) =
            (self.release(&saved, number)?, saved.project.at_revision(&self.input, revision)?);
        let all = releases_of(&past, &self.input).map(|(all, _)| all).unwrap_or_default();
        let Some(release) = all.iter().find(|it| it.description() == now.description()) else {
            return Ok(None);
        };
        let mut input = past.load(release, Aim::Install).into_input()?;
        input.options.cancel = Arc::clone(cancel);
        Ok(Some(release.analyse(input, None).analysis))
    }

    /// The fix of a finding, proven for every release that reads the files that it edits.
    pub fn fix(
        &self,
        (number, buffers): (usize, &Buffers),
        analysis: &Analysis,
        finding: &Finding,
    ) -> Option<Fix> {
        let saved = self.saved();
        let (project, release) =
            self.edited(&saved.project, self.release(&saved, number).ok()?, buffers).ok()?;
        let relist = |project: &Project, release: &Release| self.relisted(project, release);
        let (selected, no_findings) = ([release], |_: &Analysis| Vec::new());
        fix::prove(
            &Readers::new((&project, &saved.survey), &selected, &relist, &no_findings),
            0,
            analysis,
            finding,
        )
    }
}

fn files_of(release: &Release) -> Vec<Arc<SourceFile>> {
    if !release.is_deployed() {
        return release.given.clone();
    }
    let files = release.values.iter().filter_map(|source| match source {
        ValuesSource::File(file) => Some(Arc::clone(file)),
        ValuesSource::Inline(tree) => Some(tree.place()?.file),
        _ => None,
    });
    let declared = release.declared.span.iter().map(|span| Arc::clone(&span.file));
    declared.chain(files).filter(|file| file.disk_path().is_some()).collect()
}
