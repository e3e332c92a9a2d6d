//! Why a chart, or one of its templates, did not render.

use crate::chart::{LoadError, LoadErrorKind};
use helmloupe_template::{Lack, TemplateError};
use helmloupe_text::{Span, Text, ValuePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A template does not parse.
    Parse,
    /// A template failed while it ran.
    Failed,
    /// The chart said no, with `fail` or `required`.
    Refused,
    /// One of helmloupe's limits was passed.
    Limit,
    Cancelled,
    /// The chart or a values file cannot be loaded, or the values cannot be merged.
    Input,
    /// The values do not meet `values.schema.json`.
    Schema,
    /// `kubeVersion` in `Chart.yaml` excludes this Kubernetes.
    KubeVersion,
    MissingDependency,
    /// A library chart cannot be rendered by itself.
    Library,
    /// A deployment tool's patches cannot be applied to the output.
    PostRender,
}

#[derive(Clone, Debug)]
pub struct RenderError {
    pub kind: ErrorKind,
    pub message: Text,
    /// The innermost place at fault.
    pub span: Option<Span>,
    /// The calls on the way there, innermost first: what was called, and where.
    pub includes: Vec<(Text, Span)>,
    pub value: Option<ValuePath>,
    pub lack: Option<Lack>,
    /// Whether the schema asks for a key that the values lack.
    pub is_for_absence: bool,
    /// The template that was being rendered, such as `demo/templates/x.yaml`.
    pub template: Option<String>,
}

impl RenderError {
    pub fn new(kind: ErrorKind, message: impl Into<Text>, span: Option<Span>) -> Self {
        let message = message.into();
        let (includes, value, lack, is_for_absence, template) = Default::default();
        Self { kind, message, span, includes, value, lack, is_for_absence, template }
    }

    pub(super) fn in_template(error: TemplateError, template: &str) -> Self {
        let TemplateError { kind, message, span, includes, value, lack } = error;
        let kind = match kind {
            helmloupe_template::ErrorKind::Parse => ErrorKind::Parse,
            helmloupe_template::ErrorKind::Failed => ErrorKind::Failed,
            helmloupe_template::ErrorKind::Refused => ErrorKind::Refused,
            helmloupe_template::ErrorKind::Limit => ErrorKind::Limit,
            helmloupe_template::ErrorKind::Cancelled => ErrorKind::Cancelled,
        };
        Self {
            includes,
            value,
            lack,
            template: Some(template.into()),
            ..Self::new(kind, message, span)
        }
    }
}

impl From<LoadError> for RenderError {
    fn from(error: LoadError) -> Self {
        let kind = match error.kind {
            LoadErrorKind::Limit => ErrorKind::Limit,
            LoadErrorKind::Unusable | LoadErrorKind::Invalid => ErrorKind::Input,
        };
        Self::new(kind, error.message, error.span)
    }
}
