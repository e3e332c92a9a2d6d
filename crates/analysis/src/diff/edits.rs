//! The values that differ between two states, and what each of them does.

use rustc_hash::FxHashSet;

use super::{Object, Pair, pairs};
use crate::Analysis;
use helmloupe_text::cores;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Text, ValueOrigin, ValuePath};

/// How many values are tried out one by one. Each takes a render or two.
const MOST_EXPERIMENTS: usize = 24;

/// A resource's title, and the path of a change in it.
pub type Spot = (String, Text);

/// A scalar or a list of the merged values that differs.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: ValuePath,
    pub before: Option<Node>,
    pub after: Option<Node>,
    /// As against a default of the chart.
    pub by_user: bool,
    /// What it alone changes, if that was tried.
    pub effect: Option<FxHashSet<Spot>>,
}

fn supplied(node: Option<&Node>) -> Option<&ValueOrigin> {
    node?.origin().and_then(Origin::value)
}

impl Edit {
    /// The value as it is now, or else as it was.
    pub fn value(&self) -> Option<&ValueOrigin> {
        let [before, after] = [&self.before, &self.after].map(|node| supplied(node.as_ref()));
        after.filter(|it| it.layer == Layer::User || !self.by_user).or(before).or(after)
    }

    /// Undoes it in the state after. If that changes nothing, another edit may be hiding its
    /// effect, so it is also made in the state before.
    fn try_out(&self, before: &Analysis, after: &Analysis) -> Option<FxHashSet<Spot>> {
        let with = |analysis: &Analysis, node: &Option<Node>| {
            let node = node.clone().unwrap_or_else(|| Node::null(0..0));
            analysis.with_values(&[(self.path.clone(), node)]).filter(Analysis::renders)
        };
        let undone = with(after, &self.before)?;
        match spots(&undone, after) {
            spots if !spots.is_empty() => Some(spots),
            _ => Some(spots(before, &with(before, &self.after)?)),
        }
    }
}

fn spots(before: &Analysis, after: &Analysis) -> FxHashSet<Spot> {
    if before.has_same_output(after) {
        return FxHashSet::default();
    }
    let spots = |pair: &Pair<'_>| {
        let spot = |change: &super::Change| (pair.title().to_owned(), change.trail.text());
        pair.changes.iter().map(spot).collect::<Vec<_>>()
    };
    pairs(&Object::all_of(before), &Object::all_of(after)).iter().flat_map(spots).collect()
}

/// The user's edits first. There are none unless both states are charts.
pub fn between(before: &Analysis, after: &Analysis) -> Vec<Edit> {
    let Some((old, new)) = before.rendered.as_ref().zip(after.rendered.as_ref()) else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    collect(&ValuePath::default(), Some(&old.values), Some(&new.values), &mut edits);
    let given = [before, after].map(|it| it.input.values()?.merged(it.input.options.helm).ok());
    for edit in &mut edits {
        let [was, is] = given.each_ref().map(|values| {
            let mut above = edit.path.ancestors().filter_map(|path| values.as_ref()?.at_path(path));
            above.any(Node::is_null)
        });
        edit.by_user |= was != is;
    }
    // A default that only one state has came or went with a subchart, or with a template's line.
    edits.retain(|edit| edit.by_user || (edit.before.is_some() && edit.after.is_some()));
    edits.sort_by_key(|edit| !edit.by_user);
    edits
}

fn collect(path: &ValuePath, before: Option<&Node>, after: Option<&Node>, edits: &mut Vec<Edit>) {
    let nodes = || before.into_iter().chain(after);
    if before.zip(after).is_some_and(|(old, new)| old.means_the_same(new)) {
        return;
    }
    if nodes().all(|node| node.is_map() || node.is_null())
        && nodes().any(|node| !node.entries().is_empty())
    {
        let mut seen = FxHashSet::default();
        for entry in nodes().rev().flat_map(Node::entries).filter(|entry| seen.insert(entry.name()))
        {
            let key = entry.name().to_str();
            let [old, new] = [before, after].map(|node| node?.get(&key));
            collect(&path.key(&key), old, new, edits);
        }
        return;
    }
    let values = || [before, after].into_iter().filter_map(supplied);
    // Each subchart has a copy of the globals.
    if values().any(|value| value.path == *path) {
        let by_user = values().any(|value| value.layer == Layer::User);
        let (before, after) = (before.cloned(), after.cloned());
        edits.push(Edit { path: path.clone(), before, after, by_user, effect: None });
    }
}

/// Finds the effect of the first few edits that are `wanted`.
pub fn try_out(
    edits: &mut [Edit],
    before: &Analysis,
    after: &Analysis,
    wanted: impl Fn(&Edit) -> bool,
) {
    let chosen: Vec<_> =
        edits.iter_mut().filter(|edit| wanted(edit)).take(MOST_EXPERIMENTS).collect();
    cores::map_long(chosen, |edit| edit.effect = edit.try_out(before, after));
}
