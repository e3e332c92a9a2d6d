//! What a setting takes.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Split;

use crate::logic::{self, Check};

#[derive(Clone, Debug)]
pub enum Kind {
    /// If it holds settings of its own, they count as not checked.
    Any,
    /// What the program itself takes in any shape.
    Data,
    String,
    Bool,
    Int(RangeInclusive<i128>),
    Float,
    /// `words` are separated by commas.
    OneOf {
        words: &'static str,
        any_case: bool,
    },
    List(Box<Kind>),
    /// With any keys.
    Map(Box<Kind>),
    Either(Box<[Kind; 2]>),
    /// A directive with so many arguments, and a kind for the whole statement.
    Words(RangeInclusive<i128>, Box<Kind>),
    /// A directive with so many arguments, and then a block of directives of a kind.
    Block(RangeInclusive<i128>, Box<Kind>),
    /// A directive of the first kind, which may also have a block of the second.
    WithBlock(Box<[Kind; 2]>),
    Type(&'static str),
    /// With its argument.
    Check(&'static Check, &'static str),
}

type Words = Peekable<Split<'static, char>>;

impl Kind {
    /// For a spelling in the code or a data file.
    pub fn named(text: &'static str) -> Self {
        let mut words = text.split(' ').peekable();
        Self::read(&mut words).filter(|_| words.next().is_none()).expect("tests read every kind")
    }

    pub(super) fn read(words: &mut Words) -> Option<Self> {
        let first = Self::single(words)?;
        match words.next_if(|word| matches!(*word, "or" | "with")) {
            Some("or") => Some(Self::Either(Box::new([first, Self::read(words)?]))),
            Some(_) => Some(Self::WithBlock(Box::new([first, Self::single(words)?]))),
            None => Some(first),
        }
    }

    fn single(words: &mut Words) -> Option<Self> {
        let word = words.next()?;
        let (name, argument) = word.split_once(':').unwrap_or((word, ""));
        Some(match name {
            "any" => Self::Any,
            "data" => Self::Data,
            "string" => Self::String,
            "bool" => Self::Bool,
            "int" => Self::Int(range(argument)?),
            "float" => Self::Float,
            "one-of" | "any-case" => Self::OneOf { words: argument, any_case: name == "any-case" },
            "list" => Self::List(Box::new(Self::single(words)?)),
            "map" => Self::Map(Box::new(Self::single(words)?)),
            "words" => {
                let whole =
                    words.next_if_eq(&"as").map_or(Some(Self::Any), |_| Self::single(words));
                Self::Words(range(argument)?, Box::new(whole?))
            }
            "block" => Self::Block(range(argument)?, Box::new(Self::single(words)?)),
            _ => logic::named(name).map_or(Self::Type(word), |check| Self::Check(check, argument)),
        })
    }

    /// The type of the settings that stand directly under it.
    pub fn inner_type(&self) -> Option<&'static str> {
        match self {
            Self::Type(name) => Some(name),
            Self::WithBlock(both) => both[1].inner_type(),
            _ => None,
        }
    }

    /// What it takes, as the object of a sentence.
    pub fn description(&self) -> String {
        match self {
            Self::Any | Self::Data => "anything".into(),
            Self::String => "a string".into(),
            Self::Bool => "true or false".into(),
            Self::Int(range) => format!("a whole number{}", bounds(range)),
            Self::Float => "a number".into(),
            Self::OneOf { words, .. } => format!("one of {}", words.replace(',', ", ")),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::Type(_) => "a map".into(),
            Self::Either(both) => format!("{} or {}", both[0].description(), both[1].description()),
            Self::Words(count, _) => arguments(count),
            Self::Block(count, _) => format!("{} and a block", arguments(count)),
            Self::WithBlock(both) => both[0].description(),
            Self::Check(check, _) => check.expects.into(),
        }
    }
}

/// `1..5`, `0..`, `3`, or nothing for no bounds.
pub fn range(text: &str) -> Option<RangeInclusive<i128>> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |text: &str, none| if text.is_empty() { Some(none) } else { text.parse().ok() };
    Some(bound(least, i128::MIN)?..=bound(most, i128::MAX)?)
}

fn bounds(range: &RangeInclusive<i128>) -> String {
    match (*range.start(), *range.end()) {
        (i128::MIN, i128::MAX) => String::new(),
        (least, i128::MAX) => format!(" from {least} up"),
        (i128::MIN, most) => format!(" up to {most}"),
        (least, most) => format!(" from {least} to {most}"),
    }
}

fn arguments(count: &RangeInclusive<i128>) -> String {
    match (*count.start().max(&0), *count.end()) {
        (0, 0) => "no arguments".into(),
        (1, 1) => "one argument".into(),
        (0, i128::MAX) => "any arguments".into(),
        (least, i128::MAX) => format!("{least} or more arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    }
}
