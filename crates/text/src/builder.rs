//! Putting [`Text`] together without losing origins.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::string::Content;
use super::{Origin, Run, Text, narrow};

/// Joins anything that is `Into<Text>` or a `&Text` into one [`Text`], keeping origins, so that a
/// value quoted in a message can still be masked.
#[macro_export]
#[doc(hidden)]
macro_rules! text {
    ($($part:expr),* $(,)?) => {{
        let mut text = $crate::TextBuilder::new();
        $(text.push_text(&$crate::Text::from($part));)*
        text.finish()
    }};
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

#[derive(Clone, Default)]
pub struct TextBuilder(Content);

impl TextBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.0.bytes.reserve(bytes);
    }

    pub fn len(&self) -> usize {
        self.0.bytes.len()
    }

    pub fn run_count(&self) -> usize {
        self.0.runs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.bytes.is_empty()
    }

    /// Appends bytes that come from nowhere: indentation, the quotes that an encoder adds.
    #[inline]
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        match bytes.as_ref() {
            [] => {}
            [byte] => self.0.bytes.push(*byte),
            bytes => self.0.bytes.extend_from_slice(bytes),
        }
    }

    pub fn push_text(&mut self, text: &Text) {
        self.push_slice(text, 0..text.len());
    }

    /// Copies part of `source` with its origins. The range is clamped to the source.
    pub fn push_slice(&mut self, source: &Text, range: Range<usize>) {
        let end = range.end.min(source.len());
        let start = range.start.min(end);
        let base = self.len();
        self.push(&source.as_bytes()[start..end]);
        for run in source.runs_in(start..end) {
            let from = run.range().start.max(start);
            let to = run.range().end.min(end);
            self.mark(base + from - start..base + to - start, run.offset_of(from), &run.origin);
        }
    }

    /// Appends bytes that stand for the byte of `source` at `at`, and gives them its origin: an
    /// escape that was written or decoded, a replacement, a folded line break.
    pub fn push_for(&mut self, bytes: impl AsRef<[u8]>, source: &Text, at: usize) {
        let start = self.len();
        self.push(bytes);
        if let Some(run) = source.runs_in(at..at + 1).first() {
            self.mark(start..self.len(), run.offset_of(at), &run.origin);
        }
    }

    /// Appends `text` under new origins; see [`Text::map_origins`]. Runs that shared an origin
    /// across a line break still share one afterwards, as do all bytes that had none.
    pub fn push_mapped(
        &mut self,
        text: &Text,
        mut change: impl FnMut(Option<&Origin>) -> Option<Origin>,
    ) {
        let base = self.len();
        self.push(text.as_bytes());
        let mut for_gaps = None;
        let mut recent: Option<(&Origin, Origin)> = None;
        let mut done = 0;
        for run in text.runs().iter().map(Some).chain([None]) {
            let range = run.map_or(text.len()..text.len(), Run::range);
            if done < range.start
                && let Some(origin) = for_gaps.get_or_insert_with(|| change(None))
            {
                self.mark(base + done..base + range.start, done, origin);
            }
            done = range.end;
            let Some(run) = run else { break };
            if recent.as_ref().is_none_or(|(old, _)| **old != run.origin)
                && let Some(new) = change(Some(&run.origin))
            {
                recent = Some((&run.origin, new));
            }
            let origin = match &recent {
                Some((old, new)) if **old == run.origin => new,
                _ => &run.origin,
            };
            self.mark(base + range.start..base + range.end, run.offset as usize, origin);
        }
    }

    /// A copy without origins.
    pub fn bytes_since(&self, start: usize) -> Text {
        Text::plain(&self.0.bytes[start..])
    }

    /// A text without spare room, which stays here for the next one unless it is huge.
    pub fn take(&mut self) -> Text {
        const HUGE: usize = 64 << 10;
        if self.is_empty() {
            return Text::EMPTY;
        } else if self.len() >= HUGE {
            return std::mem::take(self).finish();
        }
        let runs = match self.run_count() {
            0 | 1 => {
                self.0.runs.pop().map_or_else(SmallVec::new, |only| SmallVec::from_buf([only]))
            }
            _ => SmallVec::from_vec(self.0.runs.drain(..).collect()),
        };
        let bytes = SmallVec::from_slice(&self.0.bytes);
        self.0.bytes.clear();
        Text(Some(Arc::new(Content { bytes, runs })))
    }

    pub fn finish(self) -> Text {
        Text((!self.is_empty()).then(|| Arc::new(self.0)))
    }

    fn mark(&mut self, range: Range<usize>, offset: usize, origin: &Origin) {
        if range.is_empty() {
            return;
        }
        let (start, end, offset) = (narrow(range.start), narrow(range.end), narrow(offset));
        match self.0.runs.last_mut() {
            Some(last)
                if last.end == start
                    && last.origin == *origin
                    && last.offset + (last.end - last.start) == offset =>
            {
                last.end = end;
            }
            _ => self.0.runs.push(Run { start, end, offset, origin: origin.clone() }),
        }
    }
}
