//! The way in.

use std::path::PathBuf;
use std::sync::Arc;

use crate::address::without_credentials;
use crate::archive::FetchedChart;
use crate::chart_dir::{ChartDirs, split_file_name};
use crate::error::Error;
use crate::once::OnceMap;
use crate::options::Options;
use crate::progress::{Listener, Progress};
use crate::reference::Reference;
use crate::request::{GitReference, RemoteChart};
use crate::version;

pub struct Fetcher {
    chart_dirs: ChartDirs,
    listener: Listener,
    charts: OnceMap<RemoteChart, Result<FetchedChart, Error>>,
}

impl Fetcher {
    pub fn new(options: Options) -> Self {
        let chart_dirs = ChartDirs::new(options.chart_dirs);
        Self { chart_dirs, listener: Box::new(|_| {}), charts: OnceMap::default() }
    }

    pub fn with_progress(self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    pub fn chart(&self, chart: &RemoteChart) -> Result<FetchedChart, Error> {
        self.charts.get(chart.clone(), || {
            let found = match Reference::of(chart)? {
                Reference::Indexed { name, .. } | Reference::Saved { name, .. } => {
                    self.chart_dirs.find(&name, &chart.version, |_| true)?
                }
                Reference::Oci(it) => self.chart_dirs.find(it.name(), &it.version, |_| true)?,
                Reference::Archive(url) => {
                    match url.path().rsplit('/').next().and_then(split_file_name) {
                        Some((name, version)) => self.chart_dirs.find(name, version, |_| true)?,
                        None => None,
                    }
                }
            };
            found.ok_or_else(|| Error::offline(version::described(chart, &chart.version)))
        })
    }

    pub fn git(&self, url: &str, _reference: &GitReference) -> Result<PathBuf, Error> {
        Err(Error::offline(without_credentials(url)))
    }

    pub fn artifact(&self, artifact: &RemoteChart) -> Result<PathBuf, Error> {
        Err(Error::offline(artifact))
    }

    pub fn file(&self, url: &str) -> Result<Arc<[u8]>, Error> {
        Err(Error::offline(without_credentials(url)))
    }
}
