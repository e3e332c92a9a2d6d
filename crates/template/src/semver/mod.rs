//! Versions and version constraints as Helm reads them, which is more loosely than SemVer does.

mod constraint;
mod version;

pub use constraint::Constraint;
pub use version::Version;

/// The messages are Helm's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SemverError {
    #[error("invalid semantic version")]
    Version,
    #[error("version segment starts with 0")]
    LeadingZero,
    #[error("error parsing version segment: value out of range")]
    TooLarge,
    #[error("invalid prerelease string")]
    Prerelease,
    #[error("invalid metadata string")]
    Metadata,
    #[error("improper constraint: {0:?}")]
    Constraint(String),
}
