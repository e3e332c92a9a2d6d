//! How much one render may do. Each limit is far above what any real chart needs.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::value::containers_alive;
use super::{ErrorKind, Fault};
use helmloupe_formats::{LONGEST_OUTPUT, MOST_RUNS};
use helmloupe_text::Text;

/// Blocks and parentheses inside one another, in one file.
pub const DEEPEST_SYNTAX: usize = 1000;
/// Blocks, parentheses and calls of templates that are under way at once.
pub const DEEPEST_EVALUATION: usize = 12_000;
/// Calls of one template inside itself. This is Helm's own limit.
pub const DEEPEST_INCLUDE: usize = 1000;
/// The bytes of one string, and of all the output of one render. An emitter stops just past its own
/// limits, so these must refuse whatever it cut short.
pub const LONGEST_TEXT: usize = LONGEST_OUTPUT;
/// The items of one list, or the nodes of one tree.
pub const MOST_ITEMS: usize = 2_000_000;

/// The lines of one render's output. A comma counts as one, since it may end an item too.
const MOST_LINES: usize = 2_000_000;

const MOST_CONTAINERS: usize = 1_000_000;
const MOST_STEPS: usize = 60_000_000;
/// Making this many bytes is one step, so the steps bound memory as well as time.
const BYTES_A_STEP: usize = 12;
const STEPS_BETWEEN_CHECKS: usize = 4096;

/// Counts the work of one render.
pub struct Budget {
    steps: Cell<usize>,
    next_check: Cell<usize>,
    /// The bytes, and the lines or origins, of the files rendered so far.
    output: Cell<(usize, usize)>,
    cancel: Arc<AtomicBool>,
}

impl Budget {
    pub fn new(cancel: Arc<AtomicBool>) -> Self {
        Self { steps: Cell::new(0), next_check: Cell::new(0), output: Cell::default(), cancel }
    }

    pub fn spent(&self) -> usize {
        self.steps.get()
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Fault> {
        let spent = self.steps.get().saturating_add(steps);
        self.steps.set(spent);
        if spent < self.next_check.get() { Ok(()) } else { self.check(spent) }
    }

    pub fn spend_bytes(&self, bytes: usize) -> Result<(), Fault> {
        check_length(bytes)?;
        self.spend(bytes / BYTES_A_STEP)
    }

    /// For a text that has just been made. Each of its origins takes memory too.
    pub fn spend_text(&self, text: &Text) -> Result<(), Fault> {
        if text.runs().len() > MOST_RUNS {
            return Err(Fault::limit(format!("the text has more than {MOST_RUNS} parts")));
        }
        self.spend_bytes(text.len())
    }

    /// Counts the output of a file, which is kept, and is then parsed into something much larger.
    /// `more` is its [lines](lines_of).
    pub fn keep(&self, length: usize, more: usize) -> Result<(), Fault> {
        let (bytes, lines) = self.output.get();
        self.output.set((bytes + length, lines + more));
        check_length(bytes + length)?;
        if lines + more > MOST_LINES {
            return Err(Fault::limit(format!(
                "the output has more than {MOST_LINES} lines or items"
            )));
        }
        Ok(())
    }

    #[cold]
    fn check(&self, spent: usize) -> Result<(), Fault> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Fault::of_kind(ErrorKind::Cancelled, "the render was cancelled"));
        }
        if spent > MOST_STEPS {
            return Err(Fault::limit(format!("the render takes more than {MOST_STEPS} steps")));
        }
        if containers_alive() > MOST_CONTAINERS {
            let cause = format!("the render holds more than {MOST_CONTAINERS} lists and maps");
            return Err(Fault::limit(cause));
        }
        self.next_check.set(spent + STEPS_BETWEEN_CHECKS);
        Ok(())
    }
}

/// The lines and items of an output, or its origins if it has more of those.
pub fn lines_of(output: &Text) -> usize {
    let ends = |byte| memchr::memchr_iter(byte, output.as_bytes()).count();
    (ends(b'\n') + ends(b',')).max(output.runs().len())
}

/// Refuses a string of this length. Call it before making one whose length the input decides.
pub fn check_length(bytes: usize) -> Result<(), Fault> {
    if bytes > LONGEST_TEXT {
        return Err(Fault::limit(format!("the text is longer than {} MiB", LONGEST_TEXT >> 20)));
    }
    Ok(())
}

/// Refuses a list or a tree of this size.
pub fn check_count(items: usize) -> Result<(), Fault> {
    if items > MOST_ITEMS {
        return Err(Fault::limit(format!("the value has more than {MOST_ITEMS} items")));
    }
    Ok(())
}

/// Bounds a walk over a value, which may contain itself, or one part of itself many times over.
#[derive(Default)]
pub struct Walk {
    depth: usize,
    visited: usize,
}

impl Walk {
    /// Runs `visit` on a list or map of `items` items, one level further down.
    pub fn descend<T>(
        &mut self,
        items: usize,
        visit: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let deepest = helmloupe_text::data::DEEPEST_NESTING;
        if self.depth >= deepest {
            let cause = format!("the value contains itself, or nests more than {deepest} deep");
            return Err(Fault::limit(cause));
        }
        self.visited += items;
        check_count(self.visited)?;
        self.depth += 1;
        let result = visit(self);
        self.depth -= 1;
        result
    }
}
