//! Places in templates, and the calls that lead there.

use std::ops::Range;
use std::sync::Arc;

use super::{Span, Text};

/// A range of a template's source, which for `tpl` may itself be a value.
#[derive(Clone, Debug)]
pub struct Site {
    pub source: Text,
    pub range: Range<u32>,
}

impl Site {
    pub fn span(&self) -> Option<Span> {
        self.source.spelt_at(self.range.start as usize..self.range.end as usize)
    }
}

/// A call of `include`, `template` or `tpl` that is under way.
#[derive(Debug)]
pub struct Frame {
    /// The template called, or `tpl`.
    pub name: Text,
    pub site: Site,
    pub caller: Option<Arc<Frame>>,
}

impl Frame {
    /// This call, then the one that made it, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |frame| frame.caller.as_deref())
    }

    /// The same calls, with `again` in place of `first`. `None` if `first` is not among them.
    pub(super) fn rerouted(
        self: &Arc<Self>,
        first: &Arc<Self>,
        again: &Arc<Self>,
    ) -> Option<Arc<Self>> {
        let depth = self.chain().position(|frame| std::ptr::eq(frame, &**first))?;
        let inner = Vec::from_iter(self.chain().take(depth));
        Some(inner.into_iter().rfold(Arc::clone(again), |caller, Self { name, site, .. }| {
            Arc::new(Self { name: name.clone(), site: site.clone(), caller: Some(caller) })
        }))
    }
}
