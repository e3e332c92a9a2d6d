//! `--fix`: making every proven repair in memory, each on top of those before it.

use std::sync::Arc;

use super::files::{Rewrite, with_files};
use super::{Prover, defaults_of, edited_files};
use crate::finding::{Finding, Repair};
use helmloupe_analysis::{Analysis, Input, Secrets};
use helmloupe_text::SourceFile;
use helmloupe_text::cores;

/// One repair can bring the next fault to light, but not for ever.
const MOST_PASSES: usize = 16;

#[derive(Default)]
pub struct Mended {
    pub repaired: Vec<Repaired>,
    pub rewrites: Vec<Rewrite>,
}

pub struct Repaired {
    /// The position of the input that had it.
    pub input: usize,
    pub finding: Finding,
    /// What must be masked in it, in the files as they then were.
    pub secrets: Arc<Secrets>,
}

/// What `--fix` is asked to do.
pub trait Brief: Sync {
    /// What is to be repaired in an analysis.
    fn findings(&self, analysis: &Analysis) -> Vec<Finding>;
    fn may_edit(&self, file: &SourceFile) -> bool;
}

/// Repairs one chart under all its sets of values, until nothing more can be.
pub fn mend(inputs: &[Input], brief: &impl Brief) -> Mended {
    let mut analyses = cores::map_long(inputs.iter().cloned(), Analysis::of);
    let mut mended = Mended::default();
    for _ in 0..MOST_PASSES {
        let done = mended.repaired.len();
        for at in 0..analyses.len() {
            for finding in brief.findings(&analyses[at]).into_iter().filter(Finding::is_loud) {
                let is_allowed =
                    |it: &Repair| it.edits.iter().all(|it| brief.may_edit(&it.span.file));
                let Some(repair) = repair_now(&analyses, at, &finding).filter(is_allowed) else {
                    continue;
                };
                let Some(next) = mended.apply(&analyses, &repair) else { continue };
                let secrets = Arc::clone(analyses[at].secrets());
                let finding = Finding { repair: Some(repair), ..finding };
                mended.repaired.push(Repaired { input: at, finding, secrets });
                analyses = next;
            }
        }
        if mended.repaired.len() == done {
            break;
        }
    }
    mended
}

/// The repair of a finding that was made before the latest repairs. If those moved it to another
/// line, it waits for the next pass.
fn repair_now(analyses: &[Analysis], at: usize, earlier: &Finding) -> Option<Repair> {
    let defaults = analyses.iter().all(has_values).then(|| defaults_of(&analyses[at])).flatten();
    let prover = Prover::new(&analyses.iter().collect::<Vec<_>>(), &defaults);
    if earlier.counterexample.is_some() {
        return prover.repair(at, earlier);
    }
    let is_it = |it: &&Finding| it.page == earlier.page && super::is_same_place(it, earlier);
    prover.repair(at, prover.0[at].findings().iter().find(is_it)?)
}

fn has_values(analysis: &Analysis) -> bool {
    analysis.input.values().is_some_and(|values| !values.layers().is_empty())
}

impl Mended {
    fn apply(&mut self, analyses: &[Analysis], repair: &Repair) -> Option<Vec<Analysis>> {
        let files = edited_files(repair);
        let edit = |analysis: &Analysis| {
            with_files(&analysis.input, &files).map(|input| analysis.again(input))
        };
        let next = cores::map_long(analyses.iter(), edit).into_iter().collect::<Option<_>>()?;
        for after in files {
            let name = after.name();
            if let Some(known) = self.rewrites.iter_mut().find(|it| it.before.name() == name) {
                known.after = after;
            } else if let Some(edit) = repair.edits.iter().find(|it| it.span.file.name() == name) {
                self.rewrites.push(Rewrite { before: edit.span.file.clone(), after });
            }
        }
        Some(next)
    }
}
