//! Files that are asked the same many times in one search of a repository.
//!
//! Each tool looks at every file, and each path is first resolved, to keep it inside the repository.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use helmloupe_text::{FileKind, Files};

/// A larger file is read each time.
const LARGEST_KEPT: usize = 32 << 10;

type Listing = Arc<[(OsString, FileKind)]>;

/// It does not see later changes, and so must not outlive its search.
pub struct Remembering {
    files: Arc<dyn Files>,
    contents: Answers<Vec<u8>>,
    listings: Answers<Listing>,
    real_paths: Answers<PathBuf>,
}

struct Answers<T>(Mutex<FxHashMap<OsString, T>>);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Answers<T> {
    fn get(&self, path: &Path) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()).cloned()
    }

    fn keep(&self, path: &Path, answer: &T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), answer.clone());
    }

    fn get_or(&self, path: &Path, ask: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        self.get(path).map_or_else(|| ask().inspect(|answer| self.keep(path, answer)), Ok)
    }
}

impl Remembering {
    pub fn new(files: Arc<dyn Files>) -> Self {
        let (contents, listings, real_paths) = Default::default();
        Self { files, contents, listings, real_paths }
    }

    fn listing(&self, folder: &Path) -> io::Result<Listing> {
        self.listings.get_or(folder, || self.files.list(folder).map(Listing::from))
    }

    /// The folder of a path and what it is there, if that folder has been listed and it is no link.
    fn listed<'a>(&self, path: &'a Path) -> Option<(&'a Path, FileKind)> {
        let name = path.file_name()?;
        // `a/` and `a/.` have the name `a` too, but are no file.
        path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()).then_some(())?;
        let folder = path.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
        let listing = self.listings.get(folder)?;
        let kind = listing[listing.binary_search_by(|it| it.0.as_os_str().cmp(name)).ok()?].1;
        (kind != FileKind::Link).then_some((folder, kind))
    }
}

impl Files for Remembering {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.contents.get(path).filter(|it| it.len() as u64 <= limit) {
            return Ok(bytes);
        }
        let bytes = match self.listed(path) {
            Some((_, FileKind::File)) => self.files.read_regular(path, limit)?,
            _ => self.files.read(path, limit)?,
        };
        if bytes.len() <= LARGEST_KEPT {
            self.contents.keep(path, &bytes);
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Ok(self.listing(folder)?.to_vec())
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.listed(path).map_or_else(|| self.files.kind(path), |(_, kind)| Ok(kind))
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        self.real_paths.get_or(path, || match self.listed(path).zip(path.file_name()) {
            Some(((folder, _), name)) => Ok(self.real(folder)?.join(name)),
            None => self.files.real(path),
        })
    }

    fn name(&self, path: &Path) -> String {
        self.files.name(path)
    }

    fn is_editable(&self, path: &Path) -> bool {
        self.files.is_editable(path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;
    use helmloupe_text::Disk;

    #[test]
    fn its_answers_are_those_of_the_disk() {
        let top = tempfile::tempdir().unwrap();
        let at = |path: &str| top.path().join(path);
        fs::create_dir_all(at("a/b")).unwrap();
        fs::write(at("a/b/file"), "text").unwrap();
        for (link, target) in [("down", "a/b"), ("a/to-file", "b/file"), ("a/broken", "none")] {
            symlink(target, at(link)).unwrap();
        }
        let files = Remembering::new(Arc::new(Disk));
        let paths = "a a/b a/b/file a/b/file/ a/b/file/. a/b/../b down down/file down/.. down/../b \
            a/to-file a/broken a/none";
        for path in paths.split(' ').cycle().take(40).map(at) {
            assert_eq!(files.kind(&path).ok(), Disk.kind(&path).ok(), "{path:?}");
            assert_eq!(files.real(&path).ok(), Disk.real(&path).ok(), "{path:?}");
            assert_eq!(files.list(&path).ok(), Disk.list(&path).ok(), "{path:?}");
            for limit in [9, 1] {
                assert_eq!(files.read(&path, limit).ok(), Disk.read(&path, limit).ok());
            }
            files.list(top.path()).unwrap();
        }
    }
}
