//! Reading a chart's files from a folder.

use std::cell::LazyCell;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::LoadError;
use super::budget::{Budget, LARGEST_FILE};
use super::ignore::Ignore;
use super::package::RawFile;
use helmloupe_text::cores;
use helmloupe_text::{SourceFile, read_whole, typed_name};

const MOST_FILES_FOR_ONE_CORE: usize = 300;

/// Which symbolic links in a chart folder are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    /// Those that stay inside the enclosing repository.
    #[default]
    InsideRepository,
    Anywhere,
}

impl Links {
    /// Refuses a path that the files in `folder` lead to, and that the user did not type, if it is
    /// outside their repository. The path need not exist yet.
    pub fn admit(self, folder: &Path, path: &Path) -> Result<(), LoadError> {
        if self == Self::Anywhere {
            return Ok(());
        }
        let fence = enclosing_repository(&fs::canonicalize(folder).map_err(unreadable(folder))?);
        let absolute = std::path::absolute(path).map_err(unreadable(path))?;
        let real = absolute.ancestors().find_map(|existing| {
            Some(fs::canonicalize(existing).ok()?.join(absolute.strip_prefix(existing).ok()?))
        });
        match real.is_some_and(|real| is_inside(&fence, &real)) {
            true => Ok(()),
            false => Err(LoadError::limit(format!(
                "{} leads outside the files of {}; pass --allow-outside-links to follow it",
                typed_name(path),
                fence.display()
            ))),
        }
    }
}

fn is_inside(fence: &Path, real: &Path) -> bool {
    real.strip_prefix(fence).is_ok_and(|rest| rest.iter().all(|it| it != ".git" && it != ".."))
}

/// The files under `top` that `.helmignore` leaves, in Helm's order.
pub(super) fn read(top: &Path, links: Links, budget: &Budget) -> Result<Vec<RawFile>, LoadError> {
    let real = fs::canonicalize(top).map_err(unreadable(top))?;
    let chart = real.clone();
    let fence = move || (links == Links::InsideRepository).then(|| enclosing_repository(&chart));
    let (ignore, open, files) = Default::default();
    let mut walk = Walk { budget, fence: LazyCell::new(Box::new(fence)), ignore, open, files };
    let rules = top.join(".helmignore");
    if rules.is_file() {
        if rules.is_symlink() {
            walk.follow(&rules)?;
        }
        walk.ignore = Ignore::parse(&SourceFile::read(&rules).map_err(unreadable(&rules))?)?;
    }
    walk.folder(top, real, "")?;
    if walk.files.len() > MOST_FILES_FOR_ONE_CORE {
        cores::engage();
    }
    cores::map(walk.files, |file| load(file, budget)).into_iter().collect()
}

fn load((disk, path): (PathBuf, String), budget: &Budget) -> Result<RawFile, LoadError> {
    let name = typed_name(&disk);
    // Once the chart is too large, no more of it is read.
    budget.spend(&name, 0)?;
    let file = File::open(&disk).map_err(unreadable(&disk))?;
    let bytes =
        read_whole(&file, LARGEST_FILE).map_err(|why| LoadError::unreadable(&name, &why))?;
    budget.spend(&name, bytes.len() as u64)?;
    Ok(RawFile { path, name, disk: Some(disk), bytes })
}

/// Outside any repository, the working folder stands in for one if the chart is below it.
fn enclosing_repository(chart: &Path) -> PathBuf {
    let repository = chart.ancestors().find(|folder| folder.join(".git").exists());
    let working = || fs::canonicalize(".").ok().filter(|working| chart.starts_with(working));
    repository.map(PathBuf::from).or_else(working).unwrap_or_else(|| chart.into())
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> LoadError {
    move |cause| LoadError::unreadable(path.display(), &cause)
}

struct Walk<'a> {
    budget: &'a Budget,
    /// Where links may lead. Most charts have none, and finding it takes many calls of the system.
    fence: LazyCell<Option<PathBuf>, Box<dyn FnOnce() -> Option<PathBuf>>>,
    ignore: Ignore,
    /// The real paths of the folders that are being read.
    open: Vec<PathBuf>,
    /// Where each is on disk, and its path in the chart.
    files: Vec<(PathBuf, String)>,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, real: PathBuf, prefix: &str) -> Result<(), LoadError> {
        if self.open.contains(&real) {
            return Err(link_loop(folder));
        }
        self.open.push(real.clone());
        // An entry would keep the folder open, with its large buffer.
        let named =
            |entry: io::Result<fs::DirEntry>| entry.map(|it| (it.file_name(), it.file_type()));
        let entries = fs::read_dir(folder).and_then(|all| all.map(named).collect());
        let mut entries: Vec<_> = entries.map_err(unreadable(folder))?;
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        // Git's own folder can be huge, and in CI it holds a token.
        for (name, kind) in entries.into_iter().filter(|(name, _)| name != ".git") {
            let (disk, path) = (folder.join(&name), [prefix, &name.to_string_lossy()].concat());
            let kind = kind.map_err(unreadable(&disk))?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && disk.is_dir());
            if self.ignore.ignores(&path, is_folder) {
                continue;
            }
            self.budget.count(&path)?;
            let target = kind.is_symlink().then(|| self.follow(&disk)).transpose()?;
            if is_folder {
                self.folder(&disk, target.unwrap_or_else(|| real.join(name)), &format!("{path}/"))?;
            } else if kind.is_file() || target.is_some_and(|target| target.is_file()) {
                self.files.push((disk, path));
            } else {
                let message = format!("cannot load irregular file {}", typed_name(&disk));
                return Err(LoadError::invalid(message, None));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn follow(&self, link: &Path) -> Result<PathBuf, LoadError> {
        let target = fs::canonicalize(link).map_err(unreadable(link))?;
        let Some(fence) = &*self.fence else { return Ok(target) };
        match is_inside(fence, &target) {
            true => Ok(target),
            false => Err(LoadError::limit(format!(
                "{} is a symbolic link that leads outside the files of {}; \
                 pass --allow-outside-links to follow it",
                typed_name(link),
                fence.display()
            ))),
        }
    }
}

fn link_loop(link: &Path) -> LoadError {
    LoadError::limit(format!("{} is part of a loop of symbolic links", typed_name(link)))
}
