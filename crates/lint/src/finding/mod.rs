//! What a rule reports. Everything that a finding quotes is [`Text`], masked only when it is shown.

mod examples;
mod kinds;
mod remedy;
mod report;

use std::ops::Range;

pub use examples::{Files, examples};
pub use kinds::{Family, Page, Severity};
pub use remedy::{Counterexample, Edit, Fix, MeantKey, Sameness};
pub use report::{Draft, Report};

use helmloupe_analysis::consumer::ConfigId;
use helmloupe_text::{Span, Text, ValuePath};

/// Another place that explains a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    pub span: Span,
    pub relation: Relation,
    pub message: Text,
}

/// What a related place is to its finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// Where the value was set.
    Setting,
    /// The comment that swallows something, or that something leaves.
    Comment,
    /// The earlier of two equal keys.
    Lost,
    /// Where a template reads the key that was meant.
    Reader,
    /// It is only shown.
    Context,
}

impl Related {
    pub fn setting(span: Span) -> Self {
        Self { span, relation: Relation::Setting, message: "set here".into() }
    }
}

/// The bytes of the output that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub config: ConfigId,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub page: &'static Page,
    pub severity: Severity,
    pub message: Text,
    /// The place to edit.
    pub span: Option<Span>,
    /// A few words to print under `span`.
    pub label: Option<Text>,
    pub value: Option<ValuePath>,
    /// `ConfigMap/demo-mailer`.
    pub resource: Option<String>,
    /// `grafana.ini`.
    pub config: Option<String>,
    /// The key inside the config or the manifest: `smtp.password`.
    pub setting: Option<Text>,
    /// The dialect's name.
    pub consumer: Option<&'static str>,
    pub expected: Option<Text>,
    pub actual: Option<Text>,
    pub help: Option<Text>,
    pub related: Vec<Related>,
    pub marks: Vec<Mark>,
    pub meant_key: Option<MeantKey>,
    pub fix: Option<Fix>,
    pub counterexample: Option<Counterexample>,
}

impl Finding {
    pub fn new(page: &'static Page, severity: Severity, span: Option<Span>, message: Text) -> Self {
        Self {
            page,
            severity,
            message,
            span,
            label: None,
            value: None,
            resource: None,
            config: None,
            setting: None,
            consumer: None,
            expected: None,
            actual: None,
            help: None,
            related: Vec::new(),
            marks: Vec::new(),
            meant_key: None,
            fix: None,
            counterexample: None,
        }
    }

    /// `escape/value-changed`.
    pub fn rule(&self) -> &'static str {
        self.page.name
    }

    pub fn family(&self) -> &'static str {
        self.page.family()
    }

    /// Whether it is an error or a warning.
    pub fn is_loud(&self) -> bool {
        self.severity > Severity::Note
    }
}
