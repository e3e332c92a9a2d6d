//! Whether all that was read correctly before an edit is read the same after it.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::edits::Aim;
use crate::finding::Mark;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_formats::Expansion;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Event, Origin, Span, Text, joined, overlaps};

/// One scalar as its consumer reads it, or one line of a file that nobody is known to read.
pub struct Leaf {
    /// A digest of the keys on its way, and of whether it starts its list or statement.
    pub place: u64,
    pub kind: Option<Type>,
    pub text: Text,
    /// How many variables its consumer expands in it. One keeps its spelling, so `text` cannot tell.
    variables: usize,
    /// Where it is spelt, which does not count.
    pub range: Range<usize>,
}

impl PartialEq for Leaf {
    fn eq(&self, other: &Self) -> bool {
        (self.place, self.kind, self.variables) == (other.place, other.kind, other.variables)
            && self.text == other.text
    }
}

/// What was wrong before, and so may be read otherwise after.
pub struct Allowance<'a> {
    /// The marked ranges of each config, in order and apart.
    marked: FxHashMap<ConfigId, Vec<Range<usize>>>,
    aim: &'a Aim,
}

/// More may be read than before, but nothing else may change, move or go.
pub fn are_kept(before: &Analysis, after: &Analysis, allowance: &Allowance<'_>) -> bool {
    let counterparts = before.counterparts(after);
    let is_kept = |(id, old): (ConfigId, &Config)| {
        let Some(new_id) = counterparts[id] else { return false };
        let new = &after.configs[new_id];
        if old.text == new.text {
            return true;
        }
        let mut now = leaves(after, new_id, &|_| false).into_iter();
        let mut then = leaves(before, id, &|range| allowance.covers(id, old, range));
        // A key with nothing under it is what a block leaves behind when it goes astray.
        then.retain(|leaf| leaf.kind != Some(Type::Null) || !leaf.text.is_empty());
        // A config that is no longer recognised has not been fixed, only silenced.
        old.dialect().is_none_or(|dialect| new.dialect() == Some(dialect))
            && new.reading.error.is_none()
            && then.iter().all(|leaf| now.any(|it| it == *leaf))
    };
    let was_read = |(id, config): &(ConfigId, &Config)| {
        config.reading.error.is_none() && !allowance.covers_holder(before, *id)
    };
    before.configs().filter(was_read).all(is_kept)
}

/// Whether null, an empty string and nothing at all are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blanks {
    Differ,
    /// Quotes around a value that is empty make it arrive, as the empty string that it is.
    AreAlike,
}

/// Nothing may change, move, go or come, though it may be spelt otherwise.
pub fn are_the_same(before: &Analysis, after: &Analysis, blanks: Blanks) -> bool {
    let counterparts = before.counterparts(after);
    let all_leaves = |analysis, id| {
        let mut all = leaves(analysis, id, &|_| false);
        let nulls = all.iter_mut().filter(|leaf| leaf.kind == Some(Type::Null));
        nulls.for_each(|null| null.text = Text::EMPTY);
        all.retain(|leaf| blanks == Blanks::Differ || !leaf.text.is_empty());
        all
    };
    let is_the_same = |(id, old): (ConfigId, &Config)| {
        counterparts[id].is_some_and(|new_id| {
            let new = &after.configs[new_id];
            let holders = |analysis: &Analysis, id| analysis.children(id).count();
            old.text == new.text
                || old.dialect() == new.dialect()
                    && new.reading.error.is_none()
                    && holders(before, id) == holders(after, new_id)
                    && all_leaves(before, id) == all_leaves(after, new_id)
        })
    };
    let was_read = |(_, config): &(ConfigId, &Config)| config.reading.error.is_none();
    before.manifests().count() == after.manifests().count()
        && before.configs().filter(was_read).all(is_the_same)
}

/// Whether each config that did not parse is as it was, or now parses.
pub fn keep_their_errors(before: &Analysis, after: &Analysis) -> bool {
    let counterparts = before.counterparts(after);
    before.configs().filter(|(_, old)| old.reading.error.is_some()).all(|(id, old)| {
        let new = counterparts[id].map(|id| &after.configs[id]);
        new.is_some_and(|new| new.text == old.text || new.reading.error.is_none())
    })
}

impl<'a> Allowance<'a> {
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
                origin.writers().any(|site| site.span().as_ref() == Some(action))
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
pub fn leaves(
    analysis: &Analysis,
    id: ConfigId,
    skipped: &dyn Fn(Range<usize>) -> bool,
) -> Vec<Leaf> {
    let config = &analysis.configs[id];
    if config.dialect().is_none() && analysis.children(id).next().is_none() {
        let starts = memchr::memchr_iter(b'\n', config.text.as_bytes()).map(|at| at + 1);
        let lines = std::iter::once(0).chain(starts).map(|at| config.text.line_around(at));
        let line = |range: Range<usize>| Leaf {
            place: 0,
            kind: None,
            text: config.text.slice(range.clone()),
            variables: 0,
            range,
        };
        return lines
            .filter(|range| !range.is_empty() && !skipped(range.clone()))
            .map(line)
            .collect();
    }
    let holders =
        analysis.children(id).filter_map(|(_, child)| Some(child.holder.as_ref()?.range()));
    let expansions = &config.reading.expansions;
    let mut walk = Walk { holders: holders.collect(), expansions, skipped, leaves: Vec::new() };
    config.reading.documents.iter().for_each(|root| walk.node(root, 0));
    walk.leaves
}

struct Walk<'a> {
    holders: FxHashSet<Range<usize>>,
    expansions: &'a [Expansion],
    skipped: &'a dyn Fn(Range<usize>) -> bool,
    leaves: Vec<Leaf>,
}

impl Walk<'_> {
    fn variables_in(&self, range: Range<usize>) -> usize {
        let before = |at| self.expansions.partition_point(|it| it.range.start < at);
        before(range.end).saturating_sub(before(range.start))
    }

    fn node(&mut self, node: &Node, place: u64) {
        if let Some(scalar) = node.as_scalar() {
            let is_own = !self.holders.contains(&node.range()) && !is_digest(&scalar.text);
            if is_own && !(self.skipped)(node.range()) {
                self.leaves.push(Leaf {
                    place,
                    kind: Some(scalar.kind),
                    text: scalar.text.clone(),
                    variables: self.variables_in(node.range()),
                    range: node.range(),
                });
            }
        }
        if node.as_scalar().is_none() && node.items().is_empty() && node.entries().is_empty() {
            // `emptyDir: {}` says something.
            let text = Text::from(if node.is_map() { "{}" } else { "[]" });
            let leaf = Leaf { place, kind: None, text, variables: 0, range: node.range() };
            self.leaves.extend((!(self.skipped)(node.range())).then_some(leaf));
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

/// A checksum annotation changes with any fix of what it sums.
fn is_digest(text: &Text) -> bool {
    let is_sum = |origin: &Origin| matches!(origin.root().events().next(), Some(Event::Derived { function, .. }) if function.ends_with("sum"));
    let is_typed = text.origins().any(|it| it.carries_value() || it.file().is_some());
    text.origins().any(is_sum)
        || !is_typed && text.len() == 64 && text.as_bytes().iter().all(u8::is_ascii_hexdigit)
}
