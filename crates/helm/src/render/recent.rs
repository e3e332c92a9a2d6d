//! The last few runs of each template, shared by all the experiments on one render.
//!
//! Experiments branch from one render and turn the same switches on and off, so a file that differs
//! from the render before is often as it was in another. An edit starts afresh, so that no earlier
//! version of a file stays alive.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::memory::File;

const MOST_RUNS: usize = 4;

/// By the names of the templates. The run that was last of use comes first.
#[derive(Default)]
pub(super) struct Recent(Mutex<FxHashMap<String, Vec<Arc<File>>>>);

impl Recent {
    fn all(&self) -> MutexGuard<'_, FxHashMap<String, Vec<Arc<File>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn runs_of(&self, name: &str) -> Vec<Arc<File>> {
        self.all().get(name).cloned().unwrap_or_default()
    }

    pub fn note(&self, file: &Arc<File>) {
        let mut all = self.all();
        let runs = all.entry(file.template.name.clone()).or_default();
        runs.retain(|it| !Arc::ptr_eq(&it.recording, &file.recording));
        runs.insert(0, Arc::clone(file));
        let oldest = runs.split_off(runs.len().min(MOST_RUNS));
        // Freeing a run takes long, and other renders wait for the lock.
        drop((all, oldest));
    }
}
