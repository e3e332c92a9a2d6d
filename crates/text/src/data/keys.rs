//! Finding a key among many.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU8, Ordering};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Text, narrow};

/// Up to this many keys, comparing is quicker than hashing.
pub const FEW_KEYS: usize = 8;

/// The same, where each has a [`sketch`].
pub(super) const FEW_SKETCHES: usize = 24;

/// The length of a key and three of its bytes.
#[inline]
pub(super) fn sketch(key: &[u8]) -> u32 {
    match key {
        [first, .., last] => {
            u32::from_le_bytes([key.len() as u8, *first, key[key.len() / 2], *last])
        }
        _ => key.first().map_or(0, |only| u32::from(*only)),
    }
}

/// What a search of a node's keys has shown, so that a tree which outlasts an edit is searched once.
#[derive(Default)]
pub(super) struct Verdicts {
    pub repeats_a_key: LazyBool,
    pub has_repeated_key: LazyBool,
}

/// As once_cell's, in one byte and not eight: a large chart has a million nodes.
#[derive(Default)]
pub(super) struct LazyBool(AtomicU8);

impl LazyBool {
    pub fn get_or_init(&self, find: impl FnOnce() -> bool) -> bool {
        if let known @ 1.. = self.0.load(Ordering::Relaxed) {
            return known == 2;
        }
        let found = find();
        self.0.store(1 + u8::from(found), Ordering::Relaxed);
        found
    }
}

/// The positions of the keys in a list that its owner keeps. Each method is told the key at a position.
#[derive(Clone, Debug)]
pub struct KeyIndex(HashTable<u32>);

fn hash(key: &[u8]) -> u64 {
    FxBuildHasher.hash_one(key)
}

impl KeyIndex {
    /// Of equal keys, it finds the last.
    pub fn of<'a>(count: usize, key_at: impl Fn(usize) -> &'a Text) -> Self {
        let mut index = Self(HashTable::with_capacity(count));
        (0..count).for_each(|at| index.insert(at, &key_at));
        index
    }

    /// How many different keys there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn find<'a>(&self, key: &[u8], key_at: impl Fn(usize) -> &'a Text) -> Option<usize> {
        self.0.find(hash(key), |at| key_at(*at as usize).as_bytes() == key).map(|at| *at as usize)
    }

    /// Makes the key at this position lead there.
    pub fn insert<'a>(&mut self, position: usize, key_at: impl Fn(usize) -> &'a Text) {
        let (key, key_at) =
            (key_at(position).as_bytes(), |at: &u32| key_at(*at as usize).as_bytes());
        self.0
            .entry(hash(key), |at| key_at(at) == key, |at| hash(key_at(at)))
            .insert(narrow(position));
    }

    pub fn remove(&mut self, position: usize, key: &Text) {
        if let Ok(entry) = self.0.find_entry(hash(key.as_bytes()), |at| *at as usize == position) {
            entry.remove();
        }
    }
}
