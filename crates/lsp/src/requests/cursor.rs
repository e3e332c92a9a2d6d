//! What a request is about.

use std::sync::Arc;

use gen_lsp_types::{Location, Position};
use lsp_server::ErrorCode;
use serde_json::{Value, from_value};

use crate::client::Client;
use crate::documents::Document;
use crate::locations::Locator;
use helmloupe_analysis::Analysis;
use helmloupe_editing::YamlLine;
use helmloupe_editing::template::{Named, Use};
use helmloupe_helm::chart::Chart;
use helmloupe_session::live::{Checked, OpenFile, Symbol};
use helmloupe_text::{Origin, SourceFile, Span, ValuePath};

pub type Answer = Result<Value, Failure>;

pub struct Failure(pub ErrorCode, pub String);

impl Failure {
    pub fn refusal(reason: impl ToString) -> Self {
        Self(
            ErrorCode::RequestFailed,
            helmloupe_report::Mask::of(None, false).name(&reason.to_string()),
        )
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

pub struct Context<'a> {
    pub client: &'a Client,
    pub locator: Locator<'a>,
    pub document: &'a Document,
    pub open: &'a OpenFile,
}

/// A place in a file, with the release that it is about.
pub struct Cursor<'a> {
    pub context: &'a Context<'a>,
    pub file: &'a Arc<SourceFile>,
    pub at: usize,
    pub checked: &'a Checked,
    pub analysis: &'a Analysis,
    pub chart: &'a Chart,
}

impl Context<'_> {
    /// `None` in a file that belongs to no chart.
    pub fn cursor(&self, parameters: &Value) -> Result<Option<Cursor<'_>>, Failure> {
        let position: Position = from_value(parameters["position"].clone())?;
        let (file, line) = (&self.document.file, position.line as usize + 1);
        let at = self.locator.units.offset(file, position);
        Ok(self.open.release_at(line).and_then(|checked| {
            let analysis = checked.analysis.as_ref()?;
            Some(Cursor {
                context: self,
                file,
                at,
                checked,
                analysis,
                chart: analysis.input.chart()?,
            })
        }))
    }
}

impl Cursor<'_> {
    pub fn is_in_template(&self) -> bool {
        self.context.open.is_template()
    }

    pub fn locate(&self, span: &Span) -> Option<Location> {
        self.context.locator.locate(span, Some(self.chart))
    }

    /// With the place of its name.
    pub fn symbol(&self) -> Option<(Symbol, Span)> {
        if let Some(Named { name, span, .. }) = Named::at(self.file, self.at) {
            return Some((Symbol::NamedTemplate(name), span));
        }
        let (path, span) = match self.is_in_template() {
            true => Use::at(self.analysis, self.file.name(), self.at)
                .filter(|it| self.is_current(&it.span))
                .map(|it| (it.path, it.span))?,
            false => self.parsed_value().or_else(|| self.value_by_eye())?,
        };
        Some((Symbol::Value(path), span))
    }

    /// The analysis may be that of the last version that rendered.
    pub fn is_current(&self, span: &Span) -> bool {
        span.file.name() == self.file.name() && span.file.bytes() == self.file.bytes()
    }

    fn parsed_value(&self) -> Option<(ValuePath, Span)> {
        let (input, mut found) = (&self.analysis.input, None);
        let is_here = |span: &&Span| span.range().contains(&self.at) && self.is_current(span);
        for layer in input.values()?.layers() {
            layer.tree(input.options.helm).walk(&mut |_, node| {
                let Some(value) = node.origin().and_then(Origin::value) else { return };
                let scalar = value.span.iter().filter(|_| node.as_scalar().is_some());
                if let Some(span) = value.key_span.iter().chain(scalar).find(is_here) {
                    found =
                        Some((value.path.clone(), value.key_span.as_ref().unwrap_or(span).clone()));
                }
            });
        }
        found
    }

    fn value_by_eye(&self) -> Option<(ValuePath, Span)> {
        let (holding, prefix) = self.context.open.holding(self.checked)?;
        let line = self.file.position(self.at).line;
        let path = under(&prefix, &holding.value_at(self.file, line)?);
        Some((path, Span::new(self.file, YamlLine::of(self.file, line).key?)))
    }
}

pub fn under(prefix: &ValuePath, path: &ValuePath) -> ValuePath {
    prefix.segments().into_iter().chain(path.segments()).cloned().collect()
}
