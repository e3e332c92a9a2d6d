//! Trees whose nodes each know their own file, so that parts of several files can make one tree.

use std::sync::Arc;

use super::node::{Content, Entry, Node};
use crate::{Event, Origin, Span, Text};

/// `tree`, which was parsed from `source`, with the [place](Node::place) of every node set.
pub fn locate(tree: &Node, source: &Text) -> Node {
    Locator { source, file: None }.node(tree)
}

struct Locator<'a> {
    source: &'a Text,
    /// The last file met, as an origin that all its nodes share.
    file: Option<Origin>,
}

impl Locator<'_> {
    fn node(&mut self, node: &Node) -> Node {
        let content = match node.content() {
            Content::Scalar(_) => node.content().clone(),
            Content::List(items) => Content::List(items.iter().map(|it| self.node(it)).collect()),
            Content::Map(entries) => {
                Content::Map(entries.iter().map(|it| self.entry(it)).collect())
            }
        };
        let Some(span) = self.source.spelt_at(node.range()) else {
            return node.with_content(content);
        };
        let is_same = |it: &Origin| it.file().is_some_and(|file| Arc::ptr_eq(file, &span.file));
        let known = self.file.take().filter(is_same);
        let origin = known.unwrap_or_else(|| Origin::new(Event::File(Arc::clone(&span.file))));
        node.with_content_at(content, span.range(), self.file.insert(origin).clone())
    }

    fn entry(&mut self, entry: &Entry) -> Entry {
        Entry::new(self.node(&entry.key), self.node(&entry.value)).merged_if(entry.merged)
    }
}

impl Node {
    /// Where a node of a [located](locate) tree was typed. It survives
    /// [`with_content`](Self::with_content). A scalar made since is where its text came from.
    pub fn place(&self) -> Option<Span> {
        match self.origin().and_then(Origin::file) {
            Some(file) => Some(Span::new(file, self.range())),
            None => self.text().spelt_at(0..self.text().len()),
        }
    }
}
