//! From what an assertion missed to what a report may show of it.
//!
//! A value alone does not say whether it is secret. So it is always masked in its document, and what
//! the test expected is masked as if it stood there.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::miss::Miss;
use crate::render::Document;
use crate::results::{FailedAssertion, Failure, Note, Source};
use crate::suite::Assertion;
use helmloupe_analysis::{MASK, Secrets};
use helmloupe_formats::yaml;
use helmloupe_project::Problem;
use helmloupe_report::{DiffLine, Place, inert, masked_part};
use helmloupe_text::data::{Content, Entry, Node};
use helmloupe_text::{Role, Span, Text, joined, overlaps};

const MOST_MISSES: usize = 5;
const MOST_DIFF_LINES: usize = 40;
const MOST_RENDERED_LINES: usize = 12;
const MOST_VALUES: usize = 4;
const LONGEST_LINE: usize = 300;

pub struct Explainer<'a>(pub &'a Secrets);

impl Explainer<'_> {
    pub fn note(&self, problem: &Problem) -> Note {
        let Miss { message, span, .. } = problem.clone().into();
        Note { message: self.message(&message, span.as_ref()), place: span.as_ref().map(Place::of) }
    }

    fn message(&self, text: &Text, span: Option<&Span>) -> String {
        inert(span.map_or_else(|| self.0.show(text), |it| self.0.show_about(text, it)).trim())
    }

    pub fn failures(
        &self,
        assertion: Option<(usize, &Assertion)>,
        misses: &[Miss],
    ) -> Vec<Failure> {
        let assertion = assertion.map(|(index, it)| FailedAssertion {
            index,
            name: it.name,
            line: it.span.as_ref().map_or(1, |span| span.start().line),
        });
        let more = misses.len().saturating_sub(MOST_MISSES);
        let rest = (more > 0)
            .then(|| Failure { message: format!("and {more} more"), ..Failure::default() });
        let shown = misses.iter().take(MOST_MISSES).map(|miss| self.failure(miss)).chain(rest);
        shown.map(|failure| Failure { assertion: assertion.clone(), ..failure }).collect()
    }

    fn failure(&self, miss: &Miss) -> Failure {
        let mut failure = Failure {
            message: self.message(&miss.message, miss.span.as_ref()),
            wanted: miss.wanted.as_ref().map(|it| self.message(&it.as_str().into(), None)),
            template: miss.template.as_deref().map(inert),
            document: miss.document.as_ref().map(|it| it.index),
            written_at: miss.span.as_ref().map(|span| self.source(span)),
            ..Failure::default()
        };
        let Some((document, node)) = miss.document.as_ref().zip(miss.node.as_ref()) else {
            return failure;
        };
        let (text, range) = place_of(document, node);
        let hidden = match self.is_in_secret(document) {
            // The key on a value's line may stay.
            true if node.as_scalar().is_some() && !node.is_null() => {
                let line = text.line_around(range.start).start;
                let key =
                    text.as_bytes()[line..range.start].iter().position(|it| b"=:".contains(it));
                Vec::from_iter(Some(key.map_or(0, |at| line + at + 1)..text.len()))
            }
            true => Vec::from_iter(Some(0..text.len())),
            false => self.0.hidden_in(&text),
        };
        // A path's filter may spell what the document hides.
        for secret in hidden.iter().map(|it| text.slice(it.clone())) {
            for quote in ['"', '\''] {
                let quoted = format!("{quote}{}{quote}", secret.to_str().trim_matches(['"', '\'']));
                failure.message = failure.message.replace(&quoted, MASK);
            }
        }
        if overlaps(&hidden, &range) {
            failure.wanted = failure.wanted.map(|_| MASK.into());
        }
        let mut focus = range.clone();
        if let Some([expected, actual]) = &miss.change {
            failure.diff = self.diff(document, node, [expected, actual]);
            focus = first_difference(expected, node).map_or(focus, |it| place_of(document, it).1);
        }
        if failure.diff.is_empty() && !range.is_empty() {
            let lines = text.line_around(range.start).start..text.line_around(range.end - 1).end;
            let shown = masked_part(text.as_bytes(), lines, &hidden);
            failure.rendered =
                shortened(shown.lines().map(cut).collect(), MOST_RENDERED_LINES, "…".into());
        }
        let placements = text.placements().filter(|it| overlaps(&[it.range()], &focus));
        let first = text.runs_in(focus.clone()).iter().find(|run| run.origin.carries_value());
        let written = first.map(|run| run.range()).filter(|_| node.as_scalar().is_some());
        failure.written_at =
            text.written_at(written.unwrap_or(focus.clone())).map(|it| self.source(&it));
        for value in
            placements.flat_map(|it| it.origin().values()).filter(|it| it.role != Role::Key)
        {
            let text = self.message(&value.path.to_string().into(), None);
            if failure.values.len() < MOST_VALUES && failure.values.iter().all(|it| it.text != text)
            {
                failure
                    .values
                    .extend(value.span.as_ref().map(|it| Source { text, place: Place::of(it) }));
            }
        }
        failure
    }

    fn source(&self, span: &Span) -> Source {
        let (file, line) = (&span.file, span.file.line_range(span.start().line));
        let text = masked_part(file.bytes(), line.clone(), &self.0.hidden_near(file, &line));
        Source { text: cut(text.trim()), place: Place::of(span) }
    }

    /// Every value of such a config is hidden.
    fn is_in_secret(&self, document: &Document) -> bool {
        document.config.as_ref().is_some_and(|it| it.is_in_secret) && !self.0.shows_all()
    }

    /// Of a document that has been written out as YAML.
    fn hidden_in(&self, document: &Document, text: &Text) -> Vec<Range<usize>> {
        let mut hidden = self.0.hidden_in(text);
        if self.is_in_secret(document) {
            let reading = yaml::read_v3(text);
            hidden.extend(reading.error.is_some().then_some(0..text.len()));
            let mut hide = |_, node: &Node| hidden.extend(node.as_scalar().map(|_| node.range()));
            reading.documents.iter().for_each(|root| root.walk(&mut hide));
        }
        joined(hidden)
    }

    fn diff(&self, document: &Document, node: &Node, sides: [&Node; 2]) -> Vec<DiffLine> {
        let texts = sides.map(|side| {
            yaml::emit_v3(&replaced(&document.root, node, side).unwrap_or(side.clone()))
        });
        let mut shown = texts
            .each_ref()
            .map(|it| masked_part(it.as_bytes(), 0..it.len(), &self.hidden_in(document, it)));
        let plain = texts.each_ref().map(|it| it.to_str());
        shown[0] = masked_alike([&plain[0], &shown[0]], [&plain[1], &shown[1]]);
        let lines = DiffLine::between_masked([&shown[0], &shown[1]], [&plain[0], &plain[1]]);
        let lines = lines.into_iter().map(|line| DiffLine { text: cut(&line.text), ..line });
        shortened(lines.collect(), MOST_DIFF_LINES, DiffLine { sign: ' ', text: "…".into() })
    }
}

/// A node of a nested config has its range in another text than the document's.
fn place_of(document: &Document, node: &Node) -> (Text, Range<usize>) {
    let mut is_own =
        document.config.as_ref().is_none_or(|it| it.nested.is_empty()) || node.is_null();
    document.root.walk(&mut |key, it| is_own |= it.is(node) || key.is_some_and(|key| key.is(node)));
    match is_own {
        true => (document.text.clone(), node.range()),
        false => (node.text().clone(), 0..node.text().len()),
    }
}

/// What the test expects has no origins. So each of its lines is also masked where a rendered line
/// that starts the same way is. Each side is a text as it is, and as it is shown.
fn masked_alike(
    [expected, expected_shown]: [&str; 2],
    [actual, actual_shown]: [&str; 2],
) -> String {
    let rendered: FxHashMap<_, _> = actual.lines().zip(actual_shown.lines()).collect();
    // A value may be in quotes on one side only.
    let starts = rendered.values().filter_map(|it| Some(it.split_once(MASK)?.0));
    let starts: BTreeSet<_> = starts.map(|it| it.trim_end_matches(['"', '\''])).collect();
    let line = |(plain, shown): (&str, &str)| match rendered.get(plain) {
        Some(twin) if twin.contains(MASK) => format!("{twin}\n"),
        None if let Some(start) = starts.iter().find(|it| plain.starts_with(**it)) => {
            format!("{start}{MASK}\n")
        }
        _ => format!("{shown}\n"),
    };
    expected.lines().zip(expected_shown.lines()).map(line).collect()
}

/// `tree` with `new` in the place of `old`, if that is in it.
fn replaced(tree: &Node, old: &Node, new: &Node) -> Option<Node> {
    if tree.is(old) {
        return Some(new.clone());
    }
    let inside = |part: &Node| replaced(part, old, new);
    let in_entry = |entry: &Entry| Some(entry.with_value(inside(&entry.value)?));
    Some(tree.with_content(match tree.content() {
        Content::List(items) => Content::List(helmloupe_text::with_changes(items, inside)?),
        Content::Map(entries) => Content::Map(helmloupe_text::with_changes(entries, in_entry)?),
        Content::Scalar(_) => return None,
    }))
}

/// The innermost part of `actual` that is not as expected.
fn first_difference<'a>(expected: &Node, actual: &'a Node) -> Option<&'a Node> {
    let in_map = actual.effective_entries().into_iter().find_map(|it| {
        match expected.get(&it.name().to_str()) {
            Some(other) => first_difference(other, &it.value),
            None => expected.is_map().then_some(&it.key),
        }
    });
    let in_list =
        || actual.items().iter().zip(expected.items()).find_map(|(a, b)| first_difference(b, a));
    in_map.or_else(in_list).or_else(|| (!expected.means_the_same(actual)).then_some(actual))
}

fn cut(line: &str) -> String {
    let end = line.floor_char_boundary(LONGEST_LINE);
    format!("{}{}", &line[..end], if end < line.len() { "…" } else { "" })
}

fn shortened<T>(mut lines: Vec<T>, most: usize, ellipsis: T) -> Vec<T> {
    if lines.len() > most {
        lines.truncate(most);
        lines.push(ellipsis);
    }
    lines
}
