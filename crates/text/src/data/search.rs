//! Searching trees that an edit left alone, without going through them again.

use std::sync::atomic::Ordering::Relaxed;

use super::Node;

/// Each is the work of one caller, whose answer for a node must depend on nothing else that can change.
#[derive(Clone, Copy)]
pub enum Sought {
    RepeatedKey,
    NestedConfig,
    ConfigInField,
    FoldedItem,
    Secret,
    Null,
    Value,
    EmptyKey,
    Damage,
    ChangedByJson,
}

impl Node {
    /// Calls `search`, which says whether this node holds what is sought, unless it said no before.
    #[inline]
    pub fn unless_searched_in_vain(&self, sought: Sought, search: impl FnOnce() -> bool) -> bool {
        let (in_vain, bit) = (self.searched_in_vain(), 1 << sought as u16);
        let known = in_vain.load(Relaxed);
        let found = known & bit == 0 && search();
        if !found && known & bit == 0 {
            // Two threads may lose one of their bits, which costs only a search.
            in_vain.store(in_vain.load(Relaxed) | bit, Relaxed);
        }
        found
    }

    /// As [`walk`](Self::walk), where `visit` says whether the node is of any interest. The lists
    /// and maps that hold no such node are passed over from then on. Says whether there was one.
    pub fn search<'a>(
        &'a self,
        sought: Sought,
        visit: &mut impl FnMut(Option<&'a Self>, &'a Self) -> bool,
    ) -> bool {
        self.search_under(None, sought, visit)
    }

    fn search_under<'a>(
        &'a self,
        key: Option<&'a Self>,
        sought: Sought,
        visit: &mut impl FnMut(Option<&'a Self>, &'a Self) -> bool,
    ) -> bool {
        if self.as_scalar().is_some() {
            return visit(key, self);
        }
        self.unless_searched_in_vain(sought, || {
            let items = self.items().iter().map(|item| (None, item));
            let values = self.entries().iter().map(|entry| (Some(&entry.key), &entry.value));
            let found = visit(key, self);
            items
                .chain(values)
                .fold(found, |found, (key, part)| part.search_under(key, sought, visit) || found)
        })
    }
}
