//! The traces of a render's files, as one.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Branch, Trace};
use crate::text::{Origin, Site, ValuePath};

/// Dereferences to the trace of the whole render, which most experiments never look at.
#[derive(Debug, Default)]
pub struct Traces {
    files: Vec<Arc<Trace>>,
    whole: OnceLock<Trace>,
}

impl FromIterator<Arc<Trace>> for Traces {
    fn from_iter<I: IntoIterator<Item = Arc<Trace>>>(files: I) -> Self {
        Self { files: files.into_iter().collect(), whole: OnceLock::new() }
    }
}

impl Deref for Traces {
    type Target = Trace;

    fn deref(&self) -> &Trace {
        self.whole.get_or_init(|| Trace {
            reads: self.distinct(|it| &it.reads, |it| (place(&it.site), it.origin.id(), it.whole)),
            misses: self.distinct(|it| &it.misses, |it| (place(&it.site), &it.map, &it.key)),
            passed_over: self
                .distinct(|it| &it.passed_over, |it| (place(&it.site), Source::of(&it.origin))),
            branches: self.branches(),
            mishaps: self.distinct(|it| &it.mishaps, |it| (place(&it.site), &it.text)),
        })
    }
}

impl Traces {
    fn distinct<'a, T: Clone + 'a, Key: Eq + std::hash::Hash>(
        &'a self,
        list: impl Fn(&'a Trace) -> &'a Vec<T>,
        key: impl Fn(&'a T) -> Key,
    ) -> Vec<T> {
        let mut seen = FxHashSet::default();
        let all = self.files.iter().flat_map(|file| list(file));
        all.filter(|fact| seen.insert(key(fact))).cloned().collect()
    }

    fn branches(&self) -> Vec<Branch> {
        let (mut merged, mut positions) = (Vec::new(), FxHashMap::default());
        let mut seen = FxHashSet::default();
        for branch in self.files.iter().flat_map(|file| &file.branches) {
            let at = *positions.entry(place(&branch.site)).or_insert_with(|| {
                let (site, depends_on, comparisons) = (branch.site.clone(), vec![], vec![]);
                merged.push(Branch { site, depends_on, comparisons, ..*branch });
                merged.len() - 1
            });
            let new = branch.depends_on.iter().filter(|it| seen.insert((at, Source::of(it))));
            let first_new = merged[at].depends_on.len();
            merged[at].depends_on.extend(new.cloned());
            merged[at].entered |= branch.entered;
            merged[at].skipped |= branch.skipped;
            merged[at].add_comparisons(first_new, branch.comparisons.iter().cloned());
        }
        merged
    }
}

/// The source of a `tpl` may be a copy, so a site is known by where its source starts.
fn place(site: &Site) -> (usize, u32, u32) {
    let first = site.source.runs().first();
    let origin = first.map_or(0, |run| run.origin.root().id() + run.offset_of(0));
    (origin, crate::text::narrow(site.source.len()), site.range.start)
}

/// Each file has its own origin for a path that holds nothing.
#[derive(PartialEq, Eq, Hash)]
enum Source<'a> {
    Value(usize),
    Missing(&'a ValuePath),
}

impl<'a> Source<'a> {
    fn of(origin: &'a Origin) -> Self {
        origin.missing().map_or(Self::Value(origin.id()), Self::Missing)
    }
}
