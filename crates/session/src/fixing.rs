//! The releases for which a fix has to be proven: those of the run, and all others that read the file.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use helmloupe_analysis::{Analysis, Input};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::fix::{EditedFiles, Releases, Standing};
use helmloupe_project::{Aim, Bystander, Kinship, Problem, Project, Reads, Release, Survey};
use helmloupe_text::{FileId, SourceFile, cores, typed_name};

/// Lists releases again, from files under edits.
pub type Relist<'a> = &'a (dyn Fn(&Project, &Release) -> Option<Release> + Sync);

/// The selected releases are numbered first.
pub struct Readers<'a> {
    project: &'a Project,
    survey: &'a Survey,
    selected: &'a [Release],
    relist: Relist<'a>,
    findings: &'a (dyn Fn(&Analysis) -> Vec<Finding> + Sync),
    everything: OnceLock<Result<Everything, Problem>>,
}

struct Everything {
    bystanders: Vec<Bystander>,
    /// The files that each release reads, by its number.
    files: Vec<FxHashSet<FileId>>,
}

impl<'a> Readers<'a> {
    pub fn new(
        (project, survey): (&'a Project, &'a Survey),
        selected: &'a [Release],
        relist: Relist<'a>,
        findings: &'a (dyn Fn(&Analysis) -> Vec<Finding> + Sync),
    ) -> Self {
        Self { project, survey, selected, relist, findings, everything: OnceLock::new() }
    }

    pub fn release(&self, number: usize) -> Option<&Release> {
        self.selected.get(number).or_else(|| Some(&self.bystander(number)?.release))
    }

    /// Why the other releases are not known, if a fix needed them.
    pub fn problem(&self) -> Option<&Problem> {
        self.everything.get()?.as_ref().err()
    }

    fn bystander(&self, number: usize) -> Option<&Bystander> {
        let at = number.checked_sub(self.selected.len())?;
        self.everything()?.bystanders.get(at)
    }

    /// Worked out outside the lock: a thread that waits for others may take up a job that wants it.
    fn everything(&self) -> Option<&Everything> {
        if self.everything.get().is_none() {
            let _ = self.everything.set(self.look_around());
        }
        self.everything.get()?.as_ref().ok()
    }

    fn look_around(&self) -> Result<Everything, Problem> {
        let bystanders = self.project.bystanders(self.selected)?;
        let others = bystanders.iter().map(|it| &it.release);
        let all = Vec::from_iter(self.selected.iter().chain(others).cloned());
        let ids = |reads: Reads| reads.found().iter().filter_map(|it| FileId::of(it)).collect();
        Ok(Everything { files: cores::map(self.project.reads_of(&all), ids), bystanders })
    }
}

/// The input of a release under fixes that have not been saved.
pub fn load_under(
    (project, survey): (&Project, &Survey),
    release: &Release,
    edited: &EditedFiles,
    relist: Relist<'_>,
) -> Option<Input> {
    // The release may know a file by another name, through a link.
    let is_new = |path: &PathBuf| edited.iter().all(|it| it.after.name() != typed_name(path));
    let paths = edited.iter().next().map(|_| project.load(release, Aim::Install).reads.found());
    let aliases = paths.into_iter().flatten().filter(is_new).filter_map(|path| {
        Some(SourceFile::decoded(typed_name(&path), Some(path.clone()), edited.content_of(&path)?))
    });
    let edits = edited.iter().map(|file| Arc::clone(&file.after)).chain(aliases);
    let project = project.with_more_edits(edits);
    let current = project.under_edits(release).or_else(|| relist(&project, release))?;
    let mut loaded = project.load(&current, Aim::Install);
    project.introduce(survey, release, &mut loaded);
    loaded.input.map(|input| current.completed(input))
}

/// Finds a release again among those of the inputs, and then among all of its repository.
pub fn relisted(project: &Project, inputs: &[PathBuf], release: &Release) -> Option<Release> {
    let identity = project.identity(release);
    let find = |all: &[Release]| all.iter().find(|it| project.identity(it) == identity).cloned();
    let among_inputs = || {
        let listed = project.list(inputs).ok()?.releases;
        find(&listed).or_else(|| find(&project.survey(listed, Vec::new()).releases))
    };
    among_inputs().or_else(|| project.find_again(release))
}

impl Releases for Readers<'_> {
    fn load(&self, release: usize, edited: &EditedFiles) -> Option<Input> {
        match self.bystander(release) {
            Some(Bystander { project, release, .. }) => {
                load_under((project, self.survey), release, edited, &Project::find_again)
            }
            None => {
                load_under((self.project, self.survey), self.release(release)?, edited, self.relist)
            }
        }
    }

    fn standing(&self, release: usize) -> Standing {
        match self.bystander(release).map(|it| it.kinship) {
            None | Some(Kinship::Twin) => Standing::InRun,
            Some(Kinship::Stranger) => Standing::Outside,
            Some(Kinship::Presumed) => Standing::Presumed,
        }
    }

    fn readers(&self, file: &SourceFile) -> Option<Vec<usize>> {
        let Some(id) = file.disk_path().and_then(FileId::of) else { return Some(Vec::new()) };
        let all = self.everything()?.files.iter().enumerate();
        let reads = |(number, files): &(usize, &FxHashSet<FileId>)| {
            files.contains(&id) || self.release(*number).is_some_and(|it| it.may_name(file))
        };
        Some(all.filter(reads).map(|(number, _)| number).collect())
    }

    fn findings(&self, _: usize, analysis: &Analysis) -> Vec<Finding> {
        (self.findings)(analysis)
    }
}
