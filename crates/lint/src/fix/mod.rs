//! Repairs: proposed by [`kinds`], and offered only once [`proof`] has rendered the chart with them.

mod action;
mod files;
mod kinds;
mod mend;
mod operand;
mod proof;
mod proposal;
mod readings;

use std::sync::Arc;

pub use files::save;
pub use mend::{Brief, Mended, mend};

use crate::finding::{Finding, Repair};
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_helm::chart::UserValues;
use helmloupe_text::SourceFile;
use helmloupe_text::cores;
use proof::Witness;
use proposal::Fault;

/// Proofs take renders, and nobody reads more diffs than this. `--fix` has no such limit.
const MOST_SHOWN: usize = 32;

/// The proven repair of a finding of `analysis`, or of its probe.
pub fn repair(analysis: &Analysis, finding: &Finding) -> Option<Repair> {
    Prover::new(&[analysis], &defaults_of(analysis)).repair(0, finding)
}

/// Gives the errors and warnings their repairs.
pub fn attach(analysis: &Analysis, findings: &mut [Finding]) {
    let has_hope = |finding: &&mut Finding| {
        finding.is_loud()
            && (finding.counterexample.is_some()
                || !kinds::proposals(Fault { analysis, finding }).is_empty())
    };
    let hopeful: Vec<_> = findings.iter_mut().filter(has_hope).take(MOST_SHOWN).collect();
    if !hopeful.is_empty() {
        let defaults = defaults_of(analysis);
        let prover = Prover::new(&[analysis], &defaults);
        cores::map_long(hopeful, |finding| finding.repair = prover.repair(0, finding));
    }
}

/// The files as a repair leaves them, in memory.
pub fn edited_files(repair: &Repair) -> Vec<Arc<SourceFile>> {
    files::edited(&repair.edits).unwrap_or_default()
}

/// The chart without the user's values, if there are any. It has other users too.
fn defaults_of(analysis: &Analysis) -> Option<Analysis> {
    analysis.input.values().filter(|values| !values.layers().is_empty())?;
    let chart = Arc::clone(analysis.input.chart()?);
    let subject = Subject::Chart { chart, values: UserValues::default() };
    Some(analysis.again(analysis.input.with_subject(subject)))
}

/// The renders of one chart that a repair must not harm.
struct Prover<'a>(Vec<Witness<'a>>);

impl<'a> Prover<'a> {
    fn new(analyses: &[&'a Analysis], defaults: &'a Option<Analysis>) -> Self {
        Self(analyses.iter().copied().chain(defaults).map(Witness::of).collect())
    }

    /// `finding` belongs to the analysis at `at`.
    fn repair(&self, at: usize, finding: &Finding) -> Option<Repair> {
        let mut others: Vec<_> = self.0.iter().collect();
        let Some(example) = &finding.counterexample else {
            let showing = others.remove(at);
            return proven(finding, showing, &others);
        };
        let awkward = self.0[at].analysis.with_values(&example.settings)?;
        let showing = Witness::of(&awkward);
        let cause = showing.findings().iter().find(|it| is_same_place(it, finding))?;
        proven(cause, &showing, &others)
    }
}

fn proven(finding: &Finding, showing: &Witness<'_>, others: &[&Witness<'_>]) -> Option<Repair> {
    let proposals = kinds::proposals(Fault { analysis: showing.analysis, finding });
    let best = proof::best(finding, proposals, showing, others)?;
    Some(Repair { title: best.title.into(), edits: best.edits })
}

/// Whether two findings, of two renders, are about one value on one line.
fn is_same_place(a: &Finding, b: &Finding) -> bool {
    let line = |it: &Finding| {
        it.span.as_ref().map(|span| (span.file.name().to_owned(), span.start().line))
    };
    a.value == b.value && line(a) == line(b)
}
