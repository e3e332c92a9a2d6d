//! The first document of a snapshot: its format, and what was rendered.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::SnapshotError;
use helmloupe_analysis::Input;
use helmloupe_helm::chart::Helm;
use helmloupe_project::{ChartRef, Others, Release, SNAPSHOT_MARK, snapshot_version};
use helmloupe_text::SourceFile;

pub const VERSION: u64 = 2;

/// Within one version fields may be added, so unknown ones are passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Header {
    helmloupe_snapshot: u64,
    /// From the folder that holds `snapshots/`; the chart's name if it lies outside.
    pub chart: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// For a deployment tool's release, where its snapshot is: `releases/shop/web`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deployed: Option<String>,
    /// Tells it from other releases of that name in its cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declaration: Option<String>,
    /// Whether there are such.
    #[serde(skip)]
    pub others: Others,
    /// The values files, and the names of the `--set` flags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    pub release: String,
    pub namespace: String,
    pub helm: u8,
    /// Only if it renders otherwise than `helm` alone says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub helm_version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kube_version: Option<String>,
    /// The other flags that shape a render, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_id: Option<String>,
    /// The chart or a values file lies outside the working folder, and only its name is kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub external: bool,
}

impl Header {
    /// `root` is the folder that holds `snapshots/`, as an absolute path.
    pub fn new(root: &Path, release: &Release, input: &Input) -> Self {
        let options = &input.options;
        let value_name = |file: &SourceFile| match file.disk_path() {
            Some(path) => inside(root, path).or_else(|| Some(path.file_name()?.to_str()?.into())),
            None => Some(file.name().to_owned()),
        };
        let named = named_values(release, input);
        let switches = [
            (options.is_upgrade, "--is-upgrade"),
            (options.skip_tests, "--skip-tests"),
            (options.no_hooks, "--no-hooks"),
            (!options.cluster.is_empty(), "--cluster"),
        ];
        let switches =
            switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned());
        let versions =
            options.api_versions.iter().map(|version| format!("--api-versions={version}"));
        let path = match &release.chart {
            ChartRef::Local(path) | ChartRef::File(path) => inside(root, path),
            _ => None,
        };
        let is_outside =
            |file: &SourceFile| file.disk_path().is_some_and(|it| inside(root, it).is_none());
        let mut header = Self {
            helmloupe_snapshot: VERSION,
            external: !release.is_deployed()
                && (path.is_none() || named.iter().any(|it| is_outside(it))),
            chart: path.or_else(|| Some(input.chart()?.name().to_owned())).unwrap_or_default(),
            environment: environment_of(release),
            deployed: deployed_name(release),
            declaration: declaration_of(release),
            others: release.standing.as_ref().map(|it| it.others).unwrap_or_default(),
            values: named.iter().filter_map(|file| value_name(file)).collect(),
            release: options.release.clone(),
            namespace: options.namespace.clone(),
            helm: if options.helm == Helm::V3 { 3 } else { 4 },
            helm_version: (options.helm > Helm::V4).then(|| options.helm.to_string()),
            kube_version: options.kube_version.as_ref().map(ToString::to_string),
            flags: switches.chain(versions).collect(),
            key_id: None,
        };
        // A file of chart-testing's is the same snapshot, whether it was found or given with `-f`.
        let is_file = |name: &String| {
            header.values.last().is_some_and(|it| it.ends_with(&format!("/{name}")) || it == name)
        };
        header.environment = header.environment.clone().filter(|name| !is_file(name));
        header
    }

    /// Of the file's format.
    pub fn version(&self) -> u64 {
        self.helmloupe_snapshot
    }

    /// Where its file is, inside the folder of snapshots.
    pub fn file_name(&self) -> String {
        let stem = |(at, name): (usize, &String)| {
            let name = name.strip_prefix(&format!("{}/", self.chart)).unwrap_or(name);
            let name = [".yaml", ".yml", ".json"]
                .iter()
                .find_map(|end| name.strip_suffix(end))
                .unwrap_or(name);
            let name = name.trim_start_matches('-');
            if at == 0 { name.to_owned() } else { name.replace('/', "-") }
        };
        let name = match &self.environment {
            Some(name) => name.clone(),
            None if self.values.is_empty() => "default".to_owned(),
            None => self.values.iter().enumerate().map(stem).collect::<Vec<_>>().join("+"),
        };
        let portable = |c: char| if c.is_control() || "\\:*?\"<>|".contains(c) { '_' } else { c };
        let whole = match &self.deployed {
            Some(release) if self.values.is_empty() => format!("{release}.yaml"),
            Some(release) => format!("{release}+{name}.yaml"),
            None => format!("{}/{name}.yaml", self.chart),
        };
        let whole: String = whole.chars().map(portable).collect();
        whole
            .split('/')
            .filter(|part| !matches!(*part, "" | "." | ".."))
            .collect::<Vec<_>>()
            .join("/")
    }

    pub fn rendered_by(&self) -> Helm {
        let major = if self.helm == 3 { Helm::V3 } else { Helm::V4 };
        self.helm_version.as_ref().and_then(|version| version.parse().ok()).unwrap_or(major)
    }

    /// Where its file is if another snapshot has taken [`file_name`](Self::file_name).
    pub fn spare_file_name(&self) -> String {
        let declaration = self.declaration.as_deref().unwrap_or_default();
        let digest = short_digest(&format!("{:?}{declaration}", self.subject()));
        let name = self.file_name();
        format!("{}~{digest}.yaml", name.trim_end_matches(".yaml"))
    }

    /// What it is the snapshot of. An environment stays itself when its values change.
    pub fn subject(&self) -> (&str, Option<&str>, &[String]) {
        let values = if self.environment.is_some() { &[][..] } else { &self.values };
        (self.deployed.as_deref().unwrap_or(&self.chart), self.environment.as_deref(), values)
    }

    /// Makes a release one for the name, the namespace and the versions that it was made with.
    pub fn apply_to(&self, release: &mut Release) {
        (release.name, release.namespace) = (self.release.clone(), self.namespace.clone());
        release.cluster.helm = Some(self.rendered_by());
        release.cluster.kube_version = self.kube_version.as_ref().and_then(|it| it.parse().ok());
    }

    /// The first field that says it was rendered for another release, cluster or Helm.
    pub fn other_option(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            ("release", self.release != other.release),
            ("namespace", self.namespace != other.namespace),
            ("helm", self.rendered_by() != other.rendered_by()),
            ("kube-version", self.kube_version != other.kube_version),
            ("flags", self.flags != other.flags),
        ];
        differences.into_iter().find_map(|(field, differs)| differs.then_some(field))
    }

    pub(super) fn read(file: &SourceFile) -> Result<Self, SnapshotError> {
        let (bytes, path) = (file.bytes(), file.name().to_owned());
        let end = memchr::memmem::find(bytes, b"\n---").map_or(bytes.len(), |at| at + 1);
        let head = String::from_utf8_lossy(&bytes[..end]);
        // Nothing but this line is known of later versions.
        let damaged = |cause: String| SnapshotError::Damaged { place: path.clone(), cause };
        match snapshot_version(&head).map(str::parse) {
            None => Err(SnapshotError::Foreign { path }),
            Some(Ok(1..=VERSION)) => {
                serde_yaml::from_str(&head).map_err(|it| damaged(it.to_string()))
            }
            Some(Ok(version)) if version > VERSION => {
                Err(SnapshotError::Newer { path, version, newest: VERSION })
            }
            Some(_) => Err(damaged(format!("`{SNAPSHOT_MARK}` is not a format version"))),
        }
    }
}

/// The values files and flags that the configuration and the command line name, in their order.
fn named_values(release: &Release, input: &Input) -> Vec<Arc<SourceFile>> {
    let layers = input.values().into_iter().flat_map(|values| values.layers());
    let is_given = |file: &SourceFile| release.given.iter().any(|it| it.name() == file.name());
    let files =
        layers.map(|layer| layer.file()).filter(|it| it.name().starts_with("--") || is_given(it));
    let mut files: Vec<_> = files.cloned().collect();
    files.dedup_by(|a, b| a.name() == b.name());
    // A HelmRelease need not have any values.
    let is_known = |file: &&Arc<SourceFile>| files.iter().any(|it| it.name() == file.name());
    let others: Vec<_> = release.given.iter().filter(|it| !is_known(it)).cloned().collect();
    [others, files].concat()
}

/// `prod`, or `prod@v1.33` where it is one of several Kubernetes versions.
pub(super) fn environment_of(release: &Release) -> Option<String> {
    let version = release.cluster.kube_version.as_ref().filter(|_| release.cluster.has_siblings);
    let name = release.environment.as_deref();
    let named = version.map(|version| format!("{}@{version}", name.unwrap_or("default")));
    named.or(name.map(Into::into)).filter(|_| !release.is_deployed())
}

pub(super) fn deployed_name(release: &Release) -> Option<String> {
    let label = release.label().map(|label| format!("{}/", label.replace(", ", "/")));
    let name =
        format!("releases/{}{}/{}", label.unwrap_or_default(), release.namespace, release.name);
    release.is_deployed().then_some(name)
}

pub(super) fn declaration_of(release: &Release) -> Option<String> {
    release.standing.as_ref().map(|it| short_digest(&it.identity))
}

fn short_digest(text: &str) -> String {
    HEXLOWER.encode(&Sha256::digest(text)[..4])
}

/// A path from `root`, with forward slashes, if it lies there. Links are not resolved.
pub(super) fn inside(root: &Path, path: &Path) -> Option<String> {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).ok()?.components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    let parts: Vec<_> =
        whole.strip_prefix(root).ok()?.iter().map(|it| it.to_string_lossy()).collect();
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}
