//! The real key that a user most likely meant.

use crate::analysis::Naming;
use crate::chart::Chart;
use crate::render::Rendered;
use crate::text::{Segment, Span, ValuePath};

/// How a key differs from the real one, from the surest slip to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// A subchart's own name, where it has an alias.
    Alias,
    /// Capitals, `-` and `_`.
    Case,
    Spelling,
    /// The same keys, at another depth or under another parent.
    Nesting,
    /// The same stem: `replicas` and `replicaCount`.
    Wording,
}

pub struct Nearest {
    pub path: ValuePath,
    pub slip: Slip,
    /// Where a template reads it.
    pub span: Option<Span>,
}

/// The paths that the templates read or look for.
pub struct RealKeys(Vec<(ValuePath, Option<Span>)>);

impl RealKeys {
    pub fn of(rendered: &Rendered, namings: &[Naming<'_>]) -> Self {
        let trace = &rendered.trace;
        let missed = trace.misses.iter().map(|it| (it.map.key(&it.key.to_str()), it.site.span()));
        let read =
            trace.reads.iter().filter_map(|it| Some((it.origin.path()?.clone(), it.site.span())));
        let named = namings.iter().filter_map(|it| Some((it.path()?, Some(it.span()))));
        let switches = rendered.dependencies.switches.iter().map(|path| (path.clone(), None));
        let mut seen = rustc_hash::FxHashSet::default();
        let mut keys = Vec::new();
        for (path, span) in missed.chain(read).chain(named).chain(switches) {
            let new = path.ancestors().take_while(|step| seen.insert((*step).clone()));
            keys.extend(new.map(|step| (step.clone(), span.clone())));
        }
        Self(keys)
    }

    /// `key` is the outermost part of `leaf` that nothing reads.
    pub fn nearest(&self, chart: &Chart, key: &ValuePath, leaf: &ValuePath) -> Option<Nearest> {
        if let Some(path) = alias_of(chart, key) {
            return Some(Nearest { path, slip: Slip::Alias, span: None });
        }
        let (name, leaf_words) = (folded(own_name(key)?), words(leaf));
        let others =
            self.0.iter().filter(|(path, _)| !leaf.starts_with(path) && !path.starts_with(key));
        let scored = others.filter_map(|(path, span)| {
            let as_sibling =
                (path.parent() == key.parent()).then(|| likeness(&name, &folded(own_name(path)?)));
            let (slip, distance) =
                as_sibling.flatten().or_else(|| moved(&leaf_words, path, key, leaf))?;
            Some(((slip, distance), path, span))
        });
        let ((slip, _), path, span) = scored.min_by_key(|(score, ..)| *score)?;
        Some(Nearest { path: path.clone(), slip, span: span.clone() })
    }
}

fn alias_of(top: &Chart, key: &ValuePath) -> Option<ValuePath> {
    let is_it = |chart: &&Chart| {
        chart.prefix().parent() == key.parent()
            && chart.prefix() != key
            && own_name(key) == Some(chart.metadata().name.as_str())
    };
    top.all().into_iter().find(is_it).map(|chart| chart.prefix().clone())
}

fn own_name(path: &ValuePath) -> Option<&str> {
    match path.last()? {
        Segment::Key(key) => Some(key),
        Segment::Index(_) => None,
    }
}

fn folded(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The keys of a path, innermost first. `"image.tag": 1` in a values file is meant as two.
fn words(path: &ValuePath) -> Vec<String> {
    path.keys().flat_map(|key| key.rsplit('.')).map(folded).collect()
}

fn likeness(given: &str, real: &str) -> Option<(Slip, usize)> {
    let shortest = given.len().min(real.len());
    let distance = strsim::osa_distance(given, real);
    let stem = given.bytes().zip(real.bytes()).take_while(|(a, b)| a == b).count();
    let slip = match distance {
        0 => Slip::Case,
        1 if shortest > 2 => Slip::Spelling,
        2 if shortest > 6 => Slip::Spelling,
        _ if stem >= 5 && stem + 1 >= shortest => Slip::Wording,
        _ if shortest >= 3
            && (given.ends_with(real) || real.ends_with(given) || stem == shortest) =>
        {
            Slip::Wording
        }
        _ => return None,
    };
    Some((slip, distance))
}

/// Whether `real` is the given path, or its unread key, with a level or two added, lost or replaced.
fn moved(
    leaf_words: &[String],
    real: &ValuePath,
    key: &ValuePath,
    leaf: &ValuePath,
) -> Option<(Slip, usize)> {
    let below = leaf.keys().count() - key.keys().count();
    let name = own_name(real)?;
    let skipped = (0..=below).find(|at| {
        leaf_words.get(*at).is_some_and(|word| word.len() <= name.len() && *word == folded(name))
    })?;
    let (given, real) = (leaf_words[skipped..].to_vec(), words(real));
    let distance = strsim::generic_levenshtein(&given, &real);
    let shared = given.iter().filter(|word| real.contains(word)).count();
    // Nearly every feature has these, so by themselves they point nowhere.
    let is_common = ["enabled", "name", "create", "type", "value"].contains(&given[0].as_str());
    let is_near = distance <= 2 && (shared > 1 || (distance == 1 && !is_common));
    is_near.then_some((
        Slip::Nesting,
        4 * distance + 2 * usize::from(given.len() == real.len()) + usize::from(skipped > 0),
    ))
}
