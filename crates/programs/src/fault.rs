//! What is wrong with a setting, and what the program does about it.

use std::ops::Range;

use crate::Versions;
use helmloupe_text::Text;

/// What a program does with a setting that it cannot use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It does not start, or keeps the config that it had.
    #[default]
    Refused,
    /// It runs without the file, resource or route that holds the setting.
    Dropped,
    /// It starts, and fails when it comes to use the setting.
    Fails,
    /// It runs as if the setting were not there.
    Ignored,
    /// It runs with another value.
    Misread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A version or a plugin that the table lacks may well accept it.
    Possible,
    Likely,
    /// The table covers the version that runs.
    Certain,
}

/// What was probably meant by a name that is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    Meant(String),
    /// It is a setting of this neighbour.
    Inside(String),
    /// It is a setting of the level above.
    Outside,
    /// It is allowed only in these blocks or sections.
    OnlyIn(Vec<&'static str>),
    /// The first version that has it.
    Since(Versions),
    /// The last version that has it.
    Until(Versions),
}

/// What is quoted from the config keeps its origins, so that it can be masked.
#[derive(Clone, Debug)]
pub enum Problem {
    /// `noun` is `setting`, or what else has a fixed set of names, such as `PromQL function`.
    Unknown {
        noun: &'static str,
        name: Text,
        hint: Option<Hint>,
    },
    /// `value` is `None` for a list, a map, or several words.
    Invalid {
        setting: Text,
        value: Option<Text>,
        expected: Text,
        meant: Option<String>,
    },
    /// `within` is empty at the top of the config.
    Missing {
        within: Text,
        needed: String,
    },
    Undefined {
        noun: &'static str,
        name: Text,
        meant: Option<Text>,
    },
    Repeated {
        noun: &'static str,
        name: Text,
        first: Range<usize>,
    },
    /// A value that a user's schema does not allow, for the reason that the validator gives.
    Mismatch {
        setting: Text,
        why: Text,
    },
    Conflict {
        why: Text,
    },
    Expression {
        language: &'static str,
        setting: Text,
        why: Text,
    },
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// In the text that was parsed.
    pub range: Range<usize>,
    pub problem: Problem,
    pub outcome: Outcome,
    pub certainty: Certainty,
}

#[derive(Clone, Default)]
pub struct Examined {
    pub faults: Vec<Fault>,
    /// The values of the settings that the program itself treats as secret.
    pub secrets: Vec<Text>,
    /// Those that it does not, if it tells the two apart.
    pub plain: Vec<Text>,
    /// The values of unknown settings, each with the name that may be meant.
    pub unknown: Vec<(Text, Option<String>)>,
    /// The names of the settings that were passed over, since the table lacks them or what they hold.
    pub passed_over: Vec<Text>,
}
