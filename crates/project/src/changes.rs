//! Which releases a set of changed files may affect.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::git;
use crate::reads::{Access, Reads};
use crate::release::Release;

pub struct Changes {
    /// Absolute paths, of files that may no longer exist.
    files: Vec<PathBuf>,
    /// The revision that has the files as they were.
    base: Option<String>,
    verdicts: Mutex<FxHashMap<(PathBuf, Access), bool>>,
}

impl Changes {
    /// These files, and those whose deletion is staged: pre-commit never names a deleted file.
    pub fn of(files: &[PathBuf]) -> Self {
        let top = git::top(Path::new(".")).ok();
        let staged = ["diff", "--cached", "--name-only", "--no-renames", "--diff-filter=D", "-z"];
        let deleted = top.as_ref().and_then(|top| listed(top, &staged).ok()).unwrap_or_default();
        let base = top.and_then(|top| git::commit(&top, "HEAD").ok());
        Self::new(files.iter().chain(&deleted), base)
    }

    /// What differs from the commit at which the branch left `revision`, committed or not.
    pub fn since_branching_from(revision: &str) -> io::Result<Self> {
        let top = git::top(Path::new("."))?;
        let base = git::run(&top, &["merge-base", "--end-of-options", revision, "HEAD"]);
        let base = base.map_err(|cause| {
            let hint = "a shallow clone needs more history";
            io::Error::other(format!("cannot tell where HEAD left `{revision}` ({hint}): {cause}"))
        })?;
        Self::since(&top, &base)
    }

    /// What differs from `revision` in the repository that holds `path`, committed or not.
    pub fn since(path: &Path, revision: &str) -> io::Result<Self> {
        let top = git::top(path)?;
        let base = git::commit(&top, revision)?;
        let changed = listed(&top, &["diff", "--name-only", "--no-renames", "-z", &base, "--"])?;
        let new = listed(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(Self::new(changed.iter().chain(&new), Some(base)))
    }

    fn new<'a>(files: impl Iterator<Item = &'a PathBuf>, base: Option<String>) -> Self {
        Self { files: files.map(|file| located(file)).collect(), base, verdicts: Mutex::default() }
    }

    pub fn base(&self) -> Option<&str> {
        self.base.as_deref()
    }

    pub fn has_deletion(&self) -> bool {
        self.files.iter().any(|path| !path.exists())
    }

    pub fn has_file_named(&self, name: &str) -> bool {
        self.files.iter().any(|path| path.ends_with(name))
    }

    pub fn affect(&self, reads: &Reads) -> bool {
        reads.any(|path, access| self.touch_once(path, access))
    }

    /// Whether they touch what loading a release has read, apart from its declaration.
    pub fn affect_loading(&self, release: &Release, reads: &Reads) -> bool {
        reads.any_beyond(&release.reads, |path, access| self.touch_once(path, access))
    }

    fn touch_once(&self, path: &Path, access: Access) -> bool {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        *verdicts.entry((path.into(), access)).or_insert_with(|| self.touch(path, access))
    }

    /// A change above the path is one of a link or a submodule on the way to it.
    pub fn touch(&self, path: &Path, access: Access) -> bool {
        let links = path.ancestors().filter(|it| it.is_symlink()).map(located);
        let real = fs::canonicalize(path).unwrap_or_else(|_| located(path));
        let is_inside = |changed: &Path| match access {
            Access::Found => false,
            Access::Missing => changed.starts_with(&real),
            // Whoever goes on into a subfolder lists that too, unless it is gone.
            Access::Listed => {
                changed.starts_with(&real)
                    && changed.parent().is_some_and(|folder| folder == real || !folder.exists())
            }
        };
        let ways: Vec<_> = links.chain([real.clone()]).collect();
        self.files.iter().any(|it| ways.iter().any(|way| way.starts_with(it)) || is_inside(it))
    }
}

fn listed(top: &Path, arguments: &[&str]) -> io::Result<Vec<PathBuf>> {
    Ok(git::run(top, arguments)?.split_terminator('\0').map(|name| top.join(name)).collect())
}

/// The real path of the nearest folder that exists, and then the rest. A link stays itself.
fn located(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from =
        |folder: &Path| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    let mut folders = path.ancestors().skip(usize::from(path.file_name().is_some()));
    folders.find_map(from).unwrap_or(path.clone())
}
