//! A file of a chart, as a folder or an archive gives it.

use std::path::PathBuf;

#[derive(Clone)]
pub(super) struct RawFile {
    /// Inside the chart, with forward slashes.
    pub path: String,
    /// As the user would type it.
    pub name: String,
    pub disk: Option<PathBuf>,
    pub bytes: Vec<u8>,
}
