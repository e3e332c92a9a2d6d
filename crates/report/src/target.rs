//! One thing that was checked, and all that a report says of it.

use std::fmt;

use serde::Serialize;

use super::mask::one_line;
use super::output::ShownDocument;
use super::{ChangeKind, Comparison, Mask, Place, ShownConfig, ShownFinding, counted};
use helmloupe_analysis::{Analysis, Input};
use helmloupe_lint::check::Root;
use helmloupe_lint::finding::Finding;
use helmloupe_text::cores;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Checked,
    /// Passed over. Unless there was nothing to check, a finding says so.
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

/// Where a deployment tool's files declare a release.
#[derive(Clone, Debug, Serialize)]
pub struct Declared {
    pub kind: &'static str,
    pub name: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    #[serde(skip)]
    pub place: Option<Place>,
}

/// One release: a chart under one set of values, or plain manifests.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Target {
    pub path: String,
    /// The name in `Chart.yaml`.
    pub chart: Option<String>,
    /// What tells it from other targets of the same chart: `prod`, `ci/tls-values.yaml`.
    pub environment: Option<String>,
    /// The `-f` files and `--set` flags.
    pub values: Vec<String>,
    pub release: Option<String>,
    pub namespace: Option<String>,
    /// Of the chart; or what the release asks for, if that is not at hand.
    pub version: Option<String>,
    pub declared: Option<Declared>,
    /// How many of its values were made up, and how many sources of values were not at hand.
    pub stand_ins: usize,
    /// The custom resources that no definition was at hand for: `example.com/v1 Backup/nightly`.
    pub resources_not_checked: Vec<String>,
    /// What a commit does to the release as a whole.
    pub change: Option<ChangeKind>,
    /// Set where a commit changes the chart's version.
    pub version_before: Option<String>,
    pub status: Status,
    /// Why it was not checked, or failed.
    pub reason: Option<String>,
    pub probe: Option<ProbeCoverage>,
    /// What reports call it, before its environment.
    #[serde(skip)]
    pub title: String,
    /// The same in every run, and for no other release.
    #[serde(skip)]
    pub identity: String,
    /// The files and flags whose values are this release's alone, unlike those of a values file.
    #[serde(skip)]
    pub own_files: Vec<String>,
    /// Whether the run checked it only to see what a change did to it from outside.
    #[serde(skip)]
    pub is_bystander: bool,
    /// Between the top of the repository and the working folder.
    #[serde(skip)]
    pub root: Root,
    #[serde(skip)]
    pub findings: Vec<ShownFinding>,
    /// The findings that `--fix` fixed.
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
        let (path, environment) = (one_line(path), environment.map(one_line));
        Self { title: path.clone(), identity: path.clone(), path, environment, ..Self::default() }
    }

    /// Names its chart and its values.
    pub fn of_input(mut self, input: &Input) -> Self {
        for layer in input.values().into_iter().flat_map(|values| values.layers()) {
            let name = one_line(layer.file().name());
            // A values file that was a template is inline too, but starts at the margin.
            let first = layer.inline().and_then(|tree| tree.entries().first()?.key.place());
            let is_file =
                layer.values_file().is_some() || first.is_some_and(|it| it.start().column == 1);
            self.own_files.extend((!is_file).then(|| name.clone()));
            self.values.extend((!self.values.contains(&name)).then_some(name));
        }
        let chart = input.chart();
        let version = chart.map(|chart| one_line(&chart.metadata().version));
        Self { chart: chart.map(|chart| one_line(chart.name())), version, ..self }
    }

    /// Whether a deployment tool installs it from a chart.
    pub(super) fn is_release(&self) -> bool {
        self.declared.is_some() && self.release.is_some()
    }

    /// Its name, and what became of it as a whole: `shop/web (1.0.0 -> 2.0.0)`.
    pub(super) fn heading(&self) -> String {
        match (self.change, self.version_before.as_ref().zip(self.version.as_ref())) {
            (Some(kind @ (ChangeKind::Added | ChangeKind::Removed)), _) => {
                format!("{self}, {}", kind.word())
            }
            (_, Some((before, after))) => format!("{self}, chart {before} -> {after}"),
            _ => self.to_string(),
        }
    }

    /// A file's path from the top of the repository, or inside its archive.
    pub(super) fn stable_name(&self, place: &Place) -> String {
        match place.file.rsplit_once(".tgz/") {
            _ if place.is_on_disk => self.root.written(&place.file).display().to_string(),
            Some((_, inside)) => inside.into(),
            None => place.file.clone(),
        }
    }

    pub fn with_configs(self, analysis: &Analysis, mask: &Mask<'_>) -> Self {
        let names =
            analysis.unchecked_resources().map(|it| format!("{} {}", it.api_version(), it.title()));
        let resources_not_checked = names.map(|name| mask.name(&name)).collect();
        Self { configs: ShownConfig::all_in(analysis, mask), resources_not_checked, ..self }
    }

    /// Masks on all cores, so the caller must hold no lock.
    pub fn with_findings(mut self, findings: &[Finding], mask: &Mask<'_>) -> Self {
        self.findings.extend(cores::map(findings, |finding| ShownFinding::of(finding, mask)));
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
        f.write_str(&self.title)?;
        self.environment.as_ref().map_or(Ok(()), |environment| write!(f, " ({environment})"))
    }
}
