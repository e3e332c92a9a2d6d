//! Files under edits that have not been saved.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use helmloupe_text::{FileKind, Files, SourceFile};

/// The new versions of some files, each under the name of the file that it replaces.
pub type Edits = Arc<[Arc<SourceFile>]>;

pub struct Edited {
    saved: Arc<dyn Files>,
    edits: Edits,
    /// Positions in `edits`, by the names of their files and by where those really are.
    by_name: OnceLock<FxHashMap<String, usize>>,
    by_real_path: OnceLock<FxHashMap<PathBuf, usize>>,
}

impl Edited {
    pub fn new(saved: Arc<dyn Files>, edits: Edits) -> Self {
        Self { saved, edits, by_name: OnceLock::new(), by_real_path: OnceLock::new() }
    }

    /// A file may be reached under another name than it was edited under.
    fn edit_of(&self, path: &Path) -> Option<&Arc<SourceFile>> {
        let by_name = self.by_name.get_or_init(|| {
            self.edits.iter().enumerate().rev().map(|(at, it)| (it.name().into(), at)).collect()
        });
        by_name.get(&self.saved.name(path)).map(|at| &self.edits[*at]).or_else(|| {
            let real = self.saved.real(path).ok()?;
            let by_real_path = self.by_real_path.get_or_init(|| {
                let all = self.edits.iter().enumerate().rev();
                all.filter_map(|(at, it)| Some((self.saved.real(it.disk_path()?).ok()?, at)))
                    .collect()
            });
            Some(&self.edits[*by_real_path.get(&real)?])
        })
    }
}

impl Files for Edited {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.edit_of(path) {
            Some(edit) => Ok(edit.encoding().encode(edit.bytes())),
            None => self.saved.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.saved.list(folder)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.saved
            .kind(path)
            .or_else(|error| self.edit_of(path).map(|_| FileKind::File).ok_or(error))
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        self.saved.real(path)
    }

    fn name(&self, path: &Path) -> String {
        self.saved.name(path)
    }

    fn is_editable(&self, path: &Path) -> bool {
        self.saved.is_editable(path)
    }
}
