//! The documents of a render, by template.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::helm_error::HelmError;
use super::post_render::{WHOLE, post_render};
use crate::path::Tree;
use crate::stream;
use crate::suite::{Suite, Test};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Chart, UserValues};
use helmloupe_helm::render::{ErrorKind, Rendered};
use helmloupe_project::Problem;
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::{Text, TextBuilder, text};

#[derive(Clone)]
pub struct Document {
    /// A text that is not YAML is the value of its one key, `raw`.
    pub root: Node,
    /// What the ranges of its nodes refer to.
    pub text: Text,
    /// Its position in its template.
    pub index: usize,
    pub config: Option<Arc<InConfig>>,
}

/// What sets a config apart from a manifest.
pub struct InConfig {
    /// Whether its consumer reads every value as a string.
    pub is_untyped: bool,
    pub is_in_secret: bool,
    pub nested: FxHashMap<usize, Node>,
}

impl Document {
    fn of_text(text: &Text) -> Self {
        let string = |text: Text| Node::string(text.clone(), Style::Literal, 0..text.len());
        let key = Node::string("raw".into(), Style::Plain, 0..0);
        let root = Node::map(vec![Entry::new(key, string(text.clone()))], 0..text.len());
        Self { root, text: text.clone(), index: 0, config: None }
    }

    pub fn tree(&self) -> Tree<'_> {
        Tree { root: &self.root, nested: self.config.as_ref().map(|config| &config.nested) }
    }

    /// What the raw assertions see. A manifest has no such thing.
    pub fn raw(&self) -> Option<Node> {
        match self.config {
            Some(_) => Some(Node::string(self.text.clone(), Style::Literal, 0..self.text.len())),
            None => self.root.get("raw").cloned(),
        }
    }
}

#[derive(Default)]
pub struct Output {
    /// A file that is neither YAML nor text has `None`.
    pub files: BTreeMap<String, Option<Vec<Document>>>,
    /// As they were before they were parsed.
    pub texts: Vec<(String, Text)>,
    pub failure: Option<Failure>,
    /// The one file that every assertion is about, after a post-renderer has merged all.
    pub merged: Option<String>,
}

pub struct Failure {
    pub problem: Problem,
    /// What `failedTemplate` sees, unless that is a document of the template that failed.
    pub message: Option<Text>,
}

/// What a render was made from.
pub struct Input<'a> {
    pub chart: &'a Chart,
    pub values: &'a UserValues,
    pub suite: &'a Suite,
    pub test: &'a Test,
}

impl Output {
    pub fn refused(problem: Problem) -> Self {
        let message = Some(problem.message.clone());
        Self { failure: Some(Failure { problem, message }), ..Self::default() }
    }

    /// An error is what keeps every assertion from being tried, `failedTemplate` too.
    pub fn of(rendered: &Rendered, input: &Input<'_>) -> Result<Self, Problem> {
        let Input { chart, values, suite, test } = *input;
        let mut output = Self::default();
        if let Some(error) = rendered.errors.first() {
            let problem = Problem::refused(error.message.clone(), error.span.clone());
            if error.kind == ErrorKind::Limit {
                return Err(problem);
            }
            let HelmError { whole, placed } = HelmError::of(error, chart, values);
            let message = placed.is_none().then_some(whole);
            if let Some((file, seen)) = placed {
                let is_partial = file.rsplit('/').next().is_some_and(|it| it.starts_with('_'));
                let mut blamed = vec![file];
                if is_partial {
                    blamed = suite.templates.iter().map(|name| suite.full_name(name)).collect();
                    blamed.extend(suite.templates.is_empty().then(|| suite.full_name("**")));
                }
                output.files.extend(
                    blamed.into_iter().map(|it| (it, Some(vec![Document::of_text(&seen)]))),
                );
            }
            return Ok(Self { failure: Some(Failure { problem, message }), ..output });
        }
        output.texts = rendered.outputs().map(|(name, text)| (name.into(), text.clone())).collect();
        if let Some(command) = &test.setup.post_renderer {
            output.texts = post_render(command, &output.texts)?;
            let whole = matches!(&output.texts[..], [(only, _)] if only == WHOLE);
            output.merged = whole.then(|| WHOLE.into());
        }
        for (name, text) in &rendered.crds {
            output.files.insert(name.clone(), Some(documents(name, text)?));
        }
        for (name, text) in &output.texts {
            let documents = match name.rsplit('.').next() {
                Some("yaml" | "yml" | "tpl") => Some(documents(name, text)?),
                Some("txt") => Some(vec![Document::of_text(text)]),
                _ => None,
            };
            output.files.insert(name.clone(), documents);
        }
        Ok(output)
    }
}

/// Read with go-yaml v3, so `yes` is a string and a repeated key is an error.
fn documents(name: &str, output: &Text) -> Result<Vec<Document>, Problem> {
    let text = match &stream::parts(output)[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            let mut text = TextBuilder::new();
            text.push_slice(output, first.clone());
            for part in rest {
                text.push("\n---\n");
                text.push_slice(output, part.clone());
            }
            text.finish()
        }
        _ => output.clone(),
    };
    let refusal = |cause: &Text, range| {
        Problem::refused(
            text!["the output of ", name, " does not parse: ", cause],
            text.written_at(range),
        )
    };
    let reading = yaml::read_v3(&text);
    if let Some(error) = &reading.error {
        return Err(refusal(&error.message, error.range.clone()));
    } else if let Some(other) = reading.documents.iter().find(|it| !it.is_map() && !it.is_null()) {
        return Err(refusal(&"a document must be a map".into(), other.range()));
    }
    let roots = reading.documents.into_iter().filter(|root| !root.entries().is_empty());
    let document = |(index, root)| Document { root, text: text.clone(), index, config: None };
    Ok(roots.enumerate().map(document).collect())
}
