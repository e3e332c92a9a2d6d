//! Renders that a survey keeps for the check that follows it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::analyse::Analysed;
use crate::load::Loaded;

/// In bytes of manifests. An analysis takes some thirty times as much memory.
const ROOM: usize = 12 << 20;
/// What the chart and the values of even a small release count for.
const LEAST_SIZE: usize = 32 << 10;

/// The default has no room.
#[derive(Default)]
pub(crate) struct Kept(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    room: usize,
    by_identity: FxHashMap<String, (Loaded, Analysed, usize)>,
}

impl Kept {
    pub fn with_room() -> Self {
        Self(Mutex::new(Shelf { room: ROOM, ..Shelf::default() }))
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn offer(&self, identity: String, loaded: Loaded, analysed: Analysed) {
        let size: usize = analysed.analysis.manifests().map(|(_, it)| it.text.len()).sum();
        let (size, mut shelf) = (size.max(LEAST_SIZE), self.shelf());
        if let Some(room) = shelf.room.checked_sub(size) {
            shelf.room = room;
            shelf.by_identity.insert(identity, (loaded, analysed, size));
        }
    }

    pub fn take(&self, identity: &str) -> Option<(Loaded, Analysed)> {
        let mut shelf = self.shelf();
        let (loaded, analysed, size) = shelf.by_identity.remove(identity)?;
        shelf.room += size;
        Some((loaded, analysed))
    }
}
