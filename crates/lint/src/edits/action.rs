//! Editing one `{{ … }}` of a template, and leaving the rest of its spelling alone.

use std::ops::Range;

use memchr::memmem;

use crate::finding::Edit;
use helmloupe_text::{Span, Text};

/// Functions that spell a whole scalar, delimiters included.
pub const QUOTERS: &[&str] = &["quote", "squote", "toJson", "toRawJson", "toYaml"];

/// An action that prints something.
pub struct Action {
    pub span: Span,
    /// The commands of its pipeline, as ranges of the file. Never empty.
    stages: Vec<Range<usize>>,
}

impl Action {
    pub fn at(span: &Span) -> Option<Self> {
        let (bytes, range) = (span.file.bytes(), span.range());
        let inside = bytes[range.clone()].strip_prefix(b"{{")?.strip_suffix(b"}}")?;
        let start = range.start + 2 + usize::from(inside.starts_with(b"- "));
        let end = range.end - 2 - usize::from(inside.ends_with(b" -"));
        let (mut stages, mut from, mut depth, mut at) = (Vec::new(), start, 0, start);
        while at < end {
            match bytes[at] {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'"' | b'`' | b'\'' => at = string_end(bytes, at),
                b'|' if depth == 0 => {
                    stages.push(trimmed(bytes, std::mem::replace(&mut from, at + 1)..at))
                }
                _ => {}
            }
            at += 1;
        }
        stages.push(trimmed(bytes, from..end.max(from)));
        Some(Self { span: span.clone(), stages })
    }

    /// The action that a place is part of.
    pub fn around(inside: &Span) -> Option<Self> {
        let (bytes, at) = (inside.file.bytes(), inside.range().start);
        let start = memmem::rfind(bytes.get(..at + 2)?, b"{{")?;
        let end = start + memmem::find(&bytes[start..], b"}}")? + 2;
        Self::at(&Span::new(&inside.file, start..end)).filter(|_| at < end)
    }

    pub fn stage(&self, at: usize) -> String {
        Span::new(&self.span.file, self.stages[at].clone()).source().into_owned()
    }

    /// The first command that calls one of these functions.
    pub fn find(&self, functions: &[&str]) -> Option<usize> {
        let calls = |at: &usize| {
            self.stage(*at).split(' ').next().is_some_and(|it| functions.contains(&it))
        };
        (0..self.stages.len()).find(calls)
    }

    /// The function and the arguments of the command at `at`.
    pub fn words(&self, at: usize) -> Vec<String> {
        let stage = self.stage(at);
        let (bytes, mut words, mut from, mut depth, mut at) =
            (stage.as_bytes(), Vec::new(), 0, 0, 0);
        while at < bytes.len() {
            match bytes[at] {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'"' | b'`' | b'\'' => at = string_end(bytes, at),
                byte if byte.is_ascii_whitespace() && depth == 0 => {
                    words.push(&stage[std::mem::replace(&mut from, at + 1)..at]);
                }
                _ => {}
            }
            at += 1;
        }
        words.push(&stage[from..]);
        words.into_iter().filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }

    /// The arguments of the first command, if that calls `function` with so many.
    pub fn arguments_of<const N: usize>(&self, function: &str) -> Option<[String; N]> {
        let mut words = self.words(0).into_iter();
        words.next().filter(|first| first == function)?;
        Vec::from_iter(words).try_into().ok()
    }

    /// Puts `command` in the place of the one at `at`, arguments and all.
    pub fn rewrite(&self, at: usize, command: &str) -> Edit {
        edit(&self.span, self.stages[at].clone(), command)
    }

    /// The width of the white space before it, if nothing else is before it on its line.
    pub fn indentation(&self) -> Option<usize> {
        let line = self.span.file.line_range(self.span.start().line);
        let before = &self.span.file.bytes()[line.start..self.span.range().start];
        before.trim_ascii().is_empty().then_some(before.len())
    }

    /// The edit that makes it start with `{{-`, if it does not yet.
    pub fn trimming(&self) -> Option<Edit> {
        let source = self.span.source();
        let marker = if source.starts_with("{{ ") { "-" } else { "- " };
        (!source.starts_with("{{- "))
            .then(|| insertion(&self.span, self.span.range().start + 2, marker))
    }

    pub fn count(&self) -> usize {
        self.stages.len()
    }

    /// Adds `pipeline` before the command at `at`, or at the end. If that is the first command,
    /// as in `quote .Values.x`, its argument goes through `pipeline`.
    pub fn insert(&self, at: usize, pipeline: &str) -> Vec<Edit> {
        if let Some(before) = at.checked_sub(1) {
            return vec![insertion(&self.span, self.stages[before].end, &format!(" | {pipeline}"))];
        }
        let argument = self.stages[0].start + self.stage(0).find(' ').map_or(0, |space| space + 1);
        vec![
            insertion(&self.span, argument, "("),
            insertion(&self.span, self.stages[0].end, &format!(" | {pipeline})")),
        ]
    }

    pub fn append(&self, pipeline: &str) -> Vec<Edit> {
        self.insert(self.count(), pipeline)
    }

    /// Takes out a function of one argument.
    pub fn remove(&self, at: usize) -> Edit {
        let stage = &self.stages[at];
        let range = match at.checked_sub(1) {
            Some(before) => self.stages[before].end..stage.end,
            None => stage.start..stage.start + self.stage(0).find(' ').map_or(0, |space| space + 1),
        };
        edit(&self.span, range, "")
    }

    /// Puts `pipeline` in the place of a function of one argument.
    pub fn replace(&self, at: usize, pipeline: &str) -> Vec<Edit> {
        match at {
            0 => [vec![self.remove(0)], self.insert(1, pipeline)].concat(),
            _ => vec![self.rewrite(at, pipeline)],
        }
    }

    /// The edits that take away the quote marks right around it.
    pub fn without_quotes(&self) -> Option<Vec<Edit>> {
        let (bytes, Range { start, end }) = (self.span.file.bytes(), self.span.range());
        let mark = *bytes.get(start.checked_sub(1)?)?;
        (b"\"'`".contains(&mark) && bytes.get(end) == Some(&mark)).then(|| {
            vec![edit(&self.span, start - 1..start, ""), edit(&self.span, end..end + 1, "")]
        })
    }

    pub fn wrap(&self, mark: &str) -> Vec<Edit> {
        let Range { start, end } = self.span.range();
        vec![insertion(&self.span, start, mark), insertion(&self.span, end, mark)]
    }
}

/// Replaces a range of the file that `beside` is in.
pub fn edit(beside: &Span, range: Range<usize>, replacement: &str) -> Edit {
    Edit { span: Span::new(&beside.file, range), replacement: Text::from(replacement) }
}

pub fn insertion(beside: &Span, at: usize, text: &str) -> Edit {
    edit(beside, at..at, text)
}

/// Where the string that opens at `start` closes.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes.get(at).is_some_and(|byte| *byte != bytes[start]) {
        at += 1 + usize::from(bytes[at] == b'\\' && bytes[start] != b'`');
    }
    at
}

fn trimmed(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.end - bytes[range.clone()].trim_ascii_start().len();
    start..start + bytes[range].trim_ascii().len()
}
