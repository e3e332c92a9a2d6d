//! Running templates.
//!
//! An expression leaves its value on the evaluator's stack, where the function that takes it finds
//! it. Returning it would copy it at each level, which took a quarter of a render's time.

mod calls;
mod expression;
mod members;
mod memo;
mod no_value;
mod output;
mod recording;
mod statement;
mod variables;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::recording::Recording;
use super::limits::{DEEPEST_EVALUATION, lines_of};
use super::syntax::{Extent, Store, Tree};
use super::value::Journal;
use super::{Context, Fault, Reached, Settings, TemplateError, TemplateSet, Value};
use helmloupe_text::{Frame, Site, Span, Text, TextBuilder};

/// One render. Maps that its templates wrote to are emptied when it is dropped.
pub struct Evaluator<'a> {
    templates: &'a TemplateSet,
    context: Context,
    /// The variables of every template under way, and the arguments of calls being put together.
    stack: Vec<Value>,
    depth: usize,
    /// Empty, with the room that earlier output needed.
    spare_outputs: Vec<TextBuilder>,
    /// The innermost call of a template. Only a traced render keeps it.
    frame: Option<Arc<Frame>>,
    /// Arguments of `tpl`, parsed.
    parsed: FxHashMap<Text, Rc<Tree>>,
    /// The arguments of `tpl` under way that define templates, which last until it returns.
    local_templates: Vec<(Rc<Tree>, Text)>,
    memo: memo::Memo,
    journal: Rc<Journal>,
    has_same_templates: bool,
    /// In a traced render, the templates that the running file has called, each with its source.
    called: FxHashMap<Text, Option<Text>>,
    /// Those that the running file has met.
    differences: Vec<Difference>,
    /// What has been run, if that is to be recorded.
    pub reached: Option<Reached>,
}

/// A call whose result may not be Helm's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub message: &'static str,
    pub span: Option<Span>,
}

/// Success means one more value on the stack, or as many if one was piped in.
type Pushed = Result<(), Fault>;

/// The template that is running.
struct Scope<'a> {
    store: &'a Store,
    source: &'a Text,
    /// Where its variables begin on the stack.
    base: usize,
    dot: &'a Value,
}

impl<'a> Scope<'a> {
    fn spelling(&self, extent: Extent) -> &'a [u8] {
        &self.source.as_bytes()[extent.range()]
    }

    fn site(&self, extent: Extent) -> Site {
        Site { source: self.source.clone(), range: extent.start..extent.end }
    }

    /// Places a fault that has no place yet.
    #[cold]
    fn blame(&self, extent: Extent, mut fault: Fault) -> Fault {
        fault.span = fault.span.take().or_else(|| self.source.spelt_at(extent.range()));
        fault
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(templates: &'a TemplateSet, settings: Settings) -> Self {
        Self {
            templates,
            context: Context::new(settings),
            stack: Vec::new(),
            depth: 0,
            spare_outputs: Vec::new(),
            frame: None,
            parsed: FxHashMap::default(),
            local_templates: Vec::new(),
            memo: memo::Memo::default(),
            journal: Rc::default(),
            has_same_templates: false,
            called: FxHashMap::default(),
            differences: Vec::new(),
            reached: None,
        }
    }

    /// Runs the file of this name, and removes `<no value>` from its output as Helm does. After
    /// an error, other files can still be rendered.
    pub fn render(&mut self, name: &str, dot: &Value) -> Result<Text, TemplateError> {
        let source = self.templates.get(name.as_bytes()).map(|defined| defined.source);
        self.stack.push(dot.clone());
        let output = self.captured(|this, out| this.run_named(&name.into(), out));
        self.stack.clear();
        let output = no_value::without_no_value(output?);
        self.context.budget.keep(output.len(), lines_of(&output)).map_err(|mut fault| {
            fault.span = source.and_then(|source| source.spelt_at(0..1));
            fault
        })?;
        Ok(output)
    }

    /// Runs a text that is none of the files, as `tpl` does.
    pub fn evaluate(&mut self, source: &Text, dot: &Value) -> Result<Text, TemplateError> {
        self.stack.push(dot.clone());
        let output = self.run_text(source);
        self.stack.clear();
        Ok(output?)
    }

    /// Makes the value after the room for it, so that it is written straight into its place.
    #[inline]
    fn push_with(&mut self, make: impl FnOnce() -> Value) {
        self.stack.extend(std::iter::once_with(make));
    }

    #[inline]
    fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value::NIL)
    }

    #[inline]
    fn top(&mut self) -> &mut Value {
        let last = self.stack.len() - 1;
        &mut self.stack[last]
    }

    fn is_traced(&self) -> bool {
        self.context.settings.traced
    }

    /// Tells the trace which part of the running template is at work.
    #[inline]
    fn arrive_at(&self, extent: Extent) {
        if let Some(mut recorder) = self.context.recorder() {
            (recorder.place.start, recorder.place.end) = (extent.start, extent.end);
        }
    }

    #[cold]
    fn note_difference(&mut self, message: &'static str, span: Option<Span>) {
        /// A loop over `tpl` can make any number of places.
        const MOST: usize = 32;
        let difference = Difference { message, span };
        if self.differences.len() < MOST && !self.differences.contains(&difference) {
            self.differences.push(difference);
        }
    }

    /// Runs something that may recurse, so that the thread's stack cannot overflow.
    #[inline]
    fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth >= DEEPEST_EVALUATION {
            let cause = format!("blocks and templates nest more than {DEEPEST_EVALUATION} deep");
            return Err(Fault::limit(cause));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}
