//! The limits on what one chart may load, its subcharts and their archives included.

use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};

use super::LoadError;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, read_about};

/// Helm's own limit.
pub(super) const LARGEST_FILE: u64 = 5 << 20;
/// Twice what Helm unpacks from one archive.
pub(super) const LARGEST_CHART: u64 = 200 << 20;
const MOST_ENTRIES: u64 = 50_000;
/// A parsed value takes a hundred times the memory of its shortest spelling.
const LARGEST_VALUES_FILE: usize = 5 << 20;
/// Documents, references or parameters, each of which is merged into a copy of all before it.
const MOST_PARTS: usize = 1000;
const MOST_VALUES: usize = 500_000;
const MOST_BYTES_OF_VALUES: usize = 64 << 20;

#[derive(Debug, Default)]
pub(super) struct Budget {
    bytes: AtomicU64,
    entries: AtomicU64,
}

impl Budget {
    /// Counts a file or a folder.
    pub fn count(&self, name: &str) -> Result<(), LoadError> {
        if self.entries.fetch_add(1, Ordering::Relaxed) >= MOST_ENTRIES {
            let cause = format!("the chart has more than the limit of {MOST_ENTRIES} files");
            return Err(LoadError::limit(format!("{name}: {cause}")));
        }
        Ok(())
    }

    /// Counts bytes that were read or unpacked.
    pub fn spend(&self, name: &str, bytes: u64) -> Result<(), LoadError> {
        if self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > LARGEST_CHART {
            let cause =
                format!("the chart is larger than the limit of {} MiB", LARGEST_CHART >> 20);
            return Err(LoadError::limit(format!("{name}: {cause}")));
        }
        Ok(())
    }
}

pub(super) fn read_file(name: &str, length: u64, file: impl Read) -> Result<Vec<u8>, LoadError> {
    read_about(length, file, LARGEST_FILE).map_err(|cause| LoadError::unreadable(name, &cause))
}

pub(super) fn check_values_file(file: &SourceFile) -> Result<(), LoadError> {
    if file.bytes().len() > LARGEST_VALUES_FILE {
        let limit = format!("the limit of {} MiB for a values file", LARGEST_VALUES_FILE >> 20);
        return Err(LoadError::limit(format!("{} is larger than {limit}", file.name())));
    }
    Ok(())
}

pub(super) fn check_parts(count: usize, what: &str) -> Result<(), LoadError> {
    if count > MOST_PARTS {
        return Err(LoadError::limit(format!(
            "{what} has more than the limit of {MOST_PARTS} parts"
        )));
    }
    Ok(())
}

/// How much a tree holds once every alias stands for a copy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weight {
    values: usize,
    bytes: usize,
}

impl Weight {
    pub fn of<'a>(trees: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut weight = Self::default();
        for tree in trees {
            tree.walk(&mut |key, node| {
                weight.values += 1;
                weight.bytes += node.text().len() + key.map_or(0, |key| key.text().len());
            });
        }
        weight
    }

    /// Adds `more`, which is in the file or the chart called `name`.
    pub fn add(&mut self, more: Self, name: &str) -> Result<(), LoadError> {
        *self = Self { values: self.values + more.values, bytes: self.bytes + more.bytes };
        let limit = if self.values > MOST_VALUES {
            format!("{MOST_VALUES} items")
        } else if self.bytes > MOST_BYTES_OF_VALUES {
            format!("{} MiB", MOST_BYTES_OF_VALUES >> 20)
        } else {
            return Ok(());
        };
        let cause = format!("with aliases expanded, the values pass the limit of {limit}");
        Err(LoadError::limit(format!("{name}: {cause}")))
    }
}
