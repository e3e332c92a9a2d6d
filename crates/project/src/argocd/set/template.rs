//! Putting a generator's parameters into the strings of a template.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use memchr::memmem;

use super::functions::Functions;
use super::unknown;
use crate::fields::Fields;
use crate::inserted;
use crate::problem::Problem;
use crate::templating::{self, as_values, has_action};
use helmloupe_template::{Evaluator, TemplateSet, Value};
use helmloupe_text::data::{Content, Entry, Node, Type};
use helmloupe_text::{Text, TextBuilder};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `{{name}}`, where parameters are a flat map of strings.
    Plain,
    Go {
        refuses_missing_keys: bool,
    },
}

impl Syntax {
    pub fn of(spec: &Node) -> Self {
        let options = spec.strings("goTemplateOptions");
        let last = options.iter().rev().find_map(|option| option.strip_prefix("missingkey="));
        match spec.is_on("goTemplate") {
            true => Self::Go { refuses_missing_keys: last == Some("error") },
            false => Self::Plain,
        }
    }

    /// `parameters` with a generator's `values`, which may use them.
    pub fn with_values(self, parameters: Node, generator: &Node) -> Result<Node, Problem> {
        let Some(values) = generator.field("values") else { return Ok(parameters) };
        let values = self.filler(&parameters).tree(values)?;
        Ok(match self {
            Self::Plain => values.entries().iter().fold(parameters, |parameters, entry| {
                parameters.with(&format!("values.{}", entry.name().to_str()), entry.value.clone())
            }),
            Self::Go { .. } => parameters.with("values", values),
        })
    }

    pub fn filler(self, parameters: &Node) -> Filler {
        static NO_FILES: LazyLock<TemplateSet> = LazyLock::new(|| TemplateSet::new([]));
        let lacks_cluster = unknown::is_unknown(parameters);
        let Self::Go { refuses_missing_keys } = self else {
            return Filler { engine: Engine::Plain(parameters.clone()), lacks_cluster };
        };
        let settings = templating::settings(Rc::new(Functions { refuses_missing_keys }));
        let evaluator = Box::new(Evaluator::new(&NO_FILES, settings));
        let dot = Value::from_decoded(&as_values(parameters));
        Filler { engine: Engine::Go(evaluator, dot), lacks_cluster }
    }
}

pub struct Filler {
    engine: Engine,
    /// Whether the parameters lack their cluster's labels and annotations.
    lacks_cluster: bool,
}

enum Engine {
    Plain(Node),
    Go(Box<Evaluator<'static>>, Value),
}

impl Filler {
    pub fn text(&mut self, text: &Text) -> Result<Text, Problem> {
        if self.lacks_cluster
            && let Some(tag) =
                tags(text).find(|it| text.slice(it.clone()).to_str().contains("metadata"))
        {
            return Err(unknown::depends_on_the_cluster().or_at(text.spelt_at(tag)));
        }
        match &mut self.engine {
            _ if !has_action(text) => Ok(text.clone()),
            Engine::Plain(parameters) => Ok(replace_tags(text, parameters)),
            Engine::Go(evaluator, dot) => {
                evaluator.evaluate(text, dot).map_err(templating::problem)
            }
        }
    }

    /// Fills every string, keys too. Argo CD loses the keys whose value is null on the way.
    pub fn tree(&mut self, node: &Node) -> Result<Node, Problem> {
        Ok(match node.content() {
            Content::Scalar(scalar) if scalar.kind == Type::String && has_action(&scalar.text) => {
                node.saying(self.text(&scalar.text).map_err(|it| it.or_at(node.place()))?)
            }
            Content::Scalar(_) => node.clone(),
            Content::List(items) => {
                let items = items.iter().map(|item| self.tree(item));
                node.with_content(Content::List(items.collect::<Result<_, _>>()?))
            }
            Content::Map(_) => {
                let entries = node.effective_entries().into_iter().filter(|it| !it.value.is_null());
                let entries =
                    entries.map(|it| Ok(Entry::new(self.tree(&it.key)?, self.tree(&it.value)?)));
                node.with_content(Content::Map(entries.collect::<Result<_, Problem>>()?))
            }
        })
    }
}

/// Where each `{{…}}` is.
fn tags(text: &Text) -> impl Iterator<Item = Range<usize>> {
    let next = |from: usize| {
        let start = from + memmem::find(&text.as_bytes()[from..], b"{{")?;
        Some(start..start + 4 + memmem::find(&text.as_bytes()[start + 2..], b"}}")?)
    };
    std::iter::successors(next(0), move |last| next(last.end))
}

/// A tag that names no parameter stays as it is.
fn replace_tags(text: &Text, parameters: &Node) -> Text {
    let (mut out, mut from) = (TextBuilder::new(), 0);
    for tag in tags(text) {
        let name = text.slice(tag.start + 2..tag.end - 2).to_str().trim().to_owned();
        if let Some(value) = parameters.get(&name).filter(|it| it.kind() == Some(Type::String)) {
            out.push_slice(text, from..tag.start);
            out.push_text(&inserted::variable(&name, value.text(), &text.slice(tag.clone())));
            from = tag.end;
        }
    }
    out.push_slice(text, from..text.len());
    out.finish()
}
