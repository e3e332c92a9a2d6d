//! What the lexer gives the parser.

use std::ops::Range;

use helmloupe_text::Text;
use helmloupe_text::data::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    End,
    VersionDirective,
    TagDirective,
    DocumentStart,
    DocumentEnd,
    Dash,
    /// A `?`, or the start of a key without one.
    Key,
    Colon,
    Comma,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Anchor,
    Alias,
    Tag,
    Scalar(Style),
    /// Indentation grows, for a list or for a map.
    IndentList,
    IndentMap,
    Dedent,
}

pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    pub line: usize,
    /// What a scalar decodes to, unless it is plain and on one line. All else is read from its range.
    pub text: Text,
    pub dedents: usize,
    pub indents: bool,
    pub begins_key: bool,
}
