//! Reading a chart's files from a `.tgz`. Nothing is unpacked to disk.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::LoadError;
use super::budget::{Budget, read_file};
use super::raw_file::RawFile;

/// Charges whatever is unpacked, so that a huge header is a bomb like any other.
struct Charged<'a, R> {
    unpacked: R,
    name: &'a str,
    budget: &'a Budget,
}

impl<R: Read> Read for Charged<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.unpacked.read(buffer)?;
        self.budget.spend(self.name, length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

pub(super) fn read(name: &str, packed: &[u8], budget: &Budget) -> Result<Vec<RawFile>, LoadError> {
    if !packed.starts_with(b"\x1F\x8B") {
        let message = format!("{name} does not appear to be a gzipped archive");
        return Err(LoadError::invalid(message, None));
    }
    let broken = |cause: io::Error| {
        let damaged = |cause| LoadError::invalid(format!("{name} is damaged: {cause}"), None);
        cause.downcast().unwrap_or_else(damaged)
    };
    let unpacked = MultiGzDecoder::new(packed);
    let mut archive = tar::Archive::new(Charged { unpacked, name, budget });
    let mut files = Vec::new();
    for entry in archive.entries().map_err(broken)? {
        let entry = entry.map_err(broken)?;
        budget.count(name)?;
        let kind = entry.header().entry_type();
        let stored = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        if kind.is_dir() || kind.is_pax_global_extensions() || stored.ends_with('/') {
            continue;
        }
        let Some(path) = inside_chart(&stored) else {
            let stored: String = stored.chars().take(200).collect();
            let cause = format!("the entry {stored:?} lies outside the chart's folder");
            return Err(LoadError::limit(format!("{name}: {cause}")));
        };
        let name = format!("{name}/{stored}");
        let bytes = read_file(&name, entry.size(), entry)?;
        if kind.is_gnu_sparse() {
            budget.spend(&name, bytes.len() as u64)?;
        }
        files.push(RawFile { path, name, disk: None, bytes });
    }
    Ok(files)
}

/// The path below the archive's one top folder.
fn inside_chart(stored: &str) -> Option<String> {
    const LONGEST_PATH: usize = 4096;
    let (_, below) = stored.split_once('/')?;
    let absolute = below.starts_with('/') || below.get(1..3) == Some(":/");
    let mut parts = Vec::new();
    for part in below.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!absolute && !parts.is_empty() && stored.len() <= LONGEST_PATH).then(|| parts.join("/"))
}
