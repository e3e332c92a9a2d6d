//! A snapshot on disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::failed;
use super::{Header, SnapshotError};
use helmloupe_text::{SourceFile, Span};

pub struct Approved {
    pub path: PathBuf,
    pub header: Header,
    pub(super) file: Arc<SourceFile>,
}

impl Approved {
    pub(super) fn read(path: &Path) -> Result<Option<Self>, SnapshotError> {
        let file = match SourceFile::read(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            file => file.map_err(failed("read", path))?,
        };
        Ok(Some(Self { path: path.into(), header: Header::read(&file)?, file }))
    }

    /// The line of the header that has a field.
    pub(super) fn line_of(&self, field: &str) -> Span {
        let at = memchr::memmem::find(self.file.bytes(), format!("\n{field}:").as_bytes());
        let line = self.file.position(at.map_or(0, |at| at + 1)).line;
        Span::new(&self.file, self.file.line_range(line))
    }
}
