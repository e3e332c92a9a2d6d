//! One chart under one set of values, name and cluster: what every command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fields::Fields;
use crate::problem::Problem;
use crate::reads::Reads;
use helmloupe_analysis::PostRenderer;
pub use helmloupe_fetch::{GitReference, RemoteChart};
use helmloupe_helm::chart::{Helm, SetFlag};
use helmloupe_helm::render::KubeVersion;
use helmloupe_kube::Apply;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span, Text};

#[derive(Clone, Debug)]
pub struct Release {
    pub chart: ChartRef,
    /// Files that replace the chart's `values.yaml`, merged, as Flux's `valuesFiles` do. Only
    /// [`ValuesSource::File`] and [`ValuesSource::InChart`] count here.
    pub chart_values: Vec<ValuesSource>,
    /// Lowest precedence first.
    pub values: Vec<ValuesSource>,
    /// What was taken from Secrets and from files of secrets to make the values.
    pub kept_secret: Vec<Text>,
    pub name: String,
    pub namespace: String,
    /// What `--environment` selects: `prod`, or `ci/tls-values.yaml`.
    pub environment: Option<String>,
    pub cluster: Cluster,
    pub install: Install,
    /// How its deployment tool applies it. `None` leaves that to Helm or kubectl.
    pub apply: Option<Apply>,
    pub post_renderer: Option<Arc<dyn PostRenderer>>,
    pub declared: Declaration,
    /// From 0, among the releases that differ though one place declares them under one name.
    pub namesake: usize,
    /// Of a deployed chart, once it has been surveyed.
    pub standing: Option<Standing>,
    /// What is wrong with its declaration. Most kinds keep it from being rendered.
    pub problems: Vec<Problem>,
    /// The files that were read, or looked for, to work all this out.
    pub reads: Reads,
    /// Whether something other than the flags says what it is called, or where it is installed.
    pub is_configured: bool,
    /// Whether nothing in the repository applies what declares it, so that it is checked as it stands.
    pub is_unreached: bool,
    /// Whether a search found its chart, as against somebody naming it.
    pub was_found: bool,
    /// The values files that the configuration and the flags name, HelmReleases and the like too.
    pub given: Vec<Arc<SourceFile>>,
    /// Whether one of those is a HelmRelease or an Application.
    pub is_adopted: bool,
    /// The version that it names, and where.
    pub wanted_version: Option<(String, Option<Span>)>,
}

#[derive(Clone, Debug)]
pub struct Standing {
    pub identity: String,
    pub others: Others,
}

/// Whether other releases of a cluster have the name of one, wherever they are declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    #[default]
    Absent,
    /// A broken declaration could hide some.
    Possible,
    Present,
}

#[derive(Clone, Debug)]
pub enum ChartRef {
    /// A folder or an archive.
    Local(PathBuf),
    /// A folder or an archive in another git repository.
    Git {
        url: String,
        reference: GitReference,
        path: PathBuf,
    },
    Remote(RemoteChart),
    /// No chart, but a file of manifests.
    File(PathBuf),
    /// No chart, but located objects that a tool applies. `name` is the folder that they are from.
    Objects {
        name: String,
        objects: Arc<[Node]>,
    },
    /// The declaration does not tell. One of the release's problems says why.
    Unknown,
}

#[derive(Clone, Debug)]
pub enum ValuesSource {
    /// A values file, as after `-f`.
    File(Arc<SourceFile>),
    /// A values file inside a chart that has yet to be fetched. `named_at` is where it is listed.
    InChart { path: String, is_optional: bool, named_at: Option<Span> },
    /// A located map.
    Inline(Node),
    /// The argument of a flag, which keeps the origins that it has. [`SetFlag::File`] reads any
    /// path, so it is for the command line alone.
    Set(SetFlag, Text),
    /// Values that the repository cannot hold, whose keys are unknown too: `Secret/db-values`.
    Unavailable(String),
}

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    /// Tells it from the repository's other clusters, and is part of a release's identity.
    pub name: Option<String>,
    pub helm: Option<Helm>,
    pub kube_version: Option<KubeVersion>,
    /// Whether the release is one of several that differ only in `kube_version`.
    pub has_siblings: bool,
    pub api_versions: Vec<String>,
    /// Saved `kubectl get -o yaml` output.
    pub objects: Vec<Arc<SourceFile>>,
    pub domain: Option<String>,
}

/// Helm's switches of these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Install {
    pub is_upgrade: bool,
    pub include_crds: bool,
    pub skip_tests: bool,
    pub no_hooks: bool,
    pub skip_schema_validation: bool,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclaredBy,
    /// The object's `metadata.name`, helmfile's `name`, or kustomize's `releaseName`.
    pub name: String,
    /// Where that name is written.
    pub span: Option<Span>,
    /// Where the chart or its version is named.
    pub chart_span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeclaredBy {
    /// The command line names the chart.
    Flags,
    /// A search found the chart, and nobody gave it values.
    Search,
    /// A file in the chart's `ci/`.
    CiFile,
    Configuration,
    HelmRelease,
    /// Flux's or kustomize's, for plain manifests and for an entry of `helmCharts`.
    Kustomization,
    ResourceSet,
    Application,
    ApplicationSet,
    Helmfile,
}

impl DeclaredBy {
    /// What reports call a deployment tool's declaration; `None` for any other.
    pub fn tool_kind(self) -> Option<&'static str> {
        Some(match self {
            Self::Flags | Self::Search | Self::CiFile | Self::Configuration => return None,
            Self::HelmRelease => "HelmRelease",
            Self::Kustomization => "Kustomization",
            Self::ResourceSet => "ResourceSet",
            Self::Application => "Application",
            Self::ApplicationSet => "ApplicationSet",
            Self::Helmfile => "helmfile",
        })
    }
}

impl Declaration {
    pub fn new(kind: DeclaredBy, name: impl Into<String>, span: Option<Span>) -> Self {
        Self { kind, name: name.into(), span, chart_span: None }
    }
}

impl Release {
    /// With no values, under the name and the namespace that `helm template` assumes.
    pub fn new(chart: ChartRef, declared: Declaration, reads: Reads) -> Self {
        Self {
            chart,
            chart_values: Vec::new(),
            values: Vec::new(),
            kept_secret: Vec::new(),
            name: "release-name".into(),
            namespace: "default".into(),
            environment: None,
            cluster: Cluster::default(),
            install: Install::default(),
            apply: None,
            post_renderer: None,
            namesake: 0,
            standing: None,
            problems: Vec::new(),
            reads,
            is_configured: declared.kind.tool_kind().is_some(),
            is_unreached: false,
            was_found: false,
            given: Vec::new(),
            is_adopted: false,
            wanted_version: None,
            declared,
        }
    }

    /// Takes the `kubeVersion` and `apiVersions` of a deployment tool's settings.
    pub(crate) fn take_capabilities(&mut self, settings: &Node) {
        if let Some(version) = settings.field("kubeVersion").filter(|it| !it.text().has_stand_in())
        {
            match version.text().to_str().parse::<KubeVersion>() {
                Ok(version) => self.cluster.kube_version = Some(version),
                Err(error) => {
                    self.problems.push(Problem::refused(error.to_string(), version.place()))
                }
            }
        }
        if !settings.list("apiVersions").is_empty() {
            self.cluster.api_versions = settings.strings("apiVersions");
        }
    }

    /// Adds values that come from a Secret or a file of secrets.
    pub(crate) fn add_secret(&mut self, source: ValuesSource) {
        if let ValuesSource::Inline(tree) = &source {
            tree.walk(&mut |_, node| self.kept_secret.push(node.text().clone()));
        }
        self.values.push(source);
    }

    /// Whether a deployment tool installs it, beside the other releases of its cluster.
    pub fn is_deployed(&self) -> bool {
        self.declared.kind.tool_kind().is_some()
    }

    /// Whether it is plain manifests, and no chart.
    pub fn is_plain(&self) -> bool {
        matches!(self.chart, ChartRef::File(_) | ChartRef::Objects { .. })
    }

    /// Its chart or its file of manifests, if that is on disk.
    pub fn local_path(&self) -> Option<&Path> {
        match &self.chart {
            ChartRef::Local(path) | ChartRef::File(path) => Some(path),
            _ => None,
        }
    }

    /// The file on disk that declares it.
    pub fn home(&self) -> Option<&Path> {
        self.declared.span.as_ref()?.file.disk_path()
    }

    /// What users may call it: its own name, its declaration's, or its chart's folder's.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let folder = match &self.chart {
            ChartRef::Local(path) if !self.is_deployed() => path.canonicalize().ok(),
            _ => None,
        };
        let folder = folder.and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let numbered = (self.namesake > 0).then(|| self.name.clone() + &self.number());
        [self.name.clone(), self.declared.name.clone()].into_iter().chain(folder).chain(numbered)
    }

    /// What tells it from others of its chart or its name: `prod, Kubernetes v1.33`.
    pub fn label(&self) -> Option<String> {
        let Cluster { name, kube_version, has_siblings, .. } = &self.cluster;
        let cluster = name.clone().filter(|name| Some(name) != self.environment.as_ref());
        let version = kube_version.as_ref().filter(|_| *has_siblings);
        let version = version.map(|version| format!("Kubernetes {version}"));
        let parts = self.environment.clone().into_iter().chain(cluster).chain(version);
        parts.reduce(|label, more| format!("{label}, {more}"))
    }
}

/// Why Helm refuses a release's name, if it does.
pub fn check_release_name(name: &str) -> Result<(), &'static str> {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let is_label = |label: &str| {
        !label.is_empty() && label.trim_matches('-') == label && label.bytes().all(allowed)
    };
    match name.len() <= 53 && name.split('.').all(is_label) {
        true => Ok(()),
        false => Err("a release name is a lower-case DNS name of at most 53 characters"),
    }
}
