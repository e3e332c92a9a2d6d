//! The user's values that no template fetched, and the experiment that confirms it.

use helmloupe_analysis::Analysis;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::text;
use helmloupe_text::{Segment, Span, ValuePath};

/// When some of the suspects do have an effect, it takes more renders to tell which.
const MOST_EXPERIMENTS: usize = 24;

pub struct Key {
    pub path: ValuePath,
    pub span: Option<Span>,
}

/// An outermost key of which nothing was used.
pub struct Unread {
    pub key: Key,
    /// The scalars and empty collections under it, those that repeat a default last. Never empty.
    pub leaves: Vec<(ValuePath, Node)>,
    /// Whether a template copied it along with the map around it.
    pub is_copied: bool,
    repeats_defaults: bool,
}

impl Unread {
    /// The value that a finding names.
    pub fn path(&self) -> &ValuePath {
        &self.leaves[0].0
    }

    pub fn span(&self) -> Option<Span> {
        self.leaves[0].1.origin()?.value()?.span.clone()
    }

    /// Whether the result is what it would be if the key were read, as itself or as `meant`.
    pub fn asks_for_nothing_new(&self, analysis: &Analysis, meant: Option<&ValuePath>) -> bool {
        let in_effect = |path| analysis.rendered.as_ref()?.values.at_path(path);
        let is_blank = |node: &Node| node.text().is_empty() && meant.is_none();
        let is_moot = |(path, node): &(ValuePath, Node)| {
            let depth = path.keys().count().saturating_sub(self.key.path.keys().count());
            let mut inside = Vec::from_iter(path.keys().take(depth));
            inside.reverse();
            let real = meant.and_then(in_effect);
            let mut reals = real.into_iter().chain(real.and_then(|it| it.at(&inside)));
            reals.any(|real| {
                real.means_the_same(node)
                    || matches!(real.items(), [only] if only.means_the_same(node))
            })
        };
        let is_already_on = |(path, node): &(ValuePath, Node)| {
            meant.is_none()
                && path == &self.key.path
                && path.keys().next() == Some("enabled")
                && node.text() == "true"
        };
        self.repeats_defaults
            || self.leaves.iter().all(is_already_on)
            || self.leaves.iter().all(|(_, node)| is_blank(node))
            || self.leaves.iter().all(is_moot)
    }
}

/// Of the user's values.
pub fn all(analysis: &Analysis) -> Vec<Unread> {
    let repeats_default =
        |path: &ValuePath, node: &Node| super::repeats_default(analysis, path, node);
    let user = super::user_values(analysis);
    user.map(|it| inside(analysis, &it, &ValuePath::default(), &repeats_default))
        .unwrap_or_default()
}

/// Tells whether a value is what its path would hold anyway.
type IsDefault<'a> = &'a dyn Fn(&ValuePath, &Node) -> bool;

/// Of the values `node`, which are at `path`.
pub fn inside(
    analysis: &Analysis,
    node: &Node,
    path: &ValuePath,
    is_default: IsDefault<'_>,
) -> Vec<Unread> {
    let mut found = Vec::new();
    collect(analysis, node, path, is_default, &mut found);
    found
}

/// A key that is known to be unread, unless it is there for its anchor.
pub fn at(path: ValuePath, node: &Node) -> Option<Unread> {
    let mut leaves = Vec::new();
    add_leaves(node, &path, &mut leaves);
    let key = Key { path, span: key_span(node) };
    (!leaves.is_empty() && !holds_anchor(node)).then_some(Unread {
        key,
        leaves,
        is_copied: false,
        repeats_defaults: false,
    })
}

fn key_span(node: &Node) -> Option<Span> {
    let value = node.origin()?.value()?;
    value.key_span.clone().or_else(|| value.span.clone())
}

fn children<'a>(
    node: &'a Node,
    path: &'a ValuePath,
) -> impl Iterator<Item = (ValuePath, &'a Node)> {
    let entries = node
        .effective_entries()
        .into_iter()
        .map(|entry| (path.key(&entry.name().to_str()), &entry.value));
    let items = node.items().iter().enumerate().map(|(at, item)| (path.index(at), item));
    entries.chain(items).filter(|(_, node)| !node.is_null() && !holds_anchor(node))
}

/// An alias is the same node as its anchor, but is spelt before its own key.
fn holds_anchor(node: &Node) -> bool {
    let value = node.origin().and_then(|origin| origin.value()).filter(|_| node.is_anchored());
    value.is_some_and(|value| value.key_span <= value.span)
}

fn collect(
    analysis: &Analysis,
    node: &Node,
    path: &ValuePath,
    is_default: IsDefault<'_>,
    found: &mut Vec<Unread>,
) {
    let usage = analysis.usage();
    for (path, child) in children(node, path) {
        if matches!(path.last(), Some(Segment::Key(key)) if &**key == "global")
            || (usage.uses_all_of(&path) && !usage.is_in_copy(&path))
        {
            continue;
        }
        let span = key_span(child);
        let others_read = &analysis.input.neighbours.keys_read;
        let is_copied = analysis.only_copies(&path);
        if (usage.uses(&path) && !is_copied)
            || span.as_ref().is_some_and(|span| others_read.contains(span))
        {
            collect(analysis, child, &path, is_default, found);
            continue;
        }
        let mut leaves = Vec::new();
        add_leaves(child, &path, &mut leaves);
        let is_default = |(path, node): &(ValuePath, Node)| is_default(path, node);
        leaves.sort_by_cached_key(is_default);
        if let Some(first) = leaves.first() {
            found.push(Unread {
                key: Key { path, span },
                is_copied,
                repeats_defaults: is_default(first),
                leaves,
            });
        }
    }
}

fn add_leaves(node: &Node, path: &ValuePath, leaves: &mut Vec<(ValuePath, Node)>) {
    if node.entries().is_empty() && node.items().is_empty() {
        leaves.push((path.clone(), node.clone()));
    }
    children(node, path).for_each(|(path, child)| add_leaves(child, &path, leaves));
}

/// For each suspect, whether the output stays the same when its values change.
pub fn without_effect(analysis: &Analysis, suspects: &[&Unread]) -> Vec<bool> {
    let mut verdicts = Vec::new();
    let mut waiting = vec![suspects];
    let mut experiments = 0;
    while let Some(group) = waiting.pop().filter(|group| !group.is_empty()) {
        experiments += 1;
        let is_idle = experiments <= MOST_EXPERIMENTS && changes_nothing(analysis, group);
        if is_idle || group.len() == 1 || experiments >= MOST_EXPERIMENTS {
            verdicts.resize(verdicts.len() + group.len(), is_idle);
        } else {
            let (first, second) = group.split_at(group.len() / 2);
            waiting.extend([second, first]);
        }
    }
    verdicts
}

fn changes_nothing(analysis: &Analysis, suspects: &[&Unread]) -> bool {
    // Each change costs a copy of the maps above it, and a few tell as much as thousands.
    let leaves = suspects.iter().flat_map(|unread| unread.leaves.iter().take(64));
    let mut changes: Vec<_> = leaves.map(|(path, node)| (path.clone(), another(node))).collect();
    // An item counts towards the length of its list.
    changes.extend(
        suspects
            .iter()
            .filter_map(|unread| {
                let list = unread.key.path.parent()?;
                let items = analysis.rendered.as_ref()?.values.at_path(list)?.items();
                Some((list.index(items.len()), items.last()?.clone()))
            })
            .take(1),
    );
    // Asking a copy whether it has a map leaves no trace, so those are also taken away.
    let copied = suspects.iter().filter(|it| it.is_copied && it.key.path != *it.path());
    let removals: Vec<_> = copied.map(|it| (it.key.path.clone(), Node::null(0..0))).collect();
    analysis.is_unaffected_by(&changes)
        && (removals.is_empty() || analysis.is_unaffected_by(&removals))
}

/// Another value of the same type.
pub fn another(node: &Node) -> Node {
    let scalar = |text: &str, kind| Node::scalar(text.into(), kind, Style::Plain, 0..0);
    match node.kind() {
        Some(Type::Bool(yes)) => scalar(&(!yes).to_string(), Type::Bool(!yes)),
        Some(Type::String) => Node::string(text![node.text(), "x"], Style::Plain, 0..0),
        Some(_) if node.text() == "7" => scalar("8", Type::Int(8)),
        Some(_) => scalar("7", Type::Int(7)),
        None => node.clone(),
    }
}
