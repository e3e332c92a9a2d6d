//! Why a snapshot cannot be read or written.

use std::io;
use std::path::Path;

use super::key::KEY_VARIABLE;
use helmloupe_text::typed_name;

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("cannot {verb} {path}: {cause}")]
    Disk { verb: &'static str, path: String, cause: std::io::Error },
    #[error("{path} is not a snapshot: it does not start with `helmloupe-snapshot`")]
    Foreign { path: String },
    #[error(
        "{path} has format version {version}, and this helmloupe reads only up to {newest}; upgrade helmloupe"
    )]
    Newer { path: String, version: u64, newest: u64 },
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

pub fn failed(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> SnapshotError {
    let path = typed_name(path);
    move |cause| SnapshotError::Disk { verb, path: path.clone(), cause }
}
