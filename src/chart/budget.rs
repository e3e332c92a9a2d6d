//! The limits on what one chart may load, its subcharts and their archives included.

use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};

use super::LoadError;
use crate::text::read_at_most;

/// Helm's own limit.
const LARGEST_FILE: u64 = 5 << 20;
/// Twice what Helm unpacks from one archive.
pub(super) const LARGEST_CHART: u64 = 200 << 20;
const MOST_ENTRIES: u64 = 50_000;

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

pub(super) fn read_file(name: &str, file: impl Read) -> Result<Vec<u8>, LoadError> {
    read_at_most(file, LARGEST_FILE).map_err(|cause| LoadError::unreadable(name, &cause))
}
