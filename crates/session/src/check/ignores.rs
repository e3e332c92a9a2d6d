//! Which ignores a run needed. One may serve a single environment, so they are judged at the end.

use rustc_hash::FxHashSet;

use helmloupe_lint::check::Sifted;
use helmloupe_lint::finding::{Finding, Severity};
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

    pub fn has_comments(&self) -> bool {
        !self.seen.is_empty()
    }

    /// A render that failed part of the way might have needed any of those that it saw.
    pub fn in_doubt(mut self) -> Self {
        self.needed.extend(self.seen.drain(..).map(|(span, _)| span));
        self
    }
}

/// The ignores that some renders needed, and the comments that they saw and did not need. Each is
/// known by its file and its text, so that two states of a repository can be compared.
pub fn state<'a>(
    uses: impl Iterator<Item = &'a IgnoreUse> + Clone,
) -> (FxHashSet<String>, FxHashSet<String>) {
    let name = |span: &Span| format!("{}\0{}", span.file.name(), span.source());
    let needed: FxHashSet<_> = uses.clone().flat_map(|it| &it.needed).collect();
    let idle = uses.flat_map(|it| &it.seen).map(|(span, _)| span).filter(|it| !needed.contains(it));
    (needed.iter().copied().map(name).collect(), idle.map(name).collect())
}

/// The use of all the renders of a run.
pub struct Tally(IgnoreUse);

impl Tally {
    /// Adds a finding for each unused comment to the first target that has the comment. Unless
    /// the run `sees_all` releases, another may need it, and the finding is a note.
    pub fn settle(targets: &mut [Target], uses: Vec<IgnoreUse>, sees_all: bool) -> Self {
        let (mut all, mut first) = (IgnoreUse::default(), Vec::new());
        for (at, one) in uses.into_iter().enumerate() {
            all.needed.extend(one.needed);
            all.silenced.extend(one.silenced);
            first.extend(one.seen.into_iter().map(|(span, finding)| (at, span, finding)));
        }
        let mut reported = FxHashSet::default();
        for (at, span, mut finding) in first {
            if !sees_all && finding.severity == Severity::Warning {
                finding.severity = Severity::Note;
            }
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
