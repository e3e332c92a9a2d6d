//! What a consumer makes of a config.

use std::ops::Range;

use crate::data::Node;
use crate::text::Text;

/// Why a consumer refuses a config, or one of its values.
#[derive(Clone, Debug)]
pub struct ParseError {
    /// In the real parser's words. Parts quoted from the config keep their origins.
    pub message: Text,
    /// The bytes at fault, which need not be on the line that the message names.
    pub range: Range<usize>,
}

impl ParseError {
    pub fn new(message: impl Into<Text>, range: Range<usize>) -> Self {
        Self { message: message.into(), range }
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
