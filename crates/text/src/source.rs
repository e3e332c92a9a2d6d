//! Files that users can open, and places in them.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Encoding, LazyRanges, narrow, typed_name};

/// A template, a values file, a file of manifests, or the argument of a `--set`.
pub struct SourceFile {
    name: String,
    disk: Option<PathBuf>,
    bytes: Vec<u8>,
    encoding: Encoding,
    holds_secrets: bool,
    line_starts: OnceLock<Vec<u32>>,
    secret_parts: OnceLock<LazyRanges>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceFile {
    /// A file that cannot be edited in place: an archive entry, standard input, a flag.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Self::create(name.into(), None, bytes.into(), Encoding::default())
    }

    /// A file on disk, named as the user would type it from the working folder.
    pub fn on_disk(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let path = path.into();
        Self::create(typed_name(&path), Some(path), bytes.into(), Encoding::default())
    }

    /// A text file as some editor saved it.
    pub fn decoded(name: impl Into<String>, disk: Option<PathBuf>, saved: Vec<u8>) -> Arc<Self> {
        let (bytes, encoding) = Encoding::decode(saved);
        Self::create(name.into(), disk, bytes, encoding)
    }

    /// Whether both have the same name and the same text.
    pub fn reads_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.name(), self.bytes()) == (other.name(), other.bytes())
    }

    /// The same file after an edit that has not been saved.
    pub fn edited(&self, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        self.copy(bytes.into(), self.holds_secrets)
    }

    /// The same file, as one that a deployment tool is told holds secrets.
    pub fn of_secrets(&self) -> Arc<Self> {
        self.copy(self.bytes.clone(), true)
    }

    pub fn holds_secrets(&self) -> bool {
        self.holds_secrets
    }

    fn copy(&self, bytes: Vec<u8>, holds_secrets: bool) -> Arc<Self> {
        let (name, disk, encoding) = (self.name.clone(), self.disk.clone(), self.encoding);
        let (line_starts, secret_parts) = Default::default();
        Arc::new(Self { name, disk, bytes, encoding, holds_secrets, line_starts, secret_parts })
    }

    fn create(
        name: String,
        disk: Option<PathBuf>,
        bytes: Vec<u8>,
        encoding: Encoding,
    ) -> Arc<Self> {
        let (holds_secrets, line_starts, secret_parts) = Default::default();
        Arc::new(Self { name, disk, bytes, encoding, holds_secrets, line_starts, secret_parts })
    }

    /// What `search` found the first time. Hundreds of releases may quote one file.
    pub fn secret_parts(&self, search: impl FnOnce() -> LazyRanges) -> &LazyRanges {
        self.secret_parts.get_or_init(search)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn disk_path(&self) -> Option<&Path> {
        self.disk.as_deref()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', &self.bytes).map(|at| narrow(at + 1));
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.bytes.len());
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start as usize <= offset);
        let before = &self.bytes[starts[line - 1] as usize..offset];
        let characters = before.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        Position { line, column: characters + 1 }
    }

    /// The bytes of a line, without its line break. Empty past the end of the file.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(line.saturating_sub(1)).map_or(self.bytes.len(), |&at| at as usize);
        let end = starts.get(line.max(1)).map_or(self.bytes.len(), |&next| next as usize - 1);
        start..end - usize::from(self.bytes[start..end].ends_with(b"\r"))
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A range of bytes in a source file. Spans are equal when their file names and ranges are.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl Span {
    /// The range is clamped to the file.
    pub fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        let end = range.end.min(file.bytes.len());
        Self { file: Arc::clone(file), start: narrow(range.start.min(end)), end: narrow(end) }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn start(&self) -> Position {
        self.file.position(self.start as usize)
    }

    pub fn end(&self) -> Position {
        self.file.position(self.end as usize)
    }

    /// Whether `other` starts on one of its lines.
    pub fn has_line_of(&self, other: &Self) -> bool {
        self.file.name() == other.file.name()
            && (self.start().line..=self.end().line).contains(&other.start().line)
    }

    /// What the file holds here. It may be a secret.
    pub fn source(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.file.bytes[self.range()])
    }

    fn key(&self) -> (&str, u32, u32) {
        (&self.file.name, self.start, self.end)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Span {}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Span {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(f, "{}:{line}:{column}", self.file.name)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
