//! Building the trace of one file as it runs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Branch, Comparison, Mishap, MishapKind, Miss, PassedOver, Read, Trace};
use crate::Value;
use helmloupe_text::data::Node;
use helmloupe_text::{Event, Origin, Role, Site, Text};

/// Where the evaluator is. Cheaper than a [`Site`], and enough to tell two apart.
#[derive(Clone, Default)]
pub struct Place {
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
        (self.source.id(), self.start)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Fact {
    Read { whole: bool },
    Miss,
    PassedOver,
}

/// Builds a [`Trace`].
#[derive(Default)]
pub struct Recorder {
    pub trace: Trace,
    pub place: Place,
    known: FxHashSet<(Fact, PlaceKey, usize)>,
    /// Each one's position in the trace, and the ids of what has decided it.
    branches: FxHashMap<PlaceKey, (usize, FxHashSet<usize>)>,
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

impl Condition {
    /// The result, or a string among the operands of an `and`, if it spells `false`.
    fn false_text(&self, result: &Value) -> Option<Text> {
        let is_false = |bytes: &[u8]| bytes.trim_ascii().eq_ignore_ascii_case(b"false");
        let operand = |origin: &Origin| {
            let value = origin.value().filter(|it| it.role == Role::String)?;
            is_false(value.typed.as_bytes())
                .then(|| Text::with_origin(value.typed.as_bytes(), Some(origin.clone())))
        };
        let result = result.as_text().filter(|text| is_false(text.as_bytes()));
        result.map(Text::trim).or_else(|| self.operands.iter().find_map(operand))
    }
}

impl Recorder {
    fn is_new(&mut self, fact: Fact, origin: &Origin) -> bool {
        self.known.insert((fact, self.place.key(), origin.id()))
    }

    /// Gives the trace, and keeps the room in its tables for the next file.
    pub fn finish(&mut self) -> Trace {
        let Self { trace, place, known, branches, missing, conditions } = self;
        // Clearing takes as long as a table is large, and one file may have made it huge.
        const LARGEST: usize = 1 << 10;
        known.clear();
        known.shrink_to(LARGEST);
        branches.clear();
        branches.shrink_to(LARGEST);
        missing.clear();
        missing.shrink_to(LARGEST);
        conditions.clear();
        *place = Place::default();
        std::mem::take(trace)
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

    pub fn mishap(&mut self, text: Text, kind: MishapKind) {
        /// Each keeps a text alive, and a loop can make any number of them.
        const MOST: usize = 32;
        let (site, known) = (self.place.site(), &mut self.trace.mishaps);
        let is_known = |it: &Mishap| it.site.range == site.range && it.text == text;
        if known.len() < MOST && !known.iter().any(is_known) {
            known.push(Mishap { site, text, kind });
        }
    }

    pub fn begin_condition(&mut self) {
        self.conditions.push(Condition::default());
    }

    pub fn is_in_condition(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// How much the innermost condition has noted, if one is being evaluated.
    pub fn open_condition(&self) -> Option<usize> {
        self.conditions.last().map(|it| it.operands.len() + it.comparisons.len())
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
    pub fn end_condition(&mut self, block: BlockShape, value: Option<&Value>) {
        let Some((condition, value)) = self.conditions.pop().zip(value) else { return };
        let entered = value.is_true();
        if entered && let Some(text) = condition.false_text(value) {
            self.mishap(text, MishapKind::TakenForTrue { end: block.end });
        }
        let (place, branches) = (&self.place, &mut self.trace.branches);
        let (at, deciders) = self.branches.entry(place.key()).or_insert_with(|| {
            branches.push(Branch {
                keyword: block.keyword,
                site: place.site(),
                end: block.end,
                has_else: block.has_else,
                entered: false,
                skipped: false,
                depends_on: Vec::new(),
                comparisons: Vec::new(),
            });
            (branches.len() - 1, FxHashSet::default())
        });
        let branch = &mut branches[*at];
        let first_new = branch.depends_on.len();
        for origin in value.origins().chain(&condition.operands) {
            for input in std::iter::once(origin).chain(origin.passed_over()) {
                input.each_source(&mut |source| {
                    if !deciders.contains(&source.id()) && source.path().is_some() {
                        deciders.insert(source.id());
                        branch.depends_on.push(source.clone());
                    }
                });
            }
        }
        branch.entered |= entered;
        branch.skipped |= !entered;
        branch.add_comparisons(first_new, condition.comparisons.into_iter());
    }
}

/// What a [`Branch`] keeps of its block.
#[derive(Clone, Copy)]
pub struct BlockShape {
    pub keyword: &'static str,
    pub end: u32,
    pub has_else: bool,
}
