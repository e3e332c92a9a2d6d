//! One of the ways in which a chart is installed.

use std::path::PathBuf;

use helmloupe_helm::chart::Helm;
use helmloupe_helm::render::KubeVersion;

/// Values, release and cluster. The command line's flags go on top. Paths are as the user would
/// type them from the working folder.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// `prod`, or `ci/tls-values.yaml`. The chart's defaults have none.
    pub name: Option<String>,
    pub values: Vec<PathBuf>,
    /// Arguments of `--set`.
    pub set: Vec<String>,
    pub release: Option<String>,
    pub namespace: Option<String>,
    pub helm: Option<Helm>,
    pub kube_version: Option<KubeVersion>,
    pub api_versions: Vec<String>,
    pub cluster: Vec<PathBuf>,
    pub cluster_domain: Option<String>,
    /// Whether the configuration names it, so that the chart has to render with it.
    pub is_declared: bool,
    /// Whether it is one of several that differ only in their Kubernetes version.
    pub has_siblings: bool,
}

impl Environment {
    /// What tells it from the chart's others: `prod, Kubernetes v1.33`.
    pub fn label(&self) -> Option<String> {
        let version = self.kube_version.as_ref().filter(|_| self.has_siblings);
        let version = version.map(|version| format!("Kubernetes {version}"));
        self.name.clone().into_iter().chain(version).reduce(|name, more| format!("{name}, {more}"))
    }

    /// Whether it names a release, a namespace or anything of the cluster.
    pub fn shapes_render(&self) -> bool {
        self.release.is_some()
            || self.namespace.is_some()
            || self.helm.is_some()
            || self.kube_version.is_some()
            || !self.api_versions.is_empty()
            || !self.cluster.is_empty()
    }

    /// This one with a values file on top, under that file's name.
    pub fn with_file(&self, name: String, file: PathBuf) -> Self {
        let mut environment = Self { name: Some(name), ..self.clone() };
        environment.values.push(file);
        environment
    }
}
