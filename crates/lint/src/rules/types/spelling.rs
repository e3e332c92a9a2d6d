//! Whether it matters that a number or a bool is spelt differently afterwards.
//!
//! `1.10` is a version or a ratio, and `0644` a postcode or a file mode. Only the words around it
//! tell which.

use helmloupe_text::data::is_password_like;

/// Words for what is compared letter by letter.
const IDENTIFIERS: &[&str] = &[
    "account", "branch", "build", "code", "commit", "country", "digest", "hash", "id", "ids",
    "image", "key", "lang", "language", "locale", "name", "phone", "pin", "ref", "release", "rev",
    "revision", "serial", "sha", "tag", "tags", "user", "username", "ver", "version", "versions",
    "zip",
];

/// Words for what is calculated with.
const AMOUNTS: &[&str] = &[
    "bytes",
    "cost",
    "count",
    "cpu",
    "delay",
    "duration",
    "factor",
    "fraction",
    "interval",
    "limit",
    "max",
    "memory",
    "min",
    "multiplier",
    "percent",
    "percentage",
    "period",
    "price",
    "probability",
    "qps",
    "quantile",
    "rate",
    "ratio",
    "sampling",
    "scale",
    "seconds",
    "size",
    "temperature",
    "threshold",
    "timeout",
    "utilization",
    "weight",
];

const MODES: &[&str] = &["mask", "mode", "perm", "permission", "permissions", "perms", "umask"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Identifier,
    Amount,
    FileMode,
    Unknown,
}

/// `appVersion`, `APP_VERSION` and `app-version` all end in `version`.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, character) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        spaced.extend((before.is_lowercase() && character.is_uppercase()).then_some(' '));
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

impl Meaning {
    /// The first name in `context` that says anything counts, and in a name the last such word.
    pub fn of(context: &str) -> Self {
        let of_word = |word: &String| {
            let lists =
                [(IDENTIFIERS, Self::Identifier), (AMOUNTS, Self::Amount), (MODES, Self::FileMode)];
            lists
                .into_iter()
                .find(|(list, _)| list.contains(&word.as_str()))
                .map(|(_, meaning)| meaning)
        };
        let of_name = |name: &str| match name {
            "name:" => None,
            _ if is_password_like(name) => Some(Self::Identifier),
            _ => words(name).iter().rev().find_map(of_word),
        };
        context.split_whitespace().find_map(of_name).unwrap_or(Self::Unknown)
    }
}

/// What is lost when a number is read and printed again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// `60.0`, `0.50`, `1e3`, `1_000`: a way to write an amount.
    Notation,
    /// `1.10`, as versions go.
    TrailingZero,
    /// `0123`, `0x1F`, `+4930`.
    Prefix,
    /// More of them than a float has.
    Digits,
}

impl Loss {
    /// `None` if `typed` is the plain decimal spelling of `number`.
    pub fn of(typed: &str, number: f64) -> Option<Self> {
        let unsigned = typed.strip_prefix('-').unwrap_or(typed);
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        Some(match (unsigned.as_bytes(), unsigned.split_once('.')) {
            _ if typed == number.to_string() => return None,
            ([b'+', ..] | [b'0', _, ..], None) => Self::Prefix,
            _ if is_digits(unsigned) => Self::Digits,
            ([b'1'..=b'9', ..], Some((_, fraction)))
                if is_digits(fraction) && fraction.ends_with('0') && number.fract() != 0.0 =>
            {
                Self::TrailingZero
            }
            // A short commit hash such as `1234e56`.
            _ if number.abs() >= 1e21 => Self::Digits,
            _ => Self::Notation,
        })
    }

    /// `as_number` tells whether the consumer goes on to take it for a number in any case.
    pub fn matters(self, meaning: Meaning, as_number: bool) -> bool {
        match (self, meaning) {
            (_, Meaning::Identifier) | (Self::Digits, _) => true,
            (Self::Notation, _) | (Self::TrailingZero, Meaning::Amount) => false,
            (Self::TrailingZero | Self::Prefix, _) => !as_number,
        }
    }
}
