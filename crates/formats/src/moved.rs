//! Sparing a parser the text that it has read before.

use super::Reading;
use helmloupe_text::{Rebase, Text, with_changes};

impl Reading {
    /// The reading of `new`, given that this is the one of `old`. `None` unless it has no error
    /// and the two differ in nothing but their origins, which parsers copy and never look at.
    pub fn moved(&self, old: &Text, new: &Text) -> Option<Self> {
        let mut rebase = Rebase::default();
        if self.error.is_some()
            || !(old.id() == new.id() || rebase.pair_runs(old, new, |_, _| true))
        {
            return None;
        }
        let mut reading = self.clone();
        if rebase.moves_any()
            && let Some(documents) = with_changes(&self.documents, |it| it.rebased(&mut rebase))
        {
            reading.documents = documents;
        }
        Some(reading)
    }
}
