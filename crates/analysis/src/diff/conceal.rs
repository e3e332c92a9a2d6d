//! Taking out of a resource what must not be printed or stored.
//!
//! This goes further than [`Secrets`], which follows values: a diff and a snapshot show whole
//! resources, literals and all.

use std::ops::Range;

use memchr::memmem;

use super::object::string;
use super::{Object, Step, Trail, unstable};
use crate::Secrets;
use helmloupe_text::data::{Content, Entry, Node, Type, is_password_like};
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
        self.node(&mut trail.clone(), node, is_secret)
    }

    fn node(&self, trail: &mut Trail, node: &Node, is_secret: bool) -> Node {
        let mut inside = |step, part: &Node, is_secret| {
            trail.0.push(step);
            let part = self.node(trail, part, is_secret);
            trail.0.pop();
            part
        };
        node.with_content(match node.content() {
            Content::List(items) => {
                let follows_flag = |at: usize| {
                    at > 0
                        && is_password_flag(&items[at - 1])
                        && !items[at].text().as_bytes().starts_with(b"-")
                };
                let item = |(at, item)| inside(Step::Item(Text::EMPTY), item, follows_flag(at));
                Content::List(items.iter().enumerate().map(item).collect())
            }
            Content::Map(entries) => {
                let entry = |entry: &Entry| {
                    let value = inside(
                        Step::Key(entry.name().clone()),
                        &entry.value,
                        is_named_secret(node, entry),
                    );
                    Entry::new(self.scalar(&entry.key, self.by_origin(entry.name())), value)
                };
                Content::Map(entries.iter().map(entry).collect())
            }
            Content::Scalar(scalar) => {
                let mut hidden = self.by_origin(&scalar.text);
                let is_whole =
                    is_secret || self.object.is_opaque(trail) || is_credential(trail, node);
                let secrets = if is_whole {
                    Vec::from_iter(Some(0..scalar.text.len()))
                } else {
                    self.secrets_in(&scalar.text)
                };
                hidden.extend(secrets.into_iter().map(|range| (range, Hidden::Secret)));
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

    fn secrets_in(&self, text: &Text) -> Vec<Range<usize>> {
        let mut found = self.secrets.hidden_in(text);
        found.extend(url_passwords(text.as_bytes()).chain(private_keys(text.as_bytes())));
        let credentials =
            self.object.config(text).into_iter().flat_map(|it| it.reading.credentials());
        let literals = credentials.filter(|node| is_literal(node));
        found.extend(literals.map(Node::range));
        // Whether a template quotes a password is just what a review must see.
        found.into_iter().map(|range| inside_quotes(text.as_bytes(), range)).collect()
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
            shown.push((self.replace)(why, &text.slice(range.clone())));
            done = range.end;
        }
        shown.push_slice(text, done..text.len());
        string(shown.finish())
    }
}

/// A string or a number that holds something itself, unlike `${PASSWORD}`.
fn is_literal(node: &Node) -> bool {
    let is_reference = ["${", "$(", "$__", "{{"]
        .iter()
        .any(|start| node.text().as_bytes().starts_with(start.as_bytes()));
    node.kind().is_some_and(|kind| !matches!(kind, Type::Null | Type::Bool(_))) && !is_reference
}

/// The value in `{name: DB_PASSWORD, value: …}`.
fn is_named_secret(map: &Node, entry: &Entry) -> bool {
    entry.name() == "value"
        && is_literal(&entry.value)
        && map.get("name").and_then(Node::as_str).is_some_and(is_password_like)
}

fn is_password_flag(word: &Node) -> bool {
    word.as_str()
        .is_some_and(|word| word.starts_with("--") && !word.contains('=') && is_password_like(word))
}

/// Whether the way to a scalar names it as a credential.
fn is_credential(trail: &Trail, node: &Node) -> bool {
    let name = match trail.steps() {
        [.., Step::Item(name), Step::Key(key)] if *key == "value" => name,
        [.., Step::Key(name)] => name,
        _ => return false,
    };
    is_password_like(&name.to_str()) && is_literal(node)
}

fn inside_quotes(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    match bytes.get(range.clone()) {
        Some([first @ (b'"' | b'\''), .., last]) if first == last => range.start + 1..range.end - 1,
        _ => range,
    }
}

/// What stands between the colon and the `@` of `scheme://user:password@host`.
fn url_passwords(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memmem::find_iter(bytes, "://").filter_map(|at| {
        let start = at + "://".len();
        let authority = bytes[start..].split(|byte| b"/\"' \t\n".contains(byte)).next()?;
        let (colon, end) = (memchr::memchr(b':', authority)?, memchr::memrchr(b'@', authority)?);
        (colon < end && authority[colon + 1] != b'$').then(|| start + colon + 1..start + end)
    })
}

/// The bodies of private keys in PEM.
fn private_keys(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    const MARK: &str = "PRIVATE KEY-----";
    let marks: Vec<_> = memmem::find_iter(bytes, MARK).collect();
    let bodies: Vec<_> = marks.chunks_exact(2).map(|pair| pair[0] + MARK.len()..pair[1]).collect();
    bodies.into_iter()
}
