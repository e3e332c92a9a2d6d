//! The way in.

use std::path::PathBuf;
use std::sync::Arc;

use crate::archive::FetchedChart;
use crate::chart_dir::ChartDirs;
use crate::context::Context;
use crate::error::Error;
use crate::git::GitRepositories;
use crate::oci::Registries;
use crate::once::OnceMap;
use crate::options::Options;
use crate::progress::{Progress, Reporter};
use crate::reference::{OciReference, Reference};
use crate::repository::Repositories;
use crate::request::{GitReference, RemoteChart};
use crate::{address, download};

/// One run's fetching. Its calls block, and may come from many threads. Each request is answered
/// once, and the answer is kept, even if it is an error.
pub struct Fetcher {
    context: Context,
    chart_dirs: ChartDirs,
    repositories: Repositories,
    registries: Registries,
    git: GitRepositories,
    charts: OnceMap<RemoteChart, Result<FetchedChart, Error>>,
    artifacts: OnceMap<RemoteChart, Result<PathBuf, Error>>,
    trees: OnceMap<(String, GitReference), Result<PathBuf, Error>>,
    files: OnceMap<String, Result<Arc<[u8]>, Error>>,
}

impl Fetcher {
    /// Reads and creates nothing.
    pub fn new(options: Options) -> Self {
        Self {
            chart_dirs: ChartDirs::new(options.chart_dirs.clone()),
            context: Context::new(options),
            repositories: Repositories::default(),
            registries: Registries::default(),
            git: GitRepositories::default(),
            charts: OnceMap::default(),
            artifacts: OnceMap::default(),
            trees: OnceMap::default(),
            files: OnceMap::default(),
        }
    }

    pub fn with_progress(
        mut self,
        listener: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.context.client.reporter = Reporter(Some(Box::new(listener)));
        self
    }

    /// Looks in the folders of charts, then in the cache, and then asks the server.
    pub fn chart(&self, chart: &RemoteChart) -> Result<FetchedChart, Error> {
        let chart = self.with_flags(chart);
        self.charts.get(chart.clone(), || self.find(&chart))
    }

    /// The folder that an OCI artifact's layer is unpacked in. No link leads out of it.
    pub fn artifact(&self, artifact: &RemoteChart) -> Result<PathBuf, Error> {
        let artifact = self.with_flags(artifact);
        let pull = || self.registries.artifact(&self.context, &OciReference::of(&artifact)?);
        self.artifacts.get(artifact.clone(), pull)
    }

    /// A folder with a commit's files, and no `.git`. No link leads out of it.
    pub fn git(&self, url: &str, reference: &GitReference) -> Result<PathBuf, Error> {
        let fetch = || self.git.tree(&self.context, url, reference);
        self.trees.get((url.into(), reference.clone()), fetch)
    }

    pub fn file(&self, url: &str) -> Result<Arc<[u8]>, Error> {
        let fetch = || Ok(download::file(&self.context, &address::parse(url)?)?.into());
        self.files.get(url.into(), fetch)
    }

    fn with_flags(&self, chart: &RemoteChart) -> RemoteChart {
        let plain_http = chart.plain_http || self.context.options.plain_http;
        RemoteChart { plain_http, version: chart.version.trim().into(), ..chart.clone() }
    }

    fn or_newest<'a>(&self, version: &'a str) -> &'a str {
        if version.is_empty() && self.context.options.devel { ">0.0.0-0" } else { version }
    }

    fn find(&self, chart: &RemoteChart) -> Result<FetchedChart, Error> {
        let Self { context, chart_dirs, repositories, registries, .. } = self;
        let wanted = self.or_newest(&chart.version);
        match Reference::of(chart)? {
            Reference::Indexed { repository, name } => {
                (chart_dirs.find(&name, wanted, |_| true)?).map_or_else(
                    || repositories.chart(context, registries, &repository, None, &name, wanted),
                    Ok,
                )
            }
            Reference::Saved { repository, name } => {
                if let Some(found) = chart_dirs.find(&name, wanted, |_| true)? {
                    return Ok(found);
                }
                let saved = context.saved()?.named(&repository)?;
                repositories.chart(context, registries, &saved.url, Some(saved), &name, wanted)
            }
            Reference::Archive(url) => {
                let (name, label) = download::archive_name(&url);
                let found = chart_dirs.find(&name, &label, |_| true)?;
                found.map_or_else(|| download::archive(context, &url), Ok)
            }
            Reference::Oci(mut reference) => {
                if reference.digest.is_none() {
                    reference.version = self.or_newest(&reference.version).to_owned();
                }
                let counts = |version: &str| reference.passes_filter(version);
                let found = chart_dirs.find(reference.name(), &reference.label(), counts)?;
                found.map_or_else(|| registries.chart(context, &reference), Ok)
            }
        }
    }
}
