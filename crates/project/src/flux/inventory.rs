//! The files of a repository that may declare something of Flux's or kustomize's.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::objects::{Applied, Elsewhere, GENERATOR, OPERATOR, Objects, Reference, SOURCE, agreed};
use crate::kustomize::{FILE_NAMES, manifests};
use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use crate::reads::Reads;
use crate::scan::Scan;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text, cores};

pub struct File {
    pub path: PathBuf,
    pub text: Arc<SourceFile>,
    pub reads: Reads,
}

impl File {
    /// A quick look, which saves parsing most files.
    pub fn has(&self, word: &str) -> bool {
        memchr::memmem::find(self.text.bytes(), word.as_bytes()).is_some()
    }

    /// Whether an `apiVersion` in it may be of this group.
    pub fn has_group(&self, group: &str) -> bool {
        self.has(&format!("{group}v"))
    }

    /// Of some other program.
    pub fn is_template(&self) -> bool {
        self.has("{{") || self.has("{%")
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub fn is_kustomization(&self) -> bool {
        is_kustomization(&self.path)
    }

    pub fn documents(&self) -> Result<Vec<Node>, Problem> {
        documents_in(&Text::of_file(&self.text)).map(manifests::unlisted)
    }

    /// None if it is not YAML.
    pub fn objects(&self) -> impl Iterator<Item = Applied> {
        self.documents()
            .unwrap_or_default()
            .into_iter()
            .map(|it| Applied::new(it, self.reads.clone()))
    }
}

fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|it| name == *it))
}

pub struct Inventory {
    pub files: Vec<File>,
    sources: OnceLock<Objects>,
    /// The objects of the clusters that have a root.
    pub clusters: Vec<Objects>,
}

impl Inventory {
    pub fn of(scan: &Scan, reader: &Reader) -> Self {
        let is_wanted = |path: &&PathBuf| {
            (is_kustomization(path)
                || path.extension().is_some_and(|it| it == "yaml" || it == "yml"))
                && !is_example(&reader.relative(path))
        };
        let read = |path: &PathBuf| {
            let reader = reader.branch();
            let file =
                File { path: path.clone(), text: reader.text(path).ok()?, reads: reader.reads() };
            let is_instance = file.has("instance:") && file.has("sync:");
            (file.is_kustomization() || file.has("fluxcd.") || is_instance).then_some(file)
        };
        let files =
            cores::map(scan.files.iter().filter(is_wanted), read).into_iter().flatten().collect();
        Self { files, sources: OnceLock::new(), clusters: Vec::new() }
    }

    fn sources(&self) -> &Objects {
        self.sources.get_or_init(|| {
            let mut sources = Objects::default();
            let may_hold =
                |file: &&File| [SOURCE, GENERATOR, OPERATOR].iter().any(|it| file.has_group(it));
            let objects = self.files.iter().filter(may_hold).flat_map(File::objects);
            let is_whole = |it: &Applied| {
                ["url", "chart", "artifacts", "type"]
                    .iter()
                    .any(|key| it.node.at(&["spec", key]).is_some())
            };
            objects.filter(is_whole).for_each(|it| sources.add(&it));
            sources
        })
    }
}

impl Elsewhere for Inventory {
    fn find(&self, reference: Reference<'_>) -> Option<&Applied> {
        let deployed = self.clusters.iter().flat_map(|it| it.candidates(reference));
        let mut found: Vec<_> = deployed.collect();
        if found.is_empty() && !matches!(reference.kind, "ConfigMap" | "Secret") {
            found.extend(self.sources().candidates(reference));
        }
        agreed(found)
    }

    fn of_kind(&self, kind: &str) -> Vec<&Applied> {
        self.sources().of_kind(kind)
    }
}

/// Whether a path from the top is among a project's samples and tests, or put away in a hidden
/// folder. Deeper down, `test` and `docs` are as often an environment and an application.
pub fn is_example(path: &str) -> bool {
    const ANYWHERE: [&str; 9] = [
        "__fixtures__",
        "e2e",
        "example",
        "examples",
        "fixtures",
        "samples",
        "test-data",
        "testdata",
        "tests",
    ];
    let folders = || path.rsplit_once('/').into_iter().flat_map(|(folder, _)| folder.split('/'));
    folders().any(|it| ANYWHERE.contains(&it) || it.starts_with('.'))
        || folders().next().is_some_and(|it| matches!(it, "doc" | "docs" | "hack" | "test"))
}
