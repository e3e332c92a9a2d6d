//! The releases for which a fix has to be proven: those of the run, and all others that read the file.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use helmloupe_analysis::{Analysis, Input};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::fix::{EditedFile, EditedFiles, Releases, Standing};
use helmloupe_project::{Aim, Bystander, Declarations, Kinship, Problem, Project, Release, Survey};
use helmloupe_text::{FileId, SourceFile, typed_name};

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
    /// Under the fixes that were last said to be done.
    declarations: Mutex<Option<Arc<Declarations>>>,
}

struct Everything {
    bystanders: Vec<Bystander>,
    /// The files that each release reads, by its number.
    files: Vec<FxHashMap<FileId, Reading>>,
    /// Those in which each is written. `None` unless a deployment tool declares it.
    own_files: Vec<Option<FxHashSet<String>>>,
    /// The name by which they read each file, unless it has several through links.
    names: FxHashMap<FileId, Option<String>>,
}

/// When a release reads a file.
enum Reading {
    /// Only while its declaration is worked out.
    Declared,
    Loaded,
}

impl<'a> Readers<'a> {
    pub fn new(
        (project, survey): (&'a Project, &'a Survey),
        selected: &'a [Release],
        relist: Relist<'a>,
        findings: &'a (dyn Fn(&Analysis) -> Vec<Finding> + Sync),
    ) -> Self {
        let (everything, declarations) = Default::default();
        Self { project, survey, selected, relist, findings, everything, declarations }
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
        let mut all = Vec::from_iter(self.selected.iter().chain(others).cloned());
        let declared = Vec::from_iter(all.iter_mut().map(|it| std::mem::take(&mut it.reads)));
        let (mut ids, mut names) = (FxHashMap::default(), FxHashMap::default());
        let mut identify = |path: PathBuf| {
            let id = ids.entry(path).or_insert_with_key(|path| {
                let (id, name) = (FileId::of(path)?, Some(typed_name(path)));
                let known = names.entry(id.clone()).or_insert_with(|| name.clone());
                *known = name.filter(|it| Some(it) == known.as_ref());
                Some(id)
            });
            id.clone()
        };
        let mut files = Vec::new();
        for (declared, loaded) in declared.into_iter().zip(self.project.reads_of(&all)) {
            let declared = declared.found().into_iter().map(|it| (it, Reading::Declared));
            let both = declared.chain(loaded.found().into_iter().map(|it| (it, Reading::Loaded)));
            files.push(both.filter_map(|(path, when)| Some((identify(path)?, when))).collect());
        }
        let own_files = all.iter().map(|it| it.is_deployed().then(|| it.own_files())).collect();
        Ok(Everything { bystanders, files, own_files, names })
    }

    /// The identities of the releases whose declarations stay as they are. None if a file has a
    /// second name, since only the first would be listed with the edit.
    fn unaffected(&self, done: &EditedFiles, edit: &EditedFiles) -> Option<FxHashSet<String>> {
        let names = &self.everything()?.names;
        let has_one_name = |file: &EditedFile| {
            let name = file.id.as_ref().and_then(|id| names.get(id)?.as_deref());
            name == Some(file.after.name())
        };
        let after = |files: &EditedFiles| Vec::from_iter(files.iter().map(|it| it.after.clone()));
        done.iter().chain(edit.iter()).all(has_one_name).then(|| {
            let project = self.project.with_more_edits(after(done).into_iter());
            self.declarations(project).unaffected_by(&after(edit))
        })
    }

    fn declarations(&self, project: Project) -> Arc<Declarations> {
        let last = || self.declarations.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().clone().filter(|it| it.are_of(&project));
        known.unwrap_or_else(|| {
            let new = Arc::new(Declarations::of(project, self.selected));
            Arc::clone(last().insert(new))
        })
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
    let names = FxHashSet::from_iter(edited.iter().map(|it| it.after.name()));
    let is_new = |path: &Path| {
        !path.to_str().is_some_and(|it| names.contains(it)) && !names.contains(&*typed_name(path))
    };
    let paths =
        edited.iter().next().map(|_| project.load(release, Aim::Install).reads.found_where(is_new));
    let aliases = paths.into_iter().flatten().filter_map(|path| {
        Some(SourceFile::decoded(typed_name(&path), Some(path.clone()), edited.content_of(&path)?))
    });
    let edits = edited.iter().map(|file| Arc::clone(&file.after)).chain(aliases);
    let project = project.with_more_edits(edits);
    let current = project.under_edits(release).or_else(|| relist(&project, release))?;
    let mut loaded = project.load(&current, Aim::Install);
    project.introduce(survey, release, &mut loaded);
    loaded.input.map(|input| current.completed(input))
}

impl Everything {
    /// Whether a file that was read for a release's declaration is more to it than a neighbour's.
    fn takes_from(&self, release: usize, file: &SourceFile) -> bool {
        self.own_files[release].as_ref().is_none_or(|it| it.contains(file.name()))
    }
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

    fn is_private(&self, release: usize, file: &SourceFile) -> bool {
        let (Some(all), Some(id)) = (self.everything(), file.disk_path().and_then(FileId::of))
        else {
            return false;
        };
        let reads_it = |(number, files): (usize, &FxHashMap<FileId, Reading>)| match files.get(&id)
        {
            _ if number == release => false,
            None => false,
            Some(Reading::Declared) => all.takes_from(number, file),
            Some(Reading::Loaded) => true,
        };
        all.names.get(&id).is_some_and(Option::is_some)
            && !all.files.iter().enumerate().any(reads_it)
    }

    fn standing(&self, release: usize) -> Standing {
        match self.bystander(release).map(|it| it.kinship) {
            None | Some(Kinship::Twin) => Standing::InRun,
            Some(Kinship::Stranger) => Standing::Outside,
            Some(Kinship::Presumed) => Standing::Presumed,
        }
    }

    fn readers(&self, done: &EditedFiles, edit: &EditedFiles) -> Option<Vec<usize>> {
        let on_disk = edit.iter().filter_map(|it| Some((it.id.as_ref()?, &*it.before)));
        let on_disk = Vec::from_iter(on_disk);
        if on_disk.is_empty() {
            return Some(Vec::new());
        }
        let all = self.everything()?;
        let unaffected = LazyCell::new(|| self.unaffected(done, edit).unwrap_or_default());
        let is_reached = |(number, files): &(usize, &FxHashMap<FileId, Reading>)| {
            let Some(release) = self.release(*number) else { return true };
            let is_affected =
                LazyCell::new(|| !unaffected.contains(&self.project.identity(release)));
            on_disk.iter().any(|(id, file)| match files.get(*id) {
                None => release.may_name(file),
                Some(Reading::Declared) if !all.takes_from(*number, file) => *is_affected,
                Some(_) => true,
            })
        };
        Some(all.files.iter().enumerate().filter(is_reached).map(|(number, _)| number).collect())
    }

    fn findings(&self, _: usize, analysis: &Analysis) -> Vec<Finding> {
        (self.findings)(analysis)
    }
}
