//! A repository's files as a git revision has them.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::git::{self, Blobs};
use helmloupe_text::{Disk, FileKind, Files, SourceFile, typed_name};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What lies outside the repository is read as it is now. So is a file that git ignores, which
/// often holds secrets: it is in no revision, and was there all the same.
pub struct Revision {
    now: Arc<dyn Files>,
    top: PathBuf,
    working: PathBuf,
    /// What comes before the names of its files: `main:`.
    prefix: String,
    /// By their paths from the top.
    entries: FxHashMap<PathBuf, Entry>,
    listings: FxHashMap<PathBuf, Vec<(OsString, FileKind)>>,
    blobs: Blobs,
}

#[derive(Clone)]
enum Entry {
    File(String),
    Link(String),
    Folder,
    Submodule(String),
}

enum Location {
    Committed(PathBuf, Entry),
    Elsewhere(PathBuf),
}

/// A file's name without the revision that it is from.
pub fn present_name(file: &SourceFile) -> &str {
    file.name().rsplit(':').next().unwrap_or_default()
}

impl Revision {
    /// Of the repository that holds `path`.
    pub fn open(now: Arc<dyn Files>, path: &Path, revision: &str) -> io::Result<Self> {
        let top = git::top(path)?;
        let commit = git::commit(&top, revision)?;
        let listing = git::run(&top, &["ls-tree", "-r", "-t", "-z", &commit])?;
        let entry = |line: &str| {
            let (about, name) = line.split_once('\t')?;
            let (mode, id) = (about.split(' ').next()?, about.rsplit(' ').next()?.to_owned());
            let entry = match mode {
                "040000" => Entry::Folder,
                "120000" => Entry::Link(id),
                "160000" => Entry::Submodule(id),
                _ => Entry::File(id),
            };
            Some((PathBuf::from(name), entry))
        };
        let entries: FxHashMap<_, _> = listing.split('\0').filter_map(entry).collect();
        let mut listings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (path, entry) in &entries {
            if let Some((folder, name)) = path.parent().zip(path.file_name()) {
                listings.entry(folder.into()).or_default().push((name.into(), entry.kind()));
            }
        }
        let (working, blobs) = (Disk.real(Path::new("."))?, Blobs::open(&top)?);
        Ok(Self { now, top, working, prefix: format!("{revision}:"), entries, listings, blobs })
    }

    /// With its files under the names that they have now.
    pub fn unnamed(self) -> Self {
        Self { prefix: String::new(), ..self }
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    fn locate(&self, path: &Path) -> io::Result<Location> {
        if self.now.kind(path).is_ok_and(|kind| kind == FileKind::Other) {
            return Ok(Location::Elsewhere(path.into()));
        }
        let reversed = |path: &Path| -> Vec<PathBuf> {
            path.components().rev().map(|part| Path::new(&part).into()).collect()
        };
        let (mut here, mut rest, mut links) = (self.working.clone(), reversed(path), 0);
        while let Some(part) = rest.pop() {
            match part.components().next() {
                Some(Component::ParentDir) => _ = here.pop(),
                Some(Component::CurDir) => {}
                _ => here.push(part),
            }
            let Ok(inside) = here.strip_prefix(&self.top) else {
                here = self.now.real(&here).unwrap_or(here);
                continue;
            };
            match self.entries.get(inside) {
                Some(Entry::Link(_)) if links == MOST_LINKS => {
                    return Err(io::Error::other("it is part of a loop of symbolic links"));
                }
                Some(Entry::Link(id)) => {
                    let target = self.blobs.read(id, 4096)?;
                    rest.extend(reversed(Path::new(&*String::from_utf8_lossy(&target))));
                    here.pop();
                    links += 1;
                }
                Some(Entry::Submodule(id))
                    if git::commit(&here, "HEAD").is_ok_and(|it| it == *id) =>
                {
                    return Ok(Location::Elsewhere(rest.iter().rfold(here, |at, it| at.join(it))));
                }
                Some(Entry::Submodule(_)) => {
                    return Err(io::Error::other("it is in a submodule that has changed"));
                }
                _ => {}
            }
        }
        let Ok(inside) = here.strip_prefix(&self.top) else { return Ok(Location::Elsewhere(here)) };
        match self.entries.get(inside) {
            Some(entry) => Ok(Location::Committed(inside.into(), entry.clone())),
            None if here == self.top => Ok(Location::Committed(inside.into(), Entry::Folder)),
            None if here.exists() && git::ignores(&self.top, inside) => {
                Ok(Location::Elsewhere(here))
            }
            None => Err(io::Error::new(io::ErrorKind::NotFound, "the revision has no such file")),
        }
    }
}

impl Entry {
    fn kind(&self) -> FileKind {
        match self {
            Self::File(_) => FileKind::File,
            Self::Link(_) => FileKind::Link,
            Self::Folder | Self::Submodule(_) => FileKind::Folder,
        }
    }
}

impl Files for Revision {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.locate(path)? {
            Location::Committed(_, Entry::File(id)) => self.blobs.read(&id, limit),
            Location::Committed(..) => Err(io::ErrorKind::IsADirectory.into()),
            Location::Elsewhere(path) => self.now.read(&path, limit),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let folder = match self.locate(folder) {
            Ok(Location::Committed(folder, Entry::Folder)) => folder,
            Ok(Location::Committed(..)) => return Err(io::ErrorKind::NotADirectory.into()),
            Ok(Location::Elsewhere(folder)) => return self.now.list(&folder),
            Err(error) => return Err(error),
        };
        let mut listing = self.listings.get(&folder).cloned().unwrap_or_default();
        listing.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.locate(path)? {
            Location::Committed(_, entry) => Ok(entry.kind()),
            Location::Elsewhere(path) => self.now.kind(&path),
        }
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        match self.locate(path)? {
            Location::Committed(inside, _) => Ok(self.top.join(inside).components().collect()),
            Location::Elsewhere(path) => self.now.real(&path),
        }
    }

    fn name(&self, path: &Path) -> String {
        match self.prefix.is_empty() || matches!(self.locate(path), Ok(Location::Elsewhere(_))) {
            true => self.now.name(path),
            false => format!("{}{}", self.prefix, typed_name(path)),
        }
    }

    fn is_editable(&self, path: &Path) -> bool {
        // Under its present name, a file is the user's own to whoever compares findings.
        self.prefix.is_empty() && self.now.is_editable(path)
    }
}
