//! [`Text`], the string type of templates, manifests, configs and messages.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Event, Origin, SourceFile, Span, TextBuilder, narrow};

/// Bytes with one origin.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Where the first byte lies in the origin's file, or in its value's current stage.
    pub(super) offset: u32,
    pub origin: Origin,
}

impl Run {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Where the byte at `at` of the text lies in the origin.
    pub fn offset_of(&self, at: usize) -> usize {
        self.offset as usize + at.saturating_sub(self.start as usize)
    }
}

#[derive(Clone, Default)]
pub(super) struct Content {
    pub bytes: SmallVec<[u8; 32]>,
    /// In order, never empty, never overlapping. Bytes between runs have no origin yet.
    pub runs: SmallVec<[Run; 1]>,
}

/// An immutable Go string (any bytes, usually UTF-8) whose bytes know where they came from.
///
/// Equality, order and hashing look at the bytes alone. There is no `Display`, because text may
/// hold secrets: what is shown to a user goes through a mask.
#[derive(Clone, Default)]
pub struct Text(pub(super) Option<Arc<Content>>);

impl Text {
    pub const EMPTY: Self = Self(None);

    /// Bytes without an origin.
    pub fn plain(bytes: impl AsRef<[u8]>) -> Self {
        Self::with_origin(bytes, None)
    }

    /// Bytes that all have one origin.
    pub fn with_origin(bytes: impl AsRef<[u8]>, origin: Option<Origin>) -> Self {
        let bytes = bytes.as_ref();
        if bytes.is_empty() {
            return Self::default();
        }
        let run =
            origin.map(|origin| Run { start: 0, end: narrow(bytes.len()), offset: 0, origin });
        let content =
            Content { bytes: SmallVec::from_slice(bytes), runs: run.into_iter().collect() };
        Self(Some(Arc::new(content)))
    }

    /// A whole file, each byte leading back to its place.
    pub fn of_file(file: &Arc<SourceFile>) -> Self {
        Self::with_origin(file.bytes(), Some(Origin::new(Event::File(Arc::clone(file)))))
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_deref().map_or(&[], |content| &content.bytes)
    }

    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()).ok()
    }

    /// Offsets into the result hold for this text only if it is valid UTF-8.
    pub fn to_str(&self) -> Cow<'_, str> {
        self.as_str().map_or_else(|| String::from_utf8_lossy(self.as_bytes()), Cow::Borrowed)
    }

    pub fn len(&self) -> usize {
        self.as_bytes().len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Tells this text from every other that is alive, but not from its clones.
    pub fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |content| Arc::as_ptr(content) as usize)
    }

    pub fn runs(&self) -> &[Run] {
        self.0.as_deref().map_or(&[], |content| &content.runs)
    }

    /// The runs that overlap `range`.
    #[inline]
    pub fn runs_in(&self, range: Range<usize>) -> &[Run] {
        let runs = self.runs();
        if range.is_empty() || runs.is_empty() {
            return &[];
        }
        let runs = &runs[runs.partition_point(|run| run.end as usize <= range.start)..];
        let count = runs.iter().take_while(|run| (run.start as usize) < range.end).count();
        &runs[..count]
    }

    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.runs().iter().map(|run| &run.origin)
    }

    pub fn origin_at(&self, at: usize) -> Option<&Origin> {
        self.runs_in(at..at + 1).first().map(|run| &run.origin)
    }

    pub fn is_unstable(&self) -> bool {
        self.origins().any(Origin::is_unstable)
    }

    pub fn has_stand_in(&self) -> bool {
        self.origins().any(Origin::is_stand_in)
    }

    /// A part, with its origins. The range is clamped to the text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        if range.start == 0 && range.end >= self.len() {
            return self.clone();
        }
        let end = range.end.min(self.len());
        let start = range.start.min(end);
        let part = |run: &Run| {
            let (from, to) = (run.range().start.max(start), run.range().end.min(end));
            let (offset, origin) = (narrow(run.offset_of(from)), run.origin.clone());
            Run { start: narrow(from - start), end: narrow(to - start), offset, origin }
        };
        let runs = match self.runs_in(start..end) {
            _ if start == end => return Self::EMPTY,
            [] => SmallVec::new(),
            [only] => SmallVec::from_buf([part(only)]),
            many => many.iter().map(part).collect(),
        };
        let bytes = SmallVec::from_slice(&self.as_bytes()[start..end]);
        Self(Some(Arc::new(Content { bytes, runs })))
    }

    /// Without ASCII white space at either end.
    pub fn trim(&self) -> Self {
        let start = self.len() - self.as_bytes().trim_ascii_start().len();
        self.slice(start..start + self.as_bytes().trim_ascii().len())
    }

    /// The line of the byte at `at`, counted from 1.
    pub fn line_at(&self, at: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.as_bytes()[..at.min(self.len())]).count() + 1
    }

    /// The line around the byte at `at`, without its line break.
    pub fn line_around(&self, at: usize) -> Range<usize> {
        let (before, after) = self.as_bytes().split_at(at.min(self.len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |found| found + 1);
        start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())
    }

    /// Where these bytes were typed: in a template, or in the values.
    pub fn spelt_at(&self, range: Range<usize>) -> Option<Span> {
        let (run, inside) = self.leading_run(range)?;
        run.origin.spelt_at(inside)
    }

    /// Where each of its runs was typed, as far as that is known.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        self.runs().iter().filter_map(|run| self.spelt_at(run.range()))
    }

    /// The template text or the action that put these bytes here: the place to edit.
    pub fn written_at(&self, range: Range<usize>) -> Option<Span> {
        let (run, inside) = self.leading_run(range)?;
        match run.origin.file() {
            Some(file) => Some(Span::new(file, inside)),
            None => run.origin.action().or_else(|| run.origin.spelt_at(inside)),
        }
    }

    /// The first run of `range` (or the one before, at the end of the text), and how much of its
    /// origin the range covers.
    fn leading_run(&self, range: Range<usize>) -> Option<(&Run, Range<usize>)> {
        let start = range.start.min(self.len().checked_sub(1)?);
        let runs = self.runs_in(start..range.end.max(start + 1));
        let first = runs.first()?;
        let last = runs.iter().rfind(|run| run.origin == first.origin).unwrap_or(first);
        let from = first.offset_of(start);
        Some((first, from..last.offset_of(range.end.min(last.end as usize)).max(from)))
    }

    /// The same bytes with new origins. `change` gets `None` for bytes that have none, and returns
    /// `None` to leave bytes as they are.
    pub fn map_origins(&self, change: impl FnMut(Option<&Origin>) -> Option<Origin>) -> Self {
        let mut text = TextBuilder::new();
        text.push_mapped(self, change);
        text.finish()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::plain(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::plain(text)
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() || self.as_bytes() == other.as_bytes()
    }
}

impl Eq for Text {}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let (a, b) = (self.as_bytes(), other.as_bytes());
        // Most keys differ at once, and that spares a call.
        a.first().cmp(&b.first()).then_with(|| a.cmp(b))
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_str(), f)
    }
}
