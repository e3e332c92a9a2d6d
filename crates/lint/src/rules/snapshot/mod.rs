//! What `helmloupe snapshot` reports, and `--check` where there are snapshots.
//!
//! In the examples of these rules the chart's folder is the working folder.

mod drifted;
mod missing;
mod not_compared;
mod stale;

pub use drifted::Drifted;
pub use missing::Missing;
pub use not_compared::NotCompared;
pub use stale::Stale;

use crate::finding::Page;

pub const PAGES: &[&Page] = &[Drifted::PAGE, Missing::PAGE, NotCompared::PAGE, Stale::PAGE];
