//! Which parts of the templates a render ran, for coverage.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Template;
use super::syntax::{Extent, Parts, Statement, Store};
use helmloupe_text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PointKind {
    /// Some text, an action, or the opening of a block.
    Statement,
    /// A block's body runs.
    Entered,
    /// A block's body does not run.
    Skipped,
}

/// Something that a render may do.
#[derive(Clone, Debug)]
pub struct Point {
    pub kind: PointKind,
    pub range: Range<usize>,
}

/// How many renders reached each point. It holds as long as their templates live.
#[derive(Clone, Debug, Default)]
pub struct Reached(FxHashMap<(usize, usize, PointKind), u32>);

impl Reached {
    #[cold]
    pub(crate) fn note(&mut self, source: &Text, extent: Extent, kind: PointKind) {
        self.0.insert((source.id(), extent.range().start, kind), 1);
    }

    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(point, count)| *self.0.entry(*point).or_default() += count);
    }

    pub fn count(&self, template: &Template, point: &Point) -> u32 {
        self.0.get(&(template.source.id(), point.range.start, point.kind)).copied().unwrap_or(0)
    }
}

impl Statement {
    pub(crate) fn extent(&self, store: &Store) -> Option<Extent> {
        match self {
            Self::Text(extent) | Self::Action(extent, _) => Some(*extent),
            Self::Block(block) => Some(store[*block].extent),
            Self::Template(invocation) => Some(store[*invocation].extent),
            Self::Break | Self::Continue => None,
        }
    }
}

impl Template {
    /// In the order of the source. A block's `Entered` comes just before its `Skipped`.
    pub fn points(&self) -> Vec<Point> {
        let (tree, mut points) = (&self.tree, Vec::new());
        let bodies = tree.defines.iter().map(|(_, body)| body).chain([&tree.main]);
        let mut pending: Vec<Parts<Statement>> = bodies.map(|body| body.statements).collect();
        while let Some(statements) = pending.pop() {
            for statement in &tree.store[statements] {
                let Some(extent) = statement.extent(&tree.store) else { continue };
                let point = |kind| Point { kind, range: extent.range() };
                points.push(point(PointKind::Statement));
                if let Statement::Block(block) = statement {
                    points.extend([PointKind::Entered, PointKind::Skipped].map(point));
                    pending.extend([tree.store[*block].body, tree.store[*block].otherwise]);
                }
            }
        }
        points.sort_by_key(|point| point.range.start);
        points
    }
}
