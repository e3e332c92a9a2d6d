//! The report that every format renders.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::mask::one_line;
use super::place::Place;
use super::shown::ShownRelated;
use super::{Mask, ShownConfig, ShownFinding, counted};
use crate::analysis::{Analysis, Input};
use crate::finding::{Finding, Severity};

/// Of the JSON document, which is also what report templates see.
const VERSION: u32 = 1;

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
    #[serde(skip)]
    pub findings: Vec<ShownFinding>,
    #[serde(skip)]
    pub configs: Vec<ShownConfig>,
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

#[derive(Debug, Default)]
pub struct Report {
    /// By target, and there the worst first. One that several targets have is here once.
    pub findings: Vec<ShownFinding>,
    pub targets: Vec<Target>,
    pub configs: Vec<ShownConfig>,
}

impl Report {
    pub fn of(mut targets: Vec<Target>) -> Self {
        type Key =
            (&'static str, Severity, Option<Place>, String, Vec<ShownRelated>, Option<String>);
        let mut findings: IndexMap<Key, ShownFinding> = IndexMap::new();
        let mut configs = Vec::new();
        for (at, target) in targets.iter_mut().enumerate() {
            configs.extend(target.configs.drain(..).map(|it| ShownConfig { target: at, ..it }));
            for new in target.findings.drain(..) {
                let owner = new.place.is_none().then(|| target.path.clone());
                let (place, related) = (new.place.clone(), new.related.clone());
                let key = (new.rule, new.severity, place, new.message.clone(), related, owner);
                let first = ShownFinding { chart: target.chart.clone(), ..new };
                findings.entry(key).or_insert(first).targets.push(at);
            }
        }
        Self { findings: findings.into_values().collect(), targets, configs }
    }

    pub fn worst(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.status == status)
    }

    pub fn summary(&self) -> Summary {
        let count = |severity| self.findings.iter().filter(|it| it.severity == severity).count();
        let paths = |is_chart: bool| {
            let checked = self.with_status(Status::Checked);
            let paths = checked.filter(|it| it.chart.is_some() == is_chart).map(|it| &it.path);
            paths.collect::<FxHashSet<_>>().len()
        };
        let configs_checked = self.configs.iter().filter(|it| it.consumer.is_some()).count();
        Summary {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
            charts: paths(true),
            files: paths(false),
            targets_checked: self.with_status(Status::Checked).count(),
            targets_not_checked: self.with_status(Status::NotChecked).count(),
            targets_failed: self.with_status(Status::Failed).count(),
            configs_checked,
            configs_not_checked: self.configs.len() - configs_checked,
        }
    }

    /// As JSON and report templates have it.
    pub(super) fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            findings: &'a [ShownFinding],
            configs: &'a [ShownConfig],
            targets: &'a [Target],
            summary: Summary,
        }
        let Self { findings, targets, configs } = self;
        Document { version: VERSION, findings, configs, targets, summary: self.summary() }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub charts: usize,
    /// Files of plain manifests.
    pub files: usize,
    pub targets_checked: usize,
    pub targets_not_checked: usize,
    pub targets_failed: usize,
    pub configs_checked: usize,
    pub configs_not_checked: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |counts: &[(usize, &str)], otherwise: &str| {
            let some = counts.iter().filter(|(count, _)| *count > 0);
            let some: Vec<_> = some.map(|(count, noun)| counted(*count, noun)).collect();
            if some.is_empty() { otherwise.to_owned() } else { some.join(", ") }
        };
        let found = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let inputs = [(self.charts, "chart"), (self.files, "file")];
        write!(f, "{} in {}", listed(&found, "No findings"), listed(&inputs, "0 charts"))?;
        if self.targets_checked > self.charts + self.files {
            write!(f, " ({})", counted(self.targets_checked - self.files, "render"))?;
        }
        let checked = counted(self.configs_checked, "config");
        write!(f, ". {checked} checked, {} not checked.", self.configs_not_checked)?;
        let others = [(self.targets_not_checked, "skipped"), (self.targets_failed, "given up")];
        for (count, fate) in others.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, " {} {fate}.", counted(count, "render"))?;
        }
        Ok(())
    }
}
