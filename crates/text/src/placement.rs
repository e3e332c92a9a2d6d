//! Following whole values through a text: where each lies, and what a function made of it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Effect, Event, Origin, Run, Text, narrow};

/// One appearance of one value in a text. Indentation may interrupt it, and is not part of it.
#[derive(Clone, Debug)]
pub struct Placement<'a> {
    text: &'a Text,
    runs: Range<usize>,
}

impl<'a> Placement<'a> {
    pub fn origin(&self) -> &'a Origin {
        &self.text.runs()[self.runs.start].origin
    }

    /// From its first byte to its last.
    pub fn range(&self) -> Range<usize> {
        let runs = self.text.runs();
        runs[self.runs.start].range().start..runs[self.runs.end - 1].range().end
    }

    pub fn runs(&self) -> impl Iterator<Item = &'a Run> + use<'a> {
        let origin = self.origin();
        self.text.runs()[self.runs.clone()].iter().filter(move |run| run.origin == *origin)
    }

    /// The value's own bytes here.
    pub fn bytes(&self) -> Cow<'a, [u8]> {
        let all = self.text.as_bytes();
        if self.runs.len() == 1 {
            return Cow::Borrowed(&all[self.range()]);
        }
        let mut bytes = Vec::with_capacity(self.range().len());
        self.runs().for_each(|run| bytes.extend_from_slice(&all[run.range()]));
        Cow::Owned(bytes)
    }
}

impl Text {
    /// The values in this text, in order.
    pub fn placements(&self) -> impl Iterator<Item = Placement<'_>> {
        let runs = self.runs();
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = next + runs[next..].iter().position(|run| run.origin.carries_value())?;
            let mut last = first;
            for (at, run) in runs.iter().enumerate().skip(first + 1) {
                let between = &self.as_bytes()[runs[last].range().end..run.range().start];
                // YAML keeps a space at the start of a folded line with a backslash.
                if !between.iter().all(|byte| byte.is_ascii_whitespace() || *byte == b'\\') {
                    break;
                }
                if run.origin == runs[first].origin && run.offset > runs[last].offset {
                    last = at;
                } else if run.origin.carries_value() {
                    break;
                }
            }
            next = last + 1;
            Some(Placement { text: self, runs: first..next })
        })
    }

    /// Records that this text is the result of `function`: each value in it gains a stage, unless
    /// the function only had the chance to change it and did not. Of several trips in a row through
    /// one encoding and back, only the first is recorded.
    pub fn staged(mut self, function: &'static str, effect: Effect) -> Self {
        let mut changes = SmallVec::<[_; 2]>::new();
        for placement in self.placements() {
            let (origin, bytes) = (placement.origin(), placement.bytes());
            let before = (effect == Effect::Decode).then(|| origin.before_round_trip(function));
            if let Some(before) = before.flatten().filter(|it| it.stage() == Some(&bytes)) {
                changes.push((placement.runs.clone(), origin.id(), before.clone()));
                continue;
            }
            let result = (origin.stage() != Some(&bytes)).then(|| Box::from(&*bytes));
            if result.is_some() || effect != Effect::Change {
                let new = origin.then(Event::Step { function, effect, result });
                changes.push((placement.runs.clone(), origin.id(), new));
            }
        }
        let Some(content) = self.0.as_mut().filter(|_| !changes.is_empty()) else {
            return self;
        };
        let runs = &mut Arc::make_mut(content).runs;
        for (indices, old, new) in changes {
            let mut offset = 0;
            if let [only] = &mut runs[indices.clone()] {
                (only.origin, only.offset) = (new, 0);
                continue;
            }
            for run in runs[indices].iter_mut().filter(|run| run.origin.id() == old) {
                (run.origin, run.offset) = (new.clone(), narrow(offset));
                offset += run.range().len();
            }
        }
        self
    }

    /// `encoded`, remembering that it is this text in base64 or the like.
    pub fn wrapped_as(&self, function: &'static str, encoded: impl AsRef<[u8]>) -> Self {
        let origin = (!self.runs().is_empty())
            .then(|| Origin::new(Event::Wrapped { function, plain: self.clone() }));
        Self::with_origin(encoded, origin)
    }

    /// `decoded`, which is what this text holds in base64 or the like. If a template did the
    /// encoding, the origins inside come back.
    pub fn unwrapped_as(&self, function: &'static str, decoded: impl AsRef<[u8]>) -> Self {
        let decoded = decoded.as_ref();
        for outer in self.origins() {
            if let Some((_, plain)) = outer.wrapped().filter(|(_, p)| p.as_bytes() == decoded) {
                return plain.map_origins(|inner| inherit(inner, outer));
            }
        }
        let outer = self.origins().find(|o| o.carries_value()).or(self.origins().next());
        let origin = outer.map(|outer| match outer.file() {
            Some(_) => {
                let site = super::Site { source: self.clone(), range: 0..narrow(self.len()) };
                Origin::new(Event::Written { site, via: None })
            }
            None => outer.clone(),
        });
        Self::with_origin(decoded, origin).staged(function, Effect::Decode)
    }
}

/// Gives bytes from inside an encoding what happened to the encoded text as a whole.
fn inherit(inner: Option<&Origin>, outer: &Origin) -> Option<Origin> {
    let placed = inner.is_some_and(Origin::is_placed);
    let mut origin: Option<Origin> = None;
    let recalls = outer.events().filter_map(|event| match event {
        Event::Recalled { first, again } if placed => Some((first, again)),
        _ => None,
    });
    for (first, again) in Vec::from_iter(recalls).into_iter().rev() {
        origin = origin.as_ref().or(inner).and_then(|it| it.recalled(first, again)).or(origin);
    }
    if let Some(Event::Fallback { function, passed_over }) =
        outer.events().find(|event| matches!(event, Event::Fallback { .. }))
    {
        let event = Event::Fallback { function, passed_over: passed_over.clone() };
        origin = Some(Origin::after(origin.as_ref().or(inner), event));
    }
    if let Some((site, via)) = outer.ways().next().filter(|_| !placed) {
        let event = Event::Written { site: site.clone(), via };
        origin = Some(Origin::after(origin.as_ref().or(inner), event));
    }
    origin
}
