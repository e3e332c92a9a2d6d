//! Whether all that was read correctly before an edit is read the same after it.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::proposal::Aim;
use crate::finding::Mark;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Event, Origin, Span, Text, joined, overlaps};

/// One scalar as its consumer reads it, or one line of a file that nobody is known to read.
struct Leaf {
    /// A digest of the keys on its way, and of whether it starts its list or statement.
    place: u64,
    kind: Option<Type>,
    text: Text,
}

impl PartialEq for Leaf {
    fn eq(&self, other: &Self) -> bool {
        (self.place, self.kind, &self.text) == (other.place, other.kind, &other.text)
    }
}

/// What was wrong before, and so may be read otherwise after.
pub struct Licence<'a> {
    /// The marked ranges of each config, in order and apart.
    marked: FxHashMap<ConfigId, Vec<Range<usize>>>,
    aim: &'a Aim,
}

/// More may be read than before, but nothing else may change, move or go.
pub fn are_kept(before: &Analysis, after: &Analysis, licence: &Licence<'_>) -> bool {
    let counterparts = before.counterparts(after);
    let is_kept = |(id, old): (ConfigId, &Config)| {
        let Some(new_id) = counterparts[id] else { return false };
        let new = &after.configs[new_id];
        if old.text == new.text {
            return true;
        }
        let mut now = leaves(after, new_id, &|_| false).into_iter();
        let then = leaves(before, id, &|range| licence.covers(id, old, range));
        // A config that is no longer recognised has not been repaired, only silenced.
        old.dialect().is_none_or(|dialect| new.dialect() == Some(dialect))
            && new.reading.error.is_none()
            && then.iter().all(|leaf| now.any(|it| it == *leaf))
    };
    let was_read = |(id, config): &(ConfigId, &Config)| {
        config.reading.error.is_none() && !licence.covers_holder(before, *id)
    };
    before.configs().filter(was_read).all(is_kept)
}

impl<'a> Licence<'a> {
    pub fn new<'m>(marks: impl Iterator<Item = &'m Mark>, aim: &'a Aim) -> Self {
        let mut marked: FxHashMap<_, Vec<_>> = FxHashMap::default();
        marks.for_each(|mark| marked.entry(mark.config).or_default().push(mark.range.clone()));
        Self { marked: marked.into_iter().map(|(id, ranges)| (id, joined(ranges))).collect(), aim }
    }

    fn is_marked(&self, id: ConfigId, range: Range<usize>) -> bool {
        self.marked.get(&id).is_some_and(|marked| overlaps(marked, &range))
    }

    fn covers(&self, id: ConfigId, config: &Config, range: Range<usize>) -> bool {
        // A literal that an action prints as it stands knows only its place in the file.
        let is_in = |action: &Span| {
            config.text.spelt_at(range.clone()).is_some_and(|it| {
                it.file.name() == action.file.name() && action.range().contains(&it.range().start)
            })
        };
        self.is_marked(id, range.start..range.end + 1)
            || matches!(self.aim, Aim::Output(action) if is_in(action))
            || config.text.runs_in(range.clone()).iter().any(|run| self.covers_origin(&run.origin))
    }

    fn covers_origin(&self, origin: &Origin) -> bool {
        match self.aim {
            Aim::Marks | Aim::Delivery | Aim::Respelling => false,
            Aim::Output(action) => {
                origin.writers().any(|(site, _)| site.span().as_ref() == Some(action))
            }
            Aim::Values(paths) => {
                let held = origin.values().into_iter().map(|value| &value.path);
                let mut all = held.chain(origin.passed_over().filter_map(Origin::path));
                all.any(|path| paths.iter().any(|wanted| path.starts_with(wanted)))
            }
        }
    }

    /// Whether a config lies in a scalar that is marked itself, and so was made of spoilt text.
    fn covers_holder(&self, analysis: &Analysis, id: ConfigId) -> bool {
        let mut inside_out = std::iter::successors(Some(&analysis.configs[id]), |config| {
            config.parent.map(|parent| &analysis.configs[parent])
        });
        inside_out.any(|config| {
            let place = config.parent.zip(config.holder.as_ref());
            place.is_some_and(|(parent, holder)| self.is_marked(parent, holder.range()))
        })
    }
}

/// The leaves of a config in order, less those that are configs themselves, and the `skipped`.
fn leaves(analysis: &Analysis, id: ConfigId, skipped: &dyn Fn(Range<usize>) -> bool) -> Vec<Leaf> {
    let config = &analysis.configs[id];
    if config.dialect().is_none() && analysis.children(id).next().is_none() {
        let starts = memchr::memchr_iter(b'\n', config.text.as_bytes()).map(|at| at + 1);
        let lines = std::iter::once(0).chain(starts).map(|at| config.text.line_around(at));
        let line = |range| Leaf { place: 0, kind: None, text: config.text.slice(range) };
        return lines
            .filter(|range| !range.is_empty() && !skipped(range.clone()))
            .map(line)
            .collect();
    }
    let holders =
        analysis.children(id).filter_map(|(_, child)| Some(child.holder.as_ref()?.range()));
    let mut walk = Walk { holders: holders.collect(), skipped, leaves: Vec::new() };
    config.reading.documents.iter().for_each(|root| walk.node(root, 0));
    walk.leaves
}

struct Walk<'a> {
    holders: FxHashSet<Range<usize>>,
    skipped: &'a dyn Fn(Range<usize>) -> bool,
    leaves: Vec<Leaf>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, place: u64) {
        if let Some(scalar) = node.as_scalar() {
            // A key with nothing under it is what a block leaves behind when it goes astray.
            let is_nothing = scalar.kind == Type::Null && scalar.text.is_empty();
            let is_own =
                !is_nothing && !self.holders.contains(&node.range()) && !is_digest(&scalar.text);
            if is_own && !(self.skipped)(node.range()) {
                self.leaves.push(Leaf {
                    place,
                    kind: Some(scalar.kind),
                    text: scalar.text.clone(),
                });
            }
        }
        for (at, item) in node.items().iter().enumerate() {
            self.node(item, digest(place, at == 0 && item.as_scalar().is_some()));
        }
        for entry in node.entries().iter().filter(|entry| !(self.skipped)(entry.key.range())) {
            self.node(&entry.value, digest(place, entry.name()));
        }
    }
}

fn digest(place: u64, step: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    (place, step).hash(&mut hasher);
    hasher.finish()
}

/// A checksum annotation changes with any repair of what it sums.
fn is_digest(text: &Text) -> bool {
    let is_sum = |origin: &Origin| matches!(origin.root().events().next(), Some(Event::Derived { function, .. }) if function.ends_with("sum"));
    text.origins().any(is_sum)
        || text.len() == 64 && text.as_bytes().iter().all(u8::is_ascii_hexdigit)
}
