//! Parsed files, and the names by which they call one another.

use std::sync::Arc;

use super::TemplateError;
use crate::text::SourceFile;

/// One parsed file.
pub struct Template;

impl Template {
    /// `name` is what `include` knows the file by: `demo/templates/service.yaml`.
    pub fn parse(_name: &str, _file: &Arc<SourceFile>) -> Result<Arc<Self>, TemplateError> {
        Ok(Arc::new(Self))
    }
}

/// The files of one render, and the templates that they define.
pub struct TemplateSet;

impl TemplateSet {
    /// Takes files in the order in which Helm parses them. Of two definitions of one name the
    /// later wins, unless it is empty.
    pub fn new(_templates: impl IntoIterator<Item = Arc<Template>>) -> Self {
        Self
    }
}
