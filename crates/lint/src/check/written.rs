//! The words of the configuration that are checked as they are read, so that errors have a line.

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

use crate::finding::Severity;

/// Read from the scalar as it was typed, so that `1.30` is not `1.3`.
#[derive(Clone, Debug)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Word<T>(PhantomData<T>);
        impl<T: FromStr<Err: Display>> Visitor<'_> for Word<T> {
            type Value = Parsed<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Parsed<T>, E> {
                word.parse().map(Parsed).map_err(E::custom)
            }
        }
        input.deserialize_str(Word(PhantomData))
    }
}

/// A path in which `*` stands for part of a name, and `**` for any folders.
#[derive(Clone, Debug)]
pub struct PathPattern(GlobMatcher);

impl PathPattern {
    pub fn matches(&self, path: &Path) -> bool {
        self.0.is_match(path)
    }

    /// Whether it matches the path or a folder above it.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.matches(above))
    }

    /// The one path that it stands for, if it has no wildcard.
    pub fn literal(&self) -> Option<&str> {
        Some(self.0.glob().glob()).filter(|text| !text.contains(['*', '?', '[', '{']))
    }
}

impl FromStr for PathPattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, globset::Error> {
        let text = text.trim_end_matches('/');
        let text = text.strip_prefix("./").unwrap_or(text);
        Ok(Self(GlobBuilder::new(text).literal_separator(true).build()?.compile_matcher()))
    }
}

/// What becomes of a rule's findings.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Off => None,
        }
    }
}

/// The least severity that fails a run.
#[derive(Clone, Copy, Debug, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}
