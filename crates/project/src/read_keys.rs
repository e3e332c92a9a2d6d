//! Where the keys are typed that a release reads. Another release that is given the same key, by a
//! shared file or by the chart that renders both, does not report it as unused.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::present_name;
use crate::reader::documents_in;
use crate::release::{Release, ValuesSource};
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Role, Segment, SourceFile, Span, Text, ValuePath};

impl Release {
    /// For a release that renders no others.
    pub fn keys_read(&self, analysis: Option<&Analysis>) -> Vec<Span> {
        let is_whole = |it: &&Analysis| it.rendered.iter().all(|it| it.ran_to_the_end());
        analysis.filter(is_whole).map_or_else(|| all_of(self), |it| of_render(it, false))
    }
}

/// The [names](present_name) of the files of which two states read different keys.
pub fn files_read_otherwise<'a>(
    one: &'a FxHashSet<Span>,
    other: &'a FxHashSet<Span>,
) -> FxHashSet<&'a str> {
    let places = |keys: &'a FxHashSet<Span>| {
        FxHashSet::from_iter(keys.iter().map(|it| (present_name(&it.file), it.range())))
    };
    places(one).symmetric_difference(&places(other)).map(|(file, _)| *file).collect()
}

/// Where keys of the saved files stand now. One that was renamed or removed is gone.
pub fn under_edits<'a>(
    keys: impl Iterator<Item = &'a Span>,
    edits: &[Arc<SourceFile>],
) -> FxHashSet<Span> {
    moved(keys, edits, |tree, path| {
        let holder = tree.at_path(path.parent()?)?;
        match path.last()? {
            Segment::Key(name) => holder.entry(name)?.key.place(),
            Segment::Index(at) => holder.items().get(*at)?.place(),
        }
    })
}

/// The same for values.
pub fn values_under_edits(values: &[Span], edits: &[Arc<SourceFile>]) -> FxHashSet<Span> {
    moved(values.iter(), edits, |tree, path| tree.at_path(path)?.place())
}

fn moved<'a>(
    spans: impl Iterator<Item = &'a Span>,
    edits: &[Arc<SourceFile>],
    place: fn(&Node, &ValuePath) -> Option<Span>,
) -> FxHashSet<Span> {
    let documents = |file: &Arc<SourceFile>| documents_in(&Text::of_file(file)).unwrap_or_default();
    let mut trees = FxHashMap::default();
    let now = |span: &'a Span| {
        let Some(edit) = edits.iter().find(|it| it.name() == span.file.name()) else {
            return Some(span.clone());
        };
        let (before, after) =
            trees.entry(edit.name()).or_insert_with(|| (documents(&span.file), documents(edit)));
        let start = span.range().start;
        before.iter().zip(after).find_map(|(before, after)| place(after, &before.path_to(start)))
    };
    spans.filter_map(now).collect()
}

/// Those of a release that was rendered. `is_parent` if it renders other releases.
pub fn of_render(analysis: &Analysis, is_parent: bool) -> Vec<Span> {
    let handover = if is_parent { Handover::of(analysis) } else { Handover::default() };
    let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
    let layers = layers.filter(|it| it.is_yaml()).map(|it| it.tree(analysis.input.options.helm));
    // A parent's defaults may end up among the values of its children.
    let merged = analysis.rendered.iter().filter(|_| is_parent).map(|rendered| &rendered.values);
    let mut keys = Vec::new();
    for tree in layers.chain(merged) {
        tree.walk(&mut |_, node: &Node| {
            let value = node.origin().and_then(Origin::value).filter(|it| !it.path.is_root());
            let read = value.filter(|it| analysis.usage().uses(&it.path));
            let read = read.filter(|it| !analysis.only_copies(&it.path));
            let read = read.filter(|it| !handover.leaves_to_children(&it.path, it.layer, node));
            keys.extend(read.and_then(|it| it.key_span.clone().or_else(|| it.span.clone())));
        });
    }
    keys
}

/// A release that does not render may read any of its keys.
pub fn all_of(release: &Release) -> Vec<Span> {
    let mut keys = Vec::new();
    for source in &release.values {
        let trees = match source {
            ValuesSource::File(file) => documents_in(&Text::of_file(file)).unwrap_or_default(),
            ValuesSource::Inline(tree) => vec![tree.clone()],
            _ => continue,
        };
        for tree in trees {
            tree.walk(&mut |key, node| keys.extend(key.unwrap_or(node).place()));
        }
    }
    keys
}

/// What a chart does with its values when it renders HelmReleases or Applications.
#[derive(Default)]
struct Handover {
    /// Each key that it copies into their values, and into how many.
    copied: FxHashMap<ValuePath, usize>,
    /// What it has another use for, and the maps and lists around that.
    used: FxHashSet<ValuePath>,
}

impl Handover {
    fn of(analysis: &Analysis) -> Self {
        let mut handover = Self::default();
        for resource in &analysis.resources {
            handover.visit(&resource.node, !resource.is_built_in());
        }
        let branches = analysis.rendered.iter().flat_map(|it| it.trace.branches());
        for origin in branches.flat_map(|branch| &branch.depends_on) {
            origin.path().into_iter().for_each(|path| handover.add_use(path));
        }
        handover
    }

    fn add_use(&mut self, path: &ValuePath) {
        self.used.extend(path.ancestors().cloned());
    }

    fn visit(&mut self, node: &Node, may_declare: bool) {
        each_source(node.text(), &mut |path, _| self.add_use(path));
        node.items().iter().for_each(|item| self.visit(item, may_declare));
        for entry in node.entries() {
            match may_declare && (entry.name() == "values" || entry.name() == "valuesObject") {
                true => self.visit_values(&entry.value),
                false => self.visit(&entry.value, may_declare),
            }
        }
    }

    /// A value that is there without its key has been put under another, which is a use.
    fn visit_values(&mut self, values: &Node) {
        let (mut keys, mut others) = (FxHashSet::default(), FxHashSet::default());
        let mut add = |path: &ValuePath, role| {
            if role == Role::Key { &mut keys } else { &mut others }.insert(path.clone());
        };
        values.walk(&mut |key, node| {
            key.into_iter().chain([node]).for_each(|it| each_source(it.text(), &mut add));
        });
        let is_copied = |path: &ValuePath| path.ancestors().any(|it| keys.contains(it));
        others.iter().filter(|path| !is_copied(path)).for_each(|path| self.add_use(path));
        keys.into_iter().for_each(|key| *self.copied.entry(key).or_default() += 1);
    }

    /// Whether only the releases that it renders can tell if a key is in use. Of what goes to several
    /// of them, only the outermost keys are judged, and no default or holder of an anchor.
    fn leaves_to_children(&self, path: &ValuePath, layer: Layer, node: &Node) -> bool {
        let Some(copies) = self.copied.get(path) else { return false };
        let is_exempt = || {
            let outermost = path.ancestors().filter(|it| self.copied.contains_key(it)).last();
            let mut has_anchor = false;
            node.walk(&mut |_, node| has_anchor |= node.is_anchored());
            layer == Layer::Default || has_anchor || outermost != Some(path)
        };
        !(self.used.contains(path) || (*copies > 1 && is_exempt()))
    }
}

fn each_source(text: &Text, visit: &mut impl FnMut(&ValuePath, Role)) {
    for origin in text.origins().filter(|origin| origin.file().is_none()) {
        origin.each_source(&mut |source| {
            source.value().into_iter().for_each(|value| visit(&value.path, value.role));
        });
    }
}
