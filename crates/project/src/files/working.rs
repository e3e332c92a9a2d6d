//! The disk, with standard input and pipes.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use helmloupe_text::{Disk, FileKind, Files, read_at_most};

#[derive(Default)]
pub struct WorkingTree {
    /// What can be read only once, for every release that needs it.
    streams: Mutex<FxHashMap<PathBuf, Vec<u8>>>,
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Files for WorkingTree {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if self.kind(path)? != FileKind::Other {
            return Disk.read(path, limit);
        }
        let mut streams = self.streams.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = streams.get(path) {
            return Ok(bytes.clone());
        }
        let bytes = match is_standard_input(path) {
            true => read_at_most(io::stdin(), limit)?,
            false => Disk.read(path, limit)?,
        };
        streams.insert(path.into(), bytes.clone());
        Ok(bytes)
    }

    fn read_regular(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Disk.list(folder)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if is_standard_input(path) { Ok(FileKind::Other) } else { Disk.kind(path) }
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real(path)
    }

    fn name(&self, path: &Path) -> String {
        if is_standard_input(path) { "<stdin>".into() } else { Disk.name(path) }
    }

    fn is_editable(&self, path: &Path) -> bool {
        !self.streams.lock().unwrap_or_else(PoisonError::into_inner).contains_key(path)
    }
}
