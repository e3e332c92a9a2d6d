//! Reading what a repository's own files name: inside the repository only, and on the record.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::files::Remembering;
use crate::git;
use crate::problem::Problem;
use crate::reads::{Reads, Recording};
use crate::release::{ChartRef, GitReference, RemoteChart};
use crate::remote::Remote;
use crate::scan::Scan;
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Fence, Links, LoadError};
use helmloupe_lint::check::Root;
use helmloupe_text::data::{Node, locate};
use helmloupe_text::{Disk, FileKind, Files, SourceFile, Text};

/// Paths in and out are as the user would type them, in their shortest spelling.
#[derive(Clone)]
pub struct Reader {
    repository: Arc<Repository>,
    reads: Reads,
}

struct Repository {
    files: Arc<dyn Files>,
    fence: Fence,
    /// From the top of the repository to the working folder.
    root: Root,
    remote: Arc<Remote>,
    /// The URLs of its remotes.
    urls: OnceLock<Vec<String>>,
    /// Set for a fetched one: where in git it is from, and the user's own repository.
    source: Option<(Option<(String, GitReference)>, Reader)>,
}

impl Reader {
    /// For the repository that holds `path`.
    pub fn around(
        path: &Path,
        files: Arc<dyn Files>,
        links: Links,
        remote: Arc<Remote>,
    ) -> Result<Self, Problem> {
        let unreadable = |path: &Path, cause| LoadError::unreadable(path.display(), &cause);
        let working = Disk.real(Path::new(".")).map_err(|it| unreadable(Path::new("."), it))?;
        let absolute = working.join(path);
        let folder = absolute.ancestors().find(|it| it.is_dir()).unwrap_or(&working);
        let fence = Fence::around(&Disk.real(folder).map_err(|it| unreadable(path, it))?, links);
        let root = Root { folder: fence.top().into(), working };
        let files = Arc::new(Remembering::new(files));
        let repository =
            Repository { files, fence, root, remote, urls: OnceLock::new(), source: None };
        Ok(Self { repository: Arc::new(repository), reads: Reads::default() })
    }

    /// For the repository on disk that holds `path`, with nothing to fetch from.
    pub fn offline(path: &Path) -> Result<Self, Problem> {
        Self::around(path, Arc::new(Disk), Links::default(), Arc::new(Remote::offline()))
    }

    /// A reader whose record starts with this one's, and adds nothing to it. Take one for each
    /// release, so that an edit touches only the releases that read the file.
    pub fn branch(&self) -> Self {
        self.after([&self.reads])
    }

    /// A reader whose record starts with these.
    pub fn after<'a>(&self, reads: impl IntoIterator<Item = &'a Reads>) -> Self {
        Self { repository: Arc::clone(&self.repository), reads: Reads::after(reads) }
    }

    pub fn reads(&self) -> Reads {
        self.reads.clone()
    }

    /// The top folder of the repository.
    pub fn top(&self) -> PathBuf {
        self.repository.root.typed(".")
    }

    /// The path that `written` names in `folder`. It may lead outside; reading it then fails.
    pub fn join(&self, folder: &Path, written: impl AsRef<Path>) -> PathBuf {
        let root = &self.repository.root;
        root.typed(root.written(folder.join(written)))
    }

    /// The path that `written` names from the top, with or without a leading `/`.
    pub fn at_top(&self, written: &str) -> PathBuf {
        self.repository.root.typed(written.trim_start_matches('/'))
    }

    /// A path from the top, with forward slashes: the same wherever the command is run.
    pub fn relative(&self, path: &Path) -> String {
        let written = self.repository.root.written(path);
        written.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// For a file that is not there, the one with the other ending of YAML, if that is.
    pub fn misspelt(&self, path: &Path) -> Option<PathBuf> {
        let other = match path.extension()?.to_str()? {
            "yaml" => path.with_extension("yml"),
            "yml" => path.with_extension("yaml"),
            _ => return None,
        };
        (!self.is_file(path) && self.is_file(&other)).then_some(other)
    }

    /// What reports call a file.
    pub fn name(&self, path: &Path) -> String {
        self.repository.files.name(path)
    }

    /// Lists a folder and all below it, off the record.
    pub(crate) fn scan(&self, folder: &Path) -> io::Result<Scan> {
        Scan::of(&*self.repository.files, folder)
    }

    /// The absolute path without links, off the record.
    pub(crate) fn real(&self, path: &Path) -> io::Result<PathBuf> {
        self.repository.files.real(path)
    }

    fn files(&self) -> Recording<'_> {
        Recording { files: &*self.repository.files, reads: &self.reads }
    }

    /// Refuses a path that leads out of the repository.
    pub fn admit(&self, path: &Path) -> Result<(), Problem> {
        let admitted = self.repository.fence.admit(&*self.repository.files, path);
        admitted.map_err(|error| Problem::from(error).in_repository())
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files().is_file(path) && self.admit(path).is_ok()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files().is_folder(path) && self.admit(path).is_ok()
    }

    fn read<T>(&self, path: &Path, read: impl Fn() -> io::Result<T>) -> Result<T, Problem> {
        self.admit(path)?;
        // Reading a pipe would wait for ever.
        let read = match self.files().kind(path) {
            Ok(FileKind::Other) => Err(io::Error::other("it is not a regular file")),
            _ => read(),
        };
        read.map_err(|it| {
            Problem::from(LoadError::unreadable(self.name(path), &it)).in_repository()
        })
    }

    /// Reads and decodes a text file. A missing one is a problem of the kind `NotChecked`.
    pub fn text(&self, path: &Path) -> Result<Arc<SourceFile>, Problem> {
        self.read(path, || self.files().text(path))
    }

    /// As [`text`](Self::text), for bytes that need not be text.
    pub fn exactly(&self, path: &Path) -> Result<Arc<SourceFile>, Problem> {
        self.read(path, || self.files().exactly(path))
    }

    /// What is in a folder, in the order of the names. Links are not followed.
    pub fn list(&self, folder: &Path) -> Result<Vec<(OsString, FileKind)>, Problem> {
        self.read(folder, || self.files().list(folder))
    }

    /// The [documents](documents_in) of a YAML or JSON file.
    pub fn documents(&self, path: &Path) -> Result<Vec<Node>, Problem> {
        documents_in(&Text::of_file(&self.text(path)?))
    }

    /// The chart in a folder or an archive of this repository.
    pub fn chart(&self, path: &Path) -> Result<ChartRef, Problem> {
        self.admit(path)?;
        Ok(match &self.repository.source {
            None => ChartRef::Local(path.into()),
            Some((None, _)) => {
                return Err(Problem::not_checked(
                    "a chart inside an artifact is not supported",
                    None,
                ));
            }
            Some((Some((url, reference)), _)) => {
                let path = self.repository.root.written(path);
                ChartRef::Git { url: url.clone(), reference: reference.clone(), path }
            }
        })
    }

    /// A values file or a resource at a URL.
    pub fn download(&self, url: &str) -> Result<Arc<SourceFile>, Problem> {
        self.repository.remote.file(url)
    }

    /// The user's own repository, on this reader's record.
    pub fn own(&self) -> Self {
        let own = self.repository.source.as_ref().map_or(self, |(.., own)| own);
        Self { repository: Arc::clone(&own.repository), reads: self.reads() }
    }

    /// Whether a URL is one of the remotes of the user's own repository.
    pub fn is_own(&self, url: &str) -> bool {
        self.own_urls().iter().any(|known| git::is_same_repository(known, url))
    }

    /// Whether a URL could be that of a mirror or a fork of the user's own repository: it ends in
    /// the same name as one of its remotes, or it has none.
    pub fn may_be_own(&self, url: &str) -> bool {
        let name = |url: &str| {
            let last = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
            last.trim_end_matches(".git").to_lowercase()
        };
        self.own_urls().is_empty() || self.own_urls().iter().any(|known| name(known) == name(url))
    }

    fn own_urls(&self) -> &[String] {
        let own = &self.repository.source.as_ref().map_or(self, |(.., own)| own).repository;
        own.urls.get_or_init(|| git::remotes(own.fence.top()))
    }

    /// The user's own repository as it is now, if the URL names it; or else a fetched one.
    pub fn repository(&self, url: &str, reference: &GitReference) -> Result<Self, Problem> {
        if self.is_own(url) {
            return Ok(self.own());
        }
        let fetched = self.repository.remote.repository(url, reference)?;
        Ok(self.in_fetched(fetched, Some((url.into(), reference.clone()))))
    }

    /// The files of an OCI artifact.
    pub fn artifact(&self, artifact: &RemoteChart) -> Result<Self, Problem> {
        Ok(self.in_fetched(self.repository.remote.artifact(artifact)?, None))
    }

    fn in_fetched(
        &self,
        (top, files): (PathBuf, Arc<dyn Files>),
        git: Option<(String, GitReference)>,
    ) -> Self {
        let repository = Repository {
            files,
            root: Root { folder: top.clone(), ..self.repository.root.clone() },
            fence: Fence::at(top),
            remote: Arc::clone(&self.repository.remote),
            urls: OnceLock::new(),
            source: Some((git, self.own())),
        };
        Self { repository: Arc::new(repository), reads: self.reads() }
    }
}

/// Helm reads a values file line by line, so its last line always ends.
pub(crate) fn with_last_break(text: &Text) -> Text {
    if text.as_bytes().ends_with(b"\n") { text.clone() } else { helmloupe_text::text![text, "\n"] }
}

/// The documents of a text that are not empty, read as Kubernetes' tools do, and located.
pub fn documents_in(text: &Text) -> Result<Vec<Node>, Problem> {
    let reading = yaml::read_kubernetes(text);
    if let Some(error) = reading.error {
        let span = text.spelt_at(error.range.clone());
        return Err(match error.is_past_a_limit() {
            true => Problem::not_checked(error.message, span),
            false => Problem::refused(error.message, span),
        });
    }
    let documents = reading.documents.iter().filter(|document| !document.is_null());
    Ok(documents.map(|document| locate(document, text)).collect())
}
