//! A fix before its proof.

use indexmap::IndexSet;

use crate::finding::{Edit, Finding, Fix, Relation};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Role, Span, ValueOrigin, ValuePath};

use super::action::Action;

pub struct Proposal {
    pub title: String,
    pub edits: Vec<Edit>,
    pub aim: Aim,
    pub values_edit: ValuesEdit,
    /// Whether every `if`, `with` and `range` must go as it went.
    pub keeps_course: bool,
}

/// What an edit of values does to their file. All else in it must stay, comments included.
pub enum ValuesEdit {
    /// The one scalar that holds the edits changes.
    Scalar,
    /// The comment after a key becomes its value.
    CommentToValue { key: Span },
    /// A key gives way to these, each inside the one before.
    Rename { key: Span, to: Vec<String> },
    /// The map of the key that counts gains the entries of one that was lost.
    Merge { kept: Span, lost: Node },
}

/// What may be read differently afterwards, besides the bytes that the finding marks.
pub enum Aim {
    /// Nothing.
    Marks,
    /// Nothing, and the marked value must then arrive as it was written.
    Delivery,
    /// As for `Delivery`, by an edit of the value itself, which does nothing for any other value.
    Respelling,
    /// Whatever holds these values, or stands in for them.
    Values(Vec<ValuePath>),
    /// Whatever this action printed.
    Output(Span),
}

impl Proposal {
    pub fn new(title: impl Into<String>, edits: Vec<Edit>, aim: Aim) -> Self {
        Self {
            title: title.into(),
            edits,
            aim,
            values_edit: ValuesEdit::Scalar,
            keeps_course: false,
        }
    }

    pub fn to_fix(&self) -> Fix {
        Fix { title: self.title.as_str().into(), edits: self.edits.clone() }
    }

    pub fn making(self, values_edit: ValuesEdit) -> Self {
        Self { values_edit, ..self }
    }
}

/// All the proposals in their order, so that the first to be proven is taken.
pub fn first_of<const N: usize>(groups: [Option<Vec<Proposal>>; N]) -> Option<Vec<Proposal>> {
    Some(groups.into_iter().flatten().flatten().collect())
}

/// A finding to fix, in the render that shows it.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub analysis: &'a Analysis,
    pub finding: &'a Finding,
}

impl<'a> Fault<'a> {
    pub fn config(self) -> Option<&'a Config> {
        Some(&self.analysis.configs[self.finding.marks.first()?.config])
    }

    /// The history of the marked bytes that hold the finding's value.
    pub fn origin(self) -> Option<&'a Origin> {
        let runs = self.config()?.text.runs_in(self.finding.marks.first()?.range.clone());
        let mut origins = runs.iter().map(|run| &run.origin);
        origins.find(|it| it.carries_value() && it.path() == self.finding.value.as_ref())
    }

    /// The finding's value, as it was supplied.
    pub fn value(self) -> Option<&'a ValueOrigin> {
        let node = || self.analysis.rendered.as_ref()?.values.at_path(self.finding.value.as_ref()?);
        self.origin().or_else(|| node()?.origin())?.value()
    }

    /// What the chart itself has at a path.
    pub fn default_of(self, path: &ValuePath) -> Option<Node> {
        let input = &self.analysis.input;
        let supplied = input.chart()?.supplied(input.values()?, path, input.options.helm);
        let layer = |node: &Node| Some(node.origin()?.value()?.layer);
        supplied.into_iter().find(|node| layer(node) == Some(Layer::Default))
    }

    /// `pipeline`, made safe for whatever else `printer` may print. `replace` and `b64enc` fail on
    /// anything but a string, and `toJson` prints `null` where there was nothing.
    pub fn guarded(self, printer: &Span, pipeline: &str) -> String {
        let Some(value) = self.value().filter(|value| value.role == Role::String) else {
            return pipeline.into();
        };
        let source = printer.source();
        let needs_string = pipeline.starts_with("replace") || pipeline.starts_with("b64enc");
        let is_own = value.path.keys().next().is_some_and(|key| source.contains(key));
        let is_always_set =
            ["default", "required"].iter().any(|function| source.contains(function))
                || self.default_of(&value.path).is_some_and(|node| !node.is_null());
        match is_own {
            false if needs_string => format!("toString | {pipeline}"),
            true if !is_always_set && (needs_string || pipeline == "toJson") => {
                format!("default \"\" | {pipeline}")
            }
            _ => pipeline.into(),
        }
    }

    /// The action that the finding points at, then those that printed its value on the way there.
    pub fn actions(self) -> Vec<Action> {
        let writers = self.origin().into_iter().flat_map(Origin::writers);
        let mut spans: Vec<_> = self.finding.span.iter().cloned().collect();
        spans.extend(writers.filter_map(|site| site.span()));
        spans.dedup();
        spans.iter().filter_map(Action::at).collect()
    }

    /// The actions that printed the marked line and the two before it, the last first. A parser
    /// often gives up only after the fault.
    pub fn actions_near(self) -> Vec<Action> {
        let (Some(config), Some(mark)) = (self.config(), self.finding.marks.first()) else {
            return Vec::new();
        };
        let line = config.text.line_around(mark.range.start);
        let above = |start: usize| config.text.line_around(start.saturating_sub(1)).start;
        let runs = config.text.runs_in(above(above(line.start))..line.end);
        let writers = runs.iter().rev().flat_map(|run| run.origin.writers());
        let spans: IndexSet<_> = writers.filter_map(|site| site.span()).collect();
        spans.iter().filter_map(Action::at).collect()
    }

    pub fn related(self, relation: Relation) -> Option<&'a Span> {
        self.finding.related.iter().find(|it| it.relation == relation).map(|it| &it.span)
    }
}
