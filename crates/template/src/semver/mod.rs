//! Versions and version constraints as Helm reads them, which is more loosely than SemVer does.

mod constraint;
mod error;
mod version;

pub use constraint::Constraint;
pub use error::SemverError;
pub use version::Version;
