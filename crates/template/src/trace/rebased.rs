//! A trace under the origins that its values have after an edit.

use super::{Branch, Comparison, Mishap, MishapKind, Miss, PassedOver, Read, Trace};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Rebase, Site, Text};

impl Trace {
    pub(crate) fn rebased(&self, rebase: &mut Rebase) -> Self {
        let mut new = Renewal(rebase);
        Self {
            reads: self.reads.iter().map(|old| new.read(old)).collect(),
            misses: self.misses.iter().map(|old| new.miss(old)).collect(),
            passed_over: self.passed_over.iter().map(|old| new.passed_over(old)).collect(),
            branches: self.branches.iter().map(|old| new.branch(old)).collect(),
            mishaps: self.mishaps.iter().map(|old| new.mishap(old)).collect(),
            used: self.used.clone(),
        }
    }
}

struct Renewal<'a>(&'a mut Rebase);

impl Renewal<'_> {
    fn origin(&mut self, old: &Origin) -> Origin {
        self.0.origin(old).unwrap_or_else(|| old.clone())
    }

    fn site(&mut self, old: &Site) -> Site {
        self.0.site(old).unwrap_or_else(|| old.clone())
    }

    fn node(&mut self, old: &Node) -> Node {
        old.rebased(self.0).unwrap_or_else(|| old.clone())
    }

    fn read(&mut self, old: &Read) -> Read {
        Read { origin: self.origin(&old.origin), site: self.site(&old.site), ..*old }
    }

    fn miss(&mut self, old: &Miss) -> Miss {
        Miss { map: old.map.clone(), key: self.text(&old.key), site: self.site(&old.site) }
    }

    fn passed_over(&mut self, old: &PassedOver) -> PassedOver {
        PassedOver {
            origin: self.origin(&old.origin),
            stand_in: old.stand_in.as_ref().map(|node| self.node(node)),
            site: self.site(&old.site),
            ..*old
        }
    }

    fn text(&mut self, old: &Text) -> Text {
        self.0.text(old).unwrap_or_else(|| old.clone())
    }

    fn mishap(&mut self, old: &Mishap) -> Mishap {
        let mut kind = old.kind.clone();
        if let MishapKind::Undecoded { error, .. } = &mut kind {
            *error = self.text(error);
        }
        Mishap { site: self.site(&old.site), text: self.text(&old.text), kind }
    }

    fn comparison(&mut self, old: &Comparison) -> Comparison {
        Comparison { origin: self.origin(&old.origin), constant: self.node(&old.constant) }
    }

    fn branch(&mut self, old: &Branch) -> Branch {
        Branch {
            site: self.site(&old.site),
            depends_on: old.depends_on.iter().map(|old| self.origin(old)).collect(),
            comparisons: old.comparisons.iter().map(|old| self.comparison(old)).collect(),
            ..*old
        }
    }
}
