//! Pairing the members of two sequences, by one criterion after another.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Past this many pairs, what is left is not compared each with each.
const MOST_COMPARISONS: usize = 250_000;

pub struct Matching<'a, T> {
    pub before: &'a [T],
    pub after: &'a [T],
    forward: Vec<Option<usize>>,
    backward: Vec<Option<usize>>,
}

fn unpaired(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|at| partners[*at].is_none()).collect()
}

impl<'a, T> Matching<'a, T> {
    pub fn new(before: &'a [T], after: &'a [T]) -> Self {
        Self { before, after, forward: vec![None; before.len()], backward: vec![None; after.len()] }
    }

    /// Does nothing if either has a partner.
    pub fn pair(&mut self, old: usize, new: usize) {
        if self.forward[old].is_none() && self.backward[new].is_none() {
            (self.forward[old], self.backward[new]) = (Some(new), Some(old));
        }
    }

    /// Where a member of `after` was.
    pub fn source(&self, new: usize) -> Option<usize> {
        self.backward[new]
    }

    pub fn gone(&self) -> Vec<usize> {
        unpaired(&self.forward)
    }

    pub fn come(&self) -> Vec<usize> {
        unpaired(&self.backward)
    }

    /// Pairs those of equal keys, in their order.
    pub fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> Option<K>) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for old in self.gone() {
            if let Some(key) = key(&self.before[old]) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in self.come() {
            if let Some(old) =
                key(&self.after[new]).and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                self.pair(old, new);
            }
        }
    }

    /// Pairs those that have a score, the highest first. Both get to prepare for it once.
    pub fn by_score<P>(
        &mut self,
        prepare: impl Fn(&'a T) -> Option<P>,
        score: impl Fn(&P, &P) -> Option<f64>,
    ) {
        let (gone, come) = (self.gone(), self.come());
        if !(1..=MOST_COMPARISONS).contains(&(gone.len() * come.len())) {
            return;
        }
        let prepared = |all: &'a [T], left: Vec<usize>| -> Vec<_> {
            left.into_iter().filter_map(|at| Some((at, prepare(&all[at])?))).collect()
        };
        let come = prepared(self.after, come);
        let mut scores = Vec::new();
        for (old, one) in prepared(self.before, gone) {
            scores.extend(
                come.iter().filter_map(|(new, other)| Some((score(&one, other)?, old, *new))),
            );
        }
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        scores.into_iter().for_each(|(_, old, new)| self.pair(old, new));
    }

    /// Everything, in the order of `after`, with what is gone near where it was.
    pub fn pairs(&self) -> Vec<(Option<usize>, Option<usize>)> {
        let gone_from = |start: usize| {
            (start..self.before.len())
                .take_while(|old| self.forward[*old].is_none())
                .map(|old| (Some(old), None))
        };
        let mut pairs: Vec<_> = gone_from(0).collect();
        for (new, old) in self.backward.iter().enumerate() {
            pairs.push((*old, Some(new)));
            pairs.extend(old.iter().flat_map(|old| gone_from(old + 1)));
        }
        pairs
    }

    /// The fewest pairs that, taken out, leave the others in their order.
    pub fn moved(&self) -> Vec<(usize, usize)> {
        let pairs: Vec<_> = self
            .backward
            .iter()
            .enumerate()
            .filter_map(|(new, old)| Some(((*old)?, new)))
            .collect();
        // Patience sorting: `ends[n]` is the pair that ends the best rising run of n + 1 pairs.
        let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
        for (at, (old, _)) in pairs.iter().enumerate() {
            let length = ends.partition_point(|end| pairs[*end].0 < *old);
            previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
            match ends.get_mut(length) {
                Some(end) => *end = at,
                None => ends.push(at),
            }
        }
        let mut stays = vec![false; pairs.len()];
        std::iter::successors(ends.last().copied(), |at| previous[*at])
            .for_each(|at| stays[at] = true);
        pairs.into_iter().zip(stays).filter(|(_, stays)| !stays).map(|(pair, _)| pair).collect()
    }
}
