//! The first document of a snapshot: its format, and what was rendered.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SnapshotError;
use helmloupe_analysis::Input;
use helmloupe_helm::chart::Helm;
use helmloupe_text::SourceFile;

pub const VERSION: u64 = 1;
const MARK: &str = "helmloupe-snapshot";

/// Within one version fields may be added, so unknown ones are passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Header {
    helmloupe_snapshot: u64,
    /// From the working folder; the chart's name if it lies outside.
    pub chart: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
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
    /// `root` is the working folder, as an absolute path.
    pub fn new(root: &Path, chart: &Path, environment: Option<&str>, input: &Input) -> Self {
        let options = &input.options;
        let value_name = |file: &SourceFile| match file.disk_path() {
            Some(path) => inside(root, path).or_else(|| inside(root, Path::new(path.file_name()?))),
            None => Some(file.name().to_owned()),
        };
        let layers = input.values().into_iter().flat_map(|values| values.layers());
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
        let path = inside(root, chart);
        let is_outside =
            |file: &SourceFile| file.disk_path().is_some_and(|it| inside(root, it).is_none());
        let mut header = Self {
            helmloupe_snapshot: VERSION,
            external: path.is_none() || layers.clone().any(|layer| is_outside(layer.file())),
            chart: path.or_else(|| Some(input.chart()?.name().to_owned())).unwrap_or_default(),
            environment: environment.map(str::to_owned),
            values: layers.filter_map(|layer| value_name(layer.file())).collect(),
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
        let whole: String = format!("{}/{name}.yaml", self.chart).chars().map(portable).collect();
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

    /// Whether both were rendered for the same release, cluster and Helm.
    pub fn has_options_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other]
            .map(|it| (&it.release, &it.namespace, it.rendered_by(), &it.kube_version, &it.flags));
        own == other
    }

    pub(super) fn read(file: &SourceFile) -> Result<Self, SnapshotError> {
        let (bytes, path) = (file.bytes(), file.name().to_owned());
        let end = memchr::memmem::find(bytes, b"\n---").map_or(bytes.len(), |at| at + 1);
        let head = String::from_utf8_lossy(&bytes[..end]);
        // Nothing but this line is known of later versions.
        let first = head.lines().find(|line| !line.starts_with('#') && !line.trim().is_empty());
        let damaged = |cause: String| SnapshotError::Damaged { place: path.clone(), cause };
        match first
            .and_then(|line| line.strip_prefix(MARK)?.strip_prefix(':'))
            .map(|it| it.trim().parse())
        {
            None => Err(SnapshotError::Foreign { path }),
            Some(Ok(VERSION)) => serde_yaml::from_str(&head).map_err(|it| damaged(it.to_string())),
            Some(Ok(version)) if version > VERSION => Err(SnapshotError::Newer { path, version }),
            Some(_) => Err(damaged(format!("`{MARK}` is not a format version"))),
        }
    }
}

/// A path from `root`, with forward slashes, if it lies there. Links are not resolved.
pub(super) fn inside(root: &Path, path: &Path) -> Option<String> {
    let mut whole = PathBuf::new();
    for part in root.join(path).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    let parts: Vec<_> =
        whole.strip_prefix(root).ok()?.iter().map(|it| it.to_string_lossy()).collect();
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}
