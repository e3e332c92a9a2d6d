//! Sharing work between the cores, once there is enough of it.
//!
//! Starting a thread and giving it memory takes about as long as rendering an ordinary chart. So a
//! command begins [alone](begin_alone), and all that is here runs on the calling thread until
//! someone calls [`engage`]. From then on it runs on rayon, where a thread that waits takes up other
//! jobs: a caller must hold no lock.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// The stack that a thread needs to parse and render any input, in a debug build too. Only the
/// pages that are touched cost memory.
pub const STACK_SIZE: usize = 256 << 20;

static IS_ALONE: AtomicBool = AtomicBool::new(false);

fn is_alone() -> bool {
    IS_ALONE.load(Ordering::Relaxed)
}

/// For a program whose work all comes from this thread.
pub fn begin_alone() {
    IS_ALONE.store(true, Ordering::Relaxed);
}

/// For a program whose work comes from threads of its own.
pub fn begin_together() -> Result<(), ThreadPoolBuildError> {
    ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global()
}

/// Starts the other threads. If they cannot be had, the work stays on this one.
pub fn engage() {
    // As one of the pool, this thread neither starts a stand-in nor waits for the others to start.
    let pool = || ThreadPoolBuilder::new().stack_size(STACK_SIZE).use_current_thread().build();
    if is_alone()
        && let Ok(pool) = pool()
    {
        std::mem::forget(pool);
        IS_ALONE.store(false, Ordering::Relaxed);
    }
}

/// What `work` makes of each item, in the order of the items.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_alone() {
        return items.into_iter().map(work).collect();
    }
    Vec::from_iter(items).into_par_iter().with_max_len(1).map(work).collect()
}

/// As [`map`], where an item is a whole render or more, so that a second is worth a thread.
pub fn map_long<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let items = Vec::from_iter(items);
    if items.len() > 1 {
        engage();
    }
    map(items, work)
}

pub fn join<A: Send, B: Send>(
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_alone() { (one(), other()) } else { rayon::join(one, other) }
}

/// Frees something large without making the caller wait.
pub fn drop_aside(garbage: impl Send + 'static) {
    if !is_alone() {
        rayon::spawn(move || drop(garbage));
    }
}

/// Takes work that must be done by the time [`beside`] returns.
pub struct Aside<'a, 'scope>(Option<&'a rayon::Scope<'scope>>);

impl<'scope> Aside<'_, 'scope> {
    /// Keeps all work on this thread.
    pub const HERE: Self = Self(None);

    /// As [`map`], if other threads are to take part.
    pub fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        if self.0.is_some() { map(items, work) } else { items.into_iter().map(work).collect() }
    }

    pub fn run(&self, work: impl FnOnce() + Send + 'scope) {
        match self.0 {
            Some(scope) => scope.spawn(|_| work()),
            None => work(),
        }
    }

    /// For work that only saves time later, and so is left undone without other cores.
    pub fn if_spare(&self, work: impl FnOnce() + Send + 'scope) {
        if self.0.is_some() {
            self.run(work);
        }
    }
}

/// Runs `main` on this thread, and what it sets aside on others. Without `in_parallel` all stays
/// here, and so never queues behind other work.
pub fn beside<'scope, T>(in_parallel: bool, main: impl FnOnce(Aside<'_, 'scope>) -> T) -> T {
    match in_parallel && !is_alone() {
        true => rayon::in_place_scope(|scope| main(Aside(Some(scope)))),
        false => main(Aside::HERE),
    }
}
