//! The cache.
//!
//! ```text
//! v1/blobs/DIGEST         an archive or a file, named by its content
//! v1/trees/SOURCE/ID/     a commit's or an artifact's files
//! v1/names/SOURCE/NAME    what a version, a tag or a URL last stood for
//! v1/indexes/SOURCE       the versions that a repository lists, and the index's ETag
//! v1/partial/             what is being written
//! ```
//!
//! `SOURCE` is the digest of a URL, so only a server's own answers say what its names stand for.
//! Everything is written under `partial` and then renamed, so neither a kill nor a second process
//! leaves half an entry. Reading creates nothing.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempDir};

use crate::digest::Digest;
use crate::error::Error;
use crate::version;

const LAYOUT: &str = "v1";
/// After this long, a partial file is one that a killed run left.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    root: Option<PathBuf>,
    /// Settled at the first write: a temporary folder if `root` cannot be written.
    substitute: OnceLock<Result<Option<TempDir>, Error>>,
}

/// Where something comes from, as a folder's name.
pub struct Source(String);

impl Source {
    pub fn new(parts: &[&str]) -> Self {
        Self(Digest::of(parts.join("\0")).hex())
    }
}

/// What a name stood for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    /// A blob's digest or a tree's ID.
    pub target: String,
}

impl Cache {
    pub fn new(folder: Option<&Path>) -> Self {
        let root = folder.and_then(|folder| std::path::absolute(folder.join(LAYOUT)).ok());
        Self { root, substitute: OnceLock::new() }
    }

    fn readable(&self) -> impl Iterator<Item = &Path> {
        let substitute = self.substitute.get().and_then(|it| it.as_ref().ok()?.as_ref());
        substitute.map(TempDir::path).into_iter().chain(self.root.as_deref())
    }

    fn writable(&self) -> Result<&Path, Error> {
        let substitute = self.substitute.get_or_init(|| {
            if self.root.as_deref().is_some_and(|root| prepare(root).is_ok()) {
                return Ok(None);
            }
            let folder = TempDir::new().and_then(|it| prepare(it.path()).map(|()| it));
            folder.map(Some).map_err(|cause| Error::file(&std::env::temp_dir(), cause))
        });
        substitute.as_ref().map_err(Clone::clone)?;
        Ok(self.readable().next().expect("there is a root or a substitute"))
    }

    /// A folder to work in, which is removed when dropped.
    pub fn scratch(&self) -> Result<TempDir, Error> {
        let partial = self.writable()?.join("partial");
        TempDir::new_in(&partial).map_err(|cause| Error::file(&partial, cause))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
        let root = self.writable()?;
        let path = root.join(path);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            let mut file = NamedTempFile::new_in(root.join("partial"))?;
            file.write_all(bytes)?;
            match file.persist(&path) {
                // Windows does not replace a file that another process is reading.
                Err(_) if fs::read(&path).is_ok_and(|there| there == bytes) => Ok(()),
                other => other.map(drop).map_err(|failure| failure.error),
            }
        };
        write().map_err(|cause| Error::file(&path, cause))?;
        Ok(path)
    }

    /// `None` too if it has been damaged.
    pub fn blob(&self, record: &Record) -> Option<(PathBuf, Vec<u8>)> {
        let digest = Digest::parse(&record.target)?;
        self.readable().find_map(|root| {
            let path = root.join("blobs").join(digest.hex());
            let bytes = fs::read(&path).ok()?;
            (Digest::of(&bytes) == digest).then_some((path, bytes))
        })
    }

    /// Stores the bytes as what each of `names` stands for.
    pub fn put_blob(
        &self,
        source: &Source,
        names: &[&str],
        bytes: &[u8],
    ) -> Result<PathBuf, Error> {
        let digest = Digest::of(bytes).hex();
        let path = self.write(&Path::new("blobs").join(&digest), bytes)?;
        names.iter().try_for_each(|name| self.put_record(source, name, &digest))?;
        Ok(path)
    }

    pub fn index(&self, source: &Source) -> Option<Vec<u8>> {
        self.readable().find_map(|root| fs::read(root.join("indexes").join(&source.0)).ok())
    }

    pub fn put_index(&self, source: &Source, bytes: &[u8]) -> Result<(), Error> {
        self.write(&Path::new("indexes").join(&source.0), bytes).map(drop)
    }

    pub fn tree(&self, source: &Source, id: &str) -> Option<PathBuf> {
        self.readable().map(|root| tree_path(root, source, id)).find(|path| path.is_dir())
    }

    /// `fill` is given an empty folder.
    pub fn put_tree(
        &self,
        source: &Source,
        id: &str,
        fill: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<PathBuf, Error> {
        let (scratch, root) = (self.scratch()?, self.writable()?);
        let (draft, path) = (scratch.path().join("tree"), tree_path(root, source, id));
        let failed = |cause| Error::file(&path, cause);
        fs::create_dir(&draft).map_err(failed)?;
        fill(&draft)?;
        fs::create_dir_all(path.parent().unwrap_or(root)).map_err(failed)?;
        match fs::rename(&draft, &path) {
            // Another process may have been quicker.
            Err(cause) if !path.is_dir() => Err(failed(cause)),
            _ => Ok(path),
        }
    }

    pub fn record(&self, source: &Source, name: &str) -> Option<Record> {
        self.readable().find_map(|root| read_record(&root.join(record_path(source, name))))
    }

    pub fn put_record(&self, source: &Source, name: &str, target: &str) -> Result<(), Error> {
        let record = Record { name: name.into(), target: target.into() };
        let json = serde_json::to_vec(&record).expect("a record is two strings");
        self.write(&record_path(source, name), &json).map(drop)
    }

    /// The best answer without a connection: that very name, or else the highest name in the range
    /// of those that `counts` accepts.
    pub fn best_record(
        &self,
        source: &Source,
        range: &str,
        counts: impl Fn(&str) -> bool,
    ) -> Option<Record> {
        let mut records = self.records(source);
        records.retain(|record| record.name == range || counts(&record.name));
        version::choose_at_hand(range, records, |record| &record.name)
    }

    pub fn records(&self, source: &Source) -> Vec<Record> {
        let folders = self.readable().map(|root| root.join("names").join(&source.0));
        let files = folders.flat_map(fs::read_dir).flatten().flatten();
        let mut records: Vec<_> = files.filter_map(|file| read_record(&file.path())).collect();
        records.sort_by(|a, b| a.name.cmp(&b.name));
        records
    }
}

fn tree_path(root: &Path, source: &Source, id: &str) -> PathBuf {
    // Short, since a tree's own paths come on top, and Windows has a limit.
    root.join("trees").join(&source.0[..32]).join(&Digest::of(id).hex()[..32])
}

fn record_path(source: &Source, name: &str) -> PathBuf {
    ["names", &source.0, &Digest::of(name).hex()].iter().collect()
}

fn read_record(path: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Makes the folder, for its owner alone since charts and values may be private, and clears away
/// what killed runs left. Fails if it cannot be written.
fn prepare(root: &Path) -> io::Result<()> {
    let partial = root.join("partial");
    fs::create_dir_all(root.parent().unwrap_or(root))?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&partial)?;
    for entry in fs::read_dir(&partial)?.flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).map(|time| time.elapsed());
        if matches!(age, Ok(Ok(age)) if age > ABANDONED) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
    NamedTempFile::new_in(&partial).map(drop)
}
