//! The releases of a project, for which a fix must be proven.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::files::EditedFiles;
use super::witness::{Trial, Witness};
use crate::finding::Finding;
use helmloupe_analysis::{Analysis, Input};
use helmloupe_text::SourceFile;

/// What an edit may do to a release other than the one that it is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It may fix a fault there too.
    InRun,
    /// The release must read exactly what it read.
    Outside,
    /// As `InRun`, for a release that may not be installed anywhere. If it does not render, it is taken for none.
    Presumed,
}

/// All the releases of a project, numbered by the caller.
pub trait Releases: Sync {
    /// The release with `edited` in place of the files on disk. `None` if it does not load.
    fn load(&self, release: usize, edited: &EditedFiles) -> Option<Input>;

    /// Every release that an edit can reach after those that are `done`, whatever the run was
    /// narrowed to. `None` if that is not known, and the files are then left alone.
    fn readers(&self, done: &EditedFiles, edit: &EditedFiles) -> Option<Vec<usize>>;

    /// Whether no other release loads the file, or has a value or its declaration in it.
    fn is_private(&self, release: usize, file: &SourceFile) -> bool;

    fn standing(&self, release: usize) -> Standing;

    /// What is to be fixed in a release.
    fn findings(&self, release: usize, analysis: &Analysis) -> Vec<Finding>;
}

/// The releases as the fixes so far leave them. Each is analysed when it is first needed.
pub(super) struct State<'a> {
    pub releases: &'a dyn Releases,
    pub files: EditedFiles,
    analyses: Mutex<FxHashMap<usize, Option<Arc<Analysis>>>>,
    /// The edit that was last asked about, and its readers.
    asked: Mutex<Option<(EditedFiles, Option<Vec<usize>>)>>,
}

/// Why an edit that suits its own release is not made.
pub(super) enum Objection {
    UnknownReaders,
    From(usize),
}

impl<'a> State<'a> {
    pub fn of(releases: &'a dyn Releases) -> Self {
        let (files, analyses, asked) = Default::default();
        Self { releases, files, analyses, asked }
    }

    pub fn analysis(&self, release: usize) -> Option<Arc<Analysis>> {
        let known = || self.analyses.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(analysis) = known().get(&release) {
            return analysis.clone();
        }
        let analysis = self.releases.load(release, &self.files).map(Analysis::of).map(Arc::new);
        known().insert(release, analysis.clone());
        analysis
    }

    /// Frees the analysis of a release that has nothing to fix.
    pub fn forget(&self, release: usize) {
        self.analyses.lock().unwrap_or_else(PoisonError::into_inner).remove(&release);
    }

    /// A release after one more edit.
    pub fn load_with(&self, release: usize, more: &EditedFiles) -> Option<Input> {
        self.releases.load(release, &self.files.then(more)?)
    }

    fn readers(&self, edit: &EditedFiles) -> Option<Vec<usize>> {
        let asked = || self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, readers)) = asked().as_ref().filter(|(known, _)| known.is(edit)) {
            return readers.clone();
        }
        let readers = self.releases.readers(&self.files, edit);
        *asked() = Some((edit.clone(), readers.clone()));
        readers
    }

    /// Asks each reader of the edited files but their `owners`. One that does not load cannot tell.
    pub fn objection(&self, owners: &[usize], trial: &Trial<'_>) -> Option<Objection> {
        let Some(readers) = self.readers(trial.files) else {
            return Some(Objection::UnknownReaders);
        };
        let agrees = |release: usize| {
            let reload = |more: &EditedFiles| self.load_with(release, more);
            let standing = self.releases.standing(release);
            let analysis = self.analysis(release);
            let analysis = analysis.filter(|it| standing != Standing::Presumed || it.renders());
            analysis.map_or(standing == Standing::Presumed, |analysis| {
                let witness = Witness::of(&analysis, &reload);
                !witness.may_miss(trial)
                    && match standing {
                        Standing::InRun | Standing::Presumed => witness.is_unharmed_by(trial),
                        Standing::Outside => witness.is_unchanged_by(trial),
                    }
            })
        };
        readers.into_iter().find(|it| !owners.contains(it) && !agrees(*it)).map(Objection::From)
    }

    /// Makes an edit in memory, and tells which releases read what it changed.
    pub fn apply(&mut self, edit: &EditedFiles) -> Option<Vec<usize>> {
        let readers = self.readers(edit)?;
        (self.files, self.asked) = (self.files.then(edit)?, Mutex::default());
        let analyses = self.analyses.get_mut().unwrap_or_else(PoisonError::into_inner);
        for release in &readers {
            if let Some(known) = analyses.get_mut(release) {
                let next = known.take().zip(self.releases.load(*release, &self.files));
                *known = next.map(|(earlier, input)| Arc::new(earlier.again(input)));
            }
        }
        Some(readers)
    }
}
