//! Undo and redo. A step is a burst of typing, and only what it changed is kept.

use std::collections::VecDeque;
use std::ops::Range;

/// Older steps are forgotten, so that an afternoon of editing does not grow memory.
const MOST_STEPS: usize = 500;

/// The least that must be replaced to turn one text into another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub at: usize,
    removed: String,
    pub inserted: String,
}

impl Edit {
    pub fn between(old: &str, new: &str) -> Self {
        let same = |(a, b): &(u8, u8)| a == b;
        let at = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
        let (old, new) = (&old[at..], &new[at..]);
        let suffix = old.bytes().rev().zip(new.bytes().rev()).take_while(same).count();
        let suffix = old.len() - old.ceil_char_boundary(old.len() - suffix);
        let middle = |text: &str| text[..text.len() - suffix].to_owned();
        Self { at, removed: middle(old), inserted: middle(new) }
    }

    pub fn is_empty(&self) -> bool {
        self.removed == self.inserted
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.at], &self.inserted, &text[self.at + self.removed.len()..]].concat()
    }

    fn reversed(self) -> Self {
        Self { at: self.at, removed: self.inserted, inserted: self.removed }
    }

    /// Where an offset of the old text is in the new.
    pub fn moved(&self, offset: usize) -> usize {
        match offset.checked_sub(self.at + self.removed.len()) {
            Some(after) if offset > self.at => self.at + self.inserted.len() + after,
            _ => offset.min(self.at),
        }
    }

    /// Where a secret is afterwards. What is typed at either end of it belongs to it.
    pub fn moved_secret(&self, secret: &Range<usize>) -> Range<usize> {
        let is_at_end = (self.at..=self.at + self.removed.len()).contains(&secret.end);
        let typed = self.inserted.find(['\r', '\n']).unwrap_or(self.inserted.len());
        self.moved(secret.start)..if is_at_end { self.at + typed } else { self.moved(secret.end) }
    }
}

#[derive(Default)]
pub struct History {
    done: VecDeque<Edit>,
    undone: Vec<Edit>,
}

impl History {
    pub fn record(&mut self, edit: Edit) {
        if !edit.is_empty() {
            self.undone.clear();
            self.done.push_back(edit);
        }
        if self.done.len() > MOST_STEPS {
            self.done.pop_front();
        }
    }

    /// The edit that undoes the last step.
    pub fn undo(&mut self) -> Option<Edit> {
        let edit = self.done.pop_back()?;
        self.undone.push(edit.clone());
        Some(edit.reversed())
    }

    pub fn redo(&mut self) -> Option<Edit> {
        let edit = self.undone.pop()?;
        self.done.push_back(edit.clone());
        Some(edit)
    }
}

#[cfg(test)]
mod tests {
    use super::{Edit, History, MOST_STEPS};

    #[test]
    fn an_edit_leads_there_and_back_without_splitting_a_character() {
        let texts = ["", "aé", "aè", "éa", "ũa", "aaa", "a", "日本\n語"];
        for (old, new) in texts.iter().flat_map(|old| texts.map(|new| (*old, new))) {
            let edit = Edit::between(old, new);
            assert_eq!(edit.applied_to(old), new);
            assert_eq!(edit.reversed().applied_to(new), old);
        }
    }

    #[test]
    fn a_secret_grows_with_what_is_typed_on_its_line() {
        let moved = |new| Edit::between("k: abc\n", new).moved_secret(&(3..6));
        assert_eq!(moved("k: *abc\n"), 3..7);
        assert_eq!(moved("k: abcd\n"), 3..7);
        assert_eq!(moved("k: abcd\nnext\n"), 3..7);
        assert_eq!(moved("key: abc\n"), 5..8);
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut history = History::default();
        (0..2 * MOST_STEPS).for_each(|_| history.record(Edit::between("", "a")));
        assert_eq!(std::iter::from_fn(|| history.undo()).count(), MOST_STEPS);
    }
}
