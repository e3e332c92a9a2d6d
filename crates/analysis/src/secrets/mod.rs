//! What is secret. Every output asks [`Secrets`], and has no rules of its own.
//!
//! Three things make a secret: its name (`names`), its shape (`look`) and where it lands
//! (`landing`). Bytes that came from a secret are hidden wherever they go (`origins`), and of a
//! value only the secret part is.

mod declared;
mod defaults;
mod forms;
mod gather;
mod landing;
mod look;
mod memo;
mod names;
mod origins;
mod spelt;
mod tree;
mod vocabulary;
mod words;

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashSet;

use self::defaults::Defaults;
pub(crate) use self::landing::Landings;
use self::memo::Memo;
pub(crate) use self::names::Name;
pub use self::spelt::Spelt;
pub(crate) use self::tree::{name_of_item, name_of_value};
use helmloupe_formats::Reading;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Origin, SourceFile, Span, Text, ValueOrigin, ValuePath, joined, touching};

/// What stands in for a secret of any length.
pub const MASK: &str = "********";

/// The default knows no analysis, and so goes by name and shape.
#[derive(Clone, Default)]
pub struct Secrets {
    is_off: bool,
    /// Whether the values were judged one by one.
    knows_values: bool,
    /// Values that are secret whole, because of their neighbours or where they land.
    paths: FxHashSet<ValuePath>,
    /// Values that a manifest uses as the name of a Secret.
    references: FxHashSet<ValuePath>,
    /// Where those are spelt that name or shape gives away, and where the others are.
    named: Spelt,
    landed: Spelt,
    /// Where a deployment tool takes values from that it is told are secrets.
    kept: Spelt,
    /// Where the values are spelt that land as secrets in other releases.
    of_neighbours: Vec<Arc<Spelt>>,
    defaults: Vec<Arc<Defaults>>,
    words: words::Words,
    files: Memo<Arc<SourceFile>>,
    texts: Memo<Origin>,
    stages: Memo<Origin, (usize, usize)>,
}

impl Secrets {
    /// Masks nothing, for `--show-secrets`.
    pub fn shown() -> Self {
        Self { is_off: true, ..Self::default() }
    }

    pub fn shows_all(&self) -> bool {
        self.is_off
    }

    /// Masks what `other` masks, too.
    pub fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.paths.extend(other.paths.iter().cloned());
        both.references.extend(other.references.iter().cloned());
        both.words.add_all(&other.words);
        both.named.add_all(&other.named);
        both.landed.add_all(&other.landed);
        both.of_neighbours.extend(other.of_neighbours.iter().cloned());
        both.defaults.extend(other.defaults.iter().cloned());
        both
    }

    /// Masks these parts of a file too, for a version of it that could not be analysed.
    pub fn note_spelt(&mut self, file: &SourceFile, ranges: &[Range<usize>]) {
        self.named.add(file.name(), ranges);
        self.files = Memo::default();
    }

    /// Whether a value is a secret, or has one in it.
    pub fn is_secret(&self, value: &ValueOrigin) -> bool {
        !self.is_off && !self.hidden_in_value(value).is_empty()
    }

    /// Whether whatever is typed at a path of the values will be taken for a secret.
    pub fn expects_secret_at(&self, path: &ValuePath) -> bool {
        !self.is_off && Name::at(path).is_likely()
    }

    /// The parts of a manifest or a config to mask, in order and apart.
    pub fn hidden_in(&self, text: &Text) -> Vec<Range<usize>> {
        self.hidden_with(text, look::in_document)
    }

    /// As [`hidden_in`](Self::hidden_in), helped by what its consumer reads from it.
    pub fn hidden_in_config(&self, text: &Text, reading: &Reading) -> Vec<Range<usize>> {
        let mut hidden = self.hidden_in(text);
        for document in reading.documents.iter().filter(|_| !self.is_off) {
            tree::each_named(document, Name::default(), &mut |node, name| {
                let part = name.secret_in(node.text().as_bytes());
                hidden.extend(part.filter(|part| part.start == 0).map(|_| node.range()));
            });
        }
        hidden.retain(|range| range.end <= text.len());
        joined(hidden)
    }

    /// The parts to mask of one scalar of a resource, or of a config in it. `is_entry` says that it
    /// is a whole entry of a Secret, and `reading` what it holds if it is a config.
    pub(crate) fn hidden_in_scalar(
        &self,
        node: &Node,
        name: Name,
        is_entry: bool,
        reading: Option<&Reading>,
    ) -> Vec<Range<usize>> {
        let text = node.text();
        let is_named =
            |origin: &Origin| origin.values().iter().any(|it| !self.named_in(it).is_empty());
        let named = name.secret_in(text.as_bytes()).filter(|_| tree::is_literal(node));
        let is_setting = matches!(node.kind(), Some(Type::Null | Type::Bool(_)))
            || forms::is_setting(text.as_bytes());
        match reading {
            _ if self.is_off => Vec::new(),
            _ if named.is_none() && is_setting && !text.origins().any(is_named) => Vec::new(),
            _ if is_entry => Vec::from_iter(Some(0..text.len())),
            Some(reading) => {
                joined([self.hidden_in_config(text, reading), Vec::from_iter(named)].concat())
            }
            None => joined([self.hidden_in(text), Vec::from_iter(named)].concat()),
        }
    }

    /// The parts of a file to mask where a report quotes `part` of it, in order and apart.
    pub fn hidden_near(&self, file: &Arc<SourceFile>, part: &Range<usize>) -> Vec<Range<usize>> {
        let find = || {
            let unread = gather::is_unread_file_of_secrets(file, self.knows_values);
            let unread = unread.then(|| look::in_doubt(file.bytes()));
            let mut noted =
                Vec::from_iter(self.for_file(file).flat_map(|it| [&it.named, &it.landed]));
            noted.extend(self.of_neighbours.iter().map(Arc::as_ref));
            joined([self.known_in(file, &noted), unread.unwrap_or_default()].concat())
        };
        if self.is_off {
            return Vec::new();
        }
        let known = self.files.get(Arc::as_ptr(file) as usize, file, find);
        joined([touching(&known, part), &self.by_look(file, part)].concat())
    }

    /// Those of the whole file for the user's own editor, which goes by name and shape only.
    pub fn hidden_in_editor(&self, file: &Arc<SourceFile>) -> Vec<Range<usize>> {
        if self.is_off {
            return Vec::new();
        }
        let by_look = self.by_look(file, &(0..file.bytes().len()));
        let named = Vec::from_iter(self.for_file(file).map(|it| &it.named));
        joined([self.known_in(file, &named), by_look].concat())
    }

    /// These, and those of the defaults that are typed in a file.
    fn for_file(&self, file: &SourceFile) -> impl Iterator<Item = &Self> {
        self.defaults.iter().filter_map(|it| it.all_for(file)).chain([self])
    }

    fn known_in(&self, file: &SourceFile, noted: &[&Spelt]) -> Vec<Range<usize>> {
        let mut hidden = self.words.places_in(file.bytes());
        let noted = noted.iter().flat_map(|it| it.in_file(file));
        hidden.extend(noted.filter(|range| range.end <= file.bytes().len()).cloned());
        hidden
    }

    fn hidden_with(&self, text: &Text, look: fn(&[u8]) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
        if self.is_off {
            return Vec::new();
        }
        let bytes = text.as_bytes();
        joined([self.hidden_in_runs(text), self.words.places_in(bytes), look(bytes)].concat())
    }

    /// A message or a value, fit to show.
    pub fn show(&self, text: &Text) -> String {
        masked(text.as_bytes(), &self.hidden_with(text, look::by_shape))
    }

    /// A message about a place. A parser may quote part of what stands there, without its origin.
    pub fn show_about(&self, text: &Text, place: &Span) -> String {
        let mut hidden = self.hidden_with(text, look::by_shape);
        let bytes = text.as_bytes();
        for secret in self.hidden_near(&place.file, &place.range()) {
            let secret = &place.file.bytes()[secret];
            for quote in [b'"', b'\''] {
                let marks: Vec<_> = memchr::memchr_iter(quote, bytes).collect();
                let quoted = marks.windows(2).map(|pair| pair[0] + 1..pair[1]);
                // One mark, as in `expected ':'`, explains the fault and gives nothing away.
                let is_part = |range: &Range<usize>| {
                    range.len() > 1 && memmem::find(secret, &bytes[range.clone()]).is_some()
                };
                hidden.extend(quoted.filter(is_part));
            }
        }
        masked(bytes, &joined(hidden))
    }

    /// A manifest or a config, fit to show.
    pub fn show_config(&self, text: &Text) -> String {
        masked(text.as_bytes(), &self.hidden_in(text))
    }

    /// Words that have lost their origins, and may quote an argument or a URL.
    pub fn show_prose(&self, words: &str) -> String {
        masked(words.as_bytes(), &self.hidden_with(&Text::plain(words), look::in_prose))
    }
}

fn masked(bytes: &[u8], hidden: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut done = 0;
    for range in hidden {
        shown += &String::from_utf8_lossy(&bytes[done..range.start]);
        shown += MASK;
        done = range.end;
    }
    shown + &String::from_utf8_lossy(&bytes[done..])
}
