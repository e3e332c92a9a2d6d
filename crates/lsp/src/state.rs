//! What the server's threads share. No thread works while it holds the lock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::client::Client;
use crate::documents::Document;
use crate::locations::{Copies, Locator};
use crate::positions::Units;
use helmloupe_project::Problem;
use helmloupe_session::live::{Index, Scene};
use helmloupe_text::cores::STACK_SIZE;

pub const BUG: &str = "it failed on this input, which is a bug";

pub struct Shared {
    pub client: Client,
    pub copies: Copies,
    pub units: Units,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub struct State {
    pub documents: Vec<Document>,
    pub index: Option<Result<Arc<Index>, Problem>>,
    pub scene: Arc<Scene>,
    /// Count the changes that call for a new scene, and those that the scene has.
    pub edits: u64,
    pub edits_checked: u64,
    /// Likewise for the index.
    pub changes: u64,
    pub changes_indexed: u64,
    /// Until this change is indexed, some open file has no releases that are known.
    pub change_awaited: u64,
    pub cancel: Arc<AtomicBool>,
    pub is_over: bool,
}

impl State {
    /// Cancels the check that is under way, for a new one.
    pub fn check_again(&mut self) {
        self.edits += 1;
        std::mem::take(&mut self.cancel).store(true, Ordering::Relaxed);
    }
}

impl Shared {
    pub fn new(client: Client, copies: Copies, units: Units) -> Self {
        Self { client, copies, units, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// `None` once the server is ending.
    pub fn wait_for(&self, is_ready: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let state = self.changed.wait_while(self.lock(), |it| !it.is_over && !is_ready(it));
        Some(state.unwrap_or_else(PoisonError::into_inner)).filter(|it| !it.is_over)
    }

    pub fn locator<'a>(&'a self, documents: &'a [Document]) -> Locator<'a> {
        Locator { documents, copies: &self.copies, units: self.units }
    }
}

/// With a stack that is deep enough for templates.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(work).map(drop)
}

/// `None` after a panic, which must not end the editor's session.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
