//! Keeping what a repository's files lead to inside that repository.

use std::fs;
use std::path::{Path, PathBuf};

use super::problem::LoadError;
use helmloupe_text::Files;

/// Which symbolic links and paths in a repository's files are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    /// Those that stay inside the enclosing repository.
    #[default]
    InsideRepository,
    Anywhere,
}

/// A repository may be a stranger's pull request, so it must not make a report quote other files.
#[derive(Clone, Debug)]
pub struct Fence {
    top: PathBuf,
    links: Links,
}

impl Fence {
    /// Around the repository of `real`, an absolute path without links. Outside any repository,
    /// the working folder stands in for one if the path is below it.
    pub fn around(real: &Path, links: Links) -> Self {
        let repository = real.ancestors().find(|folder| folder.join(".git").exists());
        let working = || fs::canonicalize(".").ok().filter(|working| real.starts_with(working));
        let top = repository.map(PathBuf::from).or_else(working).unwrap_or_else(|| real.into());
        Self { top, links }
    }

    /// Around exactly this folder, which has no links in its path.
    pub fn at(top: PathBuf) -> Self {
        Self { top, links: Links::InsideRepository }
    }

    /// As an absolute path without links.
    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn links(&self) -> Links {
        self.links
    }

    /// Refuses a path that leads outside. It need not exist yet.
    pub fn admit(&self, files: &dyn Files, path: &Path) -> Result<(), LoadError> {
        let real = files.real(path).ok().or_else(|| {
            let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
            absolute.ancestors().find_map(|existing| {
                Some(files.real(existing).ok()?.join(absolute.strip_prefix(existing).ok()?))
            })
        });
        match real.is_some_and(|real| self.holds(&real)) {
            true => Ok(()),
            false => Err(self.refusal(&files.name(path))),
        }
    }

    pub(super) fn holds(&self, real: &Path) -> bool {
        let is_plain = |rest: &Path| rest.iter().all(|it| it != ".git" && it != "..");
        self.links == Links::Anywhere || real.strip_prefix(&self.top).is_ok_and(is_plain)
    }

    pub(super) fn refusal(&self, subject: &str) -> LoadError {
        LoadError::limit(format!(
            "{subject} leads outside the files of {}; pass --allow-outside-links to follow it",
            self.top.display()
        ))
    }
}
