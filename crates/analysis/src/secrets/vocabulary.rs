//! Fixed lists of words.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// Words with spaces between them. Every key of every file that is quoted is looked up in several.
pub struct Vocabulary {
    words: &'static str,
    set: OnceLock<FxHashSet<&'static [u8]>>,
    sorted: OnceLock<Vec<&'static [u8]>>,
}

impl Vocabulary {
    pub const fn of(words: &'static str) -> Self {
        Self { words, set: OnceLock::new(), sorted: OnceLock::new() }
    }

    fn all(&self) -> impl Iterator<Item = &'static [u8]> + use<> {
        self.words.split(' ').map(str::as_bytes)
    }

    pub fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.all().collect()).contains(word.as_bytes())
    }

    /// What is left of `text` after each of the words that it starts with.
    pub fn rests_of<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let sorted = self.sorted.get_or_init(|| {
            let mut all: Vec<_> = self.all().collect();
            all.sort_unstable();
            all
        });
        let alike = sorted[sorted.partition_point(|it| it.first() < text.first())..].iter();
        alike.take_while(|it| it.first() == text.first()).filter_map(|it| text.strip_prefix(*it))
    }
}
