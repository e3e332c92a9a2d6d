//! Helm itself would refuse the release, or complain about it.

mod helm_warning;
mod invalid_manifest;
mod not_checked;
mod other_version;
mod template_failed;

pub use helm_warning::HelmWarning;
pub use invalid_manifest::InvalidManifest;
pub use not_checked::NotChecked;
pub use other_version::OtherVersion;
pub use template_failed::TemplateFailed;
