//! Loading charts with their dependencies, and keeping the last few for the next release.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;

use crate::dependencies::{Assembly, Supplies};
use crate::problem::Problem;
use crate::reads::{Reads, Recording};
use crate::release::{ChartRef, GitReference, Release, RemoteChart};
use crate::remote::Remote;
use helmloupe_helm::chart::{Chart, Fence, Links, SchemaLoader};
use helmloupe_text::{Files, cores};

/// A parsed chart takes megabytes, and a repository may have hundreds.
const MOST_KEPT: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ChartKey {
    Local(PathBuf),
    Git(String, GitReference, PathBuf),
    Remote(RemoteChart),
}

pub(crate) fn key_of(chart: &ChartRef) -> Option<ChartKey> {
    Some(match chart.clone() {
        ChartRef::Local(path) => ChartKey::Local(path),
        ChartRef::Git { url, reference, path } => ChartKey::Git(url, reference, path),
        ChartRef::Remote(chart) => ChartKey::Remote(chart),
        ChartRef::File(_) | ChartRef::Objects { .. } | ChartRef::Unknown => return None,
    })
}

/// What `work` makes of each item, on all cores. Only the last few charts stay loaded, and clusters
/// deploy the same ones, so the releases of one chart take their turns together.
pub fn map_by_chart<'a, T: Sync, R: Send>(
    items: &'a [T],
    release: impl Fn(&'a T) -> Option<&'a Release>,
    work: impl Fn(&'a T) -> R + Send + Sync,
) -> Vec<R> {
    let mut by_chart: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (at, item) in items.iter().enumerate() {
        by_chart.entry(release(item).and_then(|it| key_of(&it.chart))).or_default().push(at);
    }
    let turns = by_chart.into_values().flatten();
    let mut results = cores::map_long(turns, |at| (at, work(&items[at])));
    results.sort_unstable_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

#[derive(Clone)]
pub(crate) struct LoadedChart {
    pub chart: Result<Arc<Chart>, Problem>,
    pub reads: Reads,
    pub supplies: Supplies,
}

pub(crate) struct Charts {
    files: Arc<dyn Files>,
    /// For a revision, the charts as they are now.
    present: Option<Arc<Charts>>,
    /// The last one used comes first.
    kept: Mutex<VecDeque<(ChartKey, LoadedChart)>>,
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
    pub fn get(&self, key: &ChartKey, links: Links, remote: &Arc<Remote>) -> LoadedChart {
        // What is fetched is the same in every revision.
        if let (Some(present), ChartKey::Remote(_) | ChartKey::Git(..)) = (&self.present, key) {
            return present.get(key, links, remote);
        }
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().iter().find(|(known, _)| known == key).map(|(_, it)| it.clone());
        let loaded = known.or_else(|| self.of_same_archive(key, remote)).unwrap_or_else(|| {
            let (reads, mut supplies) = (Reads::default(), Supplies::default());
            let chart = self.load(key, links, remote, &reads, &mut supplies);
            LoadedChart {
                chart: chart.and_then(|it| with_remote_schemas(it, remote)),
                reads,
                supplies,
            }
        });
        let mut kept = kept();
        kept.retain(|(known, _)| known != key);
        kept.push_front((key.clone(), loaded.clone()));
        kept.truncate(MOST_KEPT);
        loaded
    }

    /// Releases spell one chart in several ways: by its repository or its registry, by a version or a range.
    fn of_same_archive(&self, key: &ChartKey, remote: &Remote) -> Option<LoadedChart> {
        let ChartKey::Remote(wanted) = key else { return None };
        let archive = remote.chart(wanted).ok()?;
        let is_it = |it: &&LoadedChart| {
            matches!(&it.supplies.archives[..], [only]
                if only.file_name == archive.file_name && only.bytes == archive.bytes)
        };
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let fetched = kept.iter().filter(|(key, _)| matches!(key, ChartKey::Remote(_)));
        fetched.map(|(_, it)| it).find(is_it).cloned()
    }

    fn load(
        &self,
        key: &ChartKey,
        links: Links,
        remote: &Arc<Remote>,
        reads: &Reads,
        supplies: &mut Supplies,
    ) -> Result<Arc<Chart>, Problem> {
        let load = &|it: &RemoteChart| self.get(&ChartKey::Remote(it.clone()), links, remote);
        match key {
            ChartKey::Local(path) => {
                let files = Recording { files: &*self.files, reads };
                let fence = Fence::around(&files.real(path).unwrap_or_default(), links);
                let present = self.present.as_ref().map(|charts| &*charts.files);
                Assembly { files: &files, present, fence, remote, load, supplies }.chart(path)
            }
            ChartKey::Git(url, reference, path) => {
                let (top, files) = remote.repository(url, reference)?;
                let (path, fence) = (top.join(path), Fence::at(top));
                fence.admit(&*files, &path)?;
                Assembly { files: &*files, present: None, fence, remote, load, supplies }
                    .chart(&path)
            }
            ChartKey::Remote(chart) => {
                let archive = remote.chart(chart)?;
                supplies.archives.push(archive.clone());
                Ok(Chart::unpack(&archive.file_name, &archive.bytes)?)
            }
        }
    }
}

/// A schema that the chart carries is not fetched again from where it was published.
fn with_remote_schemas(chart: Arc<Chart>, remote: &Arc<Remote>) -> Result<Arc<Chart>, Problem> {
    if chart.all().iter().all(|it| it.schema().is_none()) {
        return Ok(chart);
    }
    let (carrier, remote) = (Arc::clone(&chart), Arc::clone(remote));
    let loader: SchemaLoader = Arc::new(move |url| match carrier.bundled_schema(url) {
        Some(file) => Ok(file.bytes().into()),
        None => remote.bytes(url).map_err(|error| error.message),
    });
    Ok(chart.with_schema_loader(&loader)?)
}
