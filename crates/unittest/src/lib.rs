//! `helmloupe test`: runs suites in helm-unittest's format, and measures what they cover.
//!
//! A verdict comes from a render without origins, with real randomness. Only a test that fails, or
//! that asks about configs or findings, is rendered again with them. [`Results`] holds plain
//! strings that have been masked.

mod assert;
mod batch;
mod bench;
mod case;
pub mod coverage;
mod discover;
mod explain;
mod glob;
mod judging;
mod miss;
mod options;
mod path;
mod render;
pub mod report;
mod results;
mod run;
mod schema_files;
mod snapshot;
mod stream;
mod suite;
mod xml;

pub use options::Options;
pub use results::Results;
pub use run::run;
pub use snapshot::SnapshotMode;
