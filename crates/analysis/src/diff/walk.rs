//! Comparing two states of one resource, down into its configs.

use indexmap::IndexMap;

use super::{Change, Kind, Object, Step, Trail, Weight, configs, defaults, keys, lists, unstable};
use crate::consumer::Config;
use helmloupe_formats::{Dialect, Shape};
use helmloupe_kube::Basis;
use helmloupe_kube::schema::Schema;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node};

/// Labels that every new version of a chart changes on everything.
const VERSION_LABELS: &[&str] = &["helm.sh/chart", "app.kubernetes.io/version", "chart"];

pub fn changes(before: &Object<'_>, after: &Object<'_>) -> Vec<Change> {
    let mut walk =
        Walk { before, after, trail: Trail::default(), dialect: None, changes: Vec::new() };
    walk.both(&before.tree, &after.tree);
    walk.changes
}

struct Walk<'a> {
    before: &'a Object<'a>,
    after: &'a Object<'a>,
    trail: Trail,
    /// Of the config that is being compared.
    dialect: Option<&'static Dialect>,
    changes: Vec<Change>,
}

impl Walk<'_> {
    fn at(&mut self, step: Step, compare: impl FnOnce(&mut Self)) {
        self.trail.0.push(step);
        compare(self);
        self.trail.0.pop();
    }

    fn record(&mut self, before: Option<&Node>, after: Option<&Node>) -> &mut Change {
        let mut change = Change::new(self.trail.clone(), before, after);
        if self.dialect.is_none() && is_routine(&change) {
            change.weight = Weight::Routine;
        }
        self.changes.push_mut(change)
    }

    fn is_kubernetes(&self) -> bool {
        self.dialect.is_none() && self.after.resource.is_built_in()
    }

    /// Of the list that is being compared.
    fn merge_keys(&self) -> Vec<&'static str> {
        let inside = |schema: Schema<'static>, step: &Step| match step {
            Step::Key(key) => schema.field(&key.to_str()),
            Step::Item(_) => Some(schema.item()),
            Step::Config(_) | Step::Line(_) => None,
        };
        let schema =
            self.trail.steps().iter().try_fold(Basis::Unknown.schema(self.after.resource), inside);
        schema.map(Schema::merge_keys).unwrap_or_default()
    }

    fn keys_repeat(&self) -> bool {
        self.dialect.is_some_and(|it| it.keys_repeat || it.shape == Shape::Statements)
    }

    fn both(&mut self, before: &Node, after: &Node) {
        match (before.content(), after.content()) {
            (Content::Map(_), Content::Map(_)) => self.maps(before.entries(), after.entries()),
            (Content::List(old), Content::List(new)) => self.lists(old, new),
            (Content::Scalar(_), Content::Scalar(_)) => self.scalars(before, after),
            _ => {
                self.record(Some(before), Some(after));
            }
        }
    }

    fn maps(&mut self, before: &[Entry], after: &[Entry]) {
        let mut keys: IndexMap<&Text, [Vec<Node>; 2]> = IndexMap::new();
        for (side, entries) in [(1, after), (0, before)] {
            for entry in entries {
                let values = &mut keys.entry(entry.name()).or_default()[side];
                if !self.keys_repeat() {
                    values.clear();
                }
                // To Kubernetes a null is a field that is not set.
                if self.dialect.is_some() || !entry.value.is_null() {
                    values.push(entry.value.clone());
                }
            }
        }
        for (key, [old, new]) in keys {
            self.at(Step::Key(key.clone()), |walk| match (old.as_slice(), new.as_slice()) {
                ([], []) => {}
                ([old], [new]) => walk.both(old, new),
                ([old], []) => walk.one_side(Some(old), None),
                ([], [new]) => walk.one_side(None, Some(new)),
                _ => walk.lists(&old, &new),
            });
        }
    }

    /// A key that came or went. What only gathers other things is taken apart.
    fn one_side(&mut self, before: Option<&Node>, after: Option<&Node>) {
        let Some(node) = before.or(after) else { return };
        let is_manifest = self.dialect.is_none();
        if is_manifest
            && before.is_some()
            && self.before.is_live()
            && defaults::is_filled_in(&self.trail, node)
        {
            return;
        }
        let is_section = self.trail.shape() == Some(Shape::Settings) && !node.entries().is_empty();
        if node.is_list() && (self.is_kubernetes() || !node.items().is_empty()) {
            self.lists(before.map_or(&[], Node::items), after.map_or(&[], Node::items));
        } else if node.is_map()
            && (is_section || (is_manifest && defaults::is_collection(&self.trail)))
        {
            self.maps(before.map_or(&[], Node::entries), after.map_or(&[], Node::entries));
        } else if self.is_kubernetes() && defaults::is_default(&self.trail, node) {
            self.record(before, after).weight = Weight::Default;
        } else {
            self.record(before, after);
        }
    }

    fn lists(&mut self, before: &[Node], after: &[Node]) {
        let field = self.trail.field().to_owned();
        let matching = lists::match_items(&field, &self.merge_keys(), before, after);
        let step = |items: &[Node], at: usize| Step::Item(keys::label(&items[at], at));
        for pair in matching.pairs() {
            match pair {
                (Some(old), Some(new)) => {
                    self.at(step(after, new), |walk| walk.both(&before[old], &after[new]));
                }
                (Some(old), None) => self.at(step(before, old), |walk| {
                    walk.record(Some(&before[old]), None);
                }),
                (None, Some(new)) => self.at(step(after, new), |walk| {
                    walk.record(None, Some(&after[new]));
                }),
                (None, None) => {}
            }
        }
        let moves = lists::moves_that_matter(&field, &matching, self.is_kubernetes());
        if let Some(&(old, new)) = matching.moved().first().filter(|_| moves.is_empty()) {
            let change = self.record(Some(&before[old]), Some(&after[new]));
            (change.kind, change.weight) = (Kind::Moved(old, new), Weight::Order);
        }
        for (old, new) in moves {
            self.at(step(after, new), |walk| {
                walk.record(Some(&before[old]), Some(&after[new])).kind = Kind::Moved(old, new);
            });
        }
    }

    fn scalars(&mut self, before: &Node, after: &Node) {
        let (old, new) = (before.text(), after.text());
        // A cluster gives `cpu: 1` back as a string, and nothing means the same as `.nan`.
        let is_spelt_alike =
            old == new && (self.before.is_live() || old.to_str().eq_ignore_ascii_case(".nan"));
        if before.means_the_same(after) || is_spelt_alike || self.is_chance(old, new) {
            return;
        }
        let count = self.changes.len();
        let is_read = self.configs(old, new);
        if self.changes.len() > count {
            return;
        }
        let has_lines = [old, new].iter().any(|text| text.as_bytes().trim_ascii().contains(&b'\n'));
        let is_text = old.as_str().and(new.as_str()).is_some_and(|it| !it.contains("-----BEGIN"));
        if has_lines && is_text && !self.after.is_opaque(&self.trail) {
            self.lines(old, new);
        }
        if self.changes.len() == count {
            self.record(Some(before), Some(after));
        }
        if is_read {
            self.changes[count..].iter_mut().for_each(|change| change.weight = Weight::Routine);
        }
    }

    fn is_chance(&self, old: &Text, new: &Text) -> bool {
        match self.before.is_plain() {
            true => unstable::could_be(old, new),
            false => unstable::differ_by_chance(old, new),
        }
    }

    /// Compares two texts as their consumer reads them. True if that saw all that they mean.
    fn configs(&mut self, old: &Text, new: &Text) -> bool {
        let (was, is) = (self.before.config(old), self.after.config(new));
        let Some((known, dialect)) = is.or(was).and_then(|it| Some((it, it.dialect()?))) else {
            return false;
        };
        let read = |text: &Text, own: Option<&Config>| match own {
            Some(own) if own.is_read_as(dialect) => own.clone(),
            _ => Config { text: text.clone(), ..known.clone() }.read_as(dialect),
        };
        if !configs::may_enter(&self.trail, dialect) {
            return false;
        }
        let (was, is) = (read(old, was), read(new, is));
        let Some((before, after)) = configs::tree(dialect, &was).zip(configs::tree(dialect, &is))
        else {
            return false;
        };
        let outer = self.dialect.replace(dialect);
        self.at(Step::Config(dialect.shape), |walk| walk.both(&before, &after));
        self.dialect = outer;
        // The order of different directives is not in their tree, and may matter.
        let roots = was.reading.root().zip(is.reading.root());
        dialect.shape != Shape::Statements || roots.is_some_and(|(a, b)| a.means_the_same(b))
    }

    fn lines(&mut self, old: &Text, new: &Text) {
        for configs::Hunk { line, before, after } in configs::hunks(old, new) {
            let both = before.as_ref().zip(after.as_ref());
            if !both.is_some_and(|(old, new)| self.is_chance(old.text(), new.text())) {
                self.at(Step::Line(line), |walk| {
                    walk.record(before.as_ref(), after.as_ref());
                });
            }
        }
    }
}

fn is_routine(change: &Change) -> bool {
    let mut keys = change.trail.keys().rev();
    let (Some(key), Some(map), Kind::Changed) = (keys.next(), keys.next(), change.kind) else {
        return false;
    };
    let has_digest = || change.nodes().any(|node| node.text().origins().any(unstable::is_digest));
    match map {
        "labels" => VERSION_LABELS.contains(&key),
        "annotations" => key.contains("checksum") || has_digest(),
        _ => false,
    }
}
