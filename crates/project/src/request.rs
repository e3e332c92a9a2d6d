//! What the user asked for, apart from the inputs: the same for every command.

use std::path::PathBuf;

use crate::release::{Install, RemoteChart};
use helmloupe_analysis::consumer::Choice;
use helmloupe_helm::chart::{Helm, Links, SetFlag};
use helmloupe_helm::render::KubeVersion;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The files after `-f`. Here alone, `-` is standard input.
    pub values: Vec<PathBuf>,
    /// In the order in which Helm applies them.
    pub set: Vec<(SetFlag, String)>,
    /// Whether these replace the values that the configuration gives, and do not go on top.
    pub has_only_own_values: bool,
    pub release: Option<String>,
    pub namespace: Option<String>,
    pub helm: Option<Helm>,
    pub kube_version: Option<KubeVersion>,
    pub api_versions: Vec<String>,
    pub cluster: Vec<PathBuf>,
    pub cluster_domain: Option<String>,
    pub install: Install,
    pub consumers: Vec<Choice>,
    pub environment: Option<String>,
    /// Patterns for `[NAMESPACE/]NAME`.
    pub only: Vec<String>,
    /// Whether the releases that a chart renders count even if no deployment tool installs it.
    pub follow: bool,
    /// Whether a file that is named is a chart's archive, whatever its name ends in.
    pub takes_only_charts: bool,
    pub configuration: Configuration,
    pub links: Links,
    /// The repository, version and transport of a chart that is named and not on disk.
    pub remote: RemoteChart,
    pub fetch: helmloupe_fetch::Options,
}

#[derive(Clone, Debug, Default)]
pub enum Configuration {
    /// The nearest `.helmloupe.yaml` in or above the working folder.
    #[default]
    Nearest,
    At(PathBuf),
    None,
}

impl Request {
    /// Whether any `-f` or `--set` was given.
    pub fn has_values(&self) -> bool {
        !self.values.is_empty() || !self.set.is_empty()
    }

    /// Whether a flag sets the release's name, its cluster or a switch of Helm's.
    pub fn has_options(&self) -> bool {
        let Install { is_upgrade, skip_tests, no_hooks, .. } = self.install;
        self.release.is_some()
            || self.namespace.is_some()
            || self.helm.is_some()
            || self.kube_version.is_some()
            || !self.api_versions.is_empty()
            || !self.cluster.is_empty()
            || is_upgrade
            || skip_tests
            || no_hooks
    }
}
