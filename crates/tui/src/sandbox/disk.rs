//! Between a buffer and its file: reading again, saving, and what to do when both changed.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use similar::TextMerge;

use super::buffer::{Buffer, Burst, Disk, Role, text_of};
use helmloupe_text::{SourceFile, check_writable, typed_name};

/// The lines that a merge puts around the versions of a clash.
const MARKERS: [&[u8]; 4] = [b"<<<<<<< yours", b"||||||| before", b"=======", b">>>>>>> on disk"];

impl Buffer {
    pub fn is_in_conflict(&self) -> bool {
        matches!(self.disk, Disk::Changed(_))
    }

    pub(super) fn on_disk(&self) -> &Arc<SourceFile> {
        if let Disk::Changed(found) = &self.disk { found } else { &self.saved }
    }

    pub fn is_new(&self) -> bool {
        matches!(self.disk, Disk::New)
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.disk, Disk::Gone)
    }

    /// Looks at the file on disk, and follows it unless that would lose an edit.
    pub fn refresh(&mut self) {
        let Some(path) = self.saved.disk_path() else { return };
        self.disk = match SourceFile::read(path) {
            Err(_) if self.is_new() => Disk::New,
            Err(_) => Disk::Gone,
            Ok(found) if found.bytes() == self.saved.bytes() => Disk::AsSaved,
            Ok(found) if self.is_edited() && found.bytes() != self.file.bytes() => {
                Disk::Changed(found)
            }
            Ok(found) => return self.follow(found),
        };
    }

    fn follow(&mut self, found: Arc<SourceFile>) {
        if std::str::from_utf8(found.bytes()).is_err() || self.lock().is_some() {
            *self = Self::new(found, self.role);
        } else {
            self.start_from(&found, &text_of(&found));
        }
    }

    fn start_from(&mut self, found: &Arc<SourceFile>, text: &str) {
        (self.saved, self.disk) = (Arc::clone(found), Disk::AsSaved);
        self.replace_exactly(Burst::Single, text);
    }

    /// Ends a conflict with the disk's version. Undo brings the edits back.
    pub fn take_disk(&mut self) {
        if let Disk::Changed(found) = &self.disk {
            self.follow(Arc::clone(found));
        }
    }

    /// Ends a conflict with both versions, and tells in how many places they clash. Those stand
    /// between markers, as in git.
    pub fn merge(&mut self) -> usize {
        let Disk::Changed(found) = &self.disk else { return 0 };
        let [base, mine, theirs] = [&self.saved, &self.file, found].map(|file| text_of(file));
        let mut merge = TextMerge::from_lines(&*base, &*mine, &*theirs);
        merge.labels("before", "yours", "on disk");
        let (clashes, text) = (merge.conflict_count(), merge.to_string());
        self.start_from(&Arc::clone(found), &text);
        clashes
    }

    /// Ends a conflict by saving over the disk's version, and tells where a copy of that is.
    pub fn overwrite(&mut self) -> io::Result<PathBuf> {
        let path = self.saved.disk_path().ok_or(io::ErrorKind::NotFound)?;
        self.check_resolved()?;
        check_writable(path)?;
        // Helm would render a copy that lay among the templates.
        let folder = path.parent().filter(|_| self.role != Role::Chart).map(Path::to_path_buf);
        let copy = set_aside(&folder.unwrap_or_else(std::env::temp_dir), path, &fs::read(path)?)?;
        self.save()?;
        Ok(copy)
    }

    /// Fails while a marker of [`merge`](Self::merge) is left. Its lines that the file had before
    /// are the user's own, such as the underline of a heading.
    fn check_resolved(&self) -> io::Result<()> {
        let markers = |file: &SourceFile| {
            let is_marker = |line: &&[u8]| MARKERS.iter().any(|it| line.trim_ascii_end() == *it);
            let lines = file.bytes().split(|byte| *byte == b'\n').zip(1..);
            Vec::from_iter(lines.filter(|(line, _)| is_marker(line)).map(|(_, number)| number))
        };
        match &markers(&self.file)[..] {
            all @ [first, ..] if all.len() > markers(&self.saved).len() => {
                Err(io::Error::other(format!("line {first} still marks a conflict")))
            }
            _ => Ok(()),
        }
    }

    pub fn save(&mut self) -> io::Result<()> {
        self.end_burst();
        self.check_resolved()?;
        self.file.save()?;
        (self.saved, self.disk) = (Arc::clone(&self.file), Disk::AsSaved);
        Ok(())
    }

    /// Gives the scratch layer a file, which must be a new one.
    pub fn save_as(&mut self, path: &Path) -> io::Result<()> {
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it already exists"));
        }
        let file =
            SourceFile::decoded(typed_name(path), Some(path.into()), self.file.bytes().into());
        file.save()?;
        (self.saved, self.file) = (Arc::clone(&file), file);
        Ok(())
    }

    /// Writes the unsaved text to a temporary file, when there is no time to ask.
    pub fn rescue(&self) -> io::Result<PathBuf> {
        set_aside(&std::env::temp_dir(), Path::new(self.file.name()), self.file.bytes())
    }
}

/// Writes a new file that only its owner can read, named after `original`.
fn set_aside(folder: &Path, original: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let prefix = format!("{}.", original.file_name().unwrap_or_default().display());
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut copy = tempfile::Builder::new().prefix(&prefix).suffix(".bak").tempfile_in(folder)?;
    copy.write_all(bytes)?;
    let (_, path) = copy.keep()?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}
