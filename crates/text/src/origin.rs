//! The history of a run of bytes: where it started, and each thing that happened to it since.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Frame, Role, Site, SourceFile, Span, Text, ValueOrigin, ValuePath};

/// What a function does to the values that pass through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes it on purpose: `trim`, `replace`, `lower`.
    Change,
    /// Spells it for a parser: `quote`, `toJson`, `urlquery`.
    Encode,
    /// Undoes an encoding: `fromYaml`, `b64dec`.
    Decode,
}

/// Text that Go prints when a template formats something that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    /// `map[a:b]`
    Map,
    /// `[a b]`
    List,
    /// `<nil>`
    Nil,
    /// `%!s(<nil>)`, `%!d(MISSING)`, `%!(EXTRA …)`
    BadVerb,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Bytes of a file. A run's offset is its position in that file.
    File(Arc<SourceFile>),
    /// A value, or a key, as it was supplied.
    Value(ValueOrigin),
    /// A path of the values that was looked up and holds nothing.
    Missing(ValuePath),
    /// A function left the value as `result`; `None` if it left it as it was.
    Step { function: &'static str, effect: Effect, result: Option<Box<[u8]>> },
    /// An action printed it.
    Written { site: Site, via: Option<Arc<Frame>> },
    /// The call `again` gave it without running, since the call `first` had the same argument.
    Recalled { first: Arc<Frame>, again: Arc<Frame> },
    /// `plain` in an encoding that mixes neighbouring bytes, such as base64.
    Wrapped { function: &'static str, plain: Text },
    /// A digest, a sum or the like, from which the inputs cannot be recovered.
    Derived { function: &'static str, from: Arc<[Origin]> },
    /// Differs between two renders: random values, keys, the clock.
    Unstable { function: &'static str },
    /// Stands in for something empty or unset.
    Fallback { function: &'static str, passed_over: Option<Origin> },
    /// Go's own rendering of something that is not text.
    Formatted(Artifact),
    /// Made up for a value that the repository cannot hold, such as a secret kept in the cluster.
    StandIn,
}

/// A chain of events, newest first. Two origins are equal only if they are the same one.
#[derive(Clone)]
pub struct Origin(Arc<Link>);

struct Link {
    event: Event,
    earlier: Option<Origin>,
    /// The first of the chain, unless this is it.
    root: Option<Origin>,
    /// The newest of the earlier steps that changed the value.
    changed_by: Option<Origin>,
    flags: u8,
    length: u8,
}

const CARRIES_VALUE: u8 = 1;
const PLACED: u8 = 2;
const UNSTABLE: u8 = 4;
const FALLBACK: u8 = 8;
const FORMATTED: u8 = 16;
const DECODED: u8 = 32;
const STAND_IN: u8 = 64;

/// A loop can pass one string through a function any number of times. Past this many events the
/// newest replaces the one before it, which bounds memory and the depth of a drop.
const LONGEST_HISTORY: u8 = 48;

impl Origin {
    pub fn new(event: Event) -> Self {
        Self::after(None, event)
    }

    pub fn then(&self, event: Event) -> Self {
        Self::after(Some(self), event)
    }

    pub fn after(earlier: Option<&Self>, event: Event) -> Self {
        let own = match &event {
            Event::File(_) | Event::Written { .. } => PLACED,
            Event::Value(value) if value.typed.has_stand_in() => CARRIES_VALUE | STAND_IN,
            Event::Value(_) => CARRIES_VALUE,
            Event::Unstable { .. } => UNSTABLE,
            Event::Fallback { .. } => FALLBACK,
            Event::Formatted(_) => FORMATTED,
            Event::Step { effect: Effect::Decode, .. } => DECODED,
            Event::StandIn => STAND_IN,
            Event::Wrapped { plain, .. } => Self::handed_on(plain.origins()),
            Event::Derived { from, .. } => Self::handed_on(&from[..]),
            _ => 0,
        };
        let flags = own | earlier.map_or(0, |origin| origin.0.flags);
        let earlier = match earlier {
            Some(origin) if origin.0.length >= LONGEST_HISTORY => origin.0.earlier.as_ref(),
            other => other,
        };
        let length = earlier.map_or(0, |origin| origin.0.length) + 1;
        Self::link(event, earlier.cloned(), flags, length)
    }

    /// The flags that whatever is made from `inputs` has too.
    fn handed_on<'a>(inputs: impl IntoIterator<Item = &'a Self>) -> u8 {
        inputs.into_iter().fold(0, |all, input| all | input.0.flags) & (UNSTABLE | STAND_IN)
    }

    fn link(event: Event, earlier: Option<Self>, flags: u8, length: u8) -> Self {
        let root = earlier.as_ref().map(|earlier| earlier.root().clone());
        let changed_by = earlier.as_ref().and_then(Self::last_change).cloned();
        Self(Arc::new(Link { event, earlier, root, changed_by, flags, length }))
    }

    /// The origin of something computed from `inputs`, or `None` if none of them matters.
    ///
    /// Only the values and the unstable sources behind the inputs are kept, so that a running
    /// total does not grow a history as long as its loop.
    pub fn derived<'a>(
        function: &'static str,
        inputs: impl IntoIterator<Item = &'a Self>,
    ) -> Option<Self> {
        /// Up to here, looking through the list is quicker than hashing.
        const FEW: usize = 8;
        let mut last = None;
        let is_new = |root: &&'a Self| root.file().is_none() && last.replace(*root) != Some(root);
        let mut inputs = inputs.into_iter().map(Self::root).filter(is_new).peekable();
        let first = inputs.next()?;
        if let (Event::Derived { from, .. }, None) = (first.event(), inputs.peek()) {
            return Some(Self::new(Event::Derived { function, from: Arc::clone(from) }));
        }
        let mut from = SmallVec::<[Self; FEW]>::new();
        let mut later = rustc_hash::FxHashSet::default();
        for input in [first].into_iter().chain(inputs) {
            input.each_source(&mut |source| {
                if from.len() == FEW {
                    later.reserve(8 * FEW);
                }
                let is_known = from.iter().take(FEW).any(|known| known == source);
                if !is_known && (from.len() < FEW || later.insert(source.id())) {
                    from.push(source.clone());
                }
            });
        }
        (!from.is_empty())
            .then(|| Self::new(Event::Derived { function, from: from.into_iter().collect() }))
    }

    /// Tells this origin from every other that is alive.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// What happened last.
    pub fn event(&self) -> &Event {
        &self.0.event
    }

    pub(super) fn earlier(&self) -> Option<&Self> {
        self.0.earlier.as_ref()
    }

    /// The same link, between equivalents of its event and of what came before.
    pub(super) fn relinked(&self, event: Event, earlier: Option<Self>) -> Self {
        Self::link(event, earlier, self.0.flags, self.0.length)
    }

    /// What it was when `decoder` last gave it, if it has since only been encoded as it was then.
    pub(super) fn before_round_trip(&self, decoder: &'static str) -> Option<&Self> {
        let before = self.earlier()?;
        let (Event::Step { function: encoder, effect: Effect::Encode, .. }, Event::Step { .. }) =
            (self.event(), before.event())
        else {
            return None;
        };
        let trip = [(decoder, Effect::Decode), (*encoder, Effect::Encode)];
        before.steps().take(2).eq(trip).then_some(before)
    }

    fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |origin| origin.earlier())
    }

    /// What happened, newest first.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.chain().map(|origin| &origin.0.event)
    }

    /// The origin that this history starts from.
    pub fn root(&self) -> &Self {
        self.0.root.as_ref().unwrap_or(self)
    }

    pub fn carries_value(&self) -> bool {
        self.0.flags & CARRIES_VALUE != 0
    }

    /// Whether a file or an action is already known to have written it.
    pub fn is_placed(&self) -> bool {
        self.0.flags & PLACED != 0
    }

    pub fn is_unstable(&self) -> bool {
        self.0.flags & UNSTABLE != 0
    }

    /// Whether it is a stand-in, or comes from a value that has one in it.
    pub fn is_stand_in(&self) -> bool {
        self.0.flags & STAND_IN != 0
    }

    pub fn is_fallback(&self) -> bool {
        self.0.flags & FALLBACK != 0
    }

    /// Whether it went through `fromYaml` or the like.
    pub fn was_decoded(&self) -> bool {
        self.0.flags & DECODED != 0
    }

    /// The value whose own bytes these are.
    pub fn value(&self) -> Option<&ValueOrigin> {
        match &self.root().0.event {
            Event::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The path that was looked up in vain, if that is where this nothing came from.
    pub fn missing(&self) -> Option<&ValuePath> {
        match &self.root().0.event {
            Event::Missing(path) => Some(path),
            _ => None,
        }
    }

    /// Where in the values it is, or was looked for.
    pub fn path(&self) -> Option<&ValuePath> {
        self.value().map(|value| &value.path).or_else(|| self.missing())
    }

    /// The file of which these bytes are a literal part.
    pub fn file(&self) -> Option<&Arc<SourceFile>> {
        match &self.root().0.event {
            Event::File(file) => Some(file),
            _ => None,
        }
    }

    /// The function that wrapped it and the text inside, for base64 and its kin.
    pub fn wrapped(&self) -> Option<(&'static str, &Text)> {
        match &self.root().0.event {
            Event::Wrapped { function, plain } => Some((function, plain)),
            _ => None,
        }
    }

    /// The empty or unset values that it stands in for.
    pub fn passed_over(&self) -> impl Iterator<Item = &Self> {
        let events = self.is_fallback().then(|| self.events()).into_iter().flatten();
        events.filter_map(|event| match event {
            Event::Fallback { passed_over, .. } => passed_over.as_ref(),
            _ => None,
        })
    }

    pub fn artifact(&self) -> Option<Artifact> {
        (self.0.flags & FORMATTED != 0).then(|| self.events())?.find_map(|event| match event {
            Event::Formatted(artifact) => Some(*artifact),
            _ => None,
        })
    }

    /// Visits the root of every value, missing path and unstable source behind these bytes.
    pub fn each_source<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        let root = self.root();
        match &root.0.event {
            Event::Value(_) | Event::Missing(_) | Event::Unstable { .. } => visit(root),
            Event::Wrapped { plain, .. } => plain.origins().for_each(|o| o.each_source(visit)),
            Event::Derived { from, .. } => from.iter().for_each(|o| o.each_source(visit)),
            _ => {}
        }
    }

    /// Every value that these bytes hold or depend on.
    pub fn values(&self) -> Vec<&ValueOrigin> {
        let mut values = Vec::new();
        self.each_source(&mut |source| values.extend(source.value()));
        values
    }

    /// The actions that printed it, outermost first.
    pub fn writers(&self) -> impl Iterator<Item = &Site> {
        self.events().filter_map(|event| match event {
            Event::Written { site, .. } => Some(site),
            _ => None,
        })
    }

    /// The same, each with the includes around it, innermost first.
    pub fn ways(&self) -> impl Iterator<Item = (&Site, Option<Arc<Frame>>)> {
        let mut recalls = Vec::new();
        self.events().filter_map(move |event| match event {
            Event::Written { site, via } => {
                let reroute =
                    |via: Arc<Frame>, &(first, again)| via.rerouted(first, again).unwrap_or(via);
                Some((site, via.clone().map(|via| recalls.iter().rfold(via, reroute))))
            }
            Event::Recalled { first, again } => {
                recalls.push((first, again));
                None
            }
            _ => None,
        })
    }

    /// Where the includes around its actions are, in that order.
    pub fn calls(&self) -> impl Iterator<Item = Span> {
        let places = |via: Arc<Frame>| Vec::from_iter(via.chain().filter_map(|it| it.site.span()));
        self.ways().filter_map(|(_, via)| via).flat_map(places)
    }

    /// As the result of `again`, if it is part of what `first` gave. A file's own bytes have no way
    /// to tell of, and a history that is full keeps the rest rather than this.
    pub fn recalled(&self, first: &Arc<Frame>, again: &Arc<Frame>) -> Option<Self> {
        (self.file().is_none() && self.0.length < LONGEST_HISTORY).then(|| {
            self.then(Event::Recalled { first: Arc::clone(first), again: Arc::clone(again) })
        })
    }

    /// The action to edit.
    pub fn action(&self) -> Option<Span> {
        self.writers().find_map(Site::span)
    }

    /// The functions that it went through, newest first.
    pub fn steps(&self) -> impl Iterator<Item = (&'static str, Effect)> {
        self.events().filter_map(|event| match event {
            Event::Step { function, effect, .. } => Some((*function, *effect)),
            _ => None,
        })
    }

    /// What the value is after the last function.
    pub fn stage(&self) -> Option<&[u8]> {
        match self.last_change().unwrap_or(self.root()).event() {
            Event::Step { result, .. } => result.as_deref(),
            Event::Value(value) => Some(value.typed.as_bytes()),
            _ => None,
        }
    }

    fn last_change(&self) -> Option<&Self> {
        let is_change = matches!(self.event(), Event::Step { result: Some(_), .. });
        is_change.then_some(self).or(self.0.changed_by.as_ref())
    }

    /// What the value was as typed and after each function, oldest first, each with the number of
    /// encodings that it was under.
    pub fn stages(&self) -> Vec<(&[u8], usize)> {
        let events: Vec<_> = self.events().collect();
        let mut stages: Vec<(&[u8], usize)> = Vec::new();
        for event in events.into_iter().rev() {
            match (event, stages.last().copied()) {
                (Event::Value(value), _) => stages.push((value.typed.as_bytes(), 0)),
                (Event::Step { effect, result, .. }, Some((bytes, depth))) => {
                    let depth = match effect {
                        Effect::Change => depth,
                        Effect::Encode => depth + 1,
                        Effect::Decode => depth.saturating_sub(1),
                    };
                    stages.push((result.as_deref().unwrap_or(bytes), depth));
                }
                _ => {}
            }
        }
        stages
    }

    /// Where the bytes at `range` of this origin's current stage were typed.
    pub(super) fn spelt_at(&self, range: Range<usize>) -> Option<Span> {
        match &self.root().0.event {
            Event::File(file) => Some(Span::new(file, range)),
            Event::Value(value) => {
                let as_typed = self.stage() == Some(value.typed.as_bytes());
                let exact = (as_typed && value.role == Role::String)
                    .then(|| value.typed.spelt_at(range))
                    .flatten();
                exact.or_else(|| value.span.clone())
            }
            _ => self.action(),
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Origin {}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.events()).finish()
    }
}
