//! Where files are read from: the disk, or something that stands in for it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::LARGEST_INPUT;
use super::source::SourceFile;
use super::typed_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Other,
}

impl From<fs::FileType> for FileKind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_symlink() => Self::Link,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

/// Paths are as the user would type them from the working folder.
pub trait Files: Send + Sync {
    /// Fails with [`io::ErrorKind::FileTooLarge`] past `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// As [`read`](Self::read), for what is known to be a regular file.
    fn read_regular(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.read(path, limit)
    }

    /// What is in a folder, in the order of the names. Links are not followed.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>>;

    /// What a path leads to, so never a link.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// The absolute path with every link resolved.
    fn real(&self, path: &Path) -> io::Result<PathBuf>;

    /// What reports call a file.
    fn name(&self, path: &Path) -> String {
        typed_name(path)
    }

    /// Whether writing to the path changes what is read from it.
    fn is_editable(&self, _path: &Path) -> bool {
        true
    }

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::Folder)
    }

    /// Reads and decodes a text file.
    fn text(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        let bytes = self.read(path, LARGEST_INPUT)?;
        Ok(SourceFile::decoded(self.name(path), self.is_editable(path).then(|| path.into()), bytes))
    }

    /// As [`text`](Self::text), for bytes that need not be text.
    fn exactly(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        let bytes = self.read(path, LARGEST_INPUT)?;
        Ok(match self.is_editable(path) {
            true => SourceFile::on_disk(path, bytes),
            false => SourceFile::new(self.name(path), bytes),
        })
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        crate::disk::read_file(File::open(path)?, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let named = |entry: io::Result<fs::DirEntry>| {
            entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?.into())))
        };
        let mut entries: Vec<_> = fs::read_dir(folder)?.map(named).collect::<io::Result<_>>()?;
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(fs::metadata(path)?.file_type().into())
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }
}
