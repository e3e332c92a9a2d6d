//! Which ignores a run needed. One may serve a single environment, so they are judged at the end.

use rustc_hash::FxHashSet;

use helmloupe_lint::check::Sifted;
use helmloupe_lint::finding::Finding;
use helmloupe_report::{Mask, ShownFinding, Target};
use helmloupe_text::{Span, ValuePath};

/// What one render knows of the ignores.
#[derive(Default)]
pub struct IgnoreUse {
    needed: FxHashSet<Span>,
    /// Each ignore with the finding to report if no render needs it.
    seen: Vec<(Span, ShownFinding)>,
    silenced: FxHashSet<(&'static str, Option<Span>, Option<ValuePath>)>,
}

impl IgnoreUse {
    pub fn of(sifted: Sifted, if_unused: &[Finding], mask: &Mask<'_>) -> Self {
        let mut used = Self::default();
        for (finding, ignores) in sifted.silenced {
            used.needed.extend(ignores);
            used.silenced.insert((finding.rule(), finding.span, finding.value));
        }
        let shown = |it: &Finding| Some((it.span.clone()?, ShownFinding::of(it, mask)));
        used.seen = if_unused.iter().filter_map(shown).collect();
        used
    }

    /// A render that failed part of the way might have needed any of those that it saw.
    pub fn in_doubt(mut self) -> Self {
        self.needed.extend(self.seen.drain(..).map(|(span, _)| span));
        self
    }
}

/// The use of all the renders of a run.
pub struct Tally(IgnoreUse);

impl Tally {
    /// Adds a finding for each unused comment to the first target that has the comment.
    pub fn settle(targets: &mut [Target], uses: Vec<IgnoreUse>) -> Self {
        let (mut all, mut first) = (IgnoreUse::default(), Vec::new());
        for (at, one) in uses.into_iter().enumerate() {
            all.needed.extend(one.needed);
            all.silenced.extend(one.silenced);
            first.extend(one.seen.into_iter().map(|(span, finding)| (at, span, finding)));
        }
        let mut reported = FxHashSet::default();
        for (at, span, finding) in first {
            if !all.needed.contains(&span) && reported.insert(span) {
                targets[at].findings.push(finding);
            }
        }
        Self(all)
    }

    pub fn was_needed(&self, ignore: &Span) -> bool {
        self.0.needed.contains(ignore)
    }

    /// How many findings were silenced.
    pub fn silenced(&self) -> usize {
        self.0.silenced.len()
    }
}
