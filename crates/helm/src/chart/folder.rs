//! Reading a chart's files from a folder.

use std::cell::LazyCell;
use std::io;
use std::path::{Path, PathBuf};

use super::budget::{Budget, LARGEST_FILE};
use super::fence::{Fence, Links};
use super::ignore::Ignore;
use super::problem::LoadError;
use super::raw_file::RawFile;
use helmloupe_text::{FileKind, Files, cores};

const MOST_FILES_FOR_ONE_CORE: usize = 300;

/// The files under `top` that `.helmignore` leaves, in Helm's order.
pub(super) fn read(
    files: &dyn Files,
    top: &Path,
    links: Links,
    budget: &Budget,
) -> Result<Vec<RawFile>, LoadError> {
    let real = files.real(top).map_err(unreadable(files, top))?;
    let chart = real.clone();
    let fence: Box<dyn FnOnce() -> _> = Box::new(move || Fence::around(&chart, links));
    let (ignore, open, found) = Default::default();
    let mut walk = Walk { files, budget, fence: LazyCell::new(fence), ignore, open, found };
    let rules = top.join(".helmignore");
    if files.is_file(&rules) {
        if files.real(&rules).is_ok_and(|it| it != real.join(".helmignore")) {
            walk.follow(&rules)?;
        }
        walk.ignore = Ignore::parse(&files.text(&rules).map_err(unreadable(files, &rules))?)?;
    }
    walk.folder(top, real, "")?;
    if walk.found.len() > MOST_FILES_FOR_ONE_CORE {
        cores::engage();
    }
    cores::map(walk.found, |file| load(files, file, budget)).into_iter().collect()
}

fn load(
    files: &dyn Files,
    (disk, path): (PathBuf, String),
    budget: &Budget,
) -> Result<RawFile, LoadError> {
    let name = files.name(&disk);
    // Once the chart is too large, no more of it is read.
    budget.spend(&name, 0)?;
    let bytes = files.read_regular(&disk, LARGEST_FILE).map_err(unreadable(files, &disk))?;
    budget.spend(&name, bytes.len() as u64)?;
    Ok(RawFile { path, name, disk: files.is_editable(&disk).then_some(disk), bytes })
}

fn unreadable(files: &dyn Files, path: &Path) -> impl Fn(io::Error) -> LoadError {
    move |cause| LoadError::unreadable(files.name(path), &cause)
}

struct Walk<'a> {
    files: &'a dyn Files,
    budget: &'a Budget,
    /// Where links may lead. Most charts have none, and finding it takes many calls of the system.
    fence: LazyCell<Fence, Box<dyn FnOnce() -> Fence>>,
    ignore: Ignore,
    /// The real paths of the folders that are being read.
    open: Vec<PathBuf>,
    /// Where each is on disk, and its path in the chart.
    found: Vec<(PathBuf, String)>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, real: PathBuf, prefix: &str) -> Result<(), LoadError> {
        let files = self.files;
        if self.open.contains(&real) {
            let name = files.name(folder);
            return Err(LoadError::limit(format!("{name} is part of a loop of symbolic links")));
        }
        self.open.push(real.clone());
        let entries = files.list(folder).map_err(unreadable(files, folder))?;
        // Git's own folder can be huge, and in CI it holds a token.
        for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
            let (disk, path) = (folder.join(&name), [prefix, &name.to_string_lossy()].concat());
            let is_link = kind == FileKind::Link;
            let kind = if is_link { files.kind(&disk).unwrap_or(FileKind::Other) } else { kind };
            if self.ignore.ignores(&path, kind == FileKind::Folder) {
                continue;
            }
            self.budget.count(&path)?;
            let target = is_link.then(|| self.follow(&disk)).transpose()?;
            match kind {
                FileKind::Folder => {
                    let real = target.unwrap_or_else(|| real.join(name));
                    self.folder(&disk, real, &format!("{path}/"))?;
                }
                FileKind::File => self.found.push((disk, path)),
                FileKind::Link | FileKind::Other => {
                    let message = format!("cannot load irregular file {}", files.name(&disk));
                    return Err(LoadError::invalid(message, None));
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn follow(&self, link: &Path) -> Result<PathBuf, LoadError> {
        let target = self.files.real(link).map_err(unreadable(self.files, link))?;
        match self.fence.holds(&target) {
            true => Ok(target),
            false => Err(self
                .fence
                .refusal(&format!("{} is a symbolic link that", self.files.name(link)))),
        }
    }
}
