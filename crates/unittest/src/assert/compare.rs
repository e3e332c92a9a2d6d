//! When a value of a test and a value of a document are the same.

use std::cmp::Ordering;

use helmloupe_formats::yaml;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    /// As Go compares what go-yaml v3 has read: `1` is neither `1.0` nor `"1"`.
    Go,
    /// In a config with types, where a number is a number.
    Config,
    /// In a config whose values are all strings, where only the spelling counts.
    None,
}

impl Typing {
    /// helm-unittest writes a document and reads it again, which makes an integer of `1.0`.
    fn kind_of(self, actual: &Scalar) -> Type {
        match actual.kind {
            Type::Float(it) if self == Self::Go && it.fract() == 0.0 && it.abs() < 1e6 => {
                Type::Int(it as i64)
            }
            kind => kind,
        }
    }

    pub fn same(self, expected: &Node, actual: &Node) -> bool {
        match (expected.content(), actual.content()) {
            (Content::Scalar(a), Content::Scalar(b)) => {
                self.order(a, b).is_some_and(Ordering::is_eq)
            }
            (Content::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same(a, b))
            }
            (Content::Map(_), Content::Map(_)) => {
                let [a, b] = [expected, actual].map(Node::sorted_entries);
                let same = |(a, b): (&&Entry, &&Entry)| {
                    let is_key = if self == Self::Go {
                        self.same(&a.key, &b.key)
                    } else {
                        a.name() == b.name()
                    };
                    is_key && self.same(&a.value, &b.value)
                };
                a.len() == b.len() && a.iter().zip(&b).all(same)
            }
            _ => false,
        }
    }

    /// Only the top keys are a subset, and a key that is missing counts as null.
    pub fn is_subset(self, expected: &Node, actual: &Node) -> bool {
        expected.effective_entries().iter().all(|it| match actual.get(&it.name().to_str()) {
            Some(value) => self.same(&it.value, value),
            None => it.value.is_null(),
        })
    }

    /// Where `actual` stands to `expected`, if they have one type.
    fn order(self, expected: &Scalar, actual: &Scalar) -> Option<Ordering> {
        match (expected.kind, self.kind_of(actual)) {
            (_, Type::String) if self == Self::None => Some(actual.text.cmp(&expected.text)),
            (Type::String, Type::String) => {
                match [actual, expected].map(|it| yaml::time_in_v3(it).filter(|_| self == Self::Go))
                {
                    [None, None] => Some(actual.text.cmp(&expected.text)),
                    [a, b] => Some(a?.cmp(&b?)),
                }
            }
            (Type::Int(expected), Type::Int(actual)) => Some(actual.cmp(&expected)),
            (Type::Float(expected), Type::Float(actual)) => actual.partial_cmp(&expected),
            (expected, actual) if expected == actual => Some(Ordering::Equal),
            (expected, actual) if self != Self::Go => {
                actual.number()?.partial_cmp(&expected.number()?)
            }
            _ => None,
        }
    }

    /// As [`order`](Self::order), for the types that have one: numbers and strings.
    pub fn rank(self, expected: &Node, actual: &Node) -> Option<Ordering> {
        let (expected, actual) = (expected.as_scalar()?, actual.as_scalar()?);
        let spelt = |it: &Scalar| it.text.to_str().trim().parse::<f64>().ok();
        match (expected.kind, self) {
            (Type::Null | Type::Bool(_), _) => None,
            (kind, Self::None) if let Some(bound) = kind.number().or(spelt(expected)) => {
                spelt(actual)?.partial_cmp(&bound)
            }
            _ => self.order(expected, actual),
        }
    }

    /// What Go calls the type.
    pub fn type_name(self, node: &Node) -> &'static str {
        let is_string = |entry: &Entry| entry.key.kind() == Some(Type::String);
        match node.content() {
            Content::List(_) => "[]interface {}",
            Content::Map(entries) if entries.iter().all(is_string) => "map[string]interface {}",
            Content::Map(_) => "map[interface {}]interface {}",
            Content::Scalar(scalar) => match self.kind_of(scalar) {
                Type::Null => "",
                Type::Bool(_) => "bool",
                Type::Int(_) => "int",
                Type::Uint(_) => "uint64",
                Type::Float(_) => "float64",
                Type::String if self == Self::Go && yaml::time_in_v3(scalar).is_some() => {
                    "time.Time"
                }
                Type::String => "string",
            },
        }
    }
}

/// Null, `false`, zero, or a string, list or map with nothing in it.
pub fn is_empty(node: &Node) -> bool {
    match node.kind() {
        Some(Type::Null | Type::Bool(false)) => true,
        Some(Type::String) => node.text().is_empty(),
        Some(kind) => kind.number() == Some(0.0),
        None => node.items().is_empty() && node.entries().is_empty(),
    }
}
