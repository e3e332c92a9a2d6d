//! Carrying a result over from one set of origins to an equivalent one.
//!
//! An edit to a values file moves every value in it, though it changes only one. What was computed
//! from the others is still right, once its origins lead to their new places.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Event, Frame, Origin, Site, Text};

/// Each method gives the new form of something old, or `None` if it stays as it is.
///
/// Old things are known by their addresses, so they must outlive this.
#[derive(Default)]
pub struct Rebase {
    origins: FxHashMap<usize, Option<Origin>>,
    frames: FxHashMap<usize, Option<Arc<Frame>>>,
    sources: FxHashMap<usize, Option<Text>>,
    /// The origins that were paired with another.
    moved: Vec<usize>,
    has_renewed: bool,
}

/// Whether one origin may stand for another.
pub type Alike = fn(&Origin, &Origin) -> bool;

impl Rebase {
    /// Puts `new` in place of `old`. Fails unless they are `alike`, or if something else is there.
    pub fn pair(&mut self, old: Option<&Origin>, new: Option<&Origin>, alike: Alike) -> bool {
        let (Some(old), Some(new)) = (old, new) else { return old.is_none() && new.is_none() };
        match self.origins.entry(old.id()) {
            Entry::Occupied(known) => known.get().as_ref().unwrap_or(old) == new,
            Entry::Vacant(unknown) => {
                self.moved.extend((old != new).then(|| old.id()));
                unknown.insert((old != new).then(|| new.clone()));
                old == new || alike(old, new)
            }
        }
    }

    /// Pairs the origins of two texts. Fails unless they have the same bytes, in the same runs.
    pub fn pair_runs(&mut self, old: &Text, new: &Text, alike: Alike) -> bool {
        old == new
            && old.runs().len() == new.runs().len()
            && old.runs().iter().zip(new.runs()).all(|(old, new)| {
                (old.start, old.end, old.offset) == (new.start, new.end, new.offset)
                    && self.pair(Some(&old.origin), Some(&new.origin), alike)
            })
    }

    /// Whether any origin was paired with another.
    pub fn moves_any(&self) -> bool {
        !self.moved.is_empty()
    }

    /// The [ids](Origin::id) of those.
    pub fn moved(&self) -> &[usize] {
        &self.moved
    }

    pub fn moves(&self, id: usize) -> bool {
        self.origins.get(&id).is_some_and(Option::is_some)
    }

    /// Whether it has given a new form of anything.
    pub fn has_renewed(&self) -> bool {
        self.has_renewed
    }

    pub fn origin(&mut self, old: &Origin) -> Option<Origin> {
        if let Some(known) = self.origins.get(&old.id()) {
            self.has_renewed |= known.is_some();
            return known.clone();
        }
        let earlier = old.earlier().and_then(|earlier| self.origin(earlier));
        let event = self.event(old.event());
        let new = (earlier.is_some() || event.is_some()).then(|| {
            let event = event.unwrap_or_else(|| old.event().clone());
            old.relinked(event, earlier.or_else(|| old.earlier().cloned()))
        });
        self.origins.insert(old.id(), new.clone());
        new
    }

    pub fn text(&mut self, old: &Text) -> Option<Text> {
        let moves = old.origins().any(|origin| self.origin(origin).is_some());
        moves.then(|| old.map_origins(|origin| self.origin(origin?)))
    }

    pub fn site(&mut self, old: &Site) -> Option<Site> {
        let source = match self.sources.get(&old.source.id()) {
            Some(known) => known.clone(),
            None => {
                let new = self.text(&old.source);
                self.sources.insert(old.source.id(), new.clone());
                new
            }
        };
        Some(Site { source: source?, range: old.range.clone() })
    }

    fn event(&mut self, old: &Event) -> Option<Event> {
        Some(match old {
            Event::Written { site, via } => {
                let (site, via) = self.call(site, via.as_ref())?;
                Event::Written { site, via }
            }
            Event::Recalled { first, again } => match (self.frame(first), self.frame(again)) {
                (None, None) => return None,
                (new_first, new_again) => Event::Recalled {
                    first: new_first.unwrap_or_else(|| Arc::clone(first)),
                    again: new_again.unwrap_or_else(|| Arc::clone(again)),
                },
            },
            Event::Wrapped { function, plain } => {
                Event::Wrapped { function, plain: self.text(plain)? }
            }
            Event::Derived { function, from } => {
                Event::Derived { function, from: with_changes(from, |it| self.origin(it))?.into() }
            }
            Event::Fallback { function, passed_over: Some(value) } => {
                Event::Fallback { function, passed_over: Some(self.origin(value)?) }
            }
            _ => return None,
        })
    }

    /// A place in a template, and the calls that led there.
    fn call(
        &mut self,
        site: &Site,
        via: Option<&Arc<Frame>>,
    ) -> Option<(Site, Option<Arc<Frame>>)> {
        match (self.site(site), via.and_then(|frame| self.frame(frame))) {
            (None, None) => None,
            (new, frame) => Some((new.unwrap_or_else(|| site.clone()), frame.or(via.cloned()))),
        }
    }

    fn frame(&mut self, old: &Arc<Frame>) -> Option<Arc<Frame>> {
        let id = Arc::as_ptr(old) as usize;
        if let Some(known) = self.frames.get(&id) {
            return known.clone();
        }
        let (name, call) = (self.text(&old.name), self.call(&old.site, old.caller.as_ref()));
        let new = (name.is_some() || call.is_some()).then(|| {
            let (site, caller) = call.unwrap_or_else(|| (old.site.clone(), old.caller.clone()));
            Arc::new(Frame { name: name.unwrap_or_else(|| old.name.clone()), site, caller })
        });
        self.frames.insert(id, new.clone());
        new
    }
}

/// A copy of `all` with what `change` gives in place of each item, or `None` if it gives nothing.
pub fn with_changes<T: Clone>(
    all: &[T],
    mut change: impl FnMut(&T) -> Option<T>,
) -> Option<Vec<T>> {
    let mut copy = None;
    for (at, old) in all.iter().enumerate() {
        if let Some(new) = change(old) {
            copy.get_or_insert_with(|| all.to_vec())[at] = new;
        }
    }
    copy
}
