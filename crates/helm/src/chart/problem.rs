//! What can be wrong with a chart or its values before any template runs.

use std::io;
use std::sync::Arc;

use helmloupe_formats::ParseError;
use helmloupe_text::{SourceFile, Span, Text, ValuePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadErrorKind {
    /// A file is missing or cannot be read, or a flag makes no sense.
    Unusable,
    /// Too large, too deep, or reaching outside its folder.
    Limit,
    /// Helm would refuse it too: broken YAML, a `Chart.yaml` without a name.
    Invalid,
}

/// Why a chart, a values file or a `--set` flag was not loaded.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{}", span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default(), message.to_str())]
pub struct LoadError {
    pub kind: LoadErrorKind,
    pub message: Text,
    pub span: Option<Span>,
}

impl LoadError {
    pub(super) fn invalid(message: impl Into<Text>, span: Option<Span>) -> Self {
        Self { kind: LoadErrorKind::Invalid, message: message.into(), span }
    }

    pub fn in_yaml(file: &Arc<SourceFile>, error: &ParseError) -> Self {
        let span = Span::new(file, error.range.clone());
        if error.is_past_a_limit() {
            return Self { span: Some(span), ..Self::limit(&error.message) };
        }
        if has_bare_action(file, span.start().line) {
            let message =
                "YAML takes the `{{` at the start of this value for a map; quote it: '{{ … }}'";
            return Self::invalid(message, Some(span));
        }
        let cause = likely_cause(file, span.start().line).filter(|_| !error.has_advice());
        let hint = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
        Self::invalid(helmloupe_text::text![&error.message, hint], Some(span))
    }

    /// The same error for a file that only helmloupe reads, and so is no fault of the chart.
    pub fn unusable(self) -> Self {
        Self { kind: LoadErrorKind::Unusable, ..self }
    }

    pub(super) fn limit(message: impl Into<Text>) -> Self {
        Self { kind: LoadErrorKind::Limit, message: message.into(), span: None }
    }

    pub fn unreadable(name: impl std::fmt::Display, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::FileTooLarge => LoadErrorKind::Limit,
            _ => LoadErrorKind::Unusable,
        };
        Self { kind, message: format!("cannot read {name}: {cause}").into(), span: None }
    }
}

/// Whether the value on a line starts with a template's action, outside any quotes.
fn has_bare_action(file: &SourceFile, line: usize) -> bool {
    let line = String::from_utf8_lossy(&file.bytes()[file.line_range(line)]);
    line.split_once("{{").is_some_and(|(before, _)| {
        (before.ends_with(": ") || before.ends_with("- ")) && !before.contains(['"', '\'', '#'])
    })
}

/// What an editor or a paste did to a file, which YAML's own message does not name.
fn likely_cause(file: &SourceFile, line: usize) -> Option<&'static str> {
    let text = |line| String::from_utf8_lossy(&file.bytes()[file.line_range(line)]);
    let (here, above) = (text(line), text(line.saturating_sub(1)));
    let indentation = &here[..here.len() - here.trim_start().len()];
    let either = |is_so: fn(&str) -> bool| is_so(&here) || is_so(&above);
    Some(if indentation.contains('\t') {
        "the line is indented with a tab; YAML needs spaces"
    } else if file.bytes().iter().take(2).any(|&byte| byte == 0) {
        "the file looks like UTF-16 without a byte order mark; save it as UTF-8"
    } else if either(|it| {
        it.contains(":\u{A0}") || it.trim_start_matches(' ').starts_with('\u{A0}')
    }) {
        "a no-break space stands here or on the line above; YAML needs an ordinary one"
    } else if here.starts_with("```") {
        "this is a Markdown fence; remove it"
    } else if either(|it| it.trim_start().starts_with("//")) {
        "a comment starts with `#`, not `//`"
    } else if here.to_ascii_lowercase().contains(r"\ud8") {
        "Helm reads JSON as YAML, which has no surrogate pairs; write the character itself"
    } else {
        return None;
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// Helm would refuse the file, or read less from it than its author meant.
    SavedAwkwardly,
    /// A map met something that is not a map while values were merged.
    MergeConflict,
    /// A `condition` or a tag is not a bool, or `import-values` names no map.
    DependencyIgnored,
    /// Part of `values.schema.json` is left out, but Helm does so too, or it applies to no value.
    SchemaSkipped,
    /// Part of `values.schema.json` lives at a URL, and could not be had.
    SchemaMissing,
    /// Helm drops a manifest whose hook it does not know.
    UnknownHook,
    /// As `UnknownHook`, for Helm 2's `crd-install`.
    CrdInstallHook,
    /// Helm does something here that helmloupe does not, so its output may differ.
    NotReproduced,
}

/// Something that does not stop a render.
#[derive(Clone, Debug)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: Text,
    pub span: Option<Span>,
    pub value: Option<ValuePath>,
}

impl Warning {
    pub fn new(kind: WarningKind, message: impl Into<Text>, span: Option<Span>) -> Self {
        Self { kind, message: message.into(), span, value: None }
    }
}
