//! Which files a release was worked out from, and so which edits can touch it.

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use helmloupe_text::{FileKind, Files};

/// How a path was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Read, or found to be there.
    Found,
    /// Looked for in vain.
    Missing,
    Listed,
}

/// A record that goes on growing while it is shared. It includes the records that it came from.
#[derive(Clone, Default)]
pub struct Reads(Arc<Record>);

#[derive(Default)]
struct Record {
    paths: Mutex<FxHashSet<(PathBuf, Access)>>,
    earlier: Vec<Reads>,
}

impl Reads {
    /// A new record that includes these, and adds nothing to them.
    pub fn after<'a>(earlier: impl IntoIterator<Item = &'a Self>) -> Self {
        let earlier = earlier.into_iter().cloned().collect();
        Self(Arc::new(Record { earlier, ..Record::default() }))
    }

    pub fn note(&self, path: &Path, access: Access) {
        self.0.paths.lock().unwrap_or_else(PoisonError::into_inner).insert((path.into(), access));
    }

    pub fn any(&self, is_wanted: impl FnMut(&Path, Access) -> bool) -> bool {
        any_in(self.records(), is_wanted)
    }

    /// Leaves out the records that `earlier` has too.
    pub fn any_beyond(&self, earlier: &Self, is_wanted: impl FnMut(&Path, Access) -> bool) -> bool {
        let known = FxHashSet::from_iter(earlier.records().map(std::ptr::from_ref));
        any_in(self.records().filter(|it| !known.contains(&std::ptr::from_ref(*it))), is_wanted)
    }

    /// Whether this record came from that one.
    pub fn includes(&self, other: &Self) -> bool {
        self.records().any(|record| std::ptr::eq(record, &*other.0))
    }

    fn records(&self) -> impl Iterator<Item = &Record> {
        let (mut pending, mut seen) = (vec![&*self.0], FxHashSet::default());
        std::iter::from_fn(move || {
            let record = pending.pop()?;
            let earlier = record.earlier.iter().filter(|it| seen.insert(Arc::as_ptr(&it.0)));
            pending.extend(earlier.map(|it| &*it.0));
            Some(record)
        })
    }

    /// Every path that was read or found to be there, in no order and perhaps more than once.
    pub fn found(&self) -> Vec<PathBuf> {
        self.found_where(|_| true)
    }

    pub fn found_where(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let mut found = Vec::new();
        self.any(|path, access| {
            found.extend((access == Access::Found && is_wanted(path)).then(|| path.to_owned()));
            false
        });
        found
    }
}

fn any_in<'a>(
    mut records: impl Iterator<Item = &'a Record>,
    mut is_wanted: impl FnMut(&Path, Access) -> bool,
) -> bool {
    records.any(|record| {
        let paths = record.paths.lock().unwrap_or_else(PoisonError::into_inner);
        paths.iter().any(|(path, access)| is_wanted(path, *access))
    })
}

impl fmt::Debug for Reads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Reads")
    }
}

/// Files that note each use.
pub struct Recording<'a> {
    pub files: &'a dyn Files,
    pub reads: &'a Reads,
}

impl Recording<'_> {
    fn noted<T>(&self, path: &Path, access: Access, result: io::Result<T>) -> io::Result<T> {
        self.reads.note(path, if result.is_ok() { access } else { Access::Missing });
        result
    }
}

impl Files for Recording<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.noted(path, Access::Found, self.files.read(path, limit))
    }

    fn read_regular(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.noted(path, Access::Found, self.files.read_regular(path, limit))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.noted(folder, Access::Listed, self.files.list(folder))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.noted(path, Access::Found, self.files.kind(path))
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        self.noted(path, Access::Found, self.files.real(path))
    }

    fn name(&self, path: &Path) -> String {
        self.files.name(path)
    }

    fn is_editable(&self, path: &Path) -> bool {
        self.files.is_editable(path)
    }
}
