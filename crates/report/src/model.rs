//! The report that every format renders.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::shown::ShownRelated;
use super::summary::{Approval, Summary, headline};
use super::{Comparison, Place, ShownConfig, ShownFinding, Status, Target, fingerprint};
use helmloupe_lint::finding::Severity;

/// Of the JSON document, which is also what report templates see.
const VERSION: u32 = 1;

#[derive(Debug, Default)]
pub struct Report {
    /// By target, and there the worst first. One that several targets have is here once.
    pub findings: Vec<ShownFinding>,
    pub fixed: Vec<ShownFinding>,
    pub targets: Vec<Target>,
    pub configs: Vec<ShownConfig>,
    /// How many findings a comment or the configuration silenced.
    pub ignored: usize,
    /// How many findings the baseline took out.
    pub accepted: usize,
    pub approval: Option<Approval>,
}

/// The findings of several targets, each kept once.
#[derive(Default)]
struct Distinct(IndexMap<Likeness, ShownFinding>);

#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    rule: &'static str,
    severity: Severity,
    /// Without a place, the path of its target.
    place: Result<Place, String>,
    message: String,
    related: Vec<ShownRelated>,
}

impl Distinct {
    fn add(&mut self, new: ShownFinding, target: Option<(usize, &Target)>) {
        let path = || target.map(|(_, target)| target.path.clone()).unwrap_or_default();
        let likeness = Likeness {
            rule: new.rule,
            severity: new.severity,
            place: new.place.clone().ok_or_else(path),
            message: new.message.clone(),
            related: new.related.clone(),
        };
        let chart = target.and_then(|(_, target)| target.chart.clone());
        let kept = self.0.entry(likeness).or_insert(ShownFinding { chart, ..new });
        kept.targets.extend(target.map(|(at, _)| at).filter(|at| kept.targets.last() != Some(at)));
    }

    fn finish(self, targets: &[Target]) -> Vec<ShownFinding> {
        let mut findings: Vec<_> = self.0.into_values().collect();
        fingerprint::assign(&mut findings, targets);
        findings
    }
}

impl Report {
    pub fn of(targets: Vec<Target>) -> Self {
        Self::with_loose(targets, Vec::new())
    }

    /// With findings that belong to no target, such as those in the configuration file.
    pub fn with_loose(mut targets: Vec<Target>, loose: Vec<ShownFinding>) -> Self {
        let (mut findings, mut fixed) = (Distinct::default(), Distinct::default());
        let mut configs = Vec::new();
        for (at, target) in targets.iter_mut().enumerate() {
            configs.extend(target.configs.drain(..).map(|it| ShownConfig { target: at, ..it }));
            for new in std::mem::take(&mut target.findings) {
                findings.add(new, Some((at, target)));
            }
            for new in std::mem::take(&mut target.fixed) {
                fixed.add(new, Some((at, target)));
            }
        }
        loose.into_iter().for_each(|new| findings.add(new, None));
        let (findings, fixed) = (findings.finish(&targets), fixed.finish(&targets));
        Self { findings, fixed, targets, configs, ..Self::default() }
    }

    pub fn worst(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.status == status)
    }

    /// The first target that has a finding.
    pub(super) fn target_of(&self, finding: &ShownFinding) -> Option<&Target> {
        self.targets.get(*finding.targets.first()?)
    }

    /// A finding's details, after the targets that have it where its place does not tell.
    pub(super) fn details(&self, finding: &ShownFinding) -> Vec<(&'static str, String)> {
        let first = self.target_of(finding);
        let first = first.filter(|first| first.environment.is_some() || finding.place.is_none());
        let targets = first.map(|first| match finding.targets.len() {
            1 => ("with", first.to_string()),
            all => ("with", format!("{first} and {} more", all - 1)),
        });
        targets.into_iter().chain(finding.details()).collect()
    }

    /// For each chart or file that has configs, its path and a line for each. One that several of
    /// its environments have is listed once.
    pub(super) fn config_lists(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let path = |config: &ShownConfig| &self.targets[config.target].path;
        self.configs.chunk_by(move |a, b| path(a) == path(b)).map(move |configs| {
            let lines: IndexSet<_> = configs.iter().map(ShownConfig::description).collect();
            (path(&configs[0]).clone(), lines.into_iter().collect())
        })
    }

    /// The targets that were compared with an earlier state.
    pub(super) fn compared(&self) -> impl Iterator<Item = (&Target, &Comparison)> {
        self.targets.iter().filter_map(|target| Some((target, target.comparison.as_ref()?)))
    }

    /// All their comparisons as one.
    pub(super) fn comparison(&self) -> Option<Comparison> {
        self.compared().fold(None, |all, (_, one)| {
            let mut all: Comparison = all.unwrap_or_default();
            all.extend(one);
            Some(all)
        })
    }

    /// As JSON and report templates have it.
    pub(super) fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            findings: &'a [ShownFinding],
            #[serde(flatten)]
            comparison: Option<Comparison>,
            fixed: &'a [ShownFinding],
            configs: &'a [ShownConfig],
            targets: &'a [Target],
            summary: Summary,
            headline: String,
        }
        Document {
            version: VERSION,
            findings: &self.findings,
            comparison: self.comparison(),
            fixed: &self.fixed,
            configs: &self.configs,
            targets: &self.targets,
            summary: Summary::of(self),
            headline: headline(self),
        }
    }
}
