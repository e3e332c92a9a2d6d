//! Counting renders, so that a probe ends, and ends the same way on any number of cores.

use std::sync::atomic::Ordering;

use helmloupe_text::cores;

use super::change::Change;
use helmloupe_analysis::Analysis;

/// Told of each render, from any thread.
pub type Progress<'a> = &'a (dyn Fn() + Sync);

/// The renders that are left.
pub struct Budget<'a> {
    left: usize,
    progress: Progress<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(renders: usize, progress: Progress<'a>) -> Self {
        Self { left: renders, progress }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    /// `from` with some changes, or `None` if the budget is spent or the work was cancelled.
    pub fn render(&mut self, from: &Analysis, changes: &[Change]) -> Option<Analysis> {
        self.render_after(from, from, changes)
    }

    /// `near` only saves time.
    pub fn render_after(
        &mut self,
        near: &Analysis,
        from: &Analysis,
        changes: &[Change],
    ) -> Option<Analysis> {
        let is_cancelled = from.input.options.cancel.load(Ordering::Relaxed);
        self.left = self.left.checked_sub(1).filter(|_| !is_cancelled)?;
        (self.progress)();
        from.with_values_after(near, changes)
    }

    /// Lets `work` spend at most so many of the renders.
    pub fn within<R>(&mut self, most: usize, work: impl FnOnce(&mut Self) -> R) -> R {
        let kept = self.left.saturating_sub(most);
        self.left -= kept;
        let result = work(self);
        self.left += kept;
        result
    }

    /// Runs jobs on all cores, the first ones first, until they or the renders run out.
    ///
    /// Each job's share is set aside before its wave starts, so no job races another for a render.
    pub fn share<J: Sync, R: Send>(
        &mut self,
        mut jobs: &[J],
        most_each: usize,
        work: impl Fn(&J, &mut Self) -> R + Sync,
    ) -> Vec<R> {
        let mut results = Vec::new();
        while !jobs.is_empty() && self.left > 0 {
            let share = most_each.clamp(1, self.left);
            let (wave, later) = jobs.split_at((self.left / share).min(jobs.len()));
            let run = |job| {
                let mut own = Self::new(share, self.progress);
                (work(job, &mut own), share - own.left)
            };
            for (result, spent) in cores::map_long(wave, run) {
                self.left -= spent;
                results.push(result);
            }
            jobs = later;
        }
        results
    }
}
