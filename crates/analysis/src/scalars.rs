//! Finding the keys and scalars of a config that hold a value's bytes.

use std::cell::OnceCell;
use std::ops::Range;

use crate::consumer::Config;
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Run, Text, TextBuilder};

/// Every key and scalar of a config that holds a value, by its start.
pub struct Scalars<'a>(Vec<Holder<'a>>);

struct Holder<'a> {
    node: &'a Node,
    /// The furthest end of this one and those before it.
    reach: usize,
    /// Its runs by their origins, since one scalar may be a whole file with thousands of values.
    runs: OnceCell<Vec<&'a Run>>,
}

/// The part of a value that one scalar holds.
pub struct Piece<'a> {
    pub node: &'a Node,
    pub text: Text,
    /// Where it lies in the scalar's text.
    pub within: Range<usize>,
}

impl<'a> Scalars<'a> {
    pub fn of(config: &'a Config) -> Self {
        let mut nodes = Vec::new();
        for document in &config.reading.documents {
            document.walk(&mut |_, node| {
                let holds_value = |node: &&Node| node.text().origins().any(Origin::carries_value);
                let keys = node.entries().iter().map(|entry| &entry.key);
                nodes.extend(keys.chain([node]).filter(holds_value));
            });
        }
        nodes.sort_by_key(|node| node.range().start);
        nodes.dedup_by_key(|node| node.range());
        let mut reach = 0;
        let holder = |node: &'a Node| {
            reach = node.range().end.max(reach);
            Holder { node, reach, runs: OnceCell::new() }
        };
        Self(nodes.into_iter().map(holder).collect())
    }

    /// What became of the value with this origin, which was written at `range` of the config.
    pub fn pieces(&self, origin: &Origin, range: &Range<usize>) -> Vec<Piece<'a>> {
        let before_end = &self.0[..self.0.partition_point(|it| it.node.range().start < range.end)];
        let near = &before_end[before_end.partition_point(|it| it.reach <= range.start)..];
        let overlapping = near.iter().filter(|it| it.node.range().end > range.start);
        let mut pieces: Vec<_> = overlapping.filter_map(|it| it.piece(origin)).collect();
        // A shell word holds the spelling of the commands substituted in it, whose own words count.
        while let [outer, inner, ..] = &pieces[..]
            && outer.node.range().start < range.start
            && inner.node.range().end < outer.node.range().end
            && inner.node.range().start <= range.start
        {
            pieces.remove(0);
        }
        pieces
    }
}

impl<'a> Holder<'a> {
    fn piece(&self, origin: &Origin) -> Option<Piece<'a>> {
        let runs = self.runs.get_or_init(|| {
            let mut runs: Vec<_> = self.node.text().runs().iter().collect();
            runs.sort_by_key(|run| run.origin.id());
            runs
        });
        let from_first = &runs[runs.partition_point(|run| run.origin.id() < origin.id())..];
        let mut text = TextBuilder::new();
        let mut within: Option<Range<usize>> = None;
        let mut offset = 0;
        for run in from_first.iter().take_while(|run| run.origin == *origin) {
            // One action in a loop can print the same value twice into one scalar.
            if within.is_some() && run.offset_of(0) <= offset {
                break;
            }
            offset = run.offset_of(0);
            text.push_slice(self.node.text(), run.range());
            within.get_or_insert(run.range()).end = run.range().end;
        }
        Some(Piece { node: self.node, within: within?, text: text.finish() })
    }
}
