//! What a survey of one state can tell a survey of another.

use rustc_hash::FxHashMap;

use crate::changes::Changes;
use crate::reads::Reads;
use crate::release::Release;
use helmloupe_analysis::Offer;

/// The offers of releases that bear on others in no other way, each with what it was made from.
#[derive(Clone, Default)]
pub(crate) struct Untouched(FxHashMap<Key, Option<(Offer, Reads)>>);

/// The same in a git revision, whose files have other names.
type Key = (String, String);

fn key_of(release: &Release) -> Key {
    (release.description(), release.path())
}

impl Untouched {
    /// Two releases of one key cannot be told apart, so neither is kept.
    pub fn add(&mut self, release: &Release, seen: Option<(Offer, Reads)>) {
        self.0.entry(key_of(release)).and_modify(|known| *known = None).or_insert(seen);
    }

    pub fn after(mut self, changes: &Changes) -> Self {
        self.0.retain(|_, it| it.as_ref().is_some_and(|(_, reads)| !changes.affect(reads)));
        self
    }

    /// For a release of the other state, whose own declaration `changes` must not touch either.
    pub fn offer_of(&self, release: &Release, changes: &Changes) -> Option<&Offer> {
        let (offer, _) = self.0.get(&key_of(release))?.as_ref()?;
        (!changes.affect(&release.reads)).then_some(offer)
    }
}
