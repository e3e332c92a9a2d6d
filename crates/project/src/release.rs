//! One chart under one set of values, name and cluster: what every command works on.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::fields::Fields;
use crate::problem::Problem;
use crate::reads::Reads;
use helmloupe_analysis::PostRenderer;
use helmloupe_helm::chart::{Helm, SetFlag};
use helmloupe_helm::render::KubeVersion;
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
    pub name: String,
    pub namespace: String,
    /// What `--environment` selects: `prod`, or `ci/tls-values.yaml`.
    pub environment: Option<String>,
    pub cluster: Cluster,
    pub install: Install,
    pub post_renderer: Option<Arc<dyn PostRenderer>>,
    pub declared: Declaration,
    /// What is wrong with its declaration. Most kinds keep it from being rendered.
    pub problems: Vec<Problem>,
    /// The files that were read, or looked for, to work all this out.
    pub reads: Reads,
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum GitReference {
    #[default]
    Head,
    Branch(String),
    Tag(String),
    Commit(String),
    /// The highest tag in this range.
    Semver(String),
    /// Whichever of the above it is, as Argo CD's `targetRevision` has it.
    Any(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RemoteChart {
    /// A chart repository's URL or saved name (`@name`), or a registry's `oci://HOST/PATH`. Empty
    /// if `name` is the whole URL of an archive or of an OCI chart.
    pub repository: String,
    pub name: String,
    /// A version or a range. Empty for the newest.
    pub version: String,
    /// `sha256:…`, for an OCI chart.
    pub digest: Option<String>,
    /// A pattern that an OCI chart's tags must match before `version` chooses among them.
    pub tag_filter: Option<String>,
    pub plain_http: bool,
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
#[derive(Clone, Copy, Debug, Default)]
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
            name: "release-name".into(),
            namespace: "default".into(),
            environment: None,
            cluster: Cluster::default(),
            install: Install::default(),
            post_renderer: None,
            declared,
            problems: Vec::new(),
            reads,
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

    /// Whether a deployment tool installs it, beside the other releases of its cluster.
    pub fn is_deployed(&self) -> bool {
        self.declared.kind.tool_kind().is_some()
    }

    /// Whether it is plain manifests, and no chart.
    pub fn is_plain(&self) -> bool {
        matches!(self.chart, ChartRef::File(_) | ChartRef::Objects { .. })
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

impl fmt::Display for RemoteChart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.repository.trim_end_matches('/').trim_start_matches('@') {
            "" => f.write_str(&self.name),
            repository => write!(f, "{repository}/{}", self.name),
        }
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
