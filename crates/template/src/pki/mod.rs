//! Real keys and certificates, in the formats that Helm writes.

mod certificate;
mod key;
mod pem;
mod pool;
mod primes;

pub use certificate::{Authority, Request};
pub use key::{Algorithm, Key};
pub use pem::{decode as from_pem, encode as to_pem};
pub use pool::KeyPool;

/// No message quotes a key.
#[derive(Debug, thiserror::Error)]
pub enum PkiError {
    #[error("error parsing private key: no PEM data in input")]
    NoKey,
    #[error("error parsing private key: no private key data in PEM block of type {0}")]
    NotAKey(String),
    #[error("error parsing private key: the {0} block is malformed")]
    MalformedKey(String),
    #[error("unable to decode certificate")]
    NoCertificate,
    #[error("error parsing certificate: {0}")]
    MalformedCertificate(x509_cert::der::Error),
    #[error("error creating certificate: only RSA, P-256 and Ed25519 keys are supported")]
    UnsupportedKey,
    #[error("error creating certificate: the private key doesn't match the parent's public key")]
    ForeignKey,
    #[error("error creating key or certificate: {0}")]
    Library(String),
}

impl PkiError {
    fn library(cause: impl std::fmt::Display) -> Self {
        Self::Library(cause.to_string())
    }
}
