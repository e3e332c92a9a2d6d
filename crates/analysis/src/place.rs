//! A value at its place in a config, and what can become of it there.

use std::ops::Range;

use super::scalars::Piece;
use crate::consumer::Config;
use helmloupe_formats::Dialect;
use helmloupe_text::{Origin, ValueOrigin};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Intact,
    /// Meant for the parser: config text, a placeholder, or something that its user already quoted.
    Interpreted,
    /// Wholly inside a comment, where it does no harm.
    InComment,
    /// It starts in a comment and runs on past its end.
    LeavesComment,
    /// The rest of it is read as the comment that starts at this offset.
    CutByComment(usize),
    /// The consumer replaces these bytes at run time.
    Expanded(Range<usize>),
    /// It is read as several keys, words or settings.
    Split,
    /// The quotes around it are read as part of it.
    KeepsQuotes,
    Changed,
}

impl Fate {
    pub fn is_damage(&self) -> bool {
        !matches!(self, Self::Intact | Self::Interpreted | Self::InComment)
    }
}

/// A value at its place, with all that is needed to judge it.
pub(super) struct Place<'a> {
    pub config: &'a Config,
    pub dialect: &'static Dialect,
    pub value: &'a ValueOrigin,
    pub origin: &'a Origin,
    pub range: Range<usize>,
    pub written: &'a [u8],
    pub stages: Vec<(&'a [u8], usize)>,
    pub pieces: Vec<Piece<'a>>,
    /// Those that start inside it.
    pub expansions: &'a [&'a Range<usize>],
}
