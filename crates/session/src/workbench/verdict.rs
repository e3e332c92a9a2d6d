//! How a release stands, in brief: one row of a list.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Buffers, Workbench};
use crate::target::reason;
use helmloupe_lint::finding::Severity;
use helmloupe_lint::rules::NotChecked;
use helmloupe_report::Mask;

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub errors: usize,
    pub warnings: usize,
    pub is_checked: bool,
    /// The first error or warning, masked.
    pub worst: Option<String>,
}

impl Workbench {
    pub fn verdict(&self, number: usize, buffers: &Buffers, cancel: &Arc<AtomicBool>) -> Verdict {
        let (analysis, findings) = match self.analyse((number, buffers), None, cancel) {
            Ok((analysis, known)) => {
                let findings = self.findings(number, &analysis, known);
                (Some(analysis), findings)
            }
            Err(problem) => (None, vec![problem.finding()]),
        };
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let (mask, worst) =
            (Mask::of(analysis.as_ref(), false), findings.iter().find(|it| it.is_loud()));
        Verdict {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            is_checked: findings.iter().all(|it| it.page != NotChecked::PAGE),
            worst: worst.map(|it| reason(&it.message, it.span.as_ref(), &mask)),
        }
    }
}
