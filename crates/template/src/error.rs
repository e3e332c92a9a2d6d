//! Why a template could not be parsed or rendered.

use std::fmt;
use std::ops::{Deref, DerefMut};

use helmloupe_text::{Span, Text, ValuePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Parse,
    Failed,
    /// The chart's own `fail` or `required`.
    Refused,
    Limit,
    Cancelled,
}

/// What a template asked for and did not get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    /// A map with this key, in the place of the value at fault.
    Field(String),
    /// Something to `range` over, in the place of the value at fault.
    Collection,
    /// A `define` of this name.
    Definition(Text),
}

/// It has no `Display`, because the message may quote a secret and has to go through a mask.
#[derive(Clone, Debug)]
pub struct TemplateError {
    pub kind: ErrorKind,
    /// In Go's or Helm's words where they have some. Quoted values keep their origins.
    pub message: Text,
    /// The part of a template, or of a value given to `tpl`, that is at fault.
    pub span: Option<Span>,
    /// The calls of `include`, `template` and `tpl` that led there, innermost first.
    pub includes: Vec<(Text, Span)>,
    /// The value that is at fault or missing.
    pub value: Option<ValuePath>,
    pub lack: Option<Lack>,
}

/// An error on its way out of a function, small enough to return cheaply. The evaluator adds the
/// place.
#[derive(Clone)]
pub struct Fault(Box<TemplateError>);

impl Fault {
    pub fn new(message: impl Into<Text>) -> Self {
        Self::of_kind(ErrorKind::Failed, message)
    }

    /// For an error whose message quotes no value.
    pub fn from_error(error: impl fmt::Display) -> Self {
        Self::new(error.to_string())
    }

    pub fn limit(message: impl Into<Text>) -> Self {
        Self::of_kind(ErrorKind::Limit, message)
    }

    #[cold]
    pub fn of_kind(kind: ErrorKind, message: impl Into<Text>) -> Self {
        let message = message.into();
        Self(Box::new(TemplateError {
            kind,
            message,
            span: None,
            includes: vec![],
            value: None,
            lack: None,
        }))
    }

    pub fn lacking(mut self, lack: Lack) -> Self {
        self.0.lack = Some(lack);
        self
    }

    /// Names the value at fault, unless one is named already.
    pub fn about(mut self, path: Option<&ValuePath>) -> Self {
        self.0.value = self.0.value.take().or_else(|| path.cloned());
        self
    }
}

impl Deref for Fault {
    type Target = TemplateError;

    fn deref(&self) -> &TemplateError {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut TemplateError {
        &mut self.0
    }
}

impl From<Fault> for TemplateError {
    fn from(fault: Fault) -> Self {
        *fault.0
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
