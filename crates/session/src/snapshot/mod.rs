//! Approved output: one file for each chart and set of values, and how a render differs from it.
//!
//! A snapshot holds no secret, no quick digest of one, and no stand-in. It depends on nothing but the
//! chart, the values, the options in its header and the key.

mod approved;
mod contents;
mod digest;
mod drift;
mod emit;
mod error;
mod header;
mod key;
mod migration;
mod repository;
mod run;
mod stale;
mod store;
#[cfg(test)]
mod tests;

pub use approved::Approved;
pub use contents::Snapshot;
pub use drift::Drift;
pub use error::SnapshotError;
pub use header::Header;
pub use key::{KEY_VARIABLE, Key};
pub use run::Snapshots;
pub use store::{Store, Verdict};
