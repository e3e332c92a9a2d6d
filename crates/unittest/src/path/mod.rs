//! helm-unittest's paths: the JSONPath of yaml-jsonpath, which is not RFC 9535's.

mod filter;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::filter::Filter;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;

/// Unions and `..` multiply what a path finds.
const MOST_FOUND: usize = 1_000_000;

/// One that does not parse fails only the assertion that uses it.
#[derive(Clone)]
pub struct Path(Arc<(String, Result<Vec<Step>, BadPath>)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath {
    pub cause: &'static str,
    /// In characters, from 1.
    pub column: usize,
}

enum Step {
    Children(Vec<String>),
    /// `~`: the keys themselves, of these names or else all.
    Keys(Option<Vec<String>>),
    All,
    /// `..`: the node and all below it.
    Descend,
    Items(Vec<Slice>),
    /// Tests a list's items, and any other node itself.
    Filter(Filter),
    /// After `..`, which has already reached the items.
    Test(Filter),
}

enum Slice {
    One(i64),
    Range { from: Option<i64>, to: Option<i64>, step: i64 },
}

/// What a path is followed in.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub root: &'a Node,
    /// In a config, what is read from the scalars that hold further configs, by their ids.
    pub nested: Option<&'a FxHashMap<usize, Node>>,
}

impl Path {
    pub fn new(text: &str) -> Self {
        Self(Arc::new((text.into(), parse::path(text))))
    }

    fn steps(&self) -> Result<&[Step], BadPath> {
        self.0.1.as_deref().map_err(Clone::clone)
    }

    pub fn find<'a>(&self, tree: Tree<'a>) -> Result<Vec<&'a Node>, BadPath> {
        let found = tree.follow(self.steps()?, tree.root);
        found.ok_or(BadPath { cause: "it finds more than a million values", column: 1 })
    }

    /// The last node that it reaches before it finds nothing.
    pub fn nearest<'a>(&self, tree: Tree<'a>) -> &'a Node {
        let steps = self.steps().unwrap_or_default();
        let reached = |count| tree.follow(&steps[..count], tree.root)?.last().copied();
        (0..steps.len()).rev().find_map(reached).unwrap_or(tree.root)
    }

    /// The keys that it must go through.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.steps().unwrap_or_default().iter().filter_map(Step::key)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.0.as_str() {
            "" => f.write_str("the document"),
            text => write!(f, "`{text}`"),
        }
    }
}

impl Step {
    fn key(&self) -> Option<&str> {
        match self {
            Self::Children(names) if names.len() == 1 => Some(&names[0]),
            _ => None,
        }
    }
}

impl<'a> Tree<'a> {
    /// `None` past the limit.
    fn follow(self, mut steps: &[Step], start: &'a Node) -> Option<Vec<&'a Node>> {
        let mut found = vec![start];
        while let [step, rest @ ..] = steps {
            let mut next = Vec::new();
            for node in &found {
                self.take(step, self.opened(node), &mut next);
                (next.len() <= MOST_FOUND).then_some(())?;
            }
            (found, steps) = match next.is_empty().then(|| self.dotted(steps, &found)).flatten() {
                Some(joined) => joined,
                None => (next, rest),
            };
        }
        Some(found)
    }

    fn opened(self, node: &'a Node) -> &'a Node {
        self.nested.and_then(|nested| nested.get(&node.id())).unwrap_or(node)
    }

    /// A config's keys often have dots in them, so there `auth.ldap` may be one key.
    fn dotted<'s>(
        self,
        steps: &'s [Step],
        maps: &[&'a Node],
    ) -> Option<(Vec<&'a Node>, &'s [Step])> {
        self.nested?;
        let keys: Vec<_> = steps.iter().map_while(Step::key).collect();
        (2..=keys.len()).find_map(|count| {
            let key = keys[..count].join(".");
            let found: Vec<_> = maps.iter().filter_map(|map| self.opened(map).get(&key)).collect();
            (!found.is_empty()).then(|| (found, &steps[count..]))
        })
    }

    fn take(self, step: &Step, node: &'a Node, found: &mut Vec<&'a Node>) {
        match step {
            Step::Children(names) => found.extend(names.iter().filter_map(|name| node.get(name))),
            Step::Keys(Some(names)) => {
                found.extend(names.iter().filter_map(|name| Some(&node.entry(name)?.key)));
            }
            Step::Keys(None) => found.extend(yaml::entries_in_v3(node).iter().map(|it| &it.key)),
            Step::All => found.extend(children(node)),
            Step::Descend => {
                children(node).for_each(|child| self.take(step, child, found));
                found.push(node);
            }
            Step::Items(slices) => {
                let items = node.items();
                found.extend(
                    slices.iter().flat_map(|it| it.positions(items.len())).map(|at| &items[at]),
                );
            }
            Step::Filter(filter) if node.is_list() => {
                found.extend(node.items().iter().filter(|item| filter.holds(item, self)));
            }
            Step::Filter(filter) | Step::Test(filter) => {
                found.extend(filter.holds(node, self).then_some(node));
            }
        }
    }
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(yaml::entries_in_v3(node).into_iter().map(|entry| &entry.value))
}

impl Slice {
    fn positions(&self, length: usize) -> impl Iterator<Item = usize> {
        let length = length as i64;
        let absolute = |at: i64| if at < 0 { at + length } else { at };
        let (from, to, step) = match *self {
            Self::One(at) => (absolute(at), absolute(at).saturating_add(1), 1),
            Self::Range { from, to, step } if step > 0 => {
                (from.map_or(0, absolute).max(0), to.map_or(length, absolute).min(length), step)
            }
            Self::Range { from, to, step } => (
                from.map_or(length - 1, absolute).min(length),
                to.map_or(-1, absolute).max(-1),
                step,
            ),
        };
        std::iter::successors(Some(from), move |at| at.checked_add(step))
            .take_while(move |at| if step > 0 { *at < to } else { *at > to })
            .filter(move |at| (0..length).contains(at))
            .map(|at| at as usize)
    }
}
