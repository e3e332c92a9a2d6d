//! `--chart-dir`: folders of `NAME-VERSION.tgz`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::archive::{FetchedChart, Identity, LARGEST_ARCHIVE};
use crate::error::{Error, ErrorKind};
use crate::version;

pub struct ChartDirs {
    folders: Vec<PathBuf>,
    /// Each archive's name without `.tgz`, and its path. An earlier folder's come first.
    archives: OnceLock<Result<Vec<(String, PathBuf)>, Error>>,
}

impl ChartDirs {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, archives: OnceLock::new() }
    }

    fn list(&self) -> Result<Vec<(String, PathBuf)>, Error> {
        let mut archives = Vec::new();
        for folder in &self.folders {
            let start = archives.len();
            for entry in fs::read_dir(folder).map_err(|cause| Error::file(folder, cause))? {
                let entry = entry.map_err(|cause| Error::file(folder, cause))?;
                if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(".tgz") {
                    archives.push((stem.to_owned(), entry.path()));
                }
            }
            archives[start..].sort();
        }
        Ok(archives)
    }

    /// `wanted` is a version, a range or a tag. A range chooses among those that `counts` accepts.
    pub fn find(
        &self,
        name: &str,
        wanted: &str,
        counts: impl Fn(&str) -> bool,
    ) -> Result<Option<FetchedChart>, Error> {
        let archives = self.archives.get_or_init(|| self.list()).as_ref().map_err(Clone::clone)?;
        let versions = archives.iter().filter_map(|(stem, path)| {
            let label = stem.strip_prefix(name)?.strip_prefix('-')?;
            // `app-2-1.0.0` is a version of `app-2`, though `2-1.0.0` would pass for one of `app`.
            let is_version = version::is_pinned(label) || !label.contains('-');
            (label == wanted || is_version && counts(label)).then_some((label, path))
        });
        let Some((label, path)) = version::choose_at_hand(wanted, versions, |it| it.0) else {
            return Ok(None);
        };
        let bytes = read(path)?;
        let identity = Identity::of(&bytes, path.display())?;
        Ok(Some(identity.into_chart(name, label, path.clone(), bytes)))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(|cause| Error::file(path, cause))?;
    if !metadata.is_file() || metadata.len() > LARGEST_ARCHIVE {
        let limit = LARGEST_ARCHIVE >> 20;
        let message = format!("{} is not a file of at most {limit} MiB", path.display());
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    fs::read(path).map_err(|cause| Error::file(path, cause))
}

/// The name and the version in `NAME-VERSION.tgz`.
pub fn split_file_name(file_name: &str) -> Option<(&str, &str)> {
    let stem = file_name.strip_suffix(".tgz")?;
    let mut splits = stem.match_indices('-').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
    splits.find(|(_, version)| version::is_pinned(version))
}
