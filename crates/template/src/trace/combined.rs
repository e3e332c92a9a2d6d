//! The traces of a render's files, as one.

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Branch, Mishap, Miss, PassedOver, Read, Trace};
use helmloupe_text::{Origin, Site, ValuePath};

/// The trace of a whole render. Each list is put together when it is first asked for.
#[derive(Debug, Default)]
pub struct Traces {
    files: Vec<Arc<Trace>>,
    reads: OnceLock<Vec<Read>>,
    misses: OnceLock<Vec<Miss>>,
    passed_over: OnceLock<Vec<PassedOver>>,
    branches: OnceLock<Vec<Branch>>,
    mishaps: OnceLock<Vec<Mishap>>,
}

impl FromIterator<Arc<Trace>> for Traces {
    fn from_iter<I: IntoIterator<Item = Arc<Trace>>>(files: I) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }
}

impl Traces {
    /// One for each file. A fact of a template that several call is in each.
    pub fn files(&self) -> impl Iterator<Item = &Trace> {
        self.files.iter().map(Arc::as_ref)
    }

    /// The [used paths](Trace::used) of each file in turn.
    pub fn used(&self) -> impl Iterator<Item = &(ValuePath, bool)> {
        self.files.iter().flat_map(|file| file.used())
    }

    pub fn reads(&self) -> &[Read] {
        self.reads.get_or_init(|| self.reads_where(|_| true).cloned().collect())
    }

    /// Some of [`reads`](Self::reads), without the cost of putting it all together.
    pub fn reads_where(&self, wanted: impl Fn(&Read) -> bool) -> impl Iterator<Item = &Read> {
        let all = self.files().flat_map(|it| &it.reads).filter(move |it| wanted(it));
        distinct(all, |it| (place(&it.site), it.origin.id(), it.whole))
    }

    pub fn misses(&self) -> &[Miss] {
        self.misses.get_or_init(|| {
            let all = self.files().flat_map(|it| &it.misses);
            distinct(all, |it| (place(&it.site), &it.map, &it.key)).cloned().collect()
        })
    }

    pub fn passed_over(&self) -> &[PassedOver] {
        self.passed_over.get_or_init(|| self.passed_over_where(|_| true).cloned().collect())
    }

    /// Some of [`passed_over`](Self::passed_over), likewise.
    pub fn passed_over_where(
        &self,
        wanted: impl Fn(&PassedOver) -> bool,
    ) -> impl Iterator<Item = &PassedOver> {
        let all = self.files().flat_map(|it| &it.passed_over).filter(move |it| wanted(it));
        distinct(all, |it| (place(&it.site), Source::of(&it.origin)))
    }

    pub fn branches(&self) -> &[Branch] {
        self.branches.get_or_init(|| self.merged_branches())
    }

    /// The opening actions of the [branches](Self::branches) that a value decided.
    pub fn decided_by(&self, path: &ValuePath) -> Vec<&Site> {
        let files = self.files.iter().filter(|file| file.used().iter().any(|(it, _)| it == path));
        let is_decided = |it: &&Branch| it.depends_on.iter().any(|it| it.path() == Some(path));
        let sites = files.flat_map(|file| &file.branches).filter(is_decided).map(|it| &it.site);
        distinct(sites, place).collect()
    }

    pub fn mishaps(&self) -> &[Mishap] {
        self.mishaps.get_or_init(|| {
            let all = self.files().flat_map(|it| &it.mishaps);
            distinct(all, |it| (place(&it.site), &it.text)).cloned().collect()
        })
    }

    fn merged_branches(&self) -> Vec<Branch> {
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

fn distinct<T: Copy, Key: Eq + Hash>(
    facts: impl Iterator<Item = T>,
    key: impl Fn(T) -> Key,
) -> impl Iterator<Item = T> {
    let mut seen = FxHashSet::default();
    facts.filter(move |fact| seen.insert(key(*fact)))
}

/// The source of a `tpl` may be a copy, so a site is known by where its source starts.
fn place(site: &Site) -> (usize, u32, u32) {
    let first = site.source.runs().first();
    let origin = first.map_or(0, |run| run.origin.root().id() + run.offset_of(0));
    (origin, helmloupe_text::narrow(site.source.len()), site.range.start)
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
