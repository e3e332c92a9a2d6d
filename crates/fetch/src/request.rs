//! What can be asked for.

use std::fmt;

use crate::address::without_credentials;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RemoteChart {
    /// A chart repository's URL or saved name (`name`, `@name`, `alias:name`), or a registry's
    /// `oci://HOST/PATH`. Empty if `name` is `REPO/NAME`, or the URL of an archive or an OCI chart.
    pub repository: String,
    pub name: String,
    /// A version, a range or an OCI tag. Empty for the newest.
    pub version: String,
    /// `sha256:…`, of an OCI manifest.
    pub digest: Option<String>,
    /// A pattern that OCI tags must match before `version` chooses among them.
    pub tag_filter: Option<String>,
    /// The media type of the OCI layer to take.
    pub layer_media_type: Option<String>,
    /// Whether OCI tags are read as Flux does. A range then sees `v1.2.3`, which Helm passes over,
    /// and a digest is not compared with the tag.
    pub is_for_flux: bool,
    /// Whether the registry is spoken to without TLS.
    pub plain_http: bool,
}

impl RemoteChart {
    /// A chart as Helm's command line names it: `CHART`, `--repo` and `--version`.
    pub fn new(repository: &str, name: &str, version: &str) -> Self {
        let (repository, name, version) = (repository.into(), name.into(), version.into());
        Self { repository, name, version, ..Self::default() }
    }
}

/// Without the version, and without any credentials.
impl fmt::Display for RemoteChart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = without_credentials(&self.name);
        let repository = without_credentials(self.repository.trim_start_matches('@'));
        match repository.trim_end_matches('/') {
            "" => f.write_str(&name),
            repository => write!(f, "{repository}/{name}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum GitReference {
    #[default]
    Head,
    Branch(String),
    Tag(String),
    Commit(String),
    /// The highest tag in this range.
    Semver(String),
    /// Whichever of the above it is, or a full name such as `refs/pull/1/head`, as Argo CD's
    /// `targetRevision` has it.
    Any(String),
}

impl fmt::Display for GitReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Head => f.write_str("HEAD"),
            Self::Branch(name) => write!(f, "branch {name}"),
            Self::Tag(name) => write!(f, "tag {name}"),
            Self::Commit(name) => write!(f, "commit {name}"),
            Self::Semver(range) => write!(f, "version {range}"),
            Self::Any(name) => write!(f, "revision {name}"),
        }
    }
}
