//! Running all the tests of one chart.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

use crate::bench::Bench;
use crate::case::Planned;
use crate::judging::Ran;
use crate::render::Loaded;
use crate::results::{ChartResult, Note, Status, SuiteResult};
use crate::snapshot::{self, SnapshotFile, Taken};
use crate::suite::Suite;
use helmloupe_helm::chart::Fence;
use helmloupe_project::Problem;
use helmloupe_text::{Disk, Files, cores, write_atomically};

/// The Kubernetes version, major and minor, of a test that states none. helm-unittest starts with
/// that of Helm's library, and then keeps the last one that any test has stated.
pub struct Kubernetes([String; 2]);

impl Default for Kubernetes {
    fn default() -> Self {
        Self(["1".into(), "20".into()])
    }
}

type Snapshots = BTreeMap<PathBuf, Result<SnapshotFile, Problem>>;

impl Bench<'_> {
    /// Runs the tests on all cores, and reports them in their order.
    pub fn run(&self, suites: &[Suite], kubernetes: &mut Kubernetes, result: &mut ChartResult) {
        let mut snapshots = Snapshots::new();
        for suite in suites {
            snapshots.entry(snapshot::path_of(suite)).or_insert_with_key(|path| {
                self.files.admit(path).and_then(|()| SnapshotFile::read(path))
            });
        }
        let planned = self.plan(suites, &snapshots, kubernetes);
        let first_failure = AtomicUsize::new(usize::MAX);
        let ran = cores::map_long(planned.iter().enumerate(), |(at, test)| {
            let ran = (at <= first_failure.load(Ordering::Relaxed)).then(|| test.run(self))?;
            if self.options.fails_fast && ran.result.status == Status::Failed {
                first_failure.fetch_min(at, Ordering::Relaxed);
            }
            Some(ran)
        });
        let ran: Vec<_> =
            ran.into_iter().take(first_failure.into_inner().saturating_add(1)).flatten().collect();
        for (path, file) in &snapshots {
            let tests =
                planned.iter().enumerate().filter(|(_, it)| snapshot::path_of(it.suite) == *path);
            let taken = tests.map(|(at, planned)| Taken {
                test: &planned.test.name,
                texts: ran.get(at).map_or(&[], |it| &it.snapshots),
                is_whole: ran.get(at).is_some_and(|it| it.result.status == Status::Passed),
            });
            let file = file.as_ref().map_err(Clone::clone);
            match file.and_then(|it| it.save(path, &Vec::from_iter(taken), self.options.snapshots))
            {
                Ok(counts) => result.snapshots.add(counts),
                Err(problem) => {
                    result.suites.push(SuiteResult::broken(path, self.options.note(&problem)))
                }
            }
        }
        self.report(&planned, ran, result);
    }

    /// A suite whose snapshots cannot be read is left out.
    fn plan<'s>(
        &self,
        suites: &'s [Suite],
        snapshots: &'s Snapshots,
        kubernetes: &mut Kubernetes,
    ) -> Vec<Planned<'s>> {
        let loaded = cores::map(suites, |suite| Arc::new(Loaded::by(suite, &self.chart)));
        let mut planned = Vec::new();
        for (suite, loaded) in suites.iter().zip(loaded) {
            let Some(Ok(file)) = snapshots.get(&snapshot::path_of(suite)) else { continue };
            for test in &suite.tests {
                let stated = kubernetes.0.iter_mut().zip([&test.setup.major, &test.setup.minor]);
                for (kept, stated) in stated.filter(|_| test.skip.is_none()) {
                    stated.iter().for_each(|stated| kept.clone_from(stated));
                }
                let (loaded, kubernetes) = (Arc::clone(&loaded), kubernetes.0.clone());
                planned.push(Planned {
                    suite,
                    test,
                    loaded,
                    kubernetes,
                    stored: file.of_test(&test.name),
                });
            }
        }
        planned
    }

    fn report(&self, planned: &[Planned<'_>], ran: Vec<Ran>, result: &mut ChartResult) {
        let (mut last, mut texts) = (None::<&Suite>, BTreeMap::new());
        for (Planned { suite, .. }, ran) in planned.iter().zip(ran) {
            if !last.replace(suite).is_some_and(|last| std::ptr::eq(last, *suite)) {
                result.suites.push(SuiteResult::new(&suite.name, &suite.file));
                result.warnings.extend(suite.warnings.iter().map(|it| self.options.note(it)));
            }
            result.warnings.extend(ran.warnings.iter().map(|it| self.options.note(it)));
            if let Some(tally) = &mut result.coverage {
                tally.add(&ran.reached, &ran.values);
            }
            texts.extend(ran.texts);
            result.suites.last_mut().into_iter().for_each(|it| it.tests.push(ran.result.clone()));
        }
        let mut seen = FxHashSet::<Note>::default();
        result.warnings.retain(|warning| seen.insert(warning.clone()));
        if let Some(folder) = &self.options.debug_folder {
            let failed =
                texts.iter().find_map(|(name, text)| keep(folder, name, text.as_bytes()).err());
            result.errors.extend(failed.map(|problem| self.options.note(&problem)));
        }
    }
}

/// A post-renderer may have chosen the name.
fn keep(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), Problem> {
    let path = folder.join(name);
    Fence::at(std::path::absolute(folder).unwrap_or_default()).admit(&Disk, &path)?;
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = made.and_then(|()| write_atomically(&path, bytes));
    written
        .map_err(|cause| Problem::unusable(format!("cannot write {}: {cause}", Disk.name(&path))))
}
