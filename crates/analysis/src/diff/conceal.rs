//! Taking out of a resource what must not be printed or stored.
//!
//! [`Secrets`] decides what that is. This walks the resource, and tells it where each scalar stands.

use std::ops::Range;

use super::object::string;
use super::{Object, Step, Trail, unstable};
use crate::Secrets;
use crate::secrets::{Name, name_of_item, name_of_value};
use helmloupe_text::data::{Content, Entry, Node};
use helmloupe_text::{Text, TextBuilder};

/// Why bytes are not shown. Where several reasons meet, the last of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    /// A checksum, which may be that of a secret.
    Digest,
    Secret,
    /// A stand-in for something random.
    Unstable,
}

pub struct Concealer<'a> {
    pub object: &'a Object<'a>,
    pub secrets: &'a Secrets,
    /// Bytes with a lesser reason are left as they are.
    pub least: Hidden,
    /// What to write in place of some bytes.
    pub replace: &'a dyn Fn(Hidden, &Text) -> String,
}

impl Object<'_> {
    /// Whether a trail leads to an entry of a Secret that is not a config, and so is secret whole.
    pub(super) fn is_opaque(&self, trail: &Trail) -> bool {
        let entry = trail.entry().filter(|_| self.resource.is_core("Secret"));
        let text = entry.and_then(|key| self.tree.get("data")?.get(&key.to_str()));
        text.is_some_and(|node| self.config(node.text()).is_none_or(|config| !config.is_file()))
    }
}

impl Concealer<'_> {
    /// `node`, which is at `trail` in the object, with its hidden bytes replaced. A scalar that
    /// `is_secret` is replaced whole.
    pub fn conceal(&self, trail: &Trail, node: &Node, is_secret: bool) -> Node {
        if is_secret && node.as_scalar().is_some() {
            let mut hidden = self.by_origin(node.text());
            hidden.push((0..node.text().len(), Hidden::Secret));
            return self.scalar(node, hidden);
        }
        self.node(&mut trail.clone(), node, name_at(trail))
    }

    fn node(&self, trail: &mut Trail, node: &Node, name: Name) -> Node {
        let mut inside = |step, part: &Node, name| {
            trail.0.push(step);
            let part = self.node(trail, part, name);
            trail.0.pop();
            part
        };
        node.with_content(match node.content() {
            Content::List(items) => {
                let item = |(at, item)| {
                    inside(Step::Item(Text::EMPTY), item, name.max(name_of_item(items, at)))
                };
                Content::List(items.iter().enumerate().map(item).collect())
            }
            Content::Map(entries) => {
                let entry = |entry: &Entry| {
                    let key = entry.name();
                    let beside = (key == "value").then(|| name_of_value(node));
                    let name = name.child(key.as_bytes()).max(beside.unwrap_or_default());
                    let value = inside(Step::Key(key.clone()), &entry.value, name);
                    let mut hidden = self.by_origin(key);
                    let secrets = self.secrets.hidden_in(key).into_iter();
                    hidden.extend(secrets.map(|range| (range, Hidden::Secret)));
                    Entry::new(self.scalar(&entry.key, hidden), value)
                };
                Content::Map(entries.iter().map(entry).collect())
            }
            Content::Scalar(scalar) => {
                let (text, is_entry) = (&scalar.text, self.object.is_opaque(trail));
                let reading = self.object.config(text).map(|config| &config.reading);
                let secrets = self.secrets.hidden_in_scalar(node, name, is_entry, reading);
                // Whether a template quotes a password is just what a review must see.
                let secret = |range| match is_entry {
                    true => (range, Hidden::Secret),
                    false => (inside_quotes(text.as_bytes(), range), Hidden::Secret),
                };
                let mut hidden = self.by_origin(text);
                hidden.extend(secrets.into_iter().map(secret));
                return self.scalar(node, hidden);
            }
        })
    }

    fn by_origin(&self, text: &Text) -> Vec<(Range<usize>, Hidden)> {
        let hidden = |run: &helmloupe_text::Run| match &run.origin {
            origin if origin.is_unstable() => Some((run.range(), Hidden::Unstable)),
            origin if unstable::is_digest(origin) => Some((run.range(), Hidden::Digest)),
            _ => None,
        };
        text.runs().iter().filter_map(hidden).collect()
    }

    fn scalar(&self, node: &Node, mut hidden: Vec<(Range<usize>, Hidden)>) -> Node {
        let text = node.text();
        hidden.retain(|(range, why)| !range.is_empty() && *why >= self.least);
        if hidden.is_empty() {
            return node.clone();
        }
        hidden.sort_by_key(|(range, _)| range.start);
        // One mask for the lines of one key, so that not even their number shows.
        hidden.dedup_by(|(next, also), (kept, why)| {
            let gap = text.as_bytes().get(kept.end..next.start).unwrap_or_default();
            let is_joined = next.start <= kept.end || (also == why && gap.trim_ascii().is_empty());
            if is_joined {
                (kept.end, *why) = (kept.end.max(next.end), (*why).max(*also));
            }
            is_joined
        });
        let (mut shown, mut done) = (TextBuilder::new(), 0);
        for (range, why) in hidden {
            shown.push_slice(text, done..range.start);
            let mask = (self.replace)(why, &text.slice(range.clone()));
            // A secret's mask keeps its origin, so that a change of it has a cause.
            match why {
                Hidden::Secret => shown.push_for(mask, text, range.start),
                _ => shown.push(mask),
            }
            done = range.end;
        }
        shown.push_slice(text, done..text.len());
        string(shown.finish())
    }
}

/// What the way to a node says of it. An item is labelled by its `name`, or by its flag.
fn name_at(trail: &Trail) -> Name {
    let (mut name, mut label) = (Name::default(), Name::default());
    for step in trail.steps() {
        (name, label) = match step {
            Step::Key(key) if key == "value" => (name.child(b"value").max(label), Name::default()),
            Step::Key(key) if key == "#text" => (name, label),
            Step::Key(key) => (name.child(key.as_bytes()), Name::default()),
            Step::Item(own) => (name, Name::of(own.as_bytes())),
            Step::Config(_) | Step::Line(_) => (name, Name::default()),
        };
    }
    name
}

fn inside_quotes(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    match bytes.get(range.clone()) {
        Some([first @ (b'"' | b'\''), .., last]) if first == last => range.start + 1..range.end - 1,
        _ => range,
    }
}
