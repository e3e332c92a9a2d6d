//! Sharing the words that a long text repeats: a definition has `type: string` thousands of times.

use std::ops::Range;

use rustc_hash::FxHashSet;

use helmloupe_text::Text;

const SHORTEST_TEXT: usize = 16 << 10;
const LONGEST_WORD: usize = 32;

pub struct Words<'a> {
    source: &'a Text,
    /// `None` for a short text, and for one with origins, in which each word has its own.
    known: Option<FxHashSet<Text>>,
}

impl<'a> Words<'a> {
    pub fn of(source: &'a Text) -> Self {
        let shares = source.len() >= SHORTEST_TEXT && source.runs().is_empty();
        Self { source, known: shares.then(FxHashSet::default) }
    }

    pub fn slice(&mut self, range: Range<usize>) -> Text {
        let Some(known) = self.known.as_mut().filter(|_| range.len() <= LONGEST_WORD) else {
            return self.source.slice(range);
        };
        known.get(&self.source.as_bytes()[range.clone()]).cloned().unwrap_or_else(|| {
            let word = self.source.slice(range);
            known.insert(word.clone());
            word
        })
    }
}
