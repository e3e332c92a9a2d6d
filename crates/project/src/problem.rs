//! What is wrong with a release before its chart is rendered.

use helmloupe_helm::chart::{LoadError, LoadErrorKind};
use helmloupe_lint::finding::{Finding, Related, Severity};
use helmloupe_lint::rules::{
    DuplicateKey, NotChecked, OtherVersion, TemplateFailed, UnsetVariable, UnusedValue,
    ValueChanged, ValueCutShort,
};
use helmloupe_text::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// Helm or the deployment tool would refuse it.
    Refused,
    /// Something is not at hand, or not supported.
    NotChecked,
    /// A part of it is not at hand, or not understood. It is rendered without that.
    Unread,
    /// What the command line or the configuration names cannot be used, so the run gives up on it.
    Unusable,
    /// The deployment tool takes part of a value for a variable, and puts nothing in its place.
    /// The release is still rendered.
    UnsetVariable,
    /// The release, or `Chart.lock`, names another version than the one that is rendered.
    OtherVersion,
    /// The deployment tool puts a value into YAML, where the rest of it is a comment. The release
    /// is rendered with what is left.
    CutShort,
    /// Likewise, where YAML changes it in another way.
    Changed,
    /// The deployment tool does not read some values that are declared.
    Ignored,
    /// A key of its declaration is written twice, and only the second counts.
    Repeated,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{}", span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default(), message.to_str())]
pub struct Problem {
    pub kind: ProblemKind,
    /// What it quotes from the user's files keeps its origins, so that it can be masked.
    pub message: Text,
    pub span: Option<Span>,
    /// Where the value that it is about was set.
    pub set_at: Option<Span>,
    /// How to supply what is lacking, or what to change.
    pub help: Option<String>,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: impl Into<Text>, span: Option<Span>) -> Self {
        Self { kind, message: message.into(), span, set_at: None, help: None }
    }

    pub fn refused(message: impl Into<Text>, span: Option<Span>) -> Self {
        Self::new(ProblemKind::Refused, message, span)
    }

    pub fn not_checked(message: impl Into<Text>, span: Option<Span>) -> Self {
        Self::new(ProblemKind::NotChecked, message, span)
    }

    pub fn unusable(message: impl Into<Text>) -> Self {
        Self::new(ProblemKind::Unusable, message, None)
    }

    /// For a file after `-f` that declares more than one.
    pub(crate) fn second_release(span: Option<Span>) -> Self {
        let message = "this is the file's second Helm release; give -f a file with only one";
        Self::new(ProblemKind::Unusable, message, span)
    }

    /// For a values file that may be missing, and is, while one of nearly its name is `there`.
    pub(crate) fn passed_over(there: String, span: Option<Span>) -> Self {
        let message = format!("there is no such file, so {there} is not read");
        Self::new(ProblemKind::Ignored, message, span)
            .with_help("correct `.yml` or `.yaml` here, or rename the file")
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Placed at `span`, unless it has a place of its own.
    pub fn or_at(self, span: Option<Span>) -> Self {
        Self { span: self.span.or(span), ..self }
    }

    /// The same for something that a repository's files name, which is no fault of the command.
    pub fn in_repository(self) -> Self {
        match self.kind {
            ProblemKind::Unusable => Self { kind: ProblemKind::NotChecked, ..self },
            _ => self,
        }
    }

    /// Whether it keeps the release from being rendered.
    pub fn stops(&self) -> bool {
        matches!(self.kind, ProblemKind::Refused | ProblemKind::NotChecked | ProblemKind::Unusable)
    }

    pub fn finding(&self) -> Finding {
        let (page, severity) = match self.kind {
            ProblemKind::Refused => (TemplateFailed::PAGE, Severity::Error),
            ProblemKind::NotChecked | ProblemKind::Unread | ProblemKind::Unusable => {
                (NotChecked::PAGE, Severity::Warning)
            }
            ProblemKind::UnsetVariable => (UnsetVariable::PAGE, Severity::Warning),
            ProblemKind::OtherVersion => (OtherVersion::PAGE, Severity::Warning),
            ProblemKind::Ignored => (UnusedValue::PAGE, Severity::Warning),
            ProblemKind::Repeated => (DuplicateKey::PAGE, Severity::Warning),
            ProblemKind::CutShort => (ValueCutShort::PAGE, Severity::Error),
            ProblemKind::Changed => (ValueChanged::PAGE, Severity::Error),
        };
        let finding = Finding::new(page, severity, self.span.clone(), self.message.clone());
        let related = self.set_at.iter().cloned().map(Related::setting).collect();
        Finding { help: self.help.clone().map(Into::into), related, ..finding }
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Self {
        let kind = match error.kind {
            LoadErrorKind::Invalid => ProblemKind::Refused,
            LoadErrorKind::Unusable | LoadErrorKind::Limit => ProblemKind::Unusable,
        };
        Self::new(kind, error.message, error.span)
    }
}
