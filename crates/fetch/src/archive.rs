//! A chart's archive.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::bom::without_bom;
use crate::error::{Error, ErrorKind};

/// Helm's limit for a chart's unpacked files, which no usable archive is larger than.
pub const LARGEST_ARCHIVE: u64 = 100 << 20;

#[derive(Clone)]
pub struct FetchedChart {
    /// As its `Chart.yaml` has it.
    pub name: String,
    /// As its `Chart.yaml` has it.
    pub version: String,
    /// The name under which a folder of charts answers the same request.
    pub file_name: String,
    /// In a folder of charts, or in the cache, where it has no extension.
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

#[derive(Deserialize)]
pub struct Identity {
    name: String,
    version: String,
}

impl Identity {
    /// Fails for anything but a chart's archive, such as a proxy's login page.
    pub fn of(archive: &[u8], what: impl fmt::Display) -> Result<Self, Error> {
        let read = || {
            let mut archive = tar::Archive::new(GzDecoder::new(archive).take(2 * LARGEST_ARCHIVE));
            let mut entries = archive.entries().ok()?.map_while(Result::ok);
            let entry = entries.find(|entry| {
                let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
                path.split('/').skip(1).filter(|part| !matches!(*part, "" | ".")).eq(["Chart.yaml"])
            })?;
            let mut text = Vec::new();
            entry.take(5 << 20).read_to_end(&mut text).ok()?;
            Some(text)
        };
        let message = || format!("{what} is not a chart's archive: it has no Chart.yaml");
        let text = read().ok_or_else(|| Error::new(ErrorKind::Corrupt, message()))?;
        // What is wrong with a Chart.yaml is for the chart's loader to say.
        let unknown = || Self { name: String::new(), version: String::new() };
        Ok(serde_yaml::from_slice(without_bom(&text)).unwrap_or_else(|_| unknown()))
    }

    /// `label` is the version, tag or digest that `name` was found under, if any.
    pub fn into_chart(
        self,
        name: &str,
        label: &str,
        path: PathBuf,
        bytes: Vec<u8>,
    ) -> FetchedChart {
        let or = |text: &str, other: &str| if text.is_empty() { other } else { text }.to_owned();
        let stem = format!("{}-{}", or(name, &self.name), or(label, &self.version));
        let is_safe = |c: char| c.is_alphanumeric() || "-_.+".contains(c);
        FetchedChart {
            name: or(&self.name, name),
            version: or(&self.version, label),
            file_name: format!("{}.tgz", stem.replace(|c| !is_safe(c), "-")),
            path,
            bytes: bytes.into(),
        }
    }
}

impl FetchedChart {
    /// Writes it into a folder of charts, which is made if need be. Two repositories may each have
    /// a chart of one name and version, so a file with other content is an error, and is kept.
    pub fn save_into(&self, folder: &Path) -> Result<PathBuf, Error> {
        let path = folder.join(&self.file_name);
        let write = || {
            fs::create_dir_all(folder)?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(folder)?;
            file.write_all(&self.bytes)?;
            file.persist_noclobber(&path).map_err(|failure| failure.error)
        };
        match write().map_err(|cause| (cause, fs::read(&path))) {
            Ok(_) => Ok(path),
            Err((_, Ok(there))) if *there == *self.bytes => Ok(path),
            Err((_, Ok(_))) => {
                let message = format!("{} is there already, with other content", path.display());
                Err(Error::new(ErrorKind::Local, message))
            }
            Err((cause, Err(_))) => Err(Error::file(&path, cause)),
        }
    }
}

impl fmt::Debug for FetchedChart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} at {}", self.name, self.version, self.path.display())
    }
}
