//! Trees under other origins; see [`Rebase`].

use super::{Content, Node, Scalar};
use crate::{Alike, Rebase};

impl Node {
    /// Pairs the origins of two trees. Fails unless they are spelt alike.
    pub fn pair_with(&self, new: &Self, rebase: &mut Rebase, alike: Alike) -> bool {
        if self.is(new) {
            return true;
        }
        let is_same = match (self.content(), new.content()) {
            (Content::Scalar(old), Content::Scalar(new)) => {
                (old.kind, old.style) == (new.kind, new.style)
                    && rebase.pair_runs(&old.text, &new.text, alike)
            }
            (Content::List(old), Content::List(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(old, new)| old.pair_with(new, rebase, alike))
            }
            (Content::Map(old), Content::Map(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(old, new)| {
                        old.key.pair_with(&new.key, rebase, alike)
                            && old.value.pair_with(&new.value, rebase, alike)
                    })
            }
            _ => false,
        };
        is_same && rebase.pair(self.origin(), new.origin(), alike)
    }

    /// This tree with its origins replaced, or `None` if they all stay.
    pub fn rebased(&self, rebase: &mut Rebase) -> Option<Self> {
        let content = match self.content() {
            Content::Scalar(scalar) => {
                rebase.text(&scalar.text).map(|text| Content::Scalar(Scalar { text, ..*scalar }))
            }
            _ => self.changed_parts(&mut |part| part.rebased(rebase)),
        };
        let changed = content.map(|content| self.with_content(content));
        match self.origin().and_then(|origin| rebase.origin(origin)) {
            Some(origin) => Some(changed.unwrap_or_else(|| self.clone()).with_origin(Some(origin))),
            None => changed,
        }
    }
}
