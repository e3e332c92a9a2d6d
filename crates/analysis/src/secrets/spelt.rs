//! Where secrets are spelt in files.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use helmloupe_text::{SourceFile, Span, Text, joined};

/// By the file's name, since an editor's copy of a file is not the one that was analysed.
#[derive(Clone, Debug, Default)]
pub struct Spelt(FxHashMap<String, InFile>);

#[derive(Clone, Debug, Default)]
struct InFile {
    noted: Vec<Range<usize>>,
    joined: OnceLock<Vec<Range<usize>>>,
}

impl FromIterator<Span> for Spelt {
    fn from_iter<T: IntoIterator<Item = Span>>(spans: T) -> Self {
        let mut spelt = Self::default();
        spans.into_iter().for_each(|span| spelt.add_span(Some(span)));
        spelt
    }
}

impl Spelt {
    pub fn add(&mut self, file: &str, ranges: &[Range<usize>]) {
        let known = self.0.entry(file.to_owned()).or_default();
        known.noted.extend_from_slice(ranges);
        known.joined.take();
    }

    pub fn add_span(&mut self, span: Option<Span>) {
        if let Some(span) = span {
            self.add(span.file.name(), std::slice::from_ref(&span.range()));
        }
    }

    pub fn add_text(&mut self, text: &Text) {
        text.places().for_each(|span| self.add_span(Some(span)));
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(file, ranges)| self.add(file, &ranges.noted));
    }

    /// In order and apart. Those of an earlier version of the file may lie past its end.
    pub fn in_file(&self, file: &SourceFile) -> &[Range<usize>] {
        let known = self.0.get(file.name());
        known.map_or(&[], |it| it.joined.get_or_init(|| joined(it.noted.clone())))
    }
}
