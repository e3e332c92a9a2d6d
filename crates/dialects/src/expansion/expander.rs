//! Undoing escapes and listing variables, in a file's text or in its values.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memchr_iter;
use regex::bytes::Regex;

use super::scope::Scope;
use helmloupe_formats::{Escaping, Expansion, Reading};
use helmloupe_text::data::{Content, Entry, Node, Scalar};
use helmloupe_text::{Segment, Text, TextBuilder};

#[derive(Debug, PartialEq, Eq)]
pub enum Stage {
    /// On the file's text, before it is parsed.
    Text,
    /// On each value, whatever its quoting.
    Values,
    /// The same, but a value that starts with `$` refers to something else as a whole.
    ValuesButReferences,
}

#[derive(Debug)]
pub struct Expander {
    pub(super) name: &'static str,
    pub(super) stage: Stage,
    /// Each is two bytes, and stands for the second.
    pub(super) escapes: &'static [&'static str],
    /// A regular expression for a variable, which starts with `$`.
    pub(super) variable: &'static str,
    pub(super) compiled: OnceLock<Regex>,
    /// To be tried before the dialect's own.
    pub escaping: Escaping,
}

#[derive(Default)]
struct Found {
    /// The first byte of each escape.
    dropped: Vec<usize>,
    variables: Vec<Range<usize>>,
}

impl Expander {
    /// What `parse` and the expansion together make of `text`.
    pub fn read(&self, text: &Text, scope: &Scope, parse: impl Fn(&Text) -> Reading) -> Reading {
        if !self.has_work_in(text.as_bytes()) {
            return parse(text);
        }
        let mut reading = match self.stage {
            Stage::Text => self.in_text(text, parse),
            Stage::Values | Stage::ValuesButReferences => {
                let mut reading = parse(text);
                let mut values = Values {
                    by: self,
                    text,
                    scope,
                    path: Vec::new(),
                    found: &mut reading.expansions,
                };
                reading.documents =
                    reading.documents.iter().map(|root| values.node(root)).collect();
                reading
            }
        };
        // An alias brings its anchor's scalars again.
        reading.expansions.sort_by_key(|it| it.range.start);
        reading.expansions.dedup_by_key(|it| it.range.start);
        reading
    }

    /// Whether these bytes may hold an escape or a variable.
    pub fn has_work_in(&self, bytes: &[u8]) -> bool {
        let holds = |part: &&str| memchr::memmem::find(bytes, part.as_bytes()).is_some();
        holds(&"$") || self.escapes.iter().any(holds)
    }

    /// Whether `$$` is a way to write `$`.
    pub fn has_doubling(&self) -> bool {
        self.escapes.contains(&"$$")
    }

    /// `text` with the escapes undone.
    pub fn unescaped(&self, text: &Text) -> Text {
        without(text, &self.find(text.as_bytes()).dropped)
    }

    fn find(&self, bytes: &[u8]) -> Found {
        let compile = || {
            let escapes = self.escapes.iter().map(|it| regex::escape(it));
            let all: Vec<_> = [self.variable.into()].into_iter().chain(escapes).collect();
            Regex::new(&format!("(?-u){}", all.join("|"))).expect("a fixed pattern")
        };
        let mut found = Found::default();
        for token in self.compiled.get_or_init(compile).find_iter(bytes) {
            match self.escapes.iter().any(|escape| escape.as_bytes() == token.as_bytes()) {
                true => found.dropped.push(token.start()),
                false => found.variables.push(token.range()),
            }
        }
        found
    }

    fn in_text(&self, text: &Text, parse: impl Fn(&Text) -> Reading) -> Reading {
        let Found { dropped, variables } = self.find(text.as_bytes());
        let mut reading = parse(&without(text, &dropped));
        if !dropped.is_empty() {
            let gaps: Vec<_> =
                dropped.iter().enumerate().map(|(earlier, at)| at - earlier).collect();
            let place = |at: usize| at + gaps.partition_point(|gap| *gap < at);
            let back = |range: Range<usize>| place(range.start)..place(range.end);
            reading.documents = reading.documents.iter().map(|root| moved(root, &back)).collect();
            reading.comments = reading.comments.into_iter().map(back).collect();
            reading.error = reading.error.map(|error| error.clone().at(back(error.range)));
        }
        let comments = &reading.comments;
        let is_read = |range: &Range<usize>| {
            let next = comments.partition_point(|comment| comment.end <= range.start);
            comments.get(next).is_none_or(|comment| comment.start > range.start)
        };
        reading
            .expansions
            .extend(variables.into_iter().filter(is_read).map(|range| Expansion { range }));
        reading
    }
}

fn without(text: &Text, dropped: &[usize]) -> Text {
    let (mut kept, mut done) = (TextBuilder::new(), 0);
    for &at in dropped.iter().chain([&text.len()]) {
        kept.push_slice(text, done..at);
        done = at + 1;
    }
    kept.finish()
}

fn moved(node: &Node, back: &impl Fn(Range<usize>) -> Range<usize>) -> Node {
    let entry =
        |it: &Entry| Entry::new(moved(&it.key, back), moved(&it.value, back)).merged_if(it.merged);
    let content = match node.content() {
        Content::Scalar(scalar) => Content::Scalar(scalar.clone()),
        Content::List(items) => Content::List(items.iter().map(|it| moved(it, back)).collect()),
        Content::Map(entries) => Content::Map(entries.iter().map(entry).collect()),
    };
    let moved = Node::new(content, back(node.range()));
    if node.is_anchored() { moved.anchored() } else { moved }
}

struct Values<'a> {
    by: &'a Expander,
    text: &'a Text,
    scope: &'a Scope,
    path: Vec<Segment>,
    found: &'a mut Vec<Expansion>,
}

impl Values<'_> {
    fn under(&mut self, step: Segment, node: &Node) -> Node {
        self.path.push(step);
        let expanded = self.node(node);
        self.path.pop();
        expanded
    }

    fn applies_to(&self, value: &[u8]) -> bool {
        let is_reference = self.by.stage == Stage::ValuesButReferences && value.starts_with(b"$");
        self.by.has_work_in(value) && !is_reference && self.scope.holds(&self.path)
    }

    fn node(&mut self, node: &Node) -> Node {
        node.with_content(match node.content() {
            Content::Scalar(scalar) if self.applies_to(scalar.text.as_bytes()) => {
                Content::Scalar(Scalar { text: self.scalar(node), ..scalar.clone() })
            }
            Content::Scalar(_) => return node.clone(),
            Content::List(items) => {
                let item = |(at, item)| self.under(Segment::Index(at), item);
                Content::List(items.iter().enumerate().map(item).collect())
            }
            Content::Map(entries) => {
                let entry = |it: &Entry| {
                    it.with_value(
                        self.under(Segment::Key(it.name().to_str().as_ref().into()), &it.value),
                    )
                };
                Content::Map(entries.iter().map(entry).collect())
            }
        })
    }

    fn scalar(&mut self, node: &Node) -> Text {
        let (bytes, spelling) = (node.text().as_bytes(), node.range());
        let Found { dropped, variables } = self.by.find(bytes);
        // Decoding keeps the order of the dollar signs, so each is found again by its number.
        let spelt = memchr_iter(b'$', &self.text.as_bytes()[spelling.clone()]);
        let mut signs = memchr_iter(b'$', bytes).zip(spelt);
        for variable in variables {
            let Some((_, at)) = signs.find(|(read, _)| *read == variable.start) else { break };
            let start = spelling.start + at;
            self.found.push(Expansion { range: start..spelling.end.min(start + variable.len()) });
        }
        without(node.text(), &dropped)
    }
}
