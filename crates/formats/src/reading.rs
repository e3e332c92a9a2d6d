//! What a consumer makes of a config.

use std::ops::Range;

use memchr::memmem;

use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder};

/// Why a consumer refuses a config, or one of its values.
#[derive(Clone, Debug)]
pub struct ParseError {
    /// In the real parser's words. Parts quoted from the config keep their origins.
    pub message: Text,
    /// The bytes at fault, which need not be on the line that the message names.
    pub range: Range<usize>,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Syntax,
    Limit,
    /// The message ends in [`TAB_ADVICE`].
    Tab,
    NumberOutOfRange,
}

pub(crate) const TAB_ADVICE: &str = " (a tab: indent with spaces)";

impl ParseError {
    pub fn new(message: impl Into<Text>, range: Range<usize>) -> Self {
        Self { message: message.into(), range, cause: Cause::Syntax }
    }

    pub(crate) fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// The same error, with other bytes at fault.
    pub fn at(self, range: Range<usize>) -> Self {
        Self { range, ..self }
    }

    /// Whether the message goes on to say what to do.
    pub fn has_advice(&self) -> bool {
        self.cause == Cause::Tab
    }

    pub fn without_advice(&self) -> Text {
        let advice = if self.has_advice() { TAB_ADVICE.len() } else { 0 };
        self.message.slice(0..self.message.len() - advice)
    }

    /// Whether YAML nests too deeply, or its aliases expand too far.
    pub fn is_past_a_limit(&self) -> bool {
        self.cause == Cause::Limit
    }

    /// For a library's message, which knows no origins: each part between quote marks that is
    /// found in `source` gets the origins that it has there, on the line at fault if possible.
    pub fn quoting(message: &str, source: &Text, range: Range<usize>) -> Self {
        let line_start = source.line_around(range.start).start;
        let (mut out, mut rest) = (TextBuilder::new(), message);
        while let Some(open) = rest.find(['\'', '"', '`']) {
            let (before, after) = rest.split_at(open + 1);
            let Some(close) = after.find(&before[open..]) else { break };
            let find = |from: usize| {
                Some(from + memmem::find(&source.as_bytes()[from..], &after.as_bytes()[..close])?)
            };
            out.push(before);
            match find(line_start).or_else(|| find(0)) {
                Some(at) => out.push_slice(source, at..at + close),
                None => out.push_for(&after[..close], source, range.start),
            }
            out.push(&before[open..]);
            rest = &after[close + 1..];
        }
        out.push(rest);
        Self::new(out.finish(), range)
    }
}

/// Bytes that the consumer replaces at run time: `$VAR`, `${VAR}`, `$(command)`, `%(name)s`.
#[derive(Clone, Debug)]
pub struct Expansion {
    pub range: Range<usize>,
}

/// The result of parsing: whatever could be read, and the first error. Ranges are byte offsets
/// into the parsed text.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// One tree, or for a YAML stream one a document.
    ///
    /// Formats with sections give a map of maps, with settings outside any section at the top.
    /// Formats made of commands or directives (shell, nginx, redis, haproxy) give a list of
    /// statements, each a list of words, where a block is a last item that is a list of statements.
    pub documents: Vec<Node>,
    /// In order, each from its marker to its end, without the line break.
    pub comments: Vec<Range<usize>>,
    /// In order. Where the result cannot be known (shell, kubelet), the scalar keeps the spelling.
    pub expansions: Vec<Expansion>,
    pub error: Option<ParseError>,
}

impl Reading {
    pub fn root(&self) -> Option<&Node> {
        self.documents.first()
    }
}
