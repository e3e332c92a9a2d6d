//! Reading users' files within a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::{SourceFile, write_atomically};

/// The most that is read from one file of values, manifests or config, or from standard input.
pub const LARGEST_INPUT: u64 = 64 << 20;

/// Reads everything, or fails with [`io::ErrorKind::FileTooLarge`] past `limit` bytes.
pub fn read_at_most(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    read_about(0, reader, limit)
}

pub(super) fn read_file(file: File, limit: u64) -> io::Result<Vec<u8>> {
    read_about(file.metadata()?.len(), file, limit)
}

/// As [`read_at_most`], where the length is likely to be `expected`.
pub fn read_about(expected: u64, reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit) as usize + 1);
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

impl SourceFile {
    /// Reads and decodes a text file, or standard input if the path is `-`.
    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        let saved = Self::read_exactly(path)?;
        Ok(Self::decoded(saved.name(), saved.disk_path().map(Into::into), saved.bytes().into()))
    }

    /// As [`read`](Self::read), for bytes that need not be text.
    pub fn read_exactly(path: &Path) -> io::Result<Arc<Self>> {
        Ok(match path.to_str() {
            Some("-") => Self::new("<stdin>", read_at_most(io::stdin(), LARGEST_INPUT)?),
            _ => Self::on_disk(path, read_file(File::open(path)?, LARGEST_INPUT)?),
        })
    }

    /// Writes it to where it was read from, in the encoding that it had.
    pub fn save(&self) -> io::Result<()> {
        let path = self.disk_path().ok_or_else(|| io::Error::other("it is not a file on disk"))?;
        write_atomically(path, &self.encoding().encode(self.bytes()))
    }
}
