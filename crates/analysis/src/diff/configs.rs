//! Configs as trees of settings, and other texts as lines.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::object::string;
use super::{Step, Trail, unstable};
use crate::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_formats::{Dialect, Shape};
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::{Text, TextBuilder};

/// How many configs inside one another are taken apart.
const DEEPEST: usize = 4;

/// A script's statements leave out its operators, and a URL reads best whole.
pub fn may_enter(trail: &Trail, dialect: &Dialect) -> bool {
    let depth = trail.steps().iter().filter(|step| matches!(step, Step::Config(_))).count();
    dialect.shape != Shape::Inline
        && *dialect != dialects::SHELL
        && !dialects::is_source_code(dialect)
        && depth < DEEPEST
}

/// The settings of a config that `dialect` has read, if it is more than one string.
pub fn tree(dialect: &Dialect, config: &Config) -> Option<Node> {
    let root = match config.reading.documents.as_slice() {
        _ if config.reading.error.is_some() => return None,
        [root] if *dialect == dialects::HAPROXY => sections(root.items(), &config.text),
        [root] if dialect.shape == Shape::Statements => directives(root.items()),
        [root] => root.clone(),
        [] => return None,
        documents => Node::list(documents.to_vec(), 0..0),
    };
    root.as_scalar().is_none().then_some(root)
}

/// Each statement under its first word, and each block under all the words before it.
fn directives(statements: &[Node]) -> Node {
    let entry = |statement: &Node| match statement.items() {
        [words @ .., block] if block.is_list() => {
            Some(Entry::new(joined(words), directives(block.items())))
        }
        [name, words @ ..] => Some(Entry::new(name.clone(), joined(words))),
        [] => None,
    };
    Node::map(statements.iter().filter_map(entry).collect(), 0..0)
}

/// HAProxy's sections have no brackets: by custom, their statements are indented.
fn sections(statements: &[Node], text: &Text) -> Node {
    let indent = |it: &Node| it.range().start - text.line_around(it.range().start).start;
    let least = statements.iter().map(indent).min();
    let section = |lines: &[Node]| Entry::new(joined(lines[0].items()), directives(&lines[1..]));
    Node::map(
        statements.chunk_by(|_, next| Some(indent(next)) > least).map(section).collect(),
        0..0,
    )
}

fn joined(words: &[Node]) -> Node {
    let mut text = TextBuilder::new();
    for (at, word) in words.iter().enumerate() {
        text.push(if at == 0 { "" } else { " " });
        text.push_text(word.text());
    }
    string(text.finish())
}

/// Neighbouring lines that differ.
pub struct Hunk {
    /// Where it is afterwards, counted from 1.
    pub line: usize,
    pub before: Option<Node>,
    pub after: Option<Node>,
}

pub fn hunks(before: &Text, after: &Text) -> Vec<Hunk> {
    let [old, new] = [before, after].map(lines);
    let comparable = |text: &Text, lines: &[Range<usize>]| -> Vec<Vec<Vec<u8>>> {
        lines.iter().map(|line| unstable::stable_parts(&text.slice(line.clone()))).collect()
    };
    let part = |text: &Text, lines: &[Range<usize>]| {
        Some(string(text.slice(lines.first()?.start..lines.last()?.end)))
    };
    let steps = similar::capture_diff_slices(
        Algorithm::Myers,
        &comparable(before, &old),
        &comparable(after, &new),
    );
    let hunk = |(tag, from, to): (DiffTag, Range<usize>, Range<usize>)| {
        (tag != DiffTag::Equal).then(|| Hunk {
            line: to.start + 1,
            before: part(before, &old[from]),
            after: part(after, &new[to]),
        })
    };
    steps.iter().map(similar::DiffOp::as_tag_tuple).filter_map(hunk).collect()
}

/// Without their line breaks.
fn lines(text: &Text) -> Vec<Range<usize>> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
}
