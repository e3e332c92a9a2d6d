//! What a program adds to its dialect's parser, and how it decodes what that gives.

use rustc_hash::FxHashSet;

use crate::{Mount, Outcome};
use helmloupe_formats::{Expansion, ParseError, Reading};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

#[derive(Debug, Default)]
pub struct Options {
    pub refuses_duplicates: bool,
    /// Whether it replaces `${NAME}` in the whole file.
    pub expands_braces: bool,
    /// The flag without which it expands nothing.
    pub expands_with: Option<&'static str>,
}

impl Options {
    pub fn expands_in(&self, mounts: &[&dyn Mount]) -> bool {
        let Some(flag) = self.expands_with else { return true };
        let is_flag = |word: &&str| {
            let rest = word.trim_start_matches('-').strip_prefix(flag.trim_start_matches('-'));
            matches!(rest, Some("" | "=true"))
        };
        mounts.iter().any(|mount| mount.command_line().iter().any(is_flag))
    }

    pub fn apply(&self, reading: &mut Reading, text: &Text, expands: bool) {
        if self.refuses_duplicates && reading.error.is_none() {
            reading.error = reading.root().and_then(first_duplicate);
        }
        if self.expands_braces && expands {
            let whole = text.to_str();
            let ends = |(at, _)| Some(Expansion { range: at..at + whole[at..].find('}')? + 1 });
            let is_read =
                |it: &Expansion| !reading.comments.iter().any(|c| c.contains(&it.range.start));
            let closed = whole.rfind('}').filter(|_| text.as_str().is_some()).unwrap_or(0);
            let found = whole[..closed].match_indices("${").filter_map(ends).filter(is_read);
            reading.expansions = found.collect();
        }
    }
}

fn first_duplicate(root: &Node) -> Option<ParseError> {
    let mut first = None;
    root.walk(&mut |_, node| {
        if first.is_none() && node.repeats_a_key() {
            let mut seen = FxHashSet::default();
            first =
                node.entries().iter().find(|it| !it.merged && !seen.insert(it.name().as_bytes()));
        }
    });
    first.map(|it| ParseError::new(text!["key \"", it.name(), "\" already set"], it.key.range()))
}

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
}

impl Default for Style {
    fn default() -> Self {
        let (names, scalars, invalid, has_plugins) = Default::default();
        let (booleans, unknown) = ("true,false,t,f,1,0", Some(Outcome::Refused));
        Self { names, scalars, booleans, unknown, invalid, has_plugins }
    }
}
