//! Telling a snapshot from a repository's other files.

use std::path::Path;

use crate::reader::Reader;

pub const SNAPSHOT_FOLDER: &str = "snapshots";
/// The first key of a snapshot.
pub const SNAPSHOT_MARK: &str = "helmloupe-snapshot";

/// The format version as it is written, if the text starts as a snapshot does.
pub fn snapshot_version(text: &str) -> Option<&str> {
    let first = text.lines().find(|line| !line.starts_with('#') && !line.trim().is_empty())?;
    Some(first.strip_prefix(SNAPSHOT_MARK)?.strip_prefix(':')?.trim())
}

/// A snapshot may hold Applications and HelmReleases, which nothing deploys from there.
pub(crate) fn is_snapshot(path: &Path, reader: &Reader) -> bool {
    path.iter().any(|part| part == SNAPSHOT_FOLDER)
        && (reader.branch().text(path))
            .is_ok_and(|file| snapshot_version(&String::from_utf8_lossy(file.bytes())).is_some())
}
