//! Whatever is not at hand, through the fetcher.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use crate::problem::Problem;
use helmloupe_fetch::{
    Error, ErrorKind, FetchedChart, Fetcher, GitReference, Options, RemoteChart,
    without_credentials,
};
use helmloupe_text::{Disk, FileKind, Files, SourceFile};

/// Hears of each download.
pub type Progress = Arc<dyn Fn(helmloupe_fetch::Progress<'_>) + Send + Sync>;

const CONNECTIONS: usize = 8;

pub struct Remote {
    fetcher: Fetcher,
    is_offline: bool,
}

/// The path of `-f` or `--set-file`, if it is a URL.
pub(crate) fn as_url(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| text.starts_with("https://") || text.starts_with("http://"))
}

impl Remote {
    pub fn new(options: Options, progress: Progress) -> Self {
        let is_offline = options.offline;
        Self {
            fetcher: Fetcher::new(options).with_progress(move |event| progress(event)),
            is_offline,
        }
    }

    /// With no cache either, so that nothing is at hand.
    pub fn offline() -> Self {
        Self::new(Options { offline: true, ..Options::default() }, Arc::new(|_| {}))
    }

    pub fn is_offline(&self) -> bool {
        self.is_offline
    }

    /// Calls `fetch` for several items at once, on more threads than there are cores. The fetcher
    /// keeps each answer, a failure too, for whoever asks next.
    pub fn ahead<T: Sync>(&self, items: &[T], fetch: impl Fn(&T) + Sync) {
        if self.is_offline || items.len() < 2 {
            return;
        }
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                fetch(item);
            }
        };
        thread::scope(|scope| {
            for _ in 0..CONNECTIONS.min(items.len()) {
                // Without a thread, the items are fetched when they are needed.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
        });
    }

    pub fn chart(&self, chart: &RemoteChart) -> Result<FetchedChart, Problem> {
        Ok(self.fetcher.chart(chart)?)
    }

    /// Whether the first part of `REPO/NAME` is a repository that Helm has saved.
    pub fn is_in_saved_repository(&self, chart: &RemoteChart) -> bool {
        let is_unknown =
            |it: Error| matches!(it.kind, ErrorKind::UnknownRepository | ErrorKind::Invalid);
        !self.fetcher.chart(chart).is_err_and(is_unknown)
    }

    pub fn bytes(&self, url: &str) -> Result<Arc<[u8]>, Error> {
        self.fetcher.file(url)
    }

    pub fn file(&self, url: &str) -> Result<Arc<SourceFile>, Problem> {
        Ok(SourceFile::decoded(without_credentials(url), None, self.bytes(url)?.to_vec()))
    }

    /// The top of a fetched repository, and its files.
    pub fn repository(
        &self,
        url: &str,
        reference: &GitReference,
    ) -> Result<(PathBuf, Arc<dyn Files>), Problem> {
        Checkout::at(&self.fetcher.git(url, reference)?, without_credentials(url).to_string())
    }

    /// The same for an OCI artifact.
    pub fn artifact(&self, artifact: &RemoteChart) -> Result<(PathBuf, Arc<dyn Files>), Problem> {
        Checkout::at(&self.fetcher.artifact(artifact)?, artifact.to_string())
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self { help: error.help().map(Into::into), ..Self::not_checked(error.to_string(), None) }
    }
}

/// A fetched repository in the cache. Its files go by its URL, and are not the user's to edit.
struct Checkout {
    top: PathBuf,
    name: String,
}

impl Checkout {
    fn at(folder: &Path, name: String) -> Result<(PathBuf, Arc<dyn Files>), Problem> {
        let top = Disk
            .real(folder)
            .map_err(|cause| Problem::not_checked(format!("{name}: {cause}"), None))?;
        Ok((top.clone(), Arc::new(Self { top, name })))
    }
}

impl Files for Checkout {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Disk.list(folder)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(path)
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real(path)
    }

    fn name(&self, path: &Path) -> String {
        let real = Disk.real(path).unwrap_or_else(|_| path.into());
        format!("{}//{}", self.name, real.strip_prefix(&self.top).unwrap_or(path).display())
    }

    fn is_editable(&self, _: &Path) -> bool {
        false
    }
}
