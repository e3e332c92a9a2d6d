//! Secrets among the values that plain manifests declare for another release, as an Application does.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Secrets, names};
use crate::Analysis;
use helmloupe_kube::Resource;
use helmloupe_text::Span;
use helmloupe_text::data::Node;

impl Secrets {
    /// Hides in the `other` state what is secret in `one`: what has its place, and what has its text.
    /// The release may not render there, or not read the value, and so cannot tell.
    pub(super) fn note_declared(&mut self, one: &Analysis, other: &Analysis) {
        if one.rendered.is_some() || other.rendered.is_some() {
            return;
        }
        let has_landed =
            |it: &Analysis, node: &Node| it.secrets().has_landed_at(node.place().as_ref());
        let (mut texts, counterparts) =
            (FxHashSet::default(), specs(other).collect::<FxHashMap<_, _>>());
        for (name, spec) in specs(one) {
            each_scalar(spec, "", counterparts.get(&name).copied(), &mut |node, counterpart| {
                if has_landed(one, node) {
                    texts.insert(node.text().clone());
                    self.note_words(one.secrets(), node);
                    let unknown = counterpart.filter(|it| !has_landed(other, it));
                    unknown.into_iter().for_each(|it| self.landed.add_text(it.text()));
                }
            });
        }
        for (_, spec) in specs(other) {
            each_scalar(spec, "", None, &mut |node, _| {
                if texts.contains(node.text()) && !has_landed(other, node) {
                    self.landed.add_text(node.text());
                }
            });
        }
    }

    /// A block of values may have several secrets, of which the other state knows only some.
    fn note_words(&mut self, known: &Self, node: &Node) {
        let Some(place) = node.place() else { return };
        let ranges = known.of_neighbours.iter().flat_map(|it| it.in_file(&place.file));
        for range in ranges.filter(|it| place.range().contains(&it.start)) {
            let typed = Span::new(&place.file, range.clone());
            self.words.add_if_distinct(typed.source().trim_matches(['"', '\'']));
        }
    }
}

fn specs(analysis: &Analysis) -> impl Iterator<Item = ((String, Option<&str>), &Node)> {
    fn named(it: &Resource) -> Option<((String, Option<&str>), &Node)> {
        Some(((it.title(), it.namespace()), it.node.get("spec")?))
    }
    analysis.resources.iter().filter_map(named)
}

/// Visits each scalar that may be secret, with what has its place in the other tree.
fn each_scalar(
    node: &Node,
    name: &str,
    other: Option<&Node>,
    visit: &mut impl FnMut(&Node, Option<&Node>),
) {
    for entry in node.entries() {
        let name = entry.name().to_str();
        each_scalar(&entry.value, &name, other.and_then(|it| it.get(&name)), visit);
    }
    for (at, item) in node.items().iter().enumerate() {
        each_scalar(item, name, other.and_then(|it| it.items().get(at)), visit);
    }
    if !node.text().is_empty() && !names::is_plain_value(name, node.text().as_bytes()) {
        visit(node, other);
    }
}
