//! Analysing a release, with stand-ins for the values that its chart needs and nobody can give.

use crate::fields::empty_map;
use crate::problem::Problem;
use crate::release::{DeclaredBy, Release, ValuesSource};
use crate::stand_in;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::render::{ErrorKind, RenderError, Rendered};
use helmloupe_template::Lack;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Layer, Origin, Text, ValuePath, text};

/// A template stops at its first error, so each render shows only the next value that it needs.
const MOST_RENDERS: usize = 24;
/// What the layer of the supplied values is called.
const STAND_INS: &str = "<stand-ins>";

pub struct Analysed {
    pub analysis: Analysis,
    /// Set if it does not render, and that may be only for want of the real values.
    pub lack: Option<Problem>,
}

impl Release {
    /// `earlier` only saves time.
    pub fn analyse(&self, input: Input, earlier: Option<&Analysis>) -> Analysed {
        let mut analysis = match earlier {
            Some(earlier) => earlier.again(input),
            None => Analysis::of(input),
        };
        let (may_lack, lacks_secrets) = (self.may_lack(), self.unavailable().next().is_some());
        for _ in 0..MOST_RENDERS {
            let Some(input) = amended(&analysis, may_lack, lacks_secrets) else { break };
            analysis = analysis.again(input);
        }
        let Some(rendered) = &mut analysis.rendered else {
            return Analysed { analysis, lack: None };
        };
        let is_moot = |error: &RenderError| is_moot(error, &rendered.values, may_lack);
        let errors = std::mem::take(&mut rendered.errors);
        let errors: Vec<_> = errors.into_iter().filter(|error| !is_moot(error)).collect();
        let is_for_want = |error: &RenderError| match error.kind {
            ErrorKind::Refused => may_lack || is_about_stand_in(error, &rendered.values),
            ErrorKind::Failed => {
                is_about_stand_in(error, &rendered.values)
                    || (lacks_secrets && is_about_nothing(error, &rendered.values))
            }
            ErrorKind::PostRender => error.message.has_stand_in(),
            _ => false,
        };
        let lack =
            errors.first().filter(|_| errors.iter().all(is_for_want)).map(|it| self.lack(it));
        rendered.errors = errors;
        Analysed { analysis, lack }
    }

    /// The input with the stand-ins that it takes to render.
    pub fn completed(&self, input: Input) -> Input {
        match self.may_lack() || has_stand_ins(&input) {
            true => self.analyse(input, None).analysis.input,
            false => input,
        }
    }

    fn may_lack(&self) -> bool {
        self.declared.kind == DeclaredBy::Search || self.unavailable().next().is_some()
    }

    /// The sources of values that are kept outside the repository.
    pub fn unavailable(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter_map(|source| match source {
            ValuesSource::Unavailable(name) => Some(name.as_str()),
            _ => None,
        })
    }

    fn lack(&self, error: &RenderError) -> Problem {
        let (cause, help) = match (self.declared.kind, self.unavailable().next()) {
            (DeclaredBy::Search, _) => (
                "without values".to_owned(),
                "give it some in ci/NAME-values.yaml, or in .helmloupe.yaml",
            ),
            (_, source) => (
                format!(
                    "without the real values of {}",
                    source.unwrap_or("its secrets and variables")
                ),
                "give examples of them with -f, or ignore this finding with a reason",
            ),
        };
        let message = text![format!("the chart does not render {cause}: "), error.message.trim()];
        let span = self.declared.span.clone().or(error.span.clone());
        Problem::not_checked(message, span).with_help(help)
    }
}

/// How many of a release's values are stand-ins, or have one in them.
pub fn count_stand_ins(analysis: &Analysis) -> usize {
    let helm = analysis.input.options.helm;
    match analysis.input.values() {
        Some(values) => values.layers().iter().map(|layer| count_in(layer.tree(helm))).sum(),
        None => analysis.resources.iter().map(|resource| count_in(&resource.node)).sum(),
    }
}

pub fn has_stand_ins(input: &Input) -> bool {
    let mut layers = input.values().into_iter().flat_map(|values| values.layers());
    layers.any(|layer| count_in(layer.tree(input.options.helm)) > 0)
}

fn count_in(tree: &Node) -> usize {
    let mut count = 0;
    tree.walk(&mut |_, node| count += usize::from(node.text().has_stand_in()));
    count
}

/// The input with whatever would let its render get further, if there is such a thing.
fn amended(analysis: &Analysis, may_lack: bool, lacks_secrets: bool) -> Option<Input> {
    let Rendered { errors, values, .. } = analysis.rendered.as_ref()?;
    let mut input = analysis.input.clone();
    let mut of_schema = errors.iter().filter(|error| error.kind == ErrorKind::Schema).peekable();
    let skips_schema =
        of_schema.peek().is_some() && of_schema.all(|it| is_moot(it, values, may_lack));
    input.options.skip_schema_validation |= skips_schema;
    let supplied: Vec<_> =
        errors.iter().filter_map(|it| supply(it, values, may_lack, lacks_secrets)).collect();
    if let Subject::Chart { values, .. } = &mut input.subject
        && !supplied.is_empty()
    {
        values.push_values(STAND_INS, supplied.iter().cloned());
    }
    (skips_schema || !supplied.is_empty()).then_some(input)
}

/// A word for a value that is required, and a number where a word did not do. A template that
/// trips over a value that is not there may count on the secrets for it.
fn supply(
    error: &RenderError,
    values: &Node,
    may_lack: bool,
    lacks_secrets: bool,
) -> Option<(ValuePath, Node)> {
    let path = error.value.as_ref()?;
    let word = || Node::string(stand_in::text(&path.to_string(), &Text::EMPTY), Style::Plain, 0..0);
    let node = match (error.kind, values.at_path(path)) {
        (ErrorKind::Refused, found) if may_lack && found.is_none_or(is_blank) => word(),
        (ErrorKind::Failed, _) if lacks_secrets && is_about_nothing(error, values) => {
            if matches!(error.lack, Some(Lack::Field(_))) { empty_map() } else { word() }
        }
        (ErrorKind::Refused | ErrorKind::Failed, Some(found))
            if found.kind() == Some(Type::String) && found.text().has_stand_in() =>
        {
            Node::scalar(stand_in::spelt("1", &Text::EMPTY), Type::Float(1.0), Style::Plain, 0..0)
        }
        _ => return None,
    };
    Some((path.clone(), node))
}

/// Whether the schema refuses only what is made up, or the lack of what is kept elsewhere.
fn is_moot(error: &RenderError, values: &Node, may_lack: bool) -> bool {
    let is_default = |node: &Node| {
        node.origin().and_then(Origin::value).is_none_or(|value| value.layer == Layer::Default)
    };
    let is_unset = || value_of(error, values).is_some_and(|it| is_blank(it) && is_default(it));
    error.kind == ErrorKind::Schema
        && (is_about_stand_in(error, values) || (may_lack && (error.is_for_absence || is_unset())))
}

fn value_of<'a>(error: &RenderError, values: &'a Node) -> Option<&'a Node> {
    values.at_path(error.value.as_ref()?)
}

fn is_about_stand_in(error: &RenderError, values: &Node) -> bool {
    error.message.has_stand_in()
        || value_of(error, values).is_some_and(|it| it.text().has_stand_in())
}

fn is_about_nothing(error: &RenderError, values: &Node) -> bool {
    error.value.is_some() && value_of(error, values).is_none_or(Node::is_null)
}

fn is_blank(node: &Node) -> bool {
    node.is_null() || (node.kind() == Some(Type::String) && node.text().is_empty())
}
