//! Helm itself would refuse the release, or complain about it.

mod helm_warning;
mod invalid_manifest;
mod template_failed;

pub use helm_warning::HelmWarning;
pub use invalid_manifest::InvalidManifest;
pub use template_failed::TemplateFailed;
