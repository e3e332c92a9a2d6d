//! What a traced render did with the values.
//!
//! Every origin here is the root of a history: a value as it was supplied ([`Origin::value`]), or
//! a path that holds nothing ([`Origin::missing`]). [`Origin::path`] gives the path of either.

mod combined;
mod rebased;
mod recorder;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

pub use self::combined::Traces;
pub(super) use self::recorder::{BlockShape, Recorder};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Site, Text, ValuePath};

/// Each list is in the order of first occurrence, without repeats.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub reads: Vec<Read>,
    pub misses: Vec<Miss>,
    pub passed_over: Vec<PassedOver>,
    pub branches: Vec<Branch>,
    pub mishaps: Vec<Mishap>,
    used: OnceLock<Arc<[(ValuePath, bool)]>>,
}

impl Trace {
    /// The paths that were fetched, passed over or looked into, or that decided a branch, each
    /// with whether all inside it was used too.
    fn used(&self) -> &[(ValuePath, bool)] {
        self.used.get_or_init(|| {
            let reads = self.reads.iter().map(|read| (&read.origin, read.whole));
            let deciders = self.branches.iter().flat_map(|branch| &branch.depends_on);
            let losers = self.passed_over.iter().map(|passed| &passed.origin);
            let origins = reads.chain(deciders.chain(losers).map(|origin| (origin, false)));
            let paths = origins.filter_map(|(origin, whole)| Some((origin.path()?, whole)));
            let paths = paths.chain(self.misses.iter().map(|miss| (&miss.map, false)));
            FxHashSet::from_iter(paths).into_iter().map(|(it, whole)| (it.clone(), whole)).collect()
        })
    }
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

/// A text that a template took for something else than it says, without an error.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub site: Site,
    pub text: Text,
    pub kind: MishapKind,
}

#[derive(Clone, Debug)]
pub enum MishapKind {
    /// `fromYaml` or one of its kin gave `error` as its result. `at` is the byte at fault, unless
    /// the text parses and is only of the wrong shape.
    Undecoded { error: Text, at: Option<usize> },
    /// The text `false` made an `if` run its body, whose `{{ end }}` starts at `end`.
    TakenForTrue { end: u32 },
}

/// An `if`, `else if`, `with` or `range` that was reached.
#[derive(Clone, Debug)]
pub struct Branch {
    pub keyword: &'static str,
    /// The opening action.
    pub site: Site,
    /// Where in the site's source its `{{ end }}` starts, which a chain of `else if` shares.
    pub end: u32,
    pub has_else: bool,
    /// Its body ran at least once.
    pub entered: bool,
    /// Its body was skipped at least once, for the `else` if it has one.
    pub skipped: bool,
    /// The values and the missing paths that decided it.
    pub depends_on: Vec<Origin>,
    pub comparisons: Vec<Comparison>,
}

impl Branch {
    /// Keeps the comparisons of those values that came to decide it from `first_new` on.
    fn add_comparisons(&mut self, first_new: usize, all: impl Iterator<Item = Comparison>) {
        let new = &self.depends_on[first_new..];
        self.comparisons.extend(all.filter(|comparison| new.contains(&comparison.origin)));
    }
}

/// A value that `eq`, `ne` or `has` compared with a constant, inside a condition.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub origin: Origin,
    pub constant: Node,
}
