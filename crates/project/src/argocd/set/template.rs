//! Putting a generator's parameters into the strings of a template.

use std::rc::Rc;
use std::sync::LazyLock;

use memchr::memmem;

use super::functions::Functions;
use crate::fields::Fields;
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

    pub fn filler(self, parameters: &Node) -> Filler {
        static NO_FILES: LazyLock<TemplateSet> = LazyLock::new(|| TemplateSet::new([]));
        let Self::Go { refuses_missing_keys } = self else {
            return Filler::Plain(parameters.clone());
        };
        let settings = templating::settings(Rc::new(Functions { refuses_missing_keys }));
        let evaluator = Box::new(Evaluator::new(&NO_FILES, settings));
        Filler::Go(evaluator, Value::from_decoded(&as_values(parameters)))
    }
}

pub enum Filler {
    Plain(Node),
    Go(Box<Evaluator<'static>>, Value),
}

impl Filler {
    pub fn text(&mut self, text: &Text) -> Result<Text, Problem> {
        match self {
            _ if !has_action(text) => Ok(text.clone()),
            Self::Plain(parameters) => Ok(replace_tags(text, parameters)),
            Self::Go(evaluator, dot) => evaluator.evaluate(text, dot).map_err(templating::problem),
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

/// A tag that names no parameter stays as it is.
fn replace_tags(text: &Text, parameters: &Node) -> Text {
    let (bytes, mut out, mut from) = (text.as_bytes(), TextBuilder::new(), 0);
    while let Some(start) = memmem::find(&bytes[from..], b"{{").map(|at| from + at)
        && let Some(end) = memmem::find(&bytes[start + 2..], b"}}").map(|at| start + 4 + at)
    {
        let value = parameters.get(text.slice(start + 2..end - 2).to_str().trim());
        match value.filter(|value| value.kind() == Some(Type::String)) {
            Some(value) => {
                out.push_slice(text, from..start);
                out.push_text(value.text());
            }
            None => out.push_slice(text, from..end),
        }
        from = end;
    }
    out.push_slice(text, from..bytes.len());
    out.finish()
}
