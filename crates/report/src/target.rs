//! One thing that was checked, and all that a report says of it.

use std::fmt;

use serde::Serialize;

use super::mask::one_line;
use super::output::ShownDocument;
use super::{Comparison, Mask, Place, ShownConfig, ShownFinding, counted};
use helmloupe_analysis::{Analysis, Input};
use helmloupe_lint::finding::Finding;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Checked,
    /// Passed over, which does not fail the run: a library chart, or one that asks for values.
    NotChecked,
    /// helmloupe could not do its job here.
    Failed,
}

/// How far `--probe` got.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ProbeCoverage {
    /// The values that reach the output.
    pub values: usize,
    pub probed: usize,
    /// Safe by construction, and so not probed.
    pub safe: usize,
    /// Suspects that the budget left untried.
    pub unconfirmed: usize,
    pub renders: usize,
    pub budget: usize,
    pub branches: usize,
    /// The template branches that no render entered.
    pub unreached: Vec<Place>,
}

/// One chart under one set of values, or one file of manifests.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Target {
    pub path: String,
    /// The name in `Chart.yaml`.
    pub chart: Option<String>,
    /// What tells it from other targets of the same chart: `prod`, `ci/tls-values.yaml`.
    pub environment: Option<String>,
    /// The `-f` files and `--set` flags.
    pub values: Vec<String>,
    pub status: Status,
    /// Why it was not checked, or failed.
    pub reason: Option<String>,
    pub probe: Option<ProbeCoverage>,
    #[serde(skip)]
    pub findings: Vec<ShownFinding>,
    /// The findings that `--fix` repaired.
    #[serde(skip)]
    pub fixed: Vec<ShownFinding>,
    #[serde(skip)]
    pub configs: Vec<ShownConfig>,
    #[serde(skip)]
    pub comparison: Option<Comparison>,
    #[serde(skip)]
    pub output: Vec<ShownDocument>,
}

impl Target {
    pub fn new(path: &str, environment: Option<&str>) -> Self {
        Self { path: one_line(path), environment: environment.map(one_line), ..Self::default() }
    }

    /// Names its chart and its values.
    pub fn of_input(self, input: &Input) -> Self {
        let layers = input.values().into_iter().flat_map(|values| values.layers());
        let values = layers.map(|layer| one_line(layer.file().name())).collect();
        Self { chart: input.chart().map(|chart| one_line(chart.name())), values, ..self }
    }

    pub fn with_configs(self, analysis: &Analysis, mask: &Mask<'_>) -> Self {
        Self { configs: ShownConfig::all_in(analysis, mask), ..self }
    }

    pub fn with_findings(mut self, findings: &[Finding], mask: &Mask<'_>) -> Self {
        self.findings.extend(findings.iter().map(|finding| ShownFinding::of(finding, mask)));
        self
    }

    pub fn with_comparison(self, comparison: Comparison) -> Self {
        Self { comparison: Some(comparison), ..self }
    }

    /// How far the probe got, in a line.
    pub(super) fn coverage(&self) -> Option<String> {
        let ProbeCoverage {
            values,
            probed,
            safe,
            unconfirmed,
            renders,
            budget,
            branches,
            unreached,
        } = self.probe.as_ref()?;
        let left = match values.saturating_sub(probed + safe) + unconfirmed {
            _ if renders < budget => "",
            0 => "",
            _ => " The budget ran out; --probe-budget raises it.",
        };
        let (values, renders) = (counted(*values, "value"), counted(*renders, "render"));
        Some(format!(
            "{self}: of {values}, {probed} probed in {renders} and {safe} safe by construction; \
             {} of {branches} branches never reached.{left}",
            unreached.len()
        ))
    }

    /// The reason must have been masked.
    pub fn with_status(self, status: Status, reason: String) -> Self {
        Self { status, reason: Some(reason), ..self }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.environment.as_ref().map_or(Ok(()), |environment| write!(f, " ({environment})"))
    }
}
