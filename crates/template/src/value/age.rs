//! Telling whether a call of a template read or changed any map that was there before it.
//!
//! Time is counted in calls begun. Like the maps, the clock never leaves its thread.

use std::cell::Cell;

thread_local! {
    static CLOCK: Clock = const {
        Clock { now: Cell::new(0), call: Cell::new(Watch::at(0)), changes: Cell::new(0) }
    };
}

struct Clock {
    now: Cell<u64>,
    /// The innermost one.
    call: Cell<Watch>,
    /// How often a map was changed that some call had relied on.
    changes: Cell<u64>,
}

/// A call that is under way.
#[derive(Clone, Copy)]
pub struct Watch {
    start: u64,
    /// When the oldest map that it read was made, and the oldest that it changed.
    read: u64,
    written: u64,
}

/// For how long a call with the same argument would give the same result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Validity {
    Always,
    /// Until the next change to any map that a call has relied on.
    Until(u64),
}

impl Validity {
    pub fn holds(self) -> bool {
        self == Self::Always || self == Self::Until(CLOCK.with(|clock| clock.changes.get()))
    }

    /// Passes on to the calls under way what a call that is not run again would have told them.
    pub fn rely_on(self) {
        if self != Self::Always {
            Watch::update(|call| call.read = 0);
        }
    }
}

impl Watch {
    const fn at(start: u64) -> Self {
        Self { start, read: u64::MAX, written: u64::MAX }
    }

    #[inline]
    fn update(change: impl FnOnce(&mut Self)) {
        CLOCK.with(|clock| {
            let mut call = clock.call.get();
            change(&mut call);
            clock.call.set(call);
        });
    }

    /// Begins a call, and returns the one around it.
    pub fn begin() -> Self {
        CLOCK.with(|clock| {
            clock.now.update(|now| now + 1);
            clock.call.replace(Self::at(clock.now.get()))
        })
    }

    /// Ends the call inside this one. `None` if it must be run every time.
    pub fn end(self) -> Option<Validity> {
        CLOCK.with(|clock| {
            let Self { start, read, written } = clock.call.get();
            clock.call.set(Self {
                read: self.read.min(read),
                written: self.written.min(written),
                ..self
            });
            let until = Validity::Until(clock.changes.get());
            (written >= start).then_some(if read >= start { Validity::Always } else { until })
        })
    }

    /// Makes every call under way one that must be run every time.
    pub fn note_randomness() {
        Self::update(|call| call.written = 0);
    }
}

/// Part of each list and map. What is thawed from one was there all along, and takes its age.
#[derive(Clone)]
pub(super) struct Age {
    born: Cell<u64>,
    is_relied_on: Cell<bool>,
}

impl Default for Age {
    #[inline]
    fn default() -> Self {
        Self { born: CLOCK.with(|clock| clock.now.get()).into(), is_relied_on: false.into() }
    }
}

impl Age {
    pub fn take_after(&self, holder: &Self) {
        self.born.set(holder.born.get());
        self.is_relied_on.set(holder.is_relied_on.get());
    }

    #[inline]
    pub fn note_read(&self) {
        let born = self.born.get();
        if born < CLOCK.with(|clock| clock.call.get().start) {
            self.is_relied_on.set(true);
            Watch::update(|call| call.read = call.read.min(born));
        }
    }

    #[inline]
    pub fn note_write(&self) {
        Watch::update(|call| call.written = call.written.min(self.born.get()));
        if self.is_relied_on.take() {
            CLOCK.with(|clock| clock.changes.update(|count| count + 1));
        }
    }
}
