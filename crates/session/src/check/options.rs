//! What a check is asked to do, beyond running the rules.

use std::str::FromStr;

use super::baseline::BaselineUse;
use crate::target::View;
use helmloupe_analysis::Analysis;
use helmloupe_lint::check::{self, FailOn};
use helmloupe_lint::finding::Finding;
use helmloupe_lint::probe::{self, Coverage};
use helmloupe_project::Changes;

pub struct Options<'a> {
    /// The most renders that the probe may make of one release, if it is to run.
    pub probe: Option<usize>,
    pub fix: bool,
    /// Only the releases that these may affect.
    pub changes: Option<Changes>,
    pub shard: Option<Shard>,
    pub baseline: BaselineUse,
    pub fail_on: FailOn,
    pub view: View,
    pub watcher: &'a dyn Watcher,
}

/// Shows how far a run is.
pub trait Watcher: Sync {
    /// Gives what to call after each of the steps.
    fn begin(&self, doing: &'static str, steps: usize) -> Box<dyn Fn() + Sync>;
}

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    pub(super) index: usize,
    pub(super) count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/4"),
        }
    }
}

impl Options<'_> {
    /// Whether the rules of a family run, so that an ignore for them could have been needed.
    pub(super) fn runs(&self, family: &str) -> bool {
        match family {
            "latent" => self.probe.is_some(),
            _ => !matches!(family, "change" | "snapshot"),
        }
    }

    /// What the rules find, and what the probe finds if it was asked for.
    pub(super) fn findings(
        &self,
        analysis: &Analysis,
        shows_progress: bool,
    ) -> (Vec<Finding>, Option<Coverage>) {
        let mut findings = check::check_on_all_cores(analysis);
        let Some(budget) = self.probe.filter(|_| analysis.rendered.is_some()) else {
            return (findings, None);
        };
        let step =
            if shows_progress { self.watcher.begin("probing", budget) } else { Box::new(|| {}) };
        let outcome = probe::run(
            analysis,
            &findings,
            &probe::Settings { budget, only: None, progress: &*step },
        );
        findings.extend(outcome.findings);
        (findings, Some(outcome.coverage))
    }
}
