//! The report that every format renders.

use indexmap::{IndexMap, IndexSet};

use super::{Comparison, Place, ShownConfig, ShownFinding, Status, Target, fingerprint};
use helmloupe_lint::check::Root;
use helmloupe_lint::finding::Severity;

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
    /// Whether it compares two states of a repository, even if no release differs.
    pub compares_releases: bool,
}

/// The findings of several targets, each kept once.
#[derive(Default)]
struct Distinct(IndexMap<Likeness, ShownFinding>);

#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    fingerprint: String,
    severity: Severity,
    place: Option<Place>,
    message: String,
}

impl Distinct {
    /// `at` is the target's position, unless the findings belong to none.
    fn add(&mut self, mut findings: Vec<ShownFinding>, target: &Target, at: Option<usize>) {
        fingerprint::assign(&mut findings, target);
        for new in findings {
            let likeness = Likeness {
                fingerprint: new.fingerprint.clone(),
                severity: new.severity,
                place: new.place.clone(),
                message: new.message.clone(),
            };
            let new = ShownFinding { chart: target.chart.clone(), ..new };
            self.0.entry(likeness).or_insert(new).targets.extend(at);
        }
    }

    fn finish(self) -> Vec<ShownFinding> {
        self.0.into_values().collect()
    }
}

impl Report {
    pub fn of(targets: Vec<Target>) -> Self {
        Self::with_loose(targets, Vec::new(), &Root::default())
    }

    /// With findings that belong to no target, such as those in the configuration file.
    pub fn with_loose(mut targets: Vec<Target>, loose: Vec<ShownFinding>, root: &Root) -> Self {
        let (mut findings, mut fixed) = (Distinct::default(), Distinct::default());
        let mut configs = Vec::new();
        for (at, target) in targets.iter_mut().enumerate() {
            configs.extend(target.configs.drain(..).map(|it| ShownConfig { target: at, ..it }));
            findings.add(std::mem::take(&mut target.findings), target, Some(at));
            fixed.add(std::mem::take(&mut target.fixed), target, Some(at));
        }
        findings.add(loose, &Target { root: root.clone(), ..Target::default() }, None);
        let (findings, fixed) = (findings.finish(), fixed.finish());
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
        let first = first.filter(|first| {
            first.environment.is_some() || first.declared.is_some() || finding.place.is_none()
        });
        let targets = first.map(|first| match finding.targets.len() {
            1 => ("with", first.to_string()),
            all => ("with", format!("{first} and {} more", all - 1)),
        });
        targets.into_iter().chain(finding.details()).collect()
    }

    /// For each chart or file that has configs, its path and a line for each. One that several of
    /// its environments have is listed once.
    pub(super) fn config_lists(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let path = |config: &ShownConfig| &self.targets[config.target].title;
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
        self.compared().fold(self.compares_releases.then(Comparison::default), |all, (_, one)| {
            let mut all: Comparison = all.unwrap_or_default();
            all.extend(one);
            Some(all)
        })
    }
}

/// What `snapshot --update` did to each file.
#[derive(Clone, Debug, Default)]
pub struct Approval {
    pub written: Vec<String>,
    pub unchanged: Vec<String>,
    pub deleted: Vec<String>,
}
