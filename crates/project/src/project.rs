//! A request, the configuration and a state of the files: the only way to a release.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::charts::Charts;
use crate::files::{Edited, Edits, Revision, WorkingTree};
use crate::problem::{Problem, ProblemKind};
use crate::reader::Reader;
use crate::reads::{Reads, Recording};
use crate::release::Release;
use crate::remote::{Progress, Remote, as_url};
use crate::request::{Configuration, Request};
use crate::settings::Settings;
use helmloupe_helm::chart::{Fence, LoadError};
use helmloupe_lint::check::{Policy, Root};
use helmloupe_text::{Disk, Files, SourceFile};

pub(crate) const SETTINGS_NAMES: [&str; 2] = [".helmloupe.yaml", ".helmloupe.yml"];

/// Cheap to clone. A clone shares the charts that were loaded.
#[derive(Clone)]
pub struct Project {
    pub(crate) request: Arc<Request>,
    pub(crate) files: Arc<dyn Files>,
    pub(crate) edits: Edits,
    pub(crate) settings: Arc<Settings>,
    pub(crate) charts: Arc<Charts>,
    pub(crate) remote: Arc<Remote>,
    /// Where the configuration was looked for, on which every release depends.
    pub(crate) reads: Reads,
    /// Whether it is a git revision, in which a values file that is missing counts as empty.
    pub(crate) is_past: bool,
    /// What comes before the names of its files: `main:`.
    prefix: Arc<str>,
    pub(crate) root: Root,
    working_tree: Arc<WorkingTree>,
}

impl Project {
    pub fn open(request: Request) -> Result<Self, Problem> {
        Self::open_with(request, Arc::new(|_| {}))
    }

    /// `progress` hears of whatever is being fetched.
    pub fn open_with(request: Request, progress: Progress) -> Result<Self, Problem> {
        for folder in &request.fetch.chart_dirs {
            let name = format!("--chart-dir {}", folder.display());
            Disk.list(folder).map_err(|cause| LoadError::unreadable(name, &cause))?;
        }
        let working_tree = Arc::new(WorkingTree::default());
        let remote = Arc::new(Remote::new(request.fetch.clone(), progress));
        let working = Disk.real(Path::new("."));
        let working = working.map_err(|it| LoadError::unreadable("the working folder", &it))?;
        let top = Fence::around(&working, request.links).top().into();
        let project = Self {
            root: Root { folder: top, working },
            request: Arc::new(request),
            files: working_tree.clone(),
            edits: Edits::default(),
            settings: Arc::default(),
            charts: Arc::new(Charts::new(working_tree.clone(), None)),
            remote,
            reads: Reads::default(),
            is_past: false,
            prefix: Arc::default(),
            working_tree,
        };
        project.configured()
    }

    /// As the disk is now, without edits.
    pub fn reloaded(&self) -> Result<Self, Problem> {
        let files = self.working_tree.clone();
        let charts = Arc::new(Charts::new(files.clone(), None));
        let (edits, prefix) = Default::default();
        Self { files, charts, edits, is_past: false, prefix, ..self.clone() }.configured()
    }

    /// With these versions in place of the files of their names. The configuration stays.
    pub fn with_more_edits(&self, more: impl Iterator<Item = Arc<SourceFile>>) -> Self {
        let mut edits: Vec<_> = more.collect();
        if !self.edits.is_empty() {
            let names = FxHashSet::from_iter(edits.iter().map(|it| it.name()));
            let is_kept = |old: &&Arc<SourceFile>| !names.contains(old.name());
            edits.extend(Vec::from_iter(self.edits.iter().filter(is_kept).cloned()));
        }
        if edits.is_empty() {
            return self.clone();
        }
        let edits = Edits::from(edits);
        let files = Edited::new(self.charts.files(), edits.clone());
        Self { files: Arc::new(files), edits, ..self.clone() }
    }

    pub fn has_same_edits(&self, other: &Self) -> bool {
        self.edits.len() == other.edits.len()
            && self.edits.iter().zip(other.edits.iter()).all(|(a, b)| a.reads_as(b))
    }

    /// The file that declares a release, in a revision too.
    pub(crate) fn home_of<'a>(&self, release: &'a Release) -> Option<&'a Path> {
        self.path_of(&release.declared.span.as_ref()?.file)
    }

    /// Where one of the repository's own files lies, likewise.
    pub(crate) fn path_of<'a>(&self, file: &'a SourceFile) -> Option<&'a Path> {
        file.disk_path().or_else(|| {
            let path = Path::new(file.name().strip_prefix(&*self.prefix)?);
            (self.is_past && self.files.is_file(path)).then_some(path)
        })
    }

    /// The top of the repository that holds a path.
    pub fn top_of(&self, path: &Path) -> PathBuf {
        self.reader(path).map_or_else(|_| path.into(), |reader| reader.top())
    }

    /// The same files, with nothing to fetch from.
    pub(crate) fn offline(&self) -> Self {
        let charts = Arc::new(Charts::new(self.charts.files(), None));
        Self { charts, remote: Arc::new(Remote::offline()), ..self.clone() }
    }

    /// The same files under another request. The configuration stays.
    pub fn with_request(&self, request: Request) -> Self {
        Self { request: Arc::new(request), ..self.clone() }
    }

    /// As a revision of the repository that holds `path` has it, configuration and all. Its files
    /// are called `REVISION:PATH`.
    pub fn at_revision(&self, path: &Path, revision: &str) -> Result<Self, Problem> {
        self.in_the_past(self.revision(path, revision)?)
    }

    /// As [`at_revision`](Self::at_revision), with the files under their present names.
    pub fn as_of(&self, path: &Path, revision: &str) -> Result<Self, Problem> {
        self.in_the_past(self.revision(path, revision)?.unnamed())
    }

    /// With the configuration of another state.
    pub fn configured_as(&self, other: &Self) -> Self {
        Self { settings: Arc::clone(&other.settings), ..self.clone() }
    }

    fn revision(&self, path: &Path, revision: &str) -> Result<Revision, Problem> {
        let unreadable =
            |cause| LoadError::unreadable(format!("the revision `{revision}`"), &cause);
        Ok(Revision::open(self.working_tree.clone(), path, revision).map_err(unreadable)?)
    }

    fn in_the_past(&self, revision: Revision) -> Result<Self, Problem> {
        let (prefix, edits) = (revision.prefix().into(), Edits::default());
        let files: Arc<dyn Files> = Arc::new(revision);
        let charts = Arc::new(Charts::new(Arc::clone(&files), Some(Arc::clone(&self.charts))));
        Self { files, charts, edits, is_past: true, prefix, ..self.clone() }.configured()
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The configured severities and ignores.
    pub fn policy(&self) -> &Arc<Policy> {
        &self.settings.policy
    }

    /// Refuses a path that the configuration names, if it is outside the repository.
    pub fn admit(&self, path: &Path) -> Result<(), Problem> {
        self.admit_from(&self.settings.folder(), path)
    }

    /// Refuses a path that the files in `folder` lead to, if it is outside their repository.
    pub(crate) fn admit_from(&self, folder: &Path, path: &Path) -> Result<(), Problem> {
        let fence = Fence::around(&self.real(folder), self.request.links);
        Ok(fence.admit(&*self.files, path)?)
    }

    /// For the repository that holds `path`.
    pub(crate) fn reader(&self, path: &Path) -> Result<Reader, Problem> {
        let (files, remote) = (Arc::clone(&self.files), Arc::clone(&self.remote));
        Ok(Reader::around(path, files, self.request.links, remote)?.after([&self.reads]))
    }

    /// The absolute path without links, as far as it exists.
    pub(crate) fn real(&self, path: &Path) -> PathBuf {
        let absolute = || std::path::absolute(path);
        self.files.real(path).or_else(|_| absolute()).unwrap_or_else(|_| path.into())
    }

    /// Reads a file that the user named, or that has been admitted.
    pub(crate) fn read(&self, path: &Path, reads: &Reads) -> Result<Arc<SourceFile>, Problem> {
        match (Recording { files: &*self.files, reads }).text(path) {
            Err(cause) if self.is_past && cause.kind() == std::io::ErrorKind::NotFound => {
                Ok(SourceFile::new(self.files.name(path), ""))
            }
            read => Ok(read.map_err(|it| LoadError::unreadable(self.files.name(path), &it))?),
        }
    }

    /// Reads what `-f` names, which may be a URL.
    pub(crate) fn read_given(
        &self,
        path: &Path,
        reads: &Reads,
    ) -> Result<Arc<SourceFile>, Problem> {
        let unusable = |problem| Problem { kind: ProblemKind::Unusable, ..problem };
        match as_url(path) {
            Some(url) => self.remote.file(url).map_err(unusable),
            None => self.read(path, reads),
        }
    }

    pub(crate) fn configured(mut self) -> Result<Self, Problem> {
        self.reads = Reads::default();
        let working = self.root.working.clone();
        let path = match &self.request.configuration {
            Configuration::Nearest => self.nearest_settings(&working)?,
            Configuration::At(path) => Some(path.clone()),
            Configuration::None => None,
        };
        let settings = match path {
            Some(path) => {
                let file = self.read(&path, &self.reads)?;
                let beside = Path::new(".").join(&path).with_file_name("");
                let folder = self.real(&beside);
                Settings::parse(&file, Root { folder, working }, |named| {
                    self.admit_from(&beside, named)?;
                    self.read(named, &self.reads)
                })?
            }
            None => Settings::default(),
        };
        Ok(Self { settings: Arc::new(settings), ..self })
    }

    /// The search goes up from the working folder, and ends at the top of its repository.
    fn nearest_settings(&self, working: &Path) -> Result<Option<PathBuf>, Problem> {
        let files = Recording { files: &*self.files, reads: &self.reads };
        let top = working.ancestors().position(|folder| folder.join(".git").exists());
        for folder in working.ancestors().take(top.map_or(usize::MAX, |top| top + 1)) {
            let root = Root { folder: folder.into(), working: working.into() };
            let mut paths = SETTINGS_NAMES.into_iter().map(|name| root.typed(name));
            if let Some(path) = paths.find(|path| files.is_file(path)) {
                return self.admit_from(folder, &path).map(|()| Some(path));
            }
        }
        Ok(None)
    }
}
