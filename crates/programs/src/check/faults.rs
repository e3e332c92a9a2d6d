//! The ways in which the checker, and a program's logic, report.

use std::mem::discriminant;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Checker, Setting, closest};
use crate::placeholder::may_be_replaced;
use crate::{Certainty, Fault, Outcome, Problem};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

pub fn is_invalid(fault: &Fault) -> bool {
    matches!(fault.problem, Problem::Invalid { .. })
}

pub fn are_alike(a: &Fault, b: &Fault) -> bool {
    match (&a.problem, &b.problem) {
        (Problem::Missing { needed: a, .. }, Problem::Missing { needed: b, .. }) => a == b,
        (a, b) => discriminant(a) == discriminant(b),
    }
}

impl Checker<'_> {
    /// Whether the table was made from the version that runs.
    pub fn is_covered(&self) -> bool {
        self.covered.zip(self.version).is_some_and(|(covered, version)| covered.covers(version))
    }

    pub(super) fn is_newer(&self) -> bool {
        let both = self.covered.zip(self.version);
        both.is_some_and(|(covered, version)| covered.is_before(version))
    }

    pub(super) fn is_older(&self) -> bool {
        let both = self.covered.zip(self.version);
        both.is_some_and(|(covered, version)| version.is_before(covered))
    }

    pub fn certainty(&self) -> Certainty {
        if self.is_covered() { Certainty::Certain } else { Certainty::Likely }
    }

    /// Whether the program will get other text than this.
    pub fn is_opaque(&self, node: &Node) -> bool {
        is_made_up(node) || node.as_str().is_some_and(may_be_replaced)
    }

    pub fn add(
        &mut self,
        range: Range<usize>,
        problem: Problem,
        outcome: Outcome,
        certainty: Certainty,
    ) {
        self.faults.push(Fault { range, problem, outcome, certainty });
    }

    fn report(&mut self, range: Range<usize>, problem: Problem) {
        self.add(range, problem, self.style.invalid, self.certainty());
    }

    /// Runs checks whose faults have another outcome than the config's.
    pub fn with_outcome(&mut self, outcome: Outcome, check: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.style.invalid, outcome);
        check(self);
        self.style.invalid = outer;
    }

    pub fn invalid(&mut self, setting: Setting<'_>, expected: impl Into<Text>) {
        if !self.is_opaque(setting.value) {
            let value = setting.value.as_scalar().map(|scalar| scalar.text.clone());
            let (name, expected) = (setting.key.text().clone(), expected.into());
            let problem = Problem::Invalid { setting: name, value, expected, meant: None };
            self.report(setting.value.range(), problem);
        }
    }

    pub fn expect(&mut self, setting: Setting<'_>, holds: bool, expected: impl Into<Text>) {
        if !holds {
            self.invalid(setting, expected);
        }
    }

    /// `needed` is the object of "needs".
    pub fn missing(&mut self, within: Setting<'_>, needed: impl Into<String>) {
        // What is missing may be among the keys that are filled in later.
        if within.entries().any(|it| self.is_opaque(it.key)) || self.is_opaque(within.value) {
            return;
        }
        let place = within.entries().next().map_or(within.value, |first| first.key);
        let place = if place.range().is_empty() { within.key } else { place };
        let problem = Problem::Missing { within: within.key.text().clone(), needed: needed.into() };
        self.report(place.range(), problem);
    }

    /// One of `keys` must be set.
    pub fn needs_one(&mut self, within: Setting<'_>, keys: &[&str]) {
        if !keys.iter().any(|key| within.has(key)) {
            self.missing(within, format!("`{}`", keys.join("` or `")));
        }
    }

    pub fn conflict(&mut self, at: &Node, why: impl Into<Text>) {
        if !is_made_up(at) {
            self.report(at.range(), Problem::Conflict { why: why.into() });
        }
    }

    /// At most one of `keys` may be set.
    pub fn exclusive(&mut self, within: Setting<'_>, keys: &[&str]) {
        let mut set = keys.iter().filter_map(|key| within.get(key));
        if let (Some(one), Some(other)) = (set.next(), set.next()) {
            let why = text!["`", one.key.text(), "` and `", other.key.text(), "` are both set"];
            self.conflict(other.key, why);
        }
    }

    pub fn unique<'n>(&mut self, noun: &'static str, names: impl IntoIterator<Item = &'n Node>) {
        let mut seen = FxHashMap::default();
        for node in names.into_iter().filter(|it| !it.text().is_empty() && !is_made_up(it)) {
            match seen.get(node.text().as_bytes()).cloned() {
                Some(first) => {
                    self.report(
                        node.range(),
                        Problem::Repeated { noun, name: node.text().clone(), first },
                    );
                }
                None => drop(seen.insert(node.text().as_bytes(), node.range())),
            }
        }
    }

    /// Each of `uses` must be among `defined`.
    pub fn defined<'n>(
        &mut self,
        noun: &'static str,
        uses: impl IntoIterator<Item = &'n Node>,
        defined: &[&Node],
    ) {
        if defined.iter().any(|it| self.is_opaque(it)) {
            return;
        }
        let names: FxHashMap<_, _> =
            defined.iter().filter_map(|it| Some((it.as_str()?, it))).collect();
        for (count, node) in uses
            .into_iter()
            .filter(|it| {
                it.as_str().is_some_and(|name| !name.is_empty() && !names.contains_key(name))
            })
            .enumerate()
        {
            if !self.is_opaque(node) {
                let known = defined.iter().filter_map(|it| it.as_str());
                let meant = (count < 20).then(|| closest(&node.text().to_str(), known)).flatten();
                let meant = meant.map(|name| names[name].text().clone());
                self.report(
                    node.range(),
                    Problem::Undefined { noun, name: node.text().clone(), meant },
                );
            }
        }
    }

    /// Where a part of a scalar's text is spelt: the whole scalar, if escapes or folding hide it.
    pub fn place_of(&self, node: &Node, part: Range<usize>) -> Range<usize> {
        let (text, whole) = (node.text(), node.range());
        let line = text.line_around(part.start.min(text.len()));
        let spelling = self.source.as_bytes().get(whole.clone()).map(String::from_utf8_lossy);
        let wanted =
            text.as_str().and_then(|text| text.get(line.clone())).filter(|it| !it.is_empty());
        match spelling.zip(wanted).and_then(|(spelling, line)| spelling.find(line)) {
            Some(at) => {
                let start = whole.start + at + part.start.min(line.end - 1) - line.start;
                start..(start + part.len().max(1)).min(whole.start + at + line.len())
            }
            None => whole,
        }
    }

    /// A fault at `part` of a value that is written in a language of its own.
    pub fn expression(
        &mut self,
        language: &'static str,
        setting: Setting<'_>,
        part: Range<usize>,
        why: impl Into<Text>,
    ) {
        if !is_made_up(setting.value) {
            let name = setting.key.text().clone();
            let problem = Problem::Expression { language, setting: name, why: why.into() };
            self.report(self.place_of(setting.value, part), problem);
        }
    }
}

pub fn is_made_up(node: &Node) -> bool {
    node.text().is_unstable() || node.text().has_stand_in()
}
