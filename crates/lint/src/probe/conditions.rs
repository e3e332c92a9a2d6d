//! What the recorded conditions ask for, to run the branches that have not run yet.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::awkward;
use super::change::{Change, is_true};
use super::kind::Kind;
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::Rendered;
use helmloupe_template::Branch;
use helmloupe_text::data::{Node, Type, is_password_like};
use helmloupe_text::{Origin, Segment, Span, ValuePath};

/// A condition on more values than this tests some rendered text, and no one value decides it.
const MOST_DECIDERS: usize = 8;

/// A change that may bring more of the chart into the output.
#[derive(Clone)]
pub struct Wish {
    pub change: Change,
    /// The opening action of the block that asks for it.
    pub branch: Option<Span>,
    /// Whether it takes something else out of the output.
    pub displaces: bool,
}

impl Wish {
    /// Whether it switches off the feature that `other` belongs to.
    pub fn hides(&self, other: &Self) -> bool {
        let (path, value) = &self.change;
        let is_off = path.keys().next() == Some("enabled") && !is_true(Some(value));
        let section = path.parent().filter(|_| is_off && *path != other.change.0);
        section.is_some_and(|section| other.change.0.starts_with(section))
    }
}

/// Of each block that was reached, whether its body and whether its `else` are still to run.
#[derive(Default)]
pub struct Branches(IndexMap<Span, [bool; 2], FxBuildHasher>);

impl Branches {
    pub fn record(&mut self, analysis: &Analysis) {
        for branch in analysis.rendered.iter().flat_map(|rendered| rendered.trace.branches()) {
            let Some(span) = branch.site.span() else { continue };
            let [body, otherwise] = self.0.entry(span).or_insert([true, branch.has_else]);
            *body &= !branch.entered;
            *otherwise &= !branch.skipped;
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The blocks of which a part never ran. Blocks inside that part are not known.
    pub fn unreached(&self) -> Vec<Span> {
        let open = self.0.iter().filter(|(_, parts)| parts.contains(&true));
        let mut spans: Vec<_> = open.map(|(span, _)| span.clone()).collect();
        spans.sort();
        spans
    }

    /// What would run more of the chart than `analysis` and all that was recorded did.
    pub fn wishes(&self, analysis: &Analysis) -> Vec<Wish> {
        let Some(rendered) = &analysis.rendered else { return Vec::new() };
        let uses = uses(rendered);
        let fill = |path: &ValuePath, branch: Option<&Span>| {
            let current = rendered.values.at_path(path);
            let value = awkward::harmless(path, current).filter(|_| !is_true(current))?;
            let Uses { all, need_it_empty } = uses.get(path).copied().unwrap_or_default();
            // The little that these displace is asked for again, by its own block.
            let displaces = match Kind::of(path, current) {
                Kind::Password => false,
                Kind::Switch => need_it_empty * 2 > all,
                _ => need_it_empty > 0,
            };
            Some(Wish { change: (path.clone(), value), branch: branch.cloned(), displaces })
        };
        let subcharts =
            rendered.dependencies.disabled.iter().map(|disabled| disabled.switch.clone());
        let mut wishes: Vec<_> =
            subcharts.chain(empties(rendered)).filter_map(|it| fill(&it, None)).collect();
        for branch in rendered.trace.branches() {
            let Some(span) = branch.site.span() else { continue };
            let wants_body = match self.0.get(&span) {
                Some([true, _]) => true,
                Some([_, true]) => false,
                _ => continue,
            };
            let displacing = |path: &ValuePath, value| Wish {
                change: (path.clone(), value),
                branch: Some(span.clone()),
                displaces: true,
            };
            for path in deciders(branch) {
                let current = rendered.values.at_path(path);
                let mut compared =
                    branch.comparisons.iter().filter(|it| it.origin.path() == Some(path));
                wishes.extend(match compared.next() {
                    Some(it) if is_true(Some(&it.constant)) => (wants_body
                        && !current.is_some_and(|node| {
                            node.means_the_same(&it.constant) || node.is_list()
                        }))
                    .then(|| displacing(path, it.constant.clone())),
                    _ if wants_body != is_negated(branch, path) => fill(path, Some(&span)),
                    _ => current.and_then(switched_off).map(|value| displacing(path, value)),
                });
            }
        }
        wishes
    }
}

fn deciders(branch: &Branch) -> impl Iterator<Item = &ValuePath> {
    let few = if branch.depends_on.len() <= MOST_DECIDERS { &branch.depends_on[..] } else { &[] };
    few.iter().filter_map(Origin::path).filter(|path| !path.is_root())
}

/// The empty values that are printed, or that something stands in for.
fn empties(rendered: &Rendered) -> impl Iterator<Item = ValuePath> {
    let trace = &rendered.trace;
    let read = trace.reads().iter().filter_map(|read| read.origin.value());
    let read = read.filter(|it| it.is_blank());
    let replaced = trace.passed_over().iter().filter(|passed| {
        passed.stand_in.as_ref().is_some_and(|node| node.kind() == Some(Type::String))
    });
    let known =
        read.map(|value| &value.path).chain(replaced.filter_map(|passed| passed.origin.path()));
    // A chart may print a password that it never lists, and the fields of an item are never listed.
    let missed = trace.misses().iter().filter(|miss| {
        is_password_like(&miss.key.to_str())
            || rendered.values.at_path(&miss.map).is_some_and(is_sample)
    });
    known.cloned().chain(missed.map(|miss| miss.map.key(&miss.key.to_str())))
}

fn is_sample(node: &Node) -> bool {
    let is_unspelt =
        |node: &Node| node.origin().and_then(Origin::value).is_some_and(|it| it.span.is_none());
    let is_item = node
        .origin()
        .and_then(Origin::path)
        .is_some_and(|it| matches!(it.last(), Some(Segment::Index(_))));
    is_unspelt(node) && (is_item || !node.is_map())
}

/// The blocks that one value decides.
#[derive(Clone, Copy, Default)]
struct Uses {
    all: usize,
    /// Those of which a part is in the output only while the value is empty.
    need_it_empty: usize,
}

fn uses(rendered: &Rendered) -> FxHashMap<&ValuePath, Uses> {
    let mut uses = FxHashMap::<_, Uses>::default();
    for branch in rendered.trace.branches() {
        for path in deciders(branch) {
            let needs_it_empty = match is_negated(branch, path) {
                true => branch.entered,
                false => branch.skipped && branch.has_else,
            };
            let counts = uses.entry(path).or_default();
            counts.all += 1;
            counts.need_it_empty += usize::from(needs_it_empty);
        }
    }
    uses
}

fn switched_off(node: &Node) -> Option<Node> {
    match node.kind()? {
        Type::Bool(true) => Some(awkward::switch(false)),
        Type::String if is_sample(node) && is_true(Some(node)) => Some(awkward::string("")),
        _ => None,
    }
}

/// Whether the condition reads `not .Values.x` or `empty .Values.x`, but not both.
fn is_negated(branch: &Branch, path: &ValuePath) -> bool {
    let range = branch.site.range.start as usize..branch.site.range.end as usize;
    let condition = String::from_utf8_lossy(&branch.site.source.as_bytes()[range]);
    let words: Vec<_> =
        condition.split([' ', '(', ')', '}', '\n']).filter(|it| !it.is_empty()).collect();
    let keys: Vec<_> = path.keys().collect();
    let shared_keys = |word: &str| word.rsplit('.').zip(&keys).take_while(|(a, b)| a == *b).count();
    let best = (0..words.len()).rev().max_by_key(|at| shared_keys(words[*at]));
    let before = best.filter(|at| shared_keys(words[*at]) > 0).map_or(&[][..], |at| &words[..at]);
    before.iter().rev().take_while(|word| matches!(**word, "not" | "empty")).count() % 2 == 1
}
