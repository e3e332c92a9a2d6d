//! Finding releases again, after an edit of the files that declare them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use helmloupe_project::{Project, Release};

/// Finds a release again among those of the inputs, and then among all of its repository.
pub fn relisted(project: &Project, inputs: &[PathBuf], release: &Release) -> Option<Release> {
    Relisting::of(inputs).find(project, release)
}

/// As [`relisted`], for one project under one set of edits after another. Each is listed once.
pub struct Relisting<'a> {
    inputs: &'a [PathBuf],
    last: Mutex<Option<Arc<Listed>>>,
}

struct Listed {
    project: Project,
    declared: Vec<Release>,
    positions: FxHashMap<String, usize>,
    /// With those that they render.
    surveyed: OnceLock<Vec<Release>>,
}

impl<'a> Relisting<'a> {
    pub fn of(inputs: &'a [PathBuf]) -> Self {
        Self { inputs, last: Mutex::default() }
    }

    pub fn find(&self, project: &Project, release: &Release) -> Option<Release> {
        let among_inputs = self.listed(project).and_then(|it| it.find(&project.identity(release)));
        among_inputs.or_else(|| project.find_again(release))
    }

    /// Nothing is listed under the lock: a thread that waits for others may take up a job that wants it.
    fn listed(&self, project: &Project) -> Option<Arc<Listed>> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = last().as_ref().filter(|it| it.project.has_same_edits(project)) {
            return Some(Arc::clone(known));
        }
        let declared = project.list(self.inputs).ok()?.releases;
        let positions =
            declared.iter().enumerate().rev().map(|(at, it)| (project.identity(it), at));
        let (project, positions, surveyed) =
            (project.clone(), positions.collect(), OnceLock::new());
        Some(Arc::clone(last().insert(Arc::new(Listed { project, declared, positions, surveyed }))))
    }
}

impl Listed {
    fn find(&self, identity: &str) -> Option<Release> {
        if let Some(at) = self.positions.get(identity) {
            return Some(self.declared[*at].clone());
        } else if self.surveyed.get().is_none() {
            let _ =
                self.surveyed.set(self.project.survey(self.declared.clone(), Vec::new()).releases);
        }
        self.surveyed.get()?.iter().find(|it| self.project.identity(it) == identity).cloned()
    }
}
