//! The user's secrets themselves, for messages from libraries that quote without origins.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use memchr::memmem;
use rustc_hash::FxHashSet;

/// Up to here, looking for each word in turn is quicker than building an automaton.
const FEW: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Words {
    /// Without repeats, each of which would be found at every place of the others.
    all: FxHashSet<String>,
    automaton: OnceLock<Option<AhoCorasick>>,
}

impl Words {
    /// Replacing a common word wherever it stands would garble messages, and give the word away.
    pub fn add_if_distinct(&mut self, word: &str) {
        let is_common = word.len() < 14 && word.chars().skip(1).all(char::is_lowercase);
        if word.len() >= 6 && !is_common && self.all.insert(word.into()) {
            self.automaton.take();
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        other.all.iter().for_each(|word| self.add_if_distinct(word));
    }

    pub fn places_in(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let build = || (self.all.len() > FEW).then(|| AhoCorasick::new(&self.all).ok()).flatten();
        if let Some(automaton) = self.automaton.get_or_init(build) {
            return automaton.find_overlapping_iter(bytes).map(|found| found.range()).collect();
        }
        let places = self.all.iter().map(|word| (word.len(), memmem::find_iter(bytes, word)));
        places.flat_map(|(length, starts)| starts.map(move |at| at..at + length)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{FEW, Words};
    use helmloupe_text::joined;

    #[test]
    fn a_word_that_is_added_often_is_found_once() {
        let mut words = Words::default();
        (0..2 * FEW).for_each(|_| words.add_if_distinct("pass-1"));
        assert_eq!(words.places_in(b"pass-1 pass-1"), [0..6, 7..13]);
    }

    #[test]
    fn a_word_is_found_among_few_and_among_many() {
        let mut words = Words::default();
        ["pass-1", "s-1-more", "common"].iter().for_each(|word| words.add_if_distinct(word));
        for more in 0..2 * FEW {
            assert_eq!(joined(words.places_in(b"a pass-1-more common pass-1")), [2..13, 21..27]);
            words.add_if_distinct(&format!("other-{more}"));
        }
    }
}
