//! Filling in defaults below the values that were given, chart by chart, and handing down `global`.

use super::table::{Table, emptied, empty};
use super::{Helm, LoadError, Warning, WarningKind};
use helmloupe_text::data::{Content, Entry, Node, stamp};
use helmloupe_text::{Layer, Text, ValuePath};

const GLOBAL: &str = "global";

/// As much of a chart as merging needs.
pub(super) struct Tier<'a> {
    pub name: &'a str,
    pub defaults: Node,
    pub below: Vec<Tier<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    /// A null removes the default under it.
    Remove,
    /// A null stays, to do that in a later merge.
    Keep,
}

pub(super) struct Coalescer {
    pub helm: Helm,
    pub warnings: Vec<Warning>,
}

impl Coalescer {
    pub fn new(helm: Helm) -> Self {
        Self { helm, warnings: Vec::new() }
    }

    /// The values of `tier` and of everything below it.
    pub fn chart(&mut self, tier: &Tier, given: &Node, nulls: Nulls) -> Result<Node, LoadError> {
        let mut values = self.own_defaults(tier, given, nulls);
        for subchart in &tier.below {
            let given = values.get(subchart.name).cloned();
            let given = given.unwrap_or_else(|| emptied(&subchart.defaults));
            if !given.is_map() {
                let name = subchart.name;
                let message = format!("type mismatch on {name}: a subchart's values must be a map");
                let span = given.origin().and_then(|origin| origin.value()?.span.clone());
                return Err(LoadError::invalid(message, span));
            }
            let given = self.hand_down(values.get(GLOBAL), &given);
            let merged = self.chart(subchart, &given, nulls)?;
            if let Some(shared) = share(values.get(GLOBAL), merged.get(GLOBAL)) {
                values.set(GLOBAL, shared);
            }
            values.set(subchart.name, merged);
        }
        Ok(share_downwards(tier, values.finish()))
    }

    fn own_defaults(&mut self, tier: &Tier, given: &Node, nulls: Nulls) -> Table {
        let unset = given.entries().is_empty() && given.origin().is_none();
        let mut values = Table::of(&if unset { emptied(&tier.defaults) } else { given.clone() });
        values.reserve(tier.defaults.entries().len().saturating_sub(given.entries().len()));
        for Entry { key, value: default, .. } in tier.defaults.entries() {
            let name = key.text();
            match values.get(name.as_bytes()) {
                Some(given) if given.is_null() && nulls == Nulls::Remove => values.remove(name),
                Some(given) if given.is_map() && default.is_map() => {
                    let for_subchart = tier.below.iter().any(|subchart| name == subchart.name);
                    let nulls = if for_subchart { Nulls::Keep } else { nulls };
                    let filled = self.fill(given, &self.usable(default, nulls), nulls);
                    values.set(name.as_bytes(), filled);
                }
                Some(given) => self.note_conflict(given, default),
                None if default.is_null() && self.drops_default_nulls(nulls) => {}
                None => values.put(key, self.usable(default, nulls)),
            }
        }
        values
    }

    fn drops_default_nulls(&self, nulls: Nulls) -> bool {
        self.helm != Helm::V3 && nulls == Nulls::Remove
    }

    fn usable(&self, default: &Node, nulls: Nulls) -> Node {
        let cleaned = self.drops_default_nulls(nulls).then(|| without_nulls(default)).flatten();
        cleaned.unwrap_or_else(|| default.clone())
    }

    /// The map `strong`, with whatever it lacks taken from the map `weak`.
    pub fn fill(&mut self, strong: &Node, weak: &Node, nulls: Nulls) -> Node {
        if weak.entries().is_empty() || (strong.is(weak) && nulls == Nulls::Keep) {
            return strong.clone();
        }
        let mut table = Table::of(strong);
        for Entry { key, value: weak, .. } in weak.entries() {
            let name = key.text();
            let removable = nulls == Nulls::Remove && (self.helm == Helm::V3 || !weak.is_null());
            match table.get(name.as_bytes()) {
                None => table.put(key, weak.clone()),
                Some(strong) if strong.is_null() && removable => table.remove(name),
                Some(strong) if strong.is_map() && weak.is_map() => {
                    let filled = self.fill(strong, weak, nulls);
                    table.set(name.as_bytes(), filled);
                }
                Some(strong) => self.note_conflict(strong, weak),
            }
        }
        table.finish()
    }

    /// A subchart's values with its parent's globals, which win over its own.
    fn hand_down(&mut self, inherited: Option<&Node>, values: &Node) -> Node {
        let own = values.get(GLOBAL);
        if [inherited, own].into_iter().flatten().any(|globals| !globals.is_map()) {
            return values.clone();
        }
        let unset =
            || stamp(&empty(), &Text::EMPTY, &ValuePath::default().key(GLOBAL), Layer::Default);
        let inherited = inherited.cloned().unwrap_or_else(unset);
        let mut globals = Table::of(&inherited);
        for Entry { key, value: own, .. } in own.map_or(&[][..], Node::entries) {
            match inherited.get(&key.text().to_str()) {
                Some(parents) if parents.is_map() && own.is_map() => {
                    globals.set(key.text().as_bytes(), self.fill(parents, own, Nulls::Keep));
                }
                Some(parents) if parents.is_map() == own.is_map() => {}
                _ => globals.put(key, own.clone()),
            }
        }
        let mut values = Table::of(values);
        values.set(GLOBAL, globals.finish());
        values.finish()
    }

    fn note_conflict(&mut self, strong: &Node, weak: &Node) {
        if strong.is_map() == weak.is_map() || strong.is_null() || weak.is_null() {
            return;
        }
        let Some(value) = strong.origin().and_then(|origin| origin.value()) else { return };
        let (this, default) = if strong.is_map() { ("a", "not") } else { ("not a", "one") };
        let message = format!("`{}` is {this} map, but its default is {default}", value.path);
        let warning = Warning::new(WarningKind::MergeConflict, message, value.span.clone());
        self.warnings.push(Warning { value: Some(value.path.clone()), ..warning });
    }
}

/// The map without nulls in it or in its maps; `None` if it has none. Lists are left alone.
fn without_nulls(map: &Node) -> Option<Node> {
    let mut kept: Option<Vec<Entry>> = None;
    for (at, entry) in map.entries().iter().enumerate() {
        let cleaned = entry.value.is_map().then(|| without_nulls(&entry.value)).flatten();
        if entry.value.is_null() || cleaned.is_some() {
            let kept = kept.get_or_insert_with(|| map.entries()[..at].to_vec());
            kept.extend(cleaned.map(|value| entry.with_value(value)));
        } else if let Some(kept) = &mut kept {
            kept.push(entry.clone());
        }
    }
    kept.map(|entries| map.with_content(Content::Map(entries)))
}

/// Helm copies `global` only two levels deep, so a map at `global.a.b` is one object for a chart
/// and all its subcharts, and what one's defaults add to it the others see. This gives `globals`
/// the maps of that depth that `newer` also has; `None` if nothing changes.
fn share(globals: Option<&Node>, newer: Option<&Node>) -> Option<Node> {
    fn at_depth(old: &Node, new: &Node, depth: usize) -> Option<Node> {
        if old.is(new) || !old.is_map() || !new.is_map() {
            return None;
        } else if depth == 0 {
            return Some(new.clone());
        }
        let (mut table, mut changed) = (Table::of(old), false);
        for Entry { key, value, .. } in new.entries() {
            let name = key.text().as_bytes();
            if let Some(value) = table.get(name).and_then(|old| at_depth(old, value, depth - 1)) {
                table.set(name, value);
                changed = true;
            }
        }
        changed.then(|| table.finish())
    }
    at_depth(globals?, newer?, 2)
}

/// Lets earlier subcharts see what later ones added to the shared maps.
fn share_downwards(tier: &Tier, values: Node) -> Node {
    let mut table = None;
    for subchart in &tier.below {
        let Some(own) = values.get(subchart.name) else { continue };
        if let Some(shared) = share(own.get(GLOBAL), values.get(GLOBAL)) {
            let mut own = Table::of(own);
            own.set(GLOBAL, shared);
            let own = share_downwards(subchart, own.finish());
            table.get_or_insert_with(|| Table::of(&values)).set(subchart.name, own);
        }
    }
    table.map_or(values, Table::finish)
}
