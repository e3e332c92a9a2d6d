//! The demands that can be made of a field.
//!
//! As in Go, most fields count as unset when they are empty, and a demand on a value passes over
//! those. Nothing is demanded inside a map that is absent, and nothing of a stand-in, a random
//! value or a node that does not fit its schema.

use std::hash::Hash;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Field, Spot, is_made_up};
use crate::Syntax;
use crate::refusal::{Bound, Measure, Reason, Refusal};
use helmloupe_text::data::Entry;

impl<'a> Field<'a> {
    fn can_judge(self, spot: Spot<'_>) -> bool {
        !is_made_up(spot.node) && self.review.misfits.iter().all(|it| !it.value.is(spot.node))
    }

    fn add(self, spot: Spot<'a>, reason: Reason) {
        if [spot].into_iter().chain(self.cause).all(|it| self.can_judge(it)) {
            let (place, other) = (spot.place(), self.cause.map(Spot::place));
            let refusal = Refusal { place, other, reason, certainty: self.certainty };
            self.review.refusals.borrow_mut().push(refusal);
        }
    }

    /// A map with a misspelt key is likely to lack just that one.
    fn lacks(self, map: Spot<'a>, names: &[&str]) {
        let is_misfit = |it: &Entry| {
            let mut misfits = self.review.misfits.iter();
            is_made_up(&it.key)
                || misfits.any(|misfit| misfit.is_unknown() && misfit.key.is(&it.key))
        };
        if !map.node.entries().iter().any(is_misfit) {
            self.add(map, Reason::Lacks(names.iter().map(|it| (*it).into()).collect()));
        }
    }

    /// Refuses it as it stands, or for being absent.
    pub fn refuse(self, reason: Reason) {
        match (self.spot, self.holder) {
            (Some(spot), _) => self.add(spot, reason),
            (None, Some(holder)) => self.lacks(holder, &[self.name]),
            (None, None) => {}
        }
    }

    pub fn required(self) -> Self {
        if !self.is_set() {
            self.refuse(Reason::Empty);
        }
        self
    }

    /// It may be absent, but not empty.
    pub fn filled(self) -> Self {
        self.only_if(self.is_given()).required()
    }

    /// Each of the fields whose names spaces separate is required.
    pub fn needs(self, names: &'a str) -> Self {
        self.all(names).for_each(|field| _ = field.required());
        self
    }

    /// Refuses it for `reason` if it is set and `holds` is false.
    pub fn check(self, holds: bool, reason: impl FnOnce() -> Reason) -> Self {
        if !holds && self.is_set() {
            self.refuse(reason());
        }
        self
    }

    pub fn must(self, holds: bool, demand: &'static str) -> Self {
        self.check(holds, || Reason::Invalid(demand))
    }

    /// As [`must`](Self::must), for a demand that comes from another field.
    pub fn agrees(self, other: Self, holds: bool, demand: &'static str) -> Self {
        self.because(other).check(holds, || Reason::Conflict(demand));
        self
    }

    /// It may not be set, because of what `other` is.
    pub fn excluded_by(self, other: Self) {
        self.because(other).check(!other.is_set(), || Reason::Excluded);
    }

    pub fn is(self, syntax: Syntax) -> Self {
        let text = self.text();
        self.check(syntax.accepts(text), || match syntax.longest() {
            Some(most) if syntax.has_form(text) => {
                Reason::OutOfRange(Measure::Characters, Bound::AtMost(most as f64))
            }
            _ => Reason::Malformed(syntax),
        })
    }

    /// Spaces separate the allowed values.
    pub fn one_of(self, allowed: &str) -> Self {
        let allowed = || allowed.split_whitespace();
        let is_allowed = allowed().any(|it| it == self.text());
        self.check(is_allowed, || Reason::NotOneOf(allowed().map(String::from).collect()))
    }

    pub fn bounded(self, measure: Measure, amount: Option<f64>, bound: Bound) -> Self {
        if amount.is_some_and(|it| !bound.holds(it)) && self.is_given() {
            self.refuse(Reason::OutOfRange(measure, bound));
        }
        self
    }

    /// For a number or a quantity.
    pub fn at_least(self, least: i32) -> Self {
        self.bounded(Measure::Value, self.quantity(), Bound::AtLeast(least.into()))
    }

    pub fn within(self, range: RangeInclusive<i32>) -> Self {
        let most = Bound::AtMost((*range.end()).into());
        self.at_least(*range.start()).bounded(Measure::Value, self.quantity(), most)
    }

    pub fn port(self) -> Self {
        self.within(1..=65535)
    }

    /// A port's number or name.
    pub fn named_port(self) -> Self {
        if self.is_string() { self.is(Syntax::PortName) } else { self.port() }
    }

    pub fn longest(self, most: u32) -> Self {
        self.bounded(
            Measure::Characters,
            Some(self.text().len() as f64),
            Bound::AtMost(most.into()),
        )
    }

    pub fn most_items(self, most: u32) -> Self {
        self.bounded(Measure::Items, Some(self.count() as f64), Bound::AtMost(most.into()))
    }

    /// Of the fields whose names spaces separate.
    pub fn at_most_one(self, names: &'a str) -> Self {
        let mut given = self.all(names).filter(|it| it.is_given());
        if let Some((first, second)) = given.next().zip(given.next()) {
            second.because(first).refuse(Reason::Excluded);
        }
        self
    }

    pub fn at_least_one(self, names: &'a str) -> Self {
        if let Some(map) = self.get("").holder.filter(|_| !self.all(names).any(Self::is_set)) {
            self.lacks(map, &names.split_whitespace().collect::<Vec<_>>());
        }
        self
    }

    pub fn exactly_one(self, names: &'a str) -> Self {
        self.at_most_one(names).at_least_one(names)
    }

    /// No two items of this list may have the same text under `key`.
    pub fn unique(self, key: &'a str) -> Self {
        distinct(self.items().map(|item| item.get(key)));
        self
    }
}

/// Refuses each field whose key an earlier one has.
pub fn distinct_by<'a, K: Hash + Eq>(
    fields: impl Iterator<Item = (Field<'a>, K)>,
    reason: &Reason,
) {
    let mut seen = FxHashMap::default();
    for (field, key) in fields.filter(|(field, _)| field.is_set()) {
        if let Some(earlier) = seen.insert(key, field) {
            field.because(earlier).refuse(reason.clone());
        }
    }
}

pub fn distinct<'a>(fields: impl Iterator<Item = Field<'a>>) {
    distinct_by(fields.map(|field| (field, field.text())), &Reason::Duplicate);
}
