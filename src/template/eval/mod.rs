//! Running templates.

use super::{Context, Fault, Settings, TemplateError, TemplateSet, Trace, Value};
use crate::text::Text;

/// One render. Maps that its templates wrote to are emptied when it is dropped.
pub struct Evaluator<'a> {
    templates: &'a TemplateSet,
    context: Context,
}

impl<'a> Evaluator<'a> {
    pub fn new(templates: &'a TemplateSet, settings: Settings) -> Self {
        Self { templates, context: Context::new(settings) }
    }

    /// Runs the file of this name, and removes `<no value>` from its output as Helm does. After
    /// an error, other files can still be rendered.
    pub fn render(&mut self, _name: &str, _dot: &Value) -> Result<Text, TemplateError> {
        Err(Fault::new("the evaluator is not written yet").into())
    }

    pub fn finish(self) -> Trace {
        self.context.take_trace()
    }
}
