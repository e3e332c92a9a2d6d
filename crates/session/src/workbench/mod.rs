//! Releases under edits that have not been saved: all that the TUI does but drawing.

mod opening;
mod saved;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use verdict::Verdict;

use self::opening::{chart_around, declared_releases, files_of, releases_of, with_new_files};
use self::saved::Saved;
use crate::examination::{Examination, move_to_users_files};
use crate::fixing::Readers;
use crate::relisting::relisted;
use crate::selection::has_many;
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::Policy;
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::fix;
use helmloupe_project::{
    Aim, ChartRef, DeclaredBy, Problem, ProblemKind, Project, Release, ValuesSource,
};
use helmloupe_report::Target;
use helmloupe_text::data::{Content, Entry, Node};
use helmloupe_text::{Origin, SourceFile, Span};

/// What is in the editor.
#[derive(Clone, Default)]
pub struct Buffers {
    /// The release's [values files](Workbench::values_files), and any other goes on top of them.
    pub values: Vec<Arc<SourceFile>>,
    /// Other files that differ from the disk, such as the chart's.
    pub chart: Vec<Arc<SourceFile>>,
    /// Another version of the chart, or the path of one.
    pub version: Option<String>,
}

impl Buffers {
    pub fn all(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.values.iter().chain(&self.chart)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.version == other.version
            && self.all().map(Arc::as_ptr).eq(other.all().map(Arc::as_ptr))
    }
}

/// The releases of one input, by number. The first is the one to start with.
pub struct Workbench {
    input: PathBuf,
    has_list: bool,
    saved: Mutex<Arc<Saved>>,
}

impl Workbench {
    /// What Helm would refuse too is no error here, as it can be put right while the editor runs.
    /// For a repository it fetches and renders no chart yet; [`survey`](Self::survey) does that.
    pub fn open(project: Project, input: &Path) -> Result<Self, Problem> {
        let (project, mut input) = (with_new_files(&project), input.to_owned());
        let (releases, survey) = match declared_releases(&project, &input) {
            Some(releases) => (releases, None),
            None => {
                let (releases, survey) = releases_of(&project, &input).or_else(|problem| {
                    input = chart_around(&input).ok_or(problem)?;
                    releases_of(&project, &input)
                })?;
                (releases, Some(survey))
            }
        };
        let has_list = has_many(&project, &input) && releases.len() > 1;
        if !has_list {
            let problems = project.load(&releases[0], Aim::Install).problems;
            if let Some(problem) = problems.into_iter().find(|it| it.kind == ProblemKind::Unusable)
            {
                return Err(problem);
            }
        }
        let saved = Saved::new(project, &input, releases, survey);
        Ok(Self { input, has_list, saved: Mutex::new(Arc::new(saved)) })
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Saved>> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn saved(&self) -> Arc<Saved> {
        Arc::clone(&self.lock())
    }

    /// Until it is, the releases that others render are missing, and a finding that depends on
    /// another release may be wrong.
    pub fn is_surveyed(&self) -> bool {
        self.saved().is_surveyed
    }

    /// Fetches the charts, and learns how the releases bear on each other.
    pub fn survey(&self) -> Result<(), Problem> {
        let project = self.saved().project.clone();
        let (releases, survey) = releases_of(&project, &self.input)?;
        let mut saved = self.lock();
        // A reload that ended meanwhile has seen newer files.
        if !saved.is_surveyed {
            *saved = Arc::new(saved.renewed(project, &self.input, releases, survey, self.has_list));
        }
        Ok(())
    }

    /// Reads the charts and the configuration as they are on disk now.
    pub fn reload(&self) -> Result<(), Problem> {
        let project = with_new_files(&self.saved().project.reloaded()?);
        let (releases, survey) = releases_of(&project, &self.input)?;
        let mut saved = self.lock();
        *saved = Arc::new(saved.renewed(project, &self.input, releases, survey, self.has_list));
        Ok(())
    }

    /// The chart's folder or archive, a file of manifests, or a repository's folder.
    pub fn path(&self) -> &Path {
        &self.input
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        self.saved().project.settings().file()?.disk_path().map(Into::into)
    }

    /// By number, and never empty.
    pub fn names(&self) -> Vec<String> {
        self.saved().entries.iter().map(|entry| entry.name.clone()).collect()
    }

    /// Not so for one release, nor for the environments of one chart.
    pub fn has_list(&self) -> bool {
        self.has_list
    }

    /// The releases to choose from, each with its number and as reports show it.
    pub fn listed(&self) -> Vec<(usize, Target)> {
        self.saved().listed.clone()
    }

    /// Where a deployment tool's release is declared, and by which kind of object.
    pub fn declaration(&self, number: usize) -> Option<(Span, DeclaredBy)> {
        let saved = self.saved();
        let declared =
            &saved.entries[number].release.as_ref().filter(|it| it.is_deployed())?.declared;
        Some((declared.span.clone()?, declared.kind))
    }

    /// The configured severities and ignores.
    pub fn policy(&self) -> Arc<Policy> {
        Arc::clone(self.saved().project.policy())
    }

    /// The user's files that a release has values in, lowest precedence first.
    pub fn values_files(&self, number: usize) -> Result<Vec<Arc<SourceFile>>, Problem> {
        let release = self.saved().release(number)?;
        if let Some(problem) = release.problems.iter().find(|it| it.kind == ProblemKind::Unusable) {
            return Err(problem.clone());
        }
        Ok(files_of(&release))
    }

    /// The values that a version of one of its files gives a release, stamped.
    pub fn values_in(&self, number: usize, file: &Arc<SourceFile>) -> Option<Node> {
        let saved = self.saved();
        let buffers = Buffers { values: vec![Arc::clone(file)], ..Buffers::default() };
        let (project, release) =
            self.edited(&saved.project, saved.release(number).ok()?, &buffers).ok()?;
        let input = project.load(&release, Aim::Install).input?;
        let layer = input
            .values()?
            .layers()
            .iter()
            .rfind(|it| it.is_yaml() && it.file().name() == file.name())?;
        Some(spelt_in(layer.tree(input.options.helm), file))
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
            // Only under edits does the survey forget which keys the saved release reads.
            buffers.version.is_some()
                || own.iter().all(|it| it.name() != file.name() || it.bytes() != file.bytes())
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
        Ok((project, with_version(edited, buffers)?))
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
        let original = saved.release(number)?;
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
        if let Some(release) = saved.entries[number].release.as_ref().filter(|it| it.is_deployed())
        {
            move_to_users_files(release, Some(analysis), &mut findings);
        }
        findings
    }

    /// The release as a git revision has it, or else with `buffers`.
    pub fn analyse_before(
        &self,
        number: usize,
        revision: Option<&str>,
        buffers: &Buffers,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Option<Analysis>, Problem> {
        let Some(revision) = revision else {
            return Ok(Some(self.analyse((number, buffers), None, cancel)?.0));
        };
        let saved = self.saved();
        let (now, past) =
            (saved.release(number)?, saved.project.at_revision(&self.input, revision)?);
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
            self.edited(&saved.project, saved.release(number).ok()?, buffers).ok()?;
        let relist = |project: &Project, release: &Release| {
            with_version(self.relisted(project, release)?, buffers).ok()
        };
        let (selected, no_findings) = ([release], |_: &Analysis| Vec::new());
        fix::prove(
            &Readers::new((&project, &saved.survey), &selected, &relist, &no_findings),
            0,
            analysis,
            finding,
        )
    }
}

/// Without the entries that a patch brought in from another file.
fn spelt_in(node: &Node, file: &SourceFile) -> Node {
    let is_own = |entry: &&Entry| {
        let value = entry.value.origin().and_then(Origin::value);
        let mut spans = value.into_iter().flat_map(|it| it.key_span.iter().chain(&it.span));
        spans.all(|span| span.file.name() == file.name())
    };
    let own = node.entries().iter().filter(is_own);
    match node.content() {
        Content::Map(_) => node.with_content(Content::Map(
            own.map(|it| it.with_value(spelt_in(&it.value, file))).collect(),
        )),
        _ => node.clone(),
    }
}

fn with_version(mut release: Release, buffers: &Buffers) -> Result<Release, Problem> {
    let Some(version) = &buffers.version else { return Ok(release) };
    match &mut release.chart {
        chart if Path::new(version).exists() => *chart = ChartRef::Local(version.into()),
        ChartRef::Remote(chart) => (chart.version, chart.digest) = (version.clone(), None),
        _ => {
            return Err(Problem::unusable(format!(
                "there is no folder or archive `{version}`, and this chart is not from a chart repository"
            )));
        }
    }
    release.wanted_version = None;
    Ok(release)
}
