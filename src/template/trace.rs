//! What a traced render did with the values.
//!
//! Every origin here is the root of a history: a value as it was supplied ([`Origin::value`]), or
//! a path that holds nothing ([`Origin::missing`]). [`Origin::path`] gives the path of either.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Value;
use crate::data::Node;
use crate::text::{Event, Origin, Site, Text, ValuePath};

/// Each list is in the order of first occurrence, without repeats.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub reads: Vec<Read>,
    pub misses: Vec<Miss>,
    pub passed_over: Vec<PassedOver>,
    pub branches: Vec<Branch>,
}

/// A value that a template fetched. The maps on the way to it are not listed.
#[derive(Clone, Debug)]
pub struct Read {
    pub origin: Origin,
    pub site: Site,
    /// Everything inside this list or map was used too, as by `toYaml`.
    pub whole: bool,
}

/// A lookup in a map of the values that found nothing.
#[derive(Clone, Debug)]
pub struct Miss {
    pub map: ValuePath,
    pub key: Text,
    pub site: Site,
}

/// A value that was there to be used, or was looked for, and something else was taken.
#[derive(Clone, Debug)]
pub struct PassedOver {
    /// `default`, `coalesce`, `or`, `dig`, `merge`, `mergeOverwrite`, `with` or `if`.
    pub function: &'static str,
    pub origin: Origin,
    /// What was taken instead, the first time. `with` and `if` take nothing.
    pub stand_in: Option<Node>,
    pub site: Site,
}

/// An `if`, `else if`, `with` or `range` that was reached.
#[derive(Clone, Debug)]
pub struct Branch {
    pub keyword: &'static str,
    /// The opening action.
    pub site: Site,
    /// Its body ran at least once.
    pub entered: bool,
    /// Its body was skipped at least once, for the `else` if it has one.
    pub skipped: bool,
    /// The values and the missing paths that decided it.
    pub depends_on: Vec<Origin>,
    pub comparisons: Vec<Comparison>,
}

/// A value that `eq`, `ne` or `has` compared with a constant, inside a condition.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub origin: Origin,
    pub constant: Node,
}

/// Where the evaluator is. Cheaper than a [`Site`], and enough to tell two apart.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub source: Text,
    pub start: u32,
    pub end: u32,
}

type PlaceKey = (usize, u32);

impl Place {
    pub fn site(&self) -> Site {
        Site { source: self.source.clone(), range: self.start..self.end }
    }

    /// The trace keeps each source that it names alive, so no address is used twice.
    fn key(&self) -> PlaceKey {
        (self.source.as_bytes().as_ptr() as usize, self.start)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Fact {
    Read { whole: bool },
    Miss,
    PassedOver,
    Decided,
}

/// Builds a [`Trace`].
#[derive(Default)]
pub(super) struct Recorder {
    pub trace: Trace,
    pub place: Place,
    known: FxHashSet<(Fact, PlaceKey, usize)>,
    branches: FxHashMap<PlaceKey, usize>,
    /// One origin for each path that holds nothing, by the origin of its map and its key.
    missing: FxHashMap<usize, (Origin, FxHashMap<Text, Origin>)>,
    /// For each condition being evaluated, innermost last.
    conditions: Vec<Condition>,
}

/// What went into a condition but does not show in the origin of its value.
#[derive(Default)]
struct Condition {
    /// The arguments of `and` and `or` that did not become their result.
    operands: Vec<Origin>,
    comparisons: Vec<Comparison>,
}

impl Recorder {
    fn is_new(&mut self, fact: Fact, origin: &Origin) -> bool {
        self.known.insert((fact, self.place.key(), origin.id()))
    }

    /// Moves to another template, and returns the place to come back to.
    pub fn enter(&mut self, source: &Text) -> Place {
        std::mem::replace(&mut self.place, Place { source: source.clone(), start: 0, end: 0 })
    }

    pub fn read(&mut self, origin: &Origin, whole: bool) {
        let origin = origin.root();
        if origin.carries_value() && self.is_new(Fact::Read { whole }, origin) {
            self.trace.reads.push(Read { origin: origin.clone(), site: self.place.site(), whole });
        }
    }

    /// Records that `map` has no `key`, and returns the origin of that nothing.
    pub fn miss(&mut self, map: &Origin, key: &Text) -> Option<Origin> {
        let map = map.root();
        let path = map.path()?;
        let (_, keys) =
            self.missing.entry(map.id()).or_insert_with(|| (map.clone(), FxHashMap::default()));
        let origin = keys
            .entry(key.clone())
            .or_insert_with(|| Origin::new(Event::Missing(path.key(&key.to_str()))))
            .clone();
        if self.is_new(Fact::Miss, &origin) {
            let miss = Miss { map: path.clone(), key: key.clone(), site: self.place.site() };
            self.trace.misses.push(miss);
        }
        Some(origin)
    }

    pub fn pass_over(
        &mut self,
        function: &'static str,
        origin: &Origin,
        stand_in: impl FnOnce() -> Option<Node>,
    ) {
        let origin = origin.root();
        if origin.path().is_some() && self.is_new(Fact::PassedOver, origin) {
            let (origin, site) = (origin.clone(), self.place.site());
            self.trace.passed_over.push(PassedOver {
                function,
                origin,
                stand_in: stand_in(),
                site,
            });
        }
    }

    pub fn begin_condition(&mut self) {
        self.conditions.push(Condition::default());
    }

    pub fn is_in_condition(&self) -> bool {
        !self.conditions.is_empty()
    }

    pub fn also_deciding<'a>(&mut self, operands: impl Iterator<Item = &'a Origin>) {
        if let Some(condition) = self.conditions.last_mut() {
            condition.operands.extend(operands.cloned());
        }
    }

    pub fn compared(&mut self, comparison: Comparison) {
        if let Some(condition) = self.conditions.last_mut() {
            condition.comparisons.push(comparison);
        }
    }

    /// Ends the condition of the block at the current place, whose value is `None` if it failed.
    pub fn end_condition(&mut self, keyword: &'static str, value: Option<&Value>) {
        let Some((mut condition, value)) = self.conditions.pop().zip(value) else { return };
        let entered = value.is_true();
        let (place, branches) = (&self.place, &mut self.trace.branches);
        let at = *self.branches.entry(place.key()).or_insert_with(|| {
            branches.push(Branch {
                keyword,
                site: place.site(),
                entered: false,
                skipped: false,
                depends_on: Vec::new(),
                comparisons: Vec::new(),
            });
            branches.len() - 1
        });
        let first_new = self.trace.branches[at].depends_on.len();
        for origin in value.origins().chain(&condition.operands) {
            for input in std::iter::once(origin).chain(origin.passed_over()) {
                input.each_source(&mut |source| {
                    if source.path().is_some() && self.is_new(Fact::Decided, source) {
                        self.trace.branches[at].depends_on.push(source.clone());
                    }
                });
            }
        }
        let branch = &mut self.trace.branches[at];
        branch.entered |= entered;
        branch.skipped |= !entered;
        let new = &branch.depends_on[first_new..];
        branch
            .comparisons
            .extend(condition.comparisons.drain(..).filter(|c| new.contains(&c.origin)));
    }
}
