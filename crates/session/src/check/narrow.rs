//! Narrowing a run to a change or a shard. Narrowed to a change, it fails whenever the whole run
//! newly would.

use std::path::Path;

use super::options::{Options, Shard};
use crate::snapshot::Snapshots;
use helmloupe_project::{Access, Changes, Project, Release};

pub struct Narrowing<'a> {
    pub options: &'a Options<'a>,
    pub snapshots: &'a Snapshots,
    pub baseline: Option<&'a Path>,
}

impl Narrowing<'_> {
    pub fn is_narrow(&self) -> bool {
        self.options.changes.is_some() || self.options.shard.is_some()
    }

    /// Takes out the releases that this run does not check, and returns them.
    pub fn apply(&self, project: &Project, releases: &mut Vec<Release>) -> Vec<Release> {
        let mut left_out = Vec::new();
        if let Some(changes) = &self.options.changes {
            let mut touched = self.touched(project, changes, releases).into_iter();
            left_out.extend(releases.extract_if(.., |_| touched.next() == Some(false)));
        }
        if let Some(Shard { index, count }) = self.options.shard {
            // A chart's environments stay together, since they share the work of loading it.
            let (mut group, mut last) = (0, None);
            left_out.extend(releases.extract_if(.., |release| {
                let chart = (!release.is_deployed()).then(|| release.path());
                group += usize::from(chart.is_none() || chart != last);
                last = chart;
                (group - 1) % count != index - 1
            }));
        }
        left_out
    }

    pub fn touched(&self, project: &Project, changes: &Changes, releases: &[Release]) -> Vec<bool> {
        // What git ignores decides what a search finds.
        if changes.has_file_named(".gitignore")
            || self.baseline.is_some_and(|path| changes.touch(path, Access::Found))
        {
            return vec![true; releases.len()];
        }
        let has_new_snapshot = |release: &Release| {
            self.snapshots.folders_of(release).iter().any(|it| changes.touch(it, Access::Missing))
        };
        let all = releases.iter().zip(project.reads_of(releases));
        all.map(|(release, reads)| changes.affect(&reads) || has_new_snapshot(release)).collect()
    }
}
