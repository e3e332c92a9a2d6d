//! Why a text is no version or no constraint.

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
