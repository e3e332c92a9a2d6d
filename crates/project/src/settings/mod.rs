//! `.helmloupe.yaml`: a repository's charts and environments, consumers, severities and ignores.

mod document;
mod environment;
mod error;
mod ordered;
mod programs;
mod reading;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use document::{ChartEntry, Document, Installation};
pub use environment::Environment;

use crate::problem::Problem;
use helmloupe_analysis::consumer::{Choice, fits};
use helmloupe_lint::check::{FailOn, Parsed, Policy, Root};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span};

/// The default is what holds without a file. Paths in and out are as the user would type them.
#[derive(Default)]
pub struct Settings {
    root: Root,
    document: Document,
    file: Option<Arc<SourceFile>>,
    /// The list under `charts`, for the places of things.
    written_charts: Option<Node>,
    taught: Vec<Choice>,
    pub policy: Arc<Policy>,
}

impl Settings {
    /// `read` is for the files that it names.
    pub fn parse(
        file: &Arc<SourceFile>,
        root: Root,
        read: impl Fn(&Path) -> Result<Arc<SourceFile>, Problem>,
    ) -> Result<Self, Problem> {
        let (document, tree) = reading::read(file)?;
        let written =
            tree.as_ref().and_then(|tree| tree.get("ignore")).map_or(&[][..], Node::items);
        let places = written.iter().map(|node| Span::new(file, node.range()));
        let policy = Policy {
            root: root.clone(),
            severities: document.severities.0.iter().map(|(rule, it)| (rule.0, *it)).collect(),
            ignores: places.zip(document.ignore.iter().cloned()).collect(),
        };
        let written_charts = tree.as_ref().and_then(|tree| tree.get("charts")).cloned();
        let written = tree.as_ref().and_then(|it| it.get("programs")).map_or(&[][..], Node::items);
        let programs = document.programs.iter().zip(written);
        let taught =
            programs.map(|(it, node)| it.choice(file, node, |path| read(&root.typed(path))));
        let taught = taught.collect::<Result<_, _>>()?;
        let (file, policy) = (Some(Arc::clone(file)), Arc::new(policy));
        Ok(Self { root, document, file, written_charts, taught, policy })
    }

    pub(crate) fn excluding_nothing(&self) -> Result<Self, Problem> {
        let Some(file) = &self.file else { return Ok(Self::default()) };
        let (mut document, _) = reading::read(file)?;
        document.exclude.clear();
        Ok(Self {
            root: self.root.clone(),
            document,
            file: self.file.clone(),
            written_charts: self.written_charts.clone(),
            taught: self.taught.clone(),
            policy: Arc::clone(&self.policy),
        })
    }

    pub fn file(&self) -> Option<&Arc<SourceFile>> {
        self.file.as_ref()
    }

    pub(crate) fn file_name(&self) -> &str {
        self.file.as_ref().map_or("", |file| file.name())
    }

    pub(crate) fn place_of_charts(&self) -> Option<Span> {
        self.place(self.written_charts.as_ref()?.items().first()?.get("path")?)
    }

    fn place(&self, node: &Node) -> Option<Span> {
        Some(Span::new(self.file.as_ref()?, node.range()))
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
        self.taught.iter().cloned().chain(choices.filter_map(|(Parsed(config), Parsed(name))| {
            format!("{}={}", config.0, name.0).parse().ok()
        }))
    }

    /// The entries of `consumers` that are for no config in `configs`, but nearly for one.
    pub fn misspelt_consumers(&self, configs: &[&str]) -> Vec<Problem> {
        let keys = self
            .document
            .consumers
            .0
            .iter()
            .filter_map(|(Parsed(config), _)| config.0.rsplit(':').next());
        let problem = |key: &str| {
            let near = configs.iter().find(|name| strsim::osa_distance(key, name) <= 2)?;
            let (file, message) = (
                self.file.as_ref()?,
                format!("`consumers` names `{key}`, and there is no such config"),
            );
            let at = memchr::memmem::find(file.bytes(), key.as_bytes());
            let span = at.map(|at| Span::new(file, at..at + key.len()));
            Some(Problem::not_checked(message, span).with_help(format!("did you mean `{near}`?")))
        };
        keys.filter(|key| !configs.iter().any(|name| fits(key, name))).filter_map(problem).collect()
    }

    pub fn has_exclusions(&self) -> bool {
        !self.document.exclude.is_empty()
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

    pub(crate) fn has_entry_for(&self, chart: &Path) -> bool {
        self.entries(chart).next().is_some()
    }

    /// The values files whose presence decides whether a chart has an environment.
    pub(crate) fn per_chart_files(&self, chart: &Path) -> Vec<PathBuf> {
        let patterns = self.entries(chart).filter(|entry| entry.path.0.literal().is_none());
        let files = patterns.flat_map(|it| &it.environments.0).flat_map(|(_, own)| &own.values);
        files.filter(|path| is_per_chart(path)).map(|path| self.path(chart, path)).collect()
    }

    /// The patterns that match none of a repository's `charts`, and the environments that none has.
    pub(crate) fn unmatched(
        &self,
        charts: &[&Path],
        exists: &dyn Fn(&Path) -> bool,
    ) -> Vec<Problem> {
        let written = self.written_charts.as_ref().map_or(&[][..], Node::items);
        let mut problems = Vec::new();
        for (entry, node) in self.document.charts.iter().zip(written) {
            let is_matched = |chart: &&&Path| entry.path.0.matches(&self.root.written(chart));
            let matched: Vec<_> = charts.iter().filter(is_matched).collect();
            if entry.path.0.literal().is_some() {
                continue;
            }
            let Some(example) = matched.first() else {
                let place = node.get("path").and_then(|path| self.place(path));
                let problem = Problem::not_checked("this pattern matches no chart", place);
                problems.push(problem.with_help("correct it, or remove the entry"));
                continue;
            };
            for (name, own) in &entry.environments.0 {
                let missing = |chart: &Path| {
                    let files = own.values.iter().filter(|path| is_per_chart(path));
                    files.map(|path| self.path(chart, path)).find(|path| !exists(path))
                };
                if let Some(file) = missing(example)
                    && matched.iter().all(|chart| missing(chart).is_some())
                {
                    let key = node.get("environments").and_then(|all| all.entry(name));
                    let message = format!(
                        "no chart has the environment `{name}`: there is no {}",
                        file.display()
                    );
                    let problem =
                        Problem::not_checked(message, key.and_then(|it| self.place(&it.key)));
                    problems.push(problem.with_help("correct the path, or remove the environment"));
                }
            }
        }
        problems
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
