//! Writing a changed tree into the text that it was read from. What did not change keeps its
//! bytes, so that rules see the quoting and the comments that a template wrote.

use std::ops::Range;

use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::{Content, Entry, Node};
use helmloupe_text::{Text, TextBuilder, text};

/// A document that means `new`, and is as much of `text` as can stay, with its reading.
/// `old` is the tree of `text`.
pub fn edited(text: &Text, old: Option<&Node>, new: &Node) -> (Text, Reading) {
    let spliced = old.and_then(|old| {
        let mut edits = Edits { text, all: Vec::new() };
        edits.inside(old, new)?;
        edits.applied()
    });
    let read = |text: Text| {
        let reading = yaml::read_kubernetes_first(&text);
        (text, reading)
    };
    // Anchors, for one, make an edit reach further than its place.
    let is_right = |(_, reading): &(Text, Reading)| {
        reading.error.is_none() && reading.root().is_some_and(|root| root.means_the_same(new))
    };
    spliced.map(read).filter(is_right).unwrap_or_else(|| read(yaml::emit(new)))
}

struct Edits<'a> {
    text: &'a Text,
    all: Vec<(Range<usize>, Text)>,
}

impl Edits<'_> {
    /// `None`, and no edit, if `old` has to be written anew.
    fn inside(&mut self, old: &Node, new: &Node) -> Option<()> {
        if is_same(old, new) {
            return Some(());
        } else if matches!(self.text.as_bytes().get(old.range().start), Some(b'{' | b'[')) {
            return None;
        }
        let before = self.all.len();
        let done = match (old.content(), new.content()) {
            (Content::Map(_), Content::Map(_)) => self.in_map(old, new),
            (Content::List(old), Content::List(new)) => self.in_list(old, new),
            _ => None,
        };
        done.or_else(|| {
            self.all.truncate(before);
            None
        })
    }

    fn in_map(&mut self, old: &Node, new: &Node) -> Option<()> {
        let column = self.column(old.entries().first()?.key.range().start);
        new.entries().first()?;
        for entry in old.entries() {
            let range = entry.key.range().start..self.end_of(&entry.value);
            let Some(at) = new.position(entry.name().as_bytes()) else {
                let line = self.text.line_around(range.start).start;
                self.text.as_bytes()[line..range.start].trim_ascii().is_empty().then_some(())?;
                self.all.push((line..(range.end + 1).min(self.text.len()), Text::EMPTY));
                continue;
            };
            let is_shadowed =
                old.entry(&entry.name().to_str()).is_some_and(|it| !it.key.is(&entry.key));
            if !is_shadowed && self.inside(&entry.value, &new.entries()[at].value).is_none() {
                self.all.push((range, indented(&alone(&new.entries()[at]), column)));
            }
        }
        let end = self.end_of(old);
        for entry in new.entries().iter().filter(|it| old.position(it.name().as_bytes()).is_none())
        {
            self.add_line(end, column, &alone(entry));
        }
        Some(())
    }

    fn in_list(&mut self, old: &[Node], new: &[Node]) -> Option<()> {
        (old.len() <= new.len()).then_some(())?;
        let dash = |item: &Node| memchr::memrchr(b'-', &self.text.as_bytes()[..item.range().start]);
        let dashes: Vec<_> = old.iter().map(dash).collect::<Option<_>>()?;
        let column = self.column(*dashes.first()?);
        let listed = |item: &Node| Node::list(vec![item.clone()], 0..0);
        for ((old, new), dash) in old.iter().zip(new).zip(dashes) {
            if self.inside(old, new).is_none() {
                self.all.push((dash..self.end_of(old), indented(&listed(new), column)));
            }
        }
        let end = self.end_of(old.last()?);
        new[old.len()..].iter().for_each(|item| self.add_line(end, column, &listed(item)));
        Some(())
    }

    fn add_line(&mut self, at: usize, column: usize, node: &Node) {
        self.all.push((at..at, text!["\n", " ".repeat(column), indented(node, column)]));
    }

    fn column(&self, at: usize) -> usize {
        at - self.text.line_around(at).start
    }

    /// The end of a node's last line.
    fn end_of(&self, node: &Node) -> usize {
        let written = self.text.as_bytes()[..node.range().end].trim_ascii_end();
        self.text.line_around(written.len()).end
    }

    fn applied(self) -> Option<Text> {
        let (mut out, mut done) = (TextBuilder::new(), 0);
        for (range, new) in &self.all {
            (range.start + 1 >= done).then_some(())?;
            out.push_slice(self.text, done..range.start);
            out.push_text(new);
            done = done.max(range.end);
        }
        out.push_slice(self.text, done..self.text.len());
        Some(out.finish())
    }
}

/// An equal scalar from elsewhere is another one: a fault in it is to be reported there.
fn is_same(old: &Node, new: &Node) -> bool {
    match (old.content(), new.content()) {
        _ if old.is(new) => true,
        (Content::Scalar(_), Content::Scalar(_)) => {
            let [ours, theirs] = [old, new].map(|it| it.text().spelt_at(0..it.text().len()));
            old.means_the_same(new) && (ours == theirs || theirs.is_none())
        }
        (Content::List(old), Content::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        (Content::Map(_), Content::Map(_)) => {
            let [old, new] = [old, new].map(Node::sorted_entries);
            let are_same = |(old, new): (&&Entry, &&Entry)| {
                old.name() == new.name() && is_same(&old.value, &new.value)
            };
            old.len() == new.len() && old.iter().zip(&new).all(are_same)
        }
        _ => false,
    }
}

fn alone(entry: &Entry) -> Node {
    Node::map(vec![entry.clone()], 0..0)
}

/// For a place whose first line is indented already. Without a last line break.
fn indented(node: &Node, column: usize) -> Text {
    let (emitted, mut out, mut start) = (yaml::emit(node), TextBuilder::new(), 0);
    let last = emitted.len().saturating_sub(1);
    for end in memchr::memchr_iter(b'\n', &emitted.as_bytes()[..last]) {
        out.push_slice(&emitted, std::mem::replace(&mut start, end + 1)..end + 1);
        out.push(" ".repeat(column));
    }
    out.push_slice(&emitted, start..last);
    out.finish()
}
