//! Loading charts with their dependencies, and keeping the last few for the next release.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::problem::Problem;
use crate::reads::{Reads, Recording};
use crate::release::{GitReference, RemoteChart};
use crate::remote::Remote;
use helmloupe_helm::chart::{Chart, Dependency, Fence, Links};
use helmloupe_text::Files;

/// How far `file://` dependencies may lead from one to the next.
const DEEPEST_DEPENDENCY: usize = 16;
/// A parsed chart takes megabytes, and a repository may have hundreds.
const MOST_KEPT: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ChartKey {
    Local(PathBuf),
    Git(String, GitReference, PathBuf),
    Remote(RemoteChart),
}

#[derive(Clone)]
pub(crate) struct LoadedChart {
    pub chart: Result<Arc<Chart>, Problem>,
    pub reads: Reads,
}

pub(crate) struct Charts {
    files: Arc<dyn Files>,
    /// For a revision, the charts as they are now.
    present: Option<Arc<Charts>>,
    /// The last one used comes first.
    kept: Mutex<VecDeque<(ChartKey, LoadedChart)>>,
}

/// Where one chart and its `file://` dependencies are read from.
struct Origin<'a> {
    files: &'a dyn Files,
    fence: Fence,
    remote: &'a Remote,
}

impl Charts {
    pub fn new(files: Arc<dyn Files>, present: Option<Arc<Self>>) -> Self {
        Self { files, present, kept: Mutex::default() }
    }

    pub fn files(&self) -> Arc<dyn Files> {
        Arc::clone(&self.files)
    }

    /// Two threads may load one chart at once. Were one to wait for the other, it could take up a
    /// job that wants the same chart, and wait for itself.
    pub fn get(&self, key: &ChartKey, links: Links, remote: &Remote) -> LoadedChart {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|(known, _)| known == key).map(|(_, it)| it.clone());
        let loaded = known.unwrap_or_else(|| {
            let reads = Reads::default();
            LoadedChart { chart: self.load(key, links, remote, &reads), reads }
        });
        let mut kept = kept();
        kept.retain(|(known, _)| known != key);
        kept.push_front((key.clone(), loaded.clone()));
        kept.truncate(MOST_KEPT);
        loaded
    }

    fn load(
        &self,
        key: &ChartKey,
        links: Links,
        remote: &Remote,
        reads: &Reads,
    ) -> Result<Arc<Chart>, Problem> {
        match key {
            ChartKey::Local(path) => {
                let files = Recording { files: &*self.files, reads };
                let fence = Fence::around(&files.real(path).unwrap_or_default(), links);
                self.complete(path, &Origin { files: &files, fence, remote }, 0)
            }
            ChartKey::Git(url, reference, path) => {
                let (top, files) = remote.repository(url, reference)?;
                let (path, fence) = (top.join(path), Fence::at(top));
                fence.admit(&*files, &path)?;
                self.complete(&path, &Origin { files: &*files, fence, remote }, 0)
            }
            ChartKey::Remote(chart) => fetched(chart, remote),
        }
    }

    /// The chart at `path`, with the dependencies that `helm dependency build` would put in it.
    fn complete(
        &self,
        path: &Path,
        origin: &Origin<'_>,
        depth: usize,
    ) -> Result<Arc<Chart>, Problem> {
        let chart = Chart::load_from(origin.files, path, origin.fence.links())?;
        let mut added: Vec<Arc<Chart>> = Vec::new();
        let is_folder = origin.files.is_folder(path);
        for wanted in chart.missing_dependencies().filter(|_| is_folder) {
            if added.iter().all(|it| !wanted.is_met_by(it.metadata())) {
                let found = self.dependency(&chart, wanted, path, origin, depth);
                added.extend(
                    found.map_err(|it| it.in_repository().or_at(Some(wanted.span.clone())))?,
                );
            }
        }
        Ok(if added.is_empty() { chart } else { chart.with_subcharts(&added)? })
    }

    /// `None` for one that has no repository, which the render then reports as missing.
    fn dependency(
        &self,
        parent: &Chart,
        wanted: &Dependency,
        folder: &Path,
        origin: &Origin<'_>,
        depth: usize,
    ) -> Result<Option<Arc<Chart>>, Problem> {
        let Some(written) = wanted.repository.strip_prefix("file://") else {
            return match self.borrowed(wanted, folder, origin) {
                None if !wanted.repository.is_empty() => {
                    fetched(&remote_chart(parent, wanted), origin.remote).map(Some)
                }
                borrowed => Ok(borrowed),
            };
        };
        if depth == DEEPEST_DEPENDENCY {
            let limit = format!("the limit of {DEEPEST_DEPENDENCY}");
            let message =
                format!("`file://` dependencies form a loop, or nest deeper than {limit}");
            return Err(Problem::not_checked(message, None));
        }
        let path = shortest(&folder.join(written), origin.files);
        origin.fence.admit(origin.files, &path)?;
        let chart = self.complete(&path, origin, depth + 1)?;
        if !wanted.is_met_by(chart.metadata()) {
            let (name, version) = (&chart.metadata().name, &chart.metadata().version);
            let asked = format!("the chart depends on {} {}", wanted.name, wanted.version);
            return Err(Problem::refused(
                format!("{asked}, but {written} has {name} {version}"),
                None,
            ));
        }
        Ok(Some(chart))
    }

    /// `charts/` is seldom committed. For a revision, what lies there now serves if it is in range.
    fn borrowed(
        &self,
        wanted: &Dependency,
        folder: &Path,
        origin: &Origin<'_>,
    ) -> Option<Arc<Chart>> {
        let now =
            Chart::load_from(&*self.present.as_ref()?.files, folder, origin.fence.links()).ok()?;
        now.subcharts().iter().find(|it| wanted.is_met_by(it.metadata())).cloned()
    }
}

/// At the version in `Chart.lock`, unless `Chart.yaml` has since asked for another.
pub(crate) fn remote_chart(parent: &Chart, wanted: &Dependency) -> RemoteChart {
    let mut locked = parent.lock().into_iter().flat_map(|lock| &lock.dependencies);
    let locked = locked.find(|it| {
        (&it.name, &it.repository) == (&wanted.name, &wanted.repository)
            && wanted.allows(&it.version)
    });
    let version = locked.map_or(&wanted.version, |it| &it.version);
    RemoteChart::new(&wanted.repository, &wanted.name, version)
}

fn fetched(chart: &RemoteChart, remote: &Remote) -> Result<Arc<Chart>, Problem> {
    let archive = remote.chart(chart)?;
    Ok(Chart::unpack(&archive.file_name, &archive.bytes)?)
}

/// `charts/common` for `charts/web/../common`, so that a file has one name for all who read it.
fn shortest(path: &Path, files: &dyn Files) -> PathBuf {
    let working = std::fs::canonicalize(".");
    match files.real(path).ok().zip(working.ok()) {
        Some((real, working)) => {
            helmloupe_lint::check::Root { folder: working.clone(), working }.typed(real)
        }
        None => path.into(),
    }
}
