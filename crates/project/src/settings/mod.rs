//! `.helmloupe.yaml`: a repository's charts and environments, consumers, severities and ignores.

mod document;
mod environment;
mod ordered;
mod reading;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use document::{ChartEntry, Document, Installation};
pub use environment::Environment;
pub use reading::SettingsError;

use helmloupe_analysis::consumer::Choice;
use helmloupe_lint::check::{FailOn, Parsed, Policy, Root};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span};

/// The default is what holds without a file. Paths in and out are as the user would type them.
#[derive(Default)]
pub struct Settings {
    root: Root,
    document: Document,
    pub policy: Arc<Policy>,
}

impl Settings {
    pub fn parse(file: &Arc<SourceFile>, root: Root) -> Result<Self, SettingsError> {
        let (document, tree) = reading::read(file)?;
        let written =
            tree.as_ref().and_then(|tree| tree.get("ignore")).map_or(&[][..], Node::items);
        let places = written.iter().map(|node| Span::new(file, node.range()));
        let policy = Policy {
            root: root.clone(),
            severities: document.severities.0.iter().map(|(rule, it)| (rule.0, *it)).collect(),
            ignores: places.zip(document.ignore.iter().cloned()).collect(),
        };
        Ok(Self { root, document, policy: Arc::new(policy) })
    }

    /// The folder that holds the file.
    pub fn folder(&self) -> PathBuf {
        self.root.typed(".")
    }

    pub fn fail_on(&self) -> Option<FailOn> {
        self.document.fail_on
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        self.document.baseline.as_ref().map(|path| self.root.typed(path))
    }

    pub fn consumers(&self) -> impl Iterator<Item = Choice> {
        let choices = self.document.consumers.0.iter();
        choices.filter_map(|(Parsed(config), Parsed(name))| {
            format!("{}={}", config.0, name.0).parse().ok()
        })
    }

    pub fn excludes(&self, chart: &Path) -> bool {
        let path = self.root.written(chart);
        self.document.exclude.iter().any(|Parsed(pattern)| pattern.covers(&path))
    }

    /// The inputs that are listed one by one, and not by a pattern.
    pub fn listed(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.document.charts.iter().filter_map(|entry| entry.path.0.literal());
        paths.map(|path| self.root.typed(path))
    }

    /// How a chart is installed where no environment is named: once for each Kubernetes version.
    pub fn defaults(&self, chart: &Path) -> Vec<Environment> {
        self.expanded(chart, None, self.defaults_of(chart))
    }

    /// The environments that are declared for a chart. One that comes from a pattern is left out
    /// if it names a values file of the chart's own that does not `exist`.
    pub fn environments(&self, chart: &Path, exists: impl Fn(&Path) -> bool) -> Vec<Environment> {
        let defaults = self.defaults_of(chart);
        let is_missing = |path: &String| is_per_chart(path) && !exists(&self.path(chart, path));
        let mut declared: IndexMap<&str, Installation> = IndexMap::new();
        for entry in self.entries(chart) {
            for (name, own) in &entry.environments.0 {
                if entry.path.0.literal().is_some() || !own.values.iter().any(is_missing) {
                    let below = declared.get(name.as_str()).unwrap_or(&defaults).clone();
                    declared.insert(name, below.under(own));
                }
            }
        }
        declared.into_iter().flat_map(|(name, it)| self.expanded(chart, Some(name), it)).collect()
    }

    fn entries(&self, chart: &Path) -> impl Iterator<Item = &ChartEntry> {
        let path = self.root.written(chart);
        self.document.charts.iter().filter(move |entry| entry.path.0.matches(&path))
    }

    fn defaults_of(&self, chart: &Path) -> Installation {
        let layers = self.entries(chart).map(|entry| &entry.defaults);
        let layers = std::iter::once(&self.document.defaults).chain(layers);
        layers.fold(Installation::default(), Installation::under)
    }

    fn expanded(&self, chart: &Path, name: Option<&str>, from: Installation) -> Vec<Environment> {
        let paths = |all: &[String]| all.iter().map(|path| self.path(chart, path)).collect();
        let versions = from.kube_versions.unwrap_or_default();
        let environment = Environment {
            name: name.map(Into::into),
            is_declared: name.is_some() || !from.values.is_empty() || !from.set.is_empty(),
            values: paths(&from.values),
            set: from.set,
            release: from.release.map(|release| self.filled(chart, &release)),
            namespace: from.namespace.map(|namespace| self.filled(chart, &namespace)),
            helm: from.helm.map(Into::into),
            kube_version: None,
            api_versions: from.api_versions,
            cluster: paths(&from.cluster),
            cluster_domain: from.cluster_domain,
            has_siblings: versions.len() > 1,
        };
        if versions.is_empty() {
            return vec![environment];
        }
        let on = |Parsed(it)| Environment { kube_version: Some(it), ..environment.clone() };
        versions.into_iter().map(on).collect()
    }

    fn path(&self, chart: &Path, written: &str) -> PathBuf {
        self.root.typed(self.filled(chart, written))
    }

    fn filled(&self, chart: &Path, written: &str) -> String {
        let folder = self.root.written(chart);
        let name = folder.file_name().or(self.root.folder.file_name()).unwrap_or_default();
        written
            .replace("$name", &name.to_string_lossy())
            .replace("$chart", &folder.to_string_lossy())
    }
}

fn is_per_chart(written: &str) -> bool {
    written.contains("$chart") || written.contains("$name")
}
