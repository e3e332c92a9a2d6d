//! Approved output: one file for each chart and set of values, and how a render differs from it.
//!
//! A snapshot holds no secret, no quick digest of one, and no stand-in. It depends on nothing but the
//! chart, the values, the options in its header and the key.

mod contents;
mod digest;
mod drift;
mod emit;
mod header;
mod key;
mod migration;
mod repository;
mod run;
mod stale;
mod store;
#[cfg(test)]
mod tests;

pub use contents::Snapshot;
pub use drift::Drift;
pub use header::Header;
pub use key::{KEY_VARIABLE, Key};
pub use run::Snapshots;
pub use store::{Approved, Store, Verdict};

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("cannot {verb} {path}: {cause}")]
    Disk { verb: &'static str, path: String, cause: std::io::Error },
    #[error("{path} is not a snapshot: it does not start with `helmloupe-snapshot`")]
    Foreign { path: String },
    #[error(
        "{path} has format version {version}, and this helmloupe reads only up to {}; upgrade helmloupe",
        header::VERSION
    )]
    Newer { path: String, version: u64 },
    #[error(
        "{place}: the snapshot is damaged: {cause}; restore it, or write it again with --update"
    )]
    Damaged { place: String, cause: String },
    #[error(
        "{path} was written with another key than the one in {KEY_VARIABLE}; --update changes it to this one"
    )]
    OtherKey { path: String },
    #[error("{path} was written with a key: set {KEY_VARIABLE}, or delete the file to do without")]
    KeyNeeded { path: String },
    #[error(
        "{path} needs a key: a secret in it comes from {file}, which {how}; set {KEY_VARIABLE}, for example to what `openssl rand -hex 32` prints"
    )]
    SecretOutside { path: String, file: String, how: &'static str },
}
