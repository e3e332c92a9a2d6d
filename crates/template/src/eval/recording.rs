//! Running a file so that a later render can take the result over.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::{Difference, Evaluator};
use crate::limits::lines_of;
use crate::value::{Journal, Note};
use crate::{TemplateError, Trace, Value};
use helmloupe_text::Text;

/// One run of one file.
#[derive(Debug)]
pub struct Recording {
    pub output: Result<Text, TemplateError>,
    pub trace: Arc<Trace>,
    pub differences: Vec<Difference>,
    steps: usize,
    /// What its output counts as, towards the limits.
    lines: OnceLock<usize>,
    /// The names that it called, its own too, and the source that defined each.
    called: Arc<[(Text, Option<Text>)]>,
    /// `None` if it must be run every time.
    notes: Option<Vec<Note>>,
    /// Origins in its notes that have no part in its output or its trace, by their ids in order. The
    /// maps on the way to an edited value move with each keystroke, and nearly every file meets one.
    unused: OnceLock<Vec<usize>>,
}

impl Evaluator<'_> {
    /// Tells it of the objects that templates reach through `.`. Two renders that share recordings
    /// must give equal ones, in the same order.
    pub fn set_built_ins(&mut self, objects: &[Value]) {
        self.journal = Journal::new(objects);
    }

    /// Tells it that every earlier run that it is shown had the same templates to call.
    pub fn set_same_templates(&mut self, are_same: bool) {
        self.has_same_templates = are_same;
    }

    /// Renders a file.
    pub fn record(&mut self, name: &str, dot: &Value) -> Arc<Recording> {
        let (journal, before) = (Rc::clone(&self.journal), self.context.budget.spent());
        if self.is_traced() {
            journal.open(dot);
            // Each file's trace and notes must be whole by themselves.
            self.memo = Default::default();
        }
        let output = self.render(name, dot);
        let is_reusable = self.is_traced()
            && output.is_ok()
            && self.differences.is_empty()
            && !self.context.has_changed_a_list.get();
        Arc::new(Recording {
            notes: journal.close().filter(|_| is_reusable),
            differences: std::mem::take(&mut self.differences),
            output,
            trace: Arc::new(self.context.take_trace()),
            called: self.called.drain().collect(),
            steps: self.context.budget.spent() - before,
            unused: OnceLock::new(),
            lines: OnceLock::new(),
        })
    }

    /// What [`record`](Self::record) would give, if the file would see all that it saw in the
    /// `earlier` run, which must have had the same settings. One that writes to a shared map must run.
    pub fn take_over(&self, earlier: &Arc<Recording>, dot: &Value) -> Option<Arc<Recording>> {
        let (text, old_notes) = (earlier.output.as_ref().ok()?, earlier.notes.as_ref()?);
        let is_unchanged = |(name, source): &(Text, Option<Text>)| {
            let defined = self.templates.get(name.as_bytes());
            defined.map(|defined| defined.source.id()) == source.as_ref().map(Text::id)
        };
        if !self.has_same_templates && !earlier.called.iter().all(is_unchanged) {
            return None;
        }
        let mut replayed = self.journal.replay(dot, old_notes)?;
        // Past a limit, or when cancelled, the file is run so that it can report that.
        let budget = &self.context.budget;
        budget
            .spend(earlier.steps)
            .and_then(|()| budget.keep(text.len(), *earlier.lines.get_or_init(|| lines_of(text))))
            .ok()?;
        let rebase = &mut replayed.rebase;
        let is_unused = |id| earlier.unused.get().is_some_and(|all| all.binary_search(id).is_ok());
        if rebase.moved().iter().all(is_unused) {
            return Some(Arc::clone(earlier));
        }
        let (output, trace) = (rebase.text(text), earlier.trace.rebased(rebase));
        if !rebase.has_renewed() {
            let mut unused = rebase.moved().to_vec();
            unused.sort_unstable();
            if earlier.unused.set(unused).is_ok() {
                return Some(Arc::clone(earlier));
            }
        }
        Some(Arc::new(Recording {
            output: Ok(output.unwrap_or_else(|| text.clone())),
            trace: Arc::new(trace),
            differences: Vec::new(),
            steps: earlier.steps,
            lines: earlier.lines.clone(),
            called: Arc::clone(&earlier.called),
            notes: Some(replayed.notes(old_notes)),
            unused: OnceLock::new(),
        }))
    }
}
