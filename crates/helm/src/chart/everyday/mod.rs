//! Schemas that use only the everyday keywords, checked without a full validator.
//!
//! The full validator starts by compiling the metaschemas of every draft, which takes longer than
//! rendering most charts. This only ever answers "certainly valid". For anything else (a rarer
//! keyword, a schema that may be malformed, values that fail) the full one has the word.

mod compile;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::compile::{distinct, string};
use helmloupe_template::pattern::Pattern;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node, Type};

const TYPES: [&str; 7] = ["null", "boolean", "object", "array", "number", "string", "integer"];
/// References can loop and multiply, so a check gives up past this depth or this many steps.
const DEEPEST: usize = 200;
const MOST_STEPS: usize = 2_000_000;

/// A position in [`Everyday::schemas`].
type Id = usize;

pub(super) struct Everyday {
    /// The first is the root.
    schemas: Vec<Vec<Rule>>,
}

enum Rule {
    Never,
    /// Positions in [`TYPES`].
    Types(Vec<usize>),
    OneOfValues(Vec<Node>),
    Required(Vec<Text>),
    Properties(Box<Properties>),
    Names(Id),
    Items(Id),
    Unique,
    Matches(Arc<Pattern>),
    /// Whether it holds for a string is left to the full validator.
    Format,
    Bound(Measure, fn(&f64, &f64) -> bool, f64),
    All(Vec<Id>),
    /// How many of them must hold, at least and at most.
    Some(Vec<Id>, usize, usize),
    If {
        condition: Id,
        then: Option<Id>,
        otherwise: Option<Id>,
    },
}

#[derive(Default)]
struct Properties {
    named: FxHashMap<Text, Id>,
    patterns: Vec<(Arc<Pattern>, Id)>,
    others: Option<Id>,
}

#[derive(Clone, Copy)]
enum Measure {
    Number,
    Length,
    Items,
    Properties,
}

impl Everyday {
    pub fn certainly_accepts(&self, values: &Node) -> bool {
        Check { schemas: &self.schemas, depth: 0, steps: 0 }.holds(0, values) == Some(true)
    }
}

struct Check<'a> {
    schemas: &'a [Vec<Rule>],
    depth: usize,
    steps: usize,
}

impl Check<'_> {
    /// `None` if it cannot tell.
    fn holds(&mut self, schema: Id, value: &Node) -> Option<bool> {
        self.steps += 1;
        if self.depth >= DEEPEST || self.steps >= MOST_STEPS {
            return None;
        }
        self.depth += 1;
        let holds = all(&self.schemas[schema], |rule| self.obeys(rule, value));
        self.depth -= 1;
        holds
    }

    fn obeys(&mut self, rule: &Rule, value: &Node) -> Option<bool> {
        Some(match rule {
            Rule::Never => false,
            Rule::Types(types) => types.iter().any(|at| is_of_type(value, TYPES[*at])),
            Rule::OneOfValues(values) => values.iter().any(|it| it.means_the_same(value)),
            Rule::Required(names) => {
                let has = |name| value.entries().iter().any(|entry| entry.name() == name);
                !value.is_map() || names.iter().all(has)
            }
            Rule::Properties(properties) => {
                all(value.entries(), |entry| self.property(properties, entry))?
            }
            Rule::Names(id) => all(value.entries(), |entry| self.holds(*id, &entry.key))?,
            Rule::Items(id) => all(value.items(), |item| self.holds(*id, item))?,
            Rule::Unique => !value.is_list() || distinct(value).map(|_| true)?,
            Rule::Matches(pattern) => string(value).is_none_or(|text| pattern.is_match(text)),
            Rule::Format => string(value).is_none().then_some(true)?,
            Rule::Bound(measure, within, bound) => {
                measure.of(value).is_none_or(|size| within(&size, bound))
            }
            Rule::All(ids) => all(ids, |id| self.holds(*id, value))?,
            Rule::Some(ids, least, most) => {
                let held = ids.iter().map(|id| self.holds(*id, value).map(usize::from));
                (least..=most).contains(&&held.sum::<Option<usize>>()?)
            }
            Rule::If { condition, then, otherwise } => {
                let arm = if self.holds(*condition, value)? { then } else { otherwise };
                all(arm, |id| self.holds(*id, value))?
            }
        })
    }

    fn property(&mut self, properties: &Properties, entry: &Entry) -> Option<bool> {
        let matching = properties.patterns.iter().filter(|(it, _)| it.is_match(entry.name()));
        let own = properties.named.get(entry.name()).into_iter().chain(matching.map(|(_, id)| id));
        let mut own = own.peekable();
        let other = properties.others.as_ref().filter(|_| own.peek().is_none());
        all(own.chain(other), |id| self.holds(*id, &entry.value))
    }
}

fn all<T>(
    items: impl IntoIterator<Item = T>,
    holds: impl FnMut(T) -> Option<bool>,
) -> Option<bool> {
    items.into_iter().map(holds).find(|held| *held != Some(true)).unwrap_or(Some(true))
}

fn is_of_type(value: &Node, name: &str) -> bool {
    match value.content() {
        Content::Map(_) => name == "object",
        Content::List(_) => name == "array",
        Content::Scalar(scalar) => match scalar.kind {
            Type::Null => name == "null",
            Type::Bool(_) => name == "boolean",
            Type::String => name == "string",
            Type::Float(number) if number.fract() != 0.0 => name == "number",
            Type::Int(_) | Type::Uint(_) | Type::Float(_) => name == "number" || name == "integer",
        },
    }
}

impl Measure {
    /// `None` for a value of another type, which the bound does not concern.
    fn of(self, value: &Node) -> Option<f64> {
        match self {
            Self::Number => value.kind()?.number(),
            Self::Length => Some(string(value)?.characters().count() as f64),
            Self::Items => value.is_list().then(|| value.items().len() as f64),
            Self::Properties => value.is_map().then(|| value.entries().len() as f64),
        }
    }
}
