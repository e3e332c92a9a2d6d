//! Ranges that were worked out once, for texts that many messages quote.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// In order and apart.
pub type Ranges = Arc<[Range<usize>]>;

/// By the address of what they are about. Its owner is kept, so that nothing else gets the address.
#[derive(Debug)]
pub struct Memo<Owner, Address = usize>(Mutex<FxHashMap<Address, (Owner, Ranges)>>);

impl<Owner, Address> Default for Memo<Owner, Address> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// A copy starts empty, because its user goes on to learn of more secrets.
impl<Owner, Address> Clone for Memo<Owner, Address> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Owner: Clone, Address: Eq + Hash> Memo<Owner, Address> {
    /// `make` may ask this memo about something else.
    pub fn get(
        &self,
        address: Address,
        owner: &Owner,
        make: impl FnOnce() -> Vec<Range<usize>>,
    ) -> Ranges {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&address).map(|(_, ranges)| Arc::clone(ranges));
        known.unwrap_or_else(|| {
            let ranges = Ranges::from(make());
            all().insert(address, (owner.clone(), Arc::clone(&ranges)));
            ranges
        })
    }
}

/// What `ranges` cover of `part`, as if `part` started at `start`.
pub fn moved(
    ranges: &[Range<usize>],
    part: Range<usize>,
    start: usize,
) -> impl Iterator<Item = Range<usize>> {
    let near = &ranges[ranges.partition_point(|it| it.end <= part.start)..];
    let (from, to) = (part.start, part.end);
    let inside = near.iter().take_while(move |it| it.start < to);
    inside.map(move |it| start + it.start.max(from) - from..start + it.end.min(to) - from)
}
