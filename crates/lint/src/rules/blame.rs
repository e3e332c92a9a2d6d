//! Finding, by experiment, the value that keeps a config from parsing.

use std::ops::Range;

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_formats::ParseError;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Origin, Role, Segment, Span, Text, ValueOrigin, ValuePath};

/// Each costs a render, and the culprit is nearly always the value nearest to the error.
const MOST_SUSPECTS: usize = 6;

const HARMLESS: &str = "harmless";

pub struct Culprit {
    pub origin: Origin,
    pub range: Range<usize>,
}

/// The value without whose awkward characters the parser gets past its error.
pub fn culprit(analysis: &Analysis, id: ConfigId) -> Option<Culprit> {
    let config = &analysis.configs[id];
    let error = config.reading.error.as_ref()?;
    let line_end = config.text.line_around(error.range.start).end;
    let mut suspects: Vec<_> = config.text.placements().collect();
    suspects.retain(|placement| {
        let is_text =
            placement.origin().value().is_some_and(|v| matches!(v.role, Role::String | Role::Key));
        // An unclosed block is blamed on the brace that opens it, which may come before the culprit.
        let is_awkward = |byte: &u8| {
            if placement.range().start <= line_end {
                !byte.is_ascii_alphanumeric()
            } else {
                b"{}".contains(byte)
            }
        };
        is_text && placement.bytes().iter().any(is_awkward)
    });
    // A quote that is never closed is noticed far away, so of the rest those with one come first.
    suspects.sort_by_key(|placement| {
        let range = placement.range();
        let is_on_line = config.text.line_around(range.end).end >= line_end;
        let is_mild =
            placement.bytes().iter().all(|b| b.is_ascii_alphanumeric() || b"-_./:".contains(b));
        (
            range.start > line_end,
            !is_on_line,
            is_mild,
            error.range.start.saturating_sub(range.end),
            range.start,
        )
    });
    let cures = |origin: &Origin| {
        let other = analysis.experiment(&[made_harmless(analysis, origin.value()?)?])?;
        Some(gets_further(config, error, analysis.counterpart(id, &other)?.1))
    };
    let found = suspects.iter().take(MOST_SUSPECTS).find(|p| cures(p.origin()) == Some(true))?;
    Some(Culprit { origin: found.origin().clone(), range: found.range() })
}

/// The change that replaces a value, or renames a key.
fn made_harmless(analysis: &Analysis, value: &ValueOrigin) -> Option<(ValuePath, Node)> {
    let harmless = Node::string(Text::from(HARMLESS), Style::Plain, 0..0);
    if value.role != Role::Key {
        return Some((value.path.clone(), harmless));
    }
    // A null removes a key, which is as near to renaming it as values can get.
    let rendered = analysis.rendered.as_ref()?;
    let is_there = matches!(value.path.last(), Some(Segment::Key(_)))
        && rendered.values.at_path(&value.path).is_some();
    is_there.then(|| (value.path.clone(), Node::null(0..0)))
}

/// Whether the error is gone, or a second faulty value further on is now the first.
fn gets_further(config: &Config, error: &ParseError, after: &Config) -> bool {
    let Some(next) = &after.reading.error else { return true };
    let place = |config: &Config, error: &ParseError| config.text.written_at(error.range.clone());
    let lines_left = |config: &Config, error: &ParseError| {
        config.text.line_at(config.text.len()) - config.text.line_at(error.range.start)
    };
    lines_left(after, next) < lines_left(config, error)
        && place(after, next) != place(config, error)
}

/// A value that printed nothing, being empty or not set, on the template line of a parser's error.
pub fn blank_near(analysis: &Analysis, config: &Config) -> Option<(ValuePath, Span)> {
    let trace = &analysis.rendered.as_ref()?.trace;
    let at = config.reading.error.as_ref()?.range.start.min(config.text.len());
    let before = config.text.as_bytes()[..at].trim_ascii_end().len().checked_sub(1)?;
    let left = config.text.written_at(before..before + 1)?;
    let follows = |span: &Span| {
        let gap = left.file.bytes().get(left.range().end..span.range().start);
        span.file.name() == left.file.name()
            && gap.is_some_and(|gap| gap.iter().all(|byte| b" {-".contains(byte)))
    };
    let missing = trace.misses().iter().map(|miss| (miss.map.key(&miss.key.to_str()), &miss.site));
    let empty = trace.reads().iter().filter_map(|read| {
        let value = read.origin.value().filter(|it| it.is_blank())?;
        Some((value.path.clone(), &read.site))
    });
    missing.chain(empty).find_map(|(path, site)| Some((path, site.span().filter(follows)?)))
}

/// Whether a value is a key or a setting's value, and not lines of config.
pub fn is_inline(config: &Config, origin: &Origin, at: usize) -> bool {
    let before = &config.text.as_bytes()[config.text.line_around(at).start..at];
    origin.value().is_some_and(|value| {
        value.role == Role::Key
            || !(before.trim_ascii().is_empty() || value.typed.as_bytes().contains(&b'\n'))
    })
}
