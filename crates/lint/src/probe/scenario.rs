//! The user's values with harmless changes that bring more of the chart into the output.

use std::sync::OnceLock;

use super::budget::Budget;
use super::change::{Change, is_true};
use super::{awkward, harm};
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::{ErrorKind, RenderError};
use helmloupe_template::Lack;
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Span, ValuePath};

/// How often a scenario is rendered again without the changes that broke something.
const MOST_RETRIES: usize = 2;

pub struct Scenario<'a> {
    given: &'a Analysis,
    changed: Option<Analysis>,
    /// Since `given`, in order.
    pub changes: Vec<Change>,
    /// Each block that a change decides, with that change's path.
    guards: OnceLock<Vec<(Span, ValuePath)>>,
}

impl<'a> Scenario<'a> {
    pub fn of(given: &'a Analysis) -> Self {
        Self { given, changed: None, changes: Vec::new(), guards: OnceLock::new() }
    }

    pub fn analysis(&self) -> &Analysis {
        self.changed.as_ref().unwrap_or(self.given)
    }

    /// With more changes, less those that the chart cannot take. `None` if there are none.
    pub fn and(&self, mut more: Vec<Change>, budget: &mut Budget<'_>) -> Option<Self> {
        let mut last: Option<Self> = None;
        for _ in 0..=MOST_RETRIES {
            let near = last.as_ref().unwrap_or(self).analysis();
            let render =
                (!more.is_empty()).then(|| budget.render_after(near, self.analysis(), &more));
            let Some(changed) = render.flatten() else { break };
            let kept =
                self.changes.iter().filter(|(old, _)| more.iter().all(|(new, _)| new != old));
            let changes = kept.chain(&more).cloned().collect();
            let next =
                last.insert(Self { changed: Some(changed), changes, ..Self::of(self.given) });
            if !next.undo_harm(self.analysis(), &mut more) {
                break;
            }
        }
        last
    }

    /// Alters `more` to undo the harm that it did to `before`, and tells whether it could.
    fn undo_harm(&self, before: &Analysis, more: &mut Vec<Change>) -> bool {
        let (mut blamed, mut better) = (Vec::new(), Vec::new());
        let is_new = |path: &ValuePath| more.iter().any(|(new, _)| path.starts_with(new));
        for error in harm::new_errors(before, self.analysis()) {
            match (remedy(self.analysis(), error), &error.value) {
                (Some(change), _) if is_new(&change.0) || !self.is_given(&change.0) => {
                    better.push(change)
                }
                (_, Some(path)) if is_new(path) => blamed.push(path.clone()),
                _ => blamed
                    .extend(error.span.as_ref().and_then(|at| self.innermost_guard(at, is_new))),
            }
        }
        for config in harm::newly_broken(before, self.analysis()) {
            let guard = || {
                let at = config.text.written_at(config.reading.error.as_ref()?.range.clone())?;
                self.innermost_guard(&at, is_new)
            };
            blamed.extend(
                harm::nearest_value(config, is_new).map(|(path, _)| path.clone()).or_else(guard),
            );
        }
        more.retain(|(new, _)| !blamed.iter().any(|path| path.starts_with(new)));
        more.retain(|(new, _)| better.iter().all(|(path, _)| path != new));
        let is_altered = !blamed.is_empty() || !better.is_empty();
        more.extend(better);
        is_altered
    }

    /// Whether it is an item or an entry that was put into an empty list or map.
    pub fn made_up(&self, path: &ValuePath) -> bool {
        self.changes
            .iter()
            .any(|(outer, node)| node.as_scalar().is_none() && path.starts_with(outer))
    }

    /// The value that tells what a path is for. A sample that was filled in has no comments.
    pub fn described(&self, path: &ValuePath) -> Option<&Node> {
        let [given, current] = [self.given, self.analysis()]
            .map(|analysis| analysis.rendered.as_ref()?.values.at_path(path));
        given.filter(|node| node.as_str().is_some()).or(current)
    }

    fn is_given(&self, path: &ValuePath) -> bool {
        is_true(self.given.rendered.as_ref().and_then(|it| it.values.at_path(path)))
    }

    fn guards(&self) -> &[(Span, ValuePath)] {
        self.guards.get_or_init(|| {
            let changed: rustc_hash::FxHashSet<_> =
                self.changes.iter().map(|(path, _)| path).collect();
            let mut guards = Vec::new();
            for branch in self.analysis().rendered.iter().flat_map(|it| it.trace.branches()) {
                let deciders = branch.depends_on.iter().filter_map(Origin::path);
                for path in deciders.filter(|path| changed.contains(path)) {
                    let block = branch.site.range.start as usize..branch.end as usize;
                    guards.extend(branch.site.source.spelt_at(block).map(|it| (it, path.clone())));
                }
            }
            guards
        })
    }

    /// The changed paths that decide the blocks around a place, the outermost first.
    fn guards_of(&self, place: &Span) -> impl Iterator<Item = &ValuePath> {
        let around = self.guards().iter().filter(|(block, _)| {
            block.range().contains(&place.range().start) && block.file.name() == place.file.name()
        });
        around.map(|(_, path)| path)
    }

    fn innermost_guard(
        &self,
        place: &Span,
        is_new: impl Fn(&ValuePath) -> bool,
    ) -> Option<ValuePath> {
        self.guards_of(place).filter(|path| is_new(path)).last().cloned()
    }

    /// The changes that a value most likely needs to be printed at these places.
    pub fn needed_for(&self, value: &ValuePath, places: &[Span]) -> Vec<Change> {
        let mut paths: Vec<_> = places.iter().flat_map(|place| self.guards_of(place)).collect();
        paths.push(value);
        let is_needed = |(path, _): &&Change| {
            let is_switch = matches!(path.keys().next(), Some("enabled" | "create"));
            let section = path.parent().filter(|_| is_switch).unwrap_or(path);
            path != value && paths.iter().any(|needed| needed.starts_with(section))
        };
        self.changes.iter().filter(is_needed).cloned().collect()
    }
}

/// The change that an error asks for: a required value, or one of another shape.
pub fn remedy(analysis: &Analysis, error: &RenderError) -> Option<Change> {
    let path = error.value.as_ref().filter(|path| !path.is_root())?;
    let current = analysis.rendered.as_ref()?.values.at_path(path);
    let value = match &error.lack {
        Some(Lack::Field(field)) => {
            let inner = awkward::harmless(&path.key(field), None)?;
            Node::map(vec![helmloupe_text::data::Entry::new(awkward::string(field), inner)], 0..0)
        }
        Some(Lack::Collection) => awkward::harmless(path, Some(&Node::list(Vec::new(), 0..0)))?,
        _ if is_true(current) || error.kind == ErrorKind::Limit => return None,
        _ => awkward::harmless(path, current)?,
    };
    Some((path.clone(), value))
}
