//! What a render is told besides the chart and its values.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime};

use super::served::ServedApis;
use super::{Facts, Harness};
use crate::chart::Helm;
use helmloupe_text::data::Node;

const START_OF_2025: Duration = Duration::from_secs(1_735_689_600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Output that may reach a cluster: real randomness, no origins, and an end at the first error.
    Apply,
    /// Stand-ins for randomness, origins and a trace. A failing template does not stop the others.
    #[default]
    Analyse,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub release: String,
    pub namespace: String,
    /// `None` for the one that Helm assumes without a cluster.
    pub kube_version: Option<KubeVersion>,
    /// In addition to those that Helm knows.
    pub api_versions: Vec<String>,
    /// What a cluster serves, in place of those that Helm knows.
    pub served_apis: Option<ServedApis>,
    pub helm: Helm,
    pub is_upgrade: bool,
    pub include_crds: bool,
    pub skip_tests: bool,
    pub no_hooks: bool,
    pub skip_schema_validation: bool,
    /// The objects that answer `lookup`.
    pub cluster: Arc<[Node]>,
    pub purpose: Purpose,
    pub harness: Option<Arc<dyn Harness>>,
    /// Whether to fill in [`Rendered::reached`](super::Rendered::reached).
    pub records_reach: bool,
    /// What the clock says. By default a fixed moment, so that two analyses agree.
    pub now: SystemTime,
    /// Set from another thread to end the render early.
    pub cancel: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            release: "release-name".into(),
            namespace: "default".into(),
            kube_version: None,
            api_versions: Vec::new(),
            served_apis: None,
            helm: Helm::default(),
            is_upgrade: false,
            include_crds: false,
            skip_tests: false,
            no_hooks: false,
            skip_schema_validation: false,
            cluster: Arc::default(),
            purpose: Purpose::default(),
            harness: None,
            records_reach: false,
            now: SystemTime::UNIX_EPOCH + START_OF_2025,
            cancel: Arc::default(),
        }
    }
}

impl Options {
    pub(super) fn facts(&self) -> Facts<'_> {
        self.harness.as_ref().map(|harness| harness.facts()).unwrap_or_default()
    }

    /// The version that templates see.
    pub fn effective_kube_version(&self) -> KubeVersion {
        self.kube_version.clone().unwrap_or_else(|| {
            let minor = match self.helm {
                Helm::V3 => 34,
                _ => 36,
            };
            KubeVersion { major: 1, minor, numbers: format!("v1.{minor}.0"), suffix: String::new() }
        })
    }
}

/// A Kubernetes version such as `1.33` or `v1.33.4-gke.1245000`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KubeVersion {
    pub major: u64,
    pub minor: u64,
    /// With a leading `v`.
    pub(super) numbers: String,
    suffix: String,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a Kubernetes version such as 1.33 or v1.33.4")]
pub struct BadKubeVersion;

impl FromStr for KubeVersion {
    type Err = BadKubeVersion;

    fn from_str(typed: &str) -> Result<Self, BadKubeVersion> {
        let typed = typed.trim();
        let bare = typed.strip_prefix('v').unwrap_or(typed);
        let end = bare.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(bare.len());
        let (numbers, suffix) = bare.split_at(bare[..end].trim_end_matches('.').len());
        let parts: Result<Vec<u64>, _> = numbers.split('.').map(str::parse).collect();
        let Ok([major, minor, ..]) = parts.as_deref() else { return Err(BadKubeVersion) };
        let (numbers, suffix) = (format!("v{numbers}"), suffix.into());
        Ok(Self { major: *major, minor: *minor, numbers, suffix })
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.numbers, self.suffix)
    }
}
