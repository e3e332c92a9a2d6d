//! How a program decodes what its parser gives.

use crate::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    #[default]
    Exact,
    AnyCase,
    /// In any case, and with `-` for `_`.
    AnyCaseOrDash,
}

impl Names {
    pub fn fold(self, byte: u8) -> u8 {
        match self {
            Self::Exact => byte,
            Self::AnyCaseOrDash if byte == b'-' => b'_',
            _ => byte.to_ascii_lowercase(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalars {
    /// A number or a bool must be one to the parser. A string takes any scalar, as it is spelt.
    #[default]
    Typed,
    /// A string must be one too, and may stand for a list.
    Strict,
    /// Each is parsed from its text, and one may stand for a list.
    Text,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub names: Names,
    pub scalars: Scalars,
    /// The words for a bool, in any case, where it is parsed from text.
    pub booleans: &'static str,
    /// `None` where names are none of the table's business.
    pub unknown: Option<Outcome>,
    pub invalid: Outcome,
    /// Whether plugins or modules add settings that no table can list.
    pub has_plugins: bool,
    /// Whether a list where a string belongs is turned into text, with marks between its items.
    pub joins_lists: bool,
    /// Whether the program reads several such files as one, so that one may define a name for another.
    pub merges_files: bool,
}

impl Default for Style {
    fn default() -> Self {
        let (names, scalars, invalid, has_plugins, joins_lists, merges_files) = Default::default();
        let (booleans, unknown) = ("true,false,t,f,1,0", Some(Outcome::Refused));
        Self { names, scalars, booleans, unknown, invalid, has_plugins, joins_lists, merges_files }
    }
}
