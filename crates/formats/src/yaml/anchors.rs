//! Anchors, and the limits on what their aliases may expand to.
//!
//! An alias shares its anchor's node, so expanding costs nothing here. The limits protect the code
//! that walks the tree afterwards.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Flavor;
use super::fault::{Fault, Lexed};
use crate::reading::Cause;
use helmloupe_text::Text;
use helmloupe_text::data::{DEEPEST_NESTING, Node};
use helmloupe_text::text;

#[derive(Default)]
pub struct Anchors<'a> {
    by_name: FxHashMap<&'a [u8], Anchor>,
    /// Nodes so far, with aliases expanded, and how many of them aliases brought.
    nodes: usize,
    aliased: usize,
    deepest: usize,
}

enum Anchor {
    /// Its node is still being read. Holds the count of nodes before it.
    Open(usize),
    Closed {
        node: Node,
        size: usize,
        height: usize,
    },
}

pub struct Opened<'a> {
    name: &'a [u8],
    nodes_before: usize,
    deepest_before: usize,
    depth: usize,
}

impl<'a> Anchors<'a> {
    pub fn start_document(&mut self, flavor: Flavor) {
        if flavor != Flavor::V3 {
            self.by_name.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn count_node(&mut self, depth: usize) {
        self.nodes += 1;
        self.deepest = self.deepest.max(depth);
    }

    pub fn open(&mut self, name: &'a [u8], depth: usize) -> Opened<'a> {
        self.by_name.insert(name, Anchor::Open(self.nodes));
        let deepest_before = std::mem::replace(&mut self.deepest, depth);
        Opened { name, nodes_before: self.nodes, deepest_before, depth }
    }

    pub fn close(&mut self, opened: Opened<'a>, node: Node) -> Node {
        let node = node.anchored();
        let (size, height) = (self.nodes - opened.nodes_before, self.deepest - opened.depth);
        self.deepest = self.deepest.max(opened.deepest_before);
        // An anchor of the same name inside it came later, and stays.
        if let Some(anchor) = self.by_name.get_mut(opened.name)
            && matches!(anchor, Anchor::Open(before) if *before == opened.nodes_before)
        {
            *anchor = Anchor::Closed { node: node.clone(), size, height };
        }
        node
    }

    /// The node for the alias that is spelt at `range`.
    pub fn expand(&mut self, source: &Text, range: Range<usize>, depth: usize) -> Lexed<Node> {
        let name = source.slice(range.start + 1..range.end);
        let problem = match self.by_name.get(name.as_bytes()) {
            None => text!["unknown anchor '", name, "' referenced"],
            Some(Anchor::Open(_)) => text!["anchor '", name, "' value contains itself"],
            Some(Anchor::Closed { height, .. }) if depth + height > DEEPEST_NESTING => {
                return Err(Fault::too_deep(range));
            }
            Some(Anchor::Closed { node, size, height }) => {
                self.nodes += size + 1;
                self.aliased += size;
                self.deepest = self.deepest.max(depth + height);
                if !self.is_excessive() {
                    return Ok(node.clone());
                }
                let fault = Fault::without_line("document contains excessive aliasing", range);
                return Err(fault.because(Cause::Limit));
            }
        };
        Err(Fault::without_line(problem, range))
    }

    /// go-yaml lets aliases bring 99% of 400,000 nodes, falling to 10% of 4,000,000.
    fn is_excessive(&self) -> bool {
        let largeness = ((self.nodes as f64 - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
        let allowed_share = 0.99 - 0.89 * largeness;
        self.nodes > 1000 && self.aliased as f64 > allowed_share * self.nodes as f64
    }
}
