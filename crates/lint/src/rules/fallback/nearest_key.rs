//! The real key that a user most likely meant.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::unread::Unread;
use crate::edits::names::folded;
use crate::finding::Sameness;
use helmloupe_analysis::{Naming, Namings};
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::Rendered;
use helmloupe_text::{Segment, Span, ValuePath};

/// How a key differs from the real one, from the surest difference to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// A subchart's own name, where it has an alias.
    Alias,
    /// Capitals, `-` and `_`.
    Case,
    Spelling,
    /// The same keys, with a level or two added or lost.
    Nesting,
    /// The same stem: `replicas` and `replicaCount`.
    Wording,
    /// The same keys but one.
    Parent,
}

/// A key that is read in dozens of places is explained by a few.
const MOST_READERS: usize = 4;

/// How many of a map's keys are compared with one that is unused, on each side of it in each order.
const NEIGHBOURS: usize = 80;

pub struct Nearest {
    pub path: ValuePath,
    /// The part of the user's path that it stands for.
    pub given: ValuePath,
    pub difference: Difference,
    /// `None` if it is another key, or one of several. One letter makes `enableMtls` of `enableTls`.
    pub sameness: Option<Sameness>,
    /// Where templates read it.
    pub readers: Vec<Span>,
}

/// The paths that the templates read or look for, and where.
pub struct RealKeys {
    all: Vec<RealKey>,
    /// Positions in `all`.
    by_parent: FxHashMap<ValuePath, Siblings>,
    by_name: FxHashMap<String, Vec<usize>>,
}

/// The keys of one map, as positions in `all`.
#[derive(Default)]
struct Siblings {
    /// In the order of their names.
    forwards: Vec<usize>,
    /// In that of their names read from the end.
    backwards: Vec<usize>,
}

struct RealKey {
    path: ValuePath,
    /// Folded.
    name: String,
    letters: Letters,
    readers: Vec<Span>,
}

/// A bit for each byte that a folded key holds.
#[derive(Clone, Copy)]
struct Letters(u128);

impl Letters {
    fn of(name: &str) -> Self {
        Self(name.bytes().fold(0, |all, byte| all | 1 << byte.min(127)))
    }

    /// A quick test that spares most pairs [`likeness`]. In each kind of difference, one of the two has at
    /// most two characters that the other lacks.
    fn may_be_like(self, other: Self) -> bool {
        let without_one = |bits: u128| bits & bits.wrapping_sub(1);
        [self.0 & !other.0, other.0 & !self.0]
            .into_iter()
            .any(|it| without_one(without_one(it)) == 0)
    }
}

/// Tells the siblings and the namesakes of some keys from the thousands of others that a chart reads.
struct Wanted<'a> {
    maps: FxHashSet<&'a ValuePath>,
    /// Folded.
    names: FxHashSet<String>,
    /// What [`innermost`](Self::innermost) gave. Most paths are read in many places.
    known: FxHashMap<ValuePath, Option<ValuePath>>,
}

impl<'a> Wanted<'a> {
    fn near(unread: &'a [Unread]) -> Self {
        let maps = unread.iter().filter_map(|it| it.key.path.parent()).collect();
        let parts = unread.iter().flat_map(|it| named_parts(&it.key.path, it.path()));
        let names = FxHashSet::from_iter(parts.filter_map(|it| words(it).into_iter().next()));
        Self { maps, names, known: FxHashMap::default() }
    }

    /// Those that may lead to a wanted key, told without putting their paths together.
    fn among<'n>(&mut self, namings: &'n Namings<'n>) -> Vec<&'n Naming<'n>> {
        let of_maps: FxHashSet<_> = self.maps.iter().filter_map(|it| it.keys().next()).collect();
        let is_telling = |key: &str| of_maps.contains(key) || self.names.contains(&folded(key));
        let mut has_key = vec![false; namings.all.len()];
        for (_, positions) in namings.by_key.iter().filter(|(key, _)| is_telling(key)) {
            positions.iter().for_each(|at| has_key[*at] = true);
        }
        let mut is_near = |start| self.maps.contains(start) || self.innermost(start).is_some();
        let all = namings.all.iter().zip(has_key);
        all.filter(|(it, has_key)| *has_key || is_near(it.chart.prefix())).map(|it| it.0).collect()
    }

    /// The path itself, or else the nearest one around it that is wanted.
    fn innermost(&mut self, path: &ValuePath) -> Option<ValuePath> {
        let map = path.parent()?;
        if let Some(known) = self.known.get(path) {
            return known.clone();
        }
        let is_wanted = self.maps.contains(map)
            || own_name(path).is_some_and(|name| self.names.contains(&folded(name)));
        let found = if is_wanted { Some(path.clone()) } else { self.innermost(map) };
        self.known.insert(path.clone(), found.clone());
        found
    }
}

/// The keys from `leaf` outwards to `key`.
fn named_parts<'a>(key: &ValuePath, leaf: &'a ValuePath) -> impl Iterator<Item = &'a ValuePath> {
    leaf.ancestors().filter(|part| part.starts_with(key) && own_name(part).is_some())
}

impl RealKeys {
    /// Those that may be [nearest](Self::nearest) to one of `unread`.
    pub fn near_to(unread: &[Unread], rendered: &Rendered, namings: &Namings<'_>) -> Self {
        let mut wanted = Wanted::near(unread);
        let named = wanted.among(namings);
        let mut keys: IndexMap<_, Vec<Span>, FxBuildHasher> = IndexMap::default();
        let mut add = |path: &ValuePath, span: &dyn Fn() -> Option<Span>| {
            let mut next = wanted.innermost(path);
            while let Some(step) = next {
                let readers = keys.entry(step.clone()).or_default();
                if readers.len() == MOST_READERS {
                    break;
                }
                let is_new = |span: &Span| {
                    readers.iter().all(|known| {
                        known.file.name() != span.file.name()
                            || known.range().start != span.range().start
                    })
                };
                let new = span().filter(is_new);
                readers.extend(new);
                next = step.parent().and_then(|it| wanted.innermost(it));
            }
        };
        for miss in rendered.trace.misses() {
            add(&miss.map.key(&miss.key.to_str()), &|| miss.site.span());
        }
        for read in rendered.trace.files().flat_map(|it| &it.reads) {
            read.origin.path().into_iter().for_each(|path| add(path, &|| read.site.span()));
        }
        for naming in named {
            naming.path().into_iter().for_each(|path| add(path, &|| Some(naming.span())));
        }
        rendered.dependencies.switches.iter().for_each(|path| add(path, &|| None));
        let named = |(path, readers)| {
            let name = folded(own_name(&path)?);
            Some(RealKey { letters: Letters::of(&name), name, path, readers })
        };
        let all: Vec<_> = keys.into_iter().filter_map(named).collect();
        let mut real = Self { all, by_parent: FxHashMap::default(), by_name: FxHashMap::default() };
        for (at, RealKey { path, name, .. }) in real.all.iter().enumerate() {
            let siblings = real.by_parent.entry(path.parent().cloned().unwrap_or_default());
            siblings.or_default().forwards.push(at);
            real.by_name.entry(name.clone()).or_default().push(at);
        }
        let large = real.by_parent.values_mut().filter(|it| it.forwards.len() > 4 * NEIGHBOURS);
        for Siblings { forwards, backwards } in large {
            let name = |at: &usize| real.all[*at].name.as_str();
            forwards.sort_by_key(name);
            backwards.clone_from(forwards);
            backwards.sort_by(|a, b| name(a).bytes().rev().cmp(name(b).bytes().rev()));
        }
        real
    }

    /// All the keys of a map, or in a very large one those that begin or end most like `name`.
    fn near(&self, map: &ValuePath, name: &str) -> Vec<usize> {
        let Some(Siblings { forwards, backwards }) = self.by_parent.get(map) else {
            return Vec::new();
        };
        if backwards.is_empty() {
            return forwards.clone();
        }
        let around = |all: &[usize], is_before: &dyn Fn(&str) -> bool| {
            let at = all.partition_point(|at| is_before(&self.all[*at].name));
            all[at.saturating_sub(NEIGHBOURS)..all.len().min(at + NEIGHBOURS)].to_vec()
        };
        let ends_before = |other: &str| other.bytes().rev().lt(name.bytes().rev());
        [around(forwards, &|other| other < name), around(backwards, &ends_before)].concat()
    }

    /// `key` is the outermost part of `leaf` that nothing reads.
    pub fn nearest(&self, chart: &Chart, key: &ValuePath, leaf: &ValuePath) -> Option<Nearest> {
        if let [path, others @ ..] = &aliases_of(chart, key)[..] {
            return Some(Nearest {
                path: path.clone(),
                sameness: others.is_empty().then_some(Sameness::Path),
                given: key.clone(),
                difference: Difference::Alias,
                readers: Vec::new(),
            });
        }
        let name = folded(own_name(key)?);
        let letters = Letters::of(&name);
        let parts: Vec<_> = named_parts(key, leaf).map(|part| (part, words(part))).collect();
        // Nothing is nearer than a key that differs only in capitals and separators.
        let mut siblings = self.by_name.get(&name).cloned().unwrap_or_default();
        siblings
            .retain(|at| self.all[*at].path.parent() == key.parent() && self.all[*at].path != *key);
        if siblings.is_empty() {
            siblings = self.near(key.parent()?, &name);
        }
        let siblings = siblings.iter().filter(|at| letters.may_be_like(self.all[**at].letters));
        let namesakes = parts.iter().filter_map(|(_, given)| self.by_name.get(&given[0])).flatten();
        let mut candidates = Vec::from_iter(siblings.chain(namesakes));
        candidates.sort_unstable();
        let others = candidates.into_iter().map(|at| &self.all[*at]);
        let others = others.filter(|it| !leaf.starts_with(&it.path) && !it.path.starts_with(key));
        let scored = others.filter_map(|RealKey { path, name: real, readers, .. }| {
            let sibling = (path.parent() == key.parent()).then(|| likeness(&name, real)).flatten();
            let alike = parts.iter().filter(|(_, given)| given[0] == *real);
            let elsewhere =
                alike.filter_map(|(part, given)| Some((moved(given, &words(path))?, *part)));
            let (score, given) =
                sibling.map(|score| (score, key)).into_iter().chain(elsewhere).next()?;
            Some(((score, given.ancestors().count()), given, path, readers))
        });
        let scored = Vec::from_iter(scored);
        let &(((difference, _), _), given, path, readers) = scored.iter().min_by_key(|it| it.0)?;
        let mut alike = scored.iter().filter(|(_, given, path, _)| are_spelt_alike(given, path));
        let sameness = match difference {
            _ if given == key && are_spelt_alike(given, path) => {
                alike.all(|it| it.2 == path).then_some(Sameness::Path)
            }
            Difference::Nesting => scored.iter().all(|it| it.2 == path).then_some(Sameness::Name),
            _ => None,
        };
        let (path, given, readers) = (path.clone(), given.clone(), readers.clone());
        Some(Nearest { path, given, difference, sameness, readers })
    }
}

/// Whether two paths differ only in capitals, in `-` and `_`, or in dots that stand for nesting.
fn are_spelt_alike(given: &ValuePath, real: &ValuePath) -> bool {
    let is_renamed = given.parent() == real.parent()
        && own_name(given).map(folded) == own_name(real).map(folded);
    is_renamed || words(given) == words(real)
}

fn aliases_of(top: &Chart, key: &ValuePath) -> Vec<ValuePath> {
    let is_it = |chart: &&Chart| {
        chart.prefix().parent() == key.parent()
            && chart.prefix() != key
            && own_name(key) == Some(chart.metadata().name.as_str())
    };
    top.all().into_iter().filter(is_it).map(|chart| chart.prefix().clone()).collect()
}

pub fn own_name(path: &ValuePath) -> Option<&str> {
    match path.last()? {
        Segment::Key(key) => Some(key),
        Segment::Index(_) => None,
    }
}

/// The keys of a path, innermost first. `"image.tag": 1` in a values file is meant as two.
fn words(path: &ValuePath) -> Vec<String> {
    path.keys().flat_map(|key| key.rsplit('.')).map(folded).collect()
}

/// How many letters are wrong, if one key is a misspelling of another. Capitals count for none.
pub fn slips(given: &str, real: &str) -> Option<usize> {
    let may_be = given != real && given.len().abs_diff(real.len()) <= 2;
    let (given, real) = may_be.then(|| (folded(given), folded(real)))?;
    let may_be = Letters::of(&given).may_be_like(Letters::of(&real));
    let (difference, distance) = may_be.then(|| likeness(&given, &real))??;
    (difference <= Difference::Spelling).then_some(distance)
}

fn likeness(given: &str, real: &str) -> Option<(Difference, usize)> {
    let shortest = given.len().min(real.len());
    let distance = strsim::osa_distance(given, real);
    let stem = given.bytes().zip(real.bytes()).take_while(|(a, b)| a == b).count();
    let difference = match distance {
        0 => Difference::Case,
        1 if shortest > 2 => Difference::Spelling,
        2 if shortest > 6 => Difference::Spelling,
        _ if stem >= 5 && stem + 1 >= shortest && distance <= 2 * stem => Difference::Wording,
        _ if shortest >= 3
            && (given.ends_with(real) || real.ends_with(given) || stem == shortest) =>
        {
            Difference::Wording
        }
        _ => return None,
    };
    Some((difference, distance))
}

/// How the keys of two paths that end alike differ, if they are near.
fn moved(given: &Vec<String>, real: &Vec<String>) -> Option<(Difference, usize)> {
    let distance = strsim::generic_levenshtein(given, real);
    let shared = given.iter().filter(|word| real.contains(word)).count();
    // Nearly every feature has these, so by themselves they point nowhere.
    let is_common = ["enabled", "name", "create", "type", "value"].contains(&given[0].as_str());
    match distance {
        _ if is_common && shared == 1 => None,
        0..=2 if distance == given.len().abs_diff(real.len()) => {
            Some((Difference::Nesting, distance))
        }
        1 => Some((Difference::Parent, distance)),
        _ => None,
    }
}
