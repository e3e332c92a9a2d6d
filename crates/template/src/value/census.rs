//! Counting the lists and maps that are alive, which steps alone cannot bound: real charts make
//! and drop many millions.

use std::cell::Cell;

thread_local! {
    static ALIVE: Cell<usize> = const { Cell::new(0) };
}

/// Part of each list and map. These never leave the thread that made them.
pub(super) struct Counted(());

impl Default for Counted {
    fn default() -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

/// How many lists and maps this thread holds.
pub fn containers_alive() -> usize {
    ALIVE.get()
}
