//! Whether an edited file still says all that it said, but for the changes that were meant.
//!
//! A render shows only what some template reads today. The file may hold more: values for another
//! day, other objects, comments. So its trees are compared too.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};
use std::sync::Arc;

use super::files::EditedFile;
use crate::edits::{Proposal, ValuesEdit};
use helmloupe_analysis::Input;
use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::{SourceFile, Span, Text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// Of the file, or of YAML inside a string, as Argo CD's `values: |` is.
    Document(usize),
    Key(Text),
    Item(usize),
}

type Path = Vec<Step>;

#[derive(Clone, Debug, PartialEq)]
enum Leaf {
    /// With its spelling, which unlike a float's value is equal to itself.
    Scalar(std::mem::Discriminant<Type>, Text),
    EmptyList,
    EmptyMap,
}

/// All that a file says.
#[derive(Default)]
struct Contents {
    leaves: BTreeMap<Path, Leaf>,
    comments: Vec<Text>,
}

/// Each of the proposals edits this file.
pub fn is_kept(file: &EditedFile, proposals: &[&Proposal], input: &Input) -> bool {
    let (before, after) = (file.before.bytes(), file.after.bytes());
    if is_json(before) && !is_json(after) {
        return false;
    }
    // The readings of templates and of plain manifests are all that they say.
    input.chart().is_none()
        || file.is_template_of(input)
        || is_only_printed(&file.before, input)
        || values_are_kept(file, proposals).is_some()
}

/// Whether it is one of the chart's other files, as `files/app.ini` is, and holds no values, as
/// `ci/a-values.yaml` does.
fn is_only_printed(file: &SourceFile, input: &Input) -> bool {
    let mut holds_values = false;
    for layer in input.values().into_iter().flat_map(|values| values.layers()) {
        layer.tree(input.options.helm).walk(&mut |_, node| {
            let span = node.origin().and_then(|it| it.value()?.span.as_ref());
            holds_values |= span.is_some_and(|span| span.file.name() == file.name());
        });
    }
    let charts = input.chart().into_iter().flat_map(|top| top.all());
    !holds_values
        && charts.flat_map(|it| it.assets().iter()).any(|it| it.file.name() == file.name())
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok()
}

fn values_are_kept(file: &EditedFile, proposals: &[&Proposal]) -> Option<()> {
    let text = Text::of_file(&file.before);
    let documents = parsed(&text)?.documents;
    let path_of = |proposal: &&Proposal| {
        let mut own = proposal.edits.iter().filter(|it| it.span.file.name() == file.before.name());
        let place = match &proposal.values_edit {
            ValuesEdit::Scalar => Place::InScalar(&own.next()?.span),
            ValuesEdit::CommentToValue { key }
            | ValuesEdit::Rename { key, .. }
            | ValuesEdit::Merge { kept: key, .. } => Place::Key(key),
        };
        place.in_documents(&documents, &text)
    };
    let paths: Vec<_> = proposals.iter().map(path_of).collect::<Option<_>>()?;
    let edited = BTreeSet::from_iter(paths.iter().cloned());
    let (mut meant, new) =
        (Contents::of(&file.before, &edited)?, Contents::of(&file.after, &edited)?);
    for (path, proposal) in paths.iter().zip(proposals) {
        meant = expected(meant, &new, path, &proposal.values_edit)?;
    }
    (meant.leaves == new.leaves && meant.comments == new.comments).then_some(())
}

/// What `old` should have become by an edit at `path`.
fn expected(mut old: Contents, new: &Contents, path: &Path, edit: &ValuesEdit) -> Option<Contents> {
    match edit {
        ValuesEdit::Scalar => {
            old.leaves.insert(path.clone(), new.leaves.get(path)?.clone())?;
        }
        ValuesEdit::CommentToValue { .. } => {
            let leaf @ Leaf::Scalar(_, value) = new.leaves.get(path)? else { return None };
            old.leaves.insert(path.clone(), leaf.clone())?;
            old.comments.remove(old.comments.iter().position(|it| it == value)?);
        }
        ValuesEdit::Rename { to, .. } => {
            let keys = to.iter().map(|key| Step::Key(Text::from(key.as_str())));
            let target = Vec::from_iter(path[..path.len() - 1].iter().cloned().chain(keys));
            let moved = old.leaves.range(path.clone()..).take_while(|(at, _)| at.starts_with(path));
            let moved = Vec::from_iter(moved.map(|(at, leaf)| (at.clone(), leaf.clone())));
            moved.iter().for_each(|(at, _)| _ = old.leaves.remove(at));
            let next = old.leaves.range(target.clone()..).next();
            if next.is_some_and(|(at, _)| at.starts_with(&target))
                || (0..target.len()).any(|length| old.leaves.contains_key(&target[..length]))
            {
                return None;
            }
            let rebased = |(at, leaf): (Path, _)| ([&target, &at[path.len()..]].concat(), leaf);
            old.leaves.extend(moved.into_iter().map(rebased));
        }
        ValuesEdit::Merge { lost, .. } => {
            let mut revived = Contents::default();
            revived.add_node(lost, &mut path.clone(), &BTreeSet::new())?;
            for (at, leaf) in revived.leaves {
                old.leaves.entry(at).or_insert(leaf);
            }
        }
    }
    Some(old)
}

/// Where an edit is meant to change something.
#[derive(Clone, Copy)]
enum Place<'a> {
    InScalar(&'a Span),
    Key(&'a Span),
}

impl Place<'_> {
    /// `None` if it is nowhere, or under a key that a later one replaces.
    fn in_text(self, text: &Text) -> Option<Path> {
        self.in_documents(&parsed(text)?.documents, text)
    }

    fn in_documents(self, documents: &[Node], text: &Text) -> Option<Path> {
        let mut roots = documents.iter().enumerate();
        roots.find_map(|(at, root)| Some(below(Step::Document(at), self.in_node(root, text)?)))
    }

    fn in_node(self, node: &Node, text: &Text) -> Option<Path> {
        let (Self::InScalar(span) | Self::Key(span)) = self;
        let holds = |range: Range<usize>| {
            text.spelt_at(range).is_some_and(|it| {
                it.range().start <= span.range().start && span.range().end <= it.range().end
            })
        };
        match node.content() {
            Content::Scalar(_) if !holds(node.range()) => None,
            Content::Scalar(scalar) => {
                // Any text is YAML for one string, so only a map or a list counts as being inside.
                let is_deeper = |path: &Path| path.len() > 1;
                let inside = holds_collection(&scalar.text).then(|| self.in_text(&scalar.text));
                let whole = matches!(self, Self::InScalar(_)).then(Path::new);
                inside.flatten().filter(is_deeper).or(whole)
            }
            Content::List(items) => items
                .iter()
                .enumerate()
                .find_map(|(at, item)| Some(below(Step::Item(at), self.in_node(item, text)?))),
            Content::Map(_) => node.effective_entries().into_iter().find_map(|entry| {
                let is_it = matches!(self, Self::Key(_)) && holds(entry.key.range());
                let rest = if is_it { Path::new() } else { self.in_node(&entry.value, text)? };
                Some(below(Step::Key(entry.name().clone()), rest))
            }),
        }
    }
}

fn below(step: Step, mut rest: Path) -> Path {
    rest.insert(0, step);
    rest
}

fn parsed(text: &Text) -> Option<Reading> {
    Some(yaml::read_kubernetes(text)).filter(|reading| reading.error.is_none())
}

fn holds_collection(text: &Text) -> bool {
    parsed(text).is_some_and(|it| it.documents.iter().any(|root| root.as_scalar().is_none()))
}

fn leads_into(path: &Path, edited: &BTreeSet<Path>) -> bool {
    let mut later = edited.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
    later.next().is_some_and(|it| it.starts_with(path))
}

impl Contents {
    /// The strings on the way to `edited` are read as YAML.
    fn of(file: &Arc<SourceFile>, edited: &BTreeSet<Path>) -> Option<Self> {
        let mut contents = Self::default();
        contents.add_text(&Text::of_file(file), &mut Path::new(), edited)?;
        contents.comments.sort();
        Some(contents)
    }

    fn add_text(&mut self, text: &Text, path: &mut Path, edited: &BTreeSet<Path>) -> Option<()> {
        let reading = parsed(text)?;
        self.comments.extend(reading.comments.iter().map(|it| text.slice(it.clone()).trim()));
        let mut roots = reading.documents.iter().enumerate();
        roots.try_for_each(|(at, root)| self.add_below(Step::Document(at), root, path, edited))
    }

    fn add_below(
        &mut self,
        step: Step,
        node: &Node,
        path: &mut Path,
        edited: &BTreeSet<Path>,
    ) -> Option<()> {
        path.push(step);
        self.add_node(node, path, edited)?;
        path.pop().map(drop)
    }

    fn add_node(&mut self, node: &Node, path: &mut Path, edited: &BTreeSet<Path>) -> Option<()> {
        let leaf = match node.content() {
            Content::Scalar(scalar) if leads_into(path, edited) => {
                return self.add_text(&scalar.text, path, edited);
            }
            Content::Scalar(it) => Leaf::Scalar(std::mem::discriminant(&it.kind), it.text.clone()),
            Content::List(items) if items.is_empty() => Leaf::EmptyList,
            Content::Map(entries) if entries.is_empty() => Leaf::EmptyMap,
            Content::List(items) => {
                let mut items = items.iter().enumerate();
                return items
                    .try_for_each(|(at, item)| self.add_below(Step::Item(at), item, path, edited));
            }
            Content::Map(_) => {
                return node.effective_entries().into_iter().try_for_each(|entry| {
                    self.add_below(Step::Key(entry.name().clone()), &entry.value, path, edited)
                });
            }
        };
        self.leaves.insert(path.clone(), leaf);
        Some(())
    }
}
