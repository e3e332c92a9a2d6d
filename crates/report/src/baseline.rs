//! The findings that a team has accepted for now, so that only new ones are reported.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Report, ShownFinding, Status, Target};
use helmloupe_lint::finding::Page;
use helmloupe_lint::rules::{InvalidManifest, NotChecked, TemplateFailed};

const VERSION: u32 = 2;

/// Behind one of these, any number of new faults could hide.
const NEVER_ACCEPTED: [&Page; 3] = [NotChecked::PAGE, TemplateFailed::PAGE, InvalidManifest::PAGE];

#[derive(Debug, Default)]
pub struct Baseline(Vec<Entry>);

#[derive(Deserialize, Serialize)]
struct Stored<Findings> {
    version: u32,
    findings: Findings,
}

/// It quotes nothing, so it cannot hold a secret. It accepts one finding of one release.
#[derive(Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    target: String,
    file: Option<String>,
    rule: String,
    value: Option<String>,
    /// Those of version 1 could be the same for two releases. Such an entry has none, and goes by
    /// its other fields until its target is updated.
    fingerprint: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it is not a baseline: {0}")]
    Malformed(serde_json::Error),
    #[error("it has format version {0}, and this helmloupe reads only up to version {VERSION}")]
    Version(u32),
}

impl Baseline {
    pub fn parse(bytes: &[u8]) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let head: Head = serde_json::from_slice(bytes).map_err(BaselineError::Malformed)?;
        if !(1..=VERSION).contains(&head.version) {
            return Err(BaselineError::Version(head.version));
        }
        let Stored::<Vec<Entry>> { mut findings, .. } =
            serde_json::from_slice(bytes).map_err(BaselineError::Malformed)?;
        if head.version == 1 {
            findings.iter_mut().for_each(|entry| entry.fingerprint = None);
        }
        Ok(Self(findings))
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(&Stored { version: VERSION, findings: &self.0 })? + "\n")
    }

    /// Accepts the findings that `count`, in place of the earlier ones of the same targets. Only
    /// a run that was `whole` can tell that a target is no more.
    pub fn update(&mut self, report: &Report, whole: bool, counts: impl Fn(&ShownFinding) -> bool) {
        let (judged, others) = names_by_fate(report);
        let is_kept = |entry: &Entry| match whole {
            true => others.contains(&entry.target),
            false => !judged.contains(&entry.target),
        };
        self.0.retain(is_kept);
        let acceptable = report.findings.iter().filter(|it| counts(it) && may_accept(it));
        for (finding, target) in
            acceptable.flat_map(|it| owners(report, it).map(move |of| (it, of)))
        {
            let place = finding.place.as_ref();
            self.0.push(Entry {
                target: target.map(|target| target.identity.clone()).unwrap_or_default(),
                file: place.map(|it| target.map_or(it.file.clone(), |of| of.stable_name(it))),
                rule: finding.rule.into(),
                value: finding.value.clone(),
                fingerprint: Some(finding.fingerprint.clone()),
            });
        }
        self.0.sort();
        self.0.dedup_by(|a, b| a == b && a.fingerprint.is_some());
    }

    /// Takes the accepted findings out of a report. Returns how many entries of the targets that
    /// were checked have no finding any more.
    pub fn apply(&self, report: &mut Report) -> usize {
        let mut by_rule: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, entry) in self.0.iter().enumerate() {
            by_rule.entry((entry.rule.as_str(), entry.value.as_deref())).or_default().push(at);
        }
        let (mut used, mut findings) = (FxHashSet::default(), std::mem::take(&mut report.findings));
        let before = findings.len();
        findings.retain_mut(|finding| {
            let entries = by_rule.get(&(finding.rule, finding.value.as_deref()));
            let Some(entries) = entries.filter(|_| may_accept(finding)) else { return true };
            let is_unused = |at: &&usize| !used.contains(*at);
            if let Some(at) =
                entries.iter().filter(is_unused).find(|at| self.0[**at].fits(report, finding))
            {
                return !used.insert(*at);
            }
            let mut is_accepted = |target: &str| {
                let is_it = |at: &&usize| {
                    let entry = &self.0[**at];
                    entry.target == target
                        && entry.fingerprint.as_ref() == Some(&finding.fingerprint)
                };
                entries.iter().find(is_it).map(|at| used.insert(*at)).is_some()
            };
            if finding.targets.is_empty() {
                return !is_accepted("");
            }
            finding.targets.retain(|at| !is_accepted(&report.targets[*at].identity));
            !finding.targets.is_empty()
        });
        (report.accepted, report.findings) = (before - findings.len(), findings);
        let (judged, _) = names_by_fate(report);
        let is_stale =
            |(at, entry): &(usize, &Entry)| !used.contains(at) && judged.contains(&entry.target);
        self.0.iter().enumerate().filter(is_stale).count()
    }
}

impl Entry {
    /// For an entry from version 1. That named only the first of the targets that had a finding,
    /// so one that depends on the chart alone is accepted in each of the chart's environments.
    fn fits(&self, report: &Report, finding: &ShownFinding) -> bool {
        let of_target = |target: Option<&Target>| {
            let Some(target) = target else {
                return self.target.is_empty()
                    && self.file.as_ref() == finding.place.as_ref().map(|place| &place.file);
            };
            let names = finding.place.as_ref().map(|it| [it.file.clone(), target.stable_name(it)]);
            let is_there =
                names.map_or(self.file.is_none(), |it| it.map(Some).contains(&self.file));
            let places = || finding.place.iter().chain(finding.related.iter().map(|it| &it.place));
            let is_of_chart = !places().any(|place| target.values.contains(&place.file))
                && self.target.split(' ').next() == Some(&target.path);
            is_there && (is_of_chart || names_of(target).contains(&self.target))
        };
        self.fingerprint.is_none() && owners(report, finding).any(of_target)
    }
}

fn may_accept(finding: &ShownFinding) -> bool {
    NEVER_ACCEPTED.iter().all(|page| page.name != finding.rule)
}

/// The targets that have a finding, or one `None` if it belongs to none.
fn owners<'a>(
    report: &'a Report,
    finding: &'a ShownFinding,
) -> impl Iterator<Item = Option<&'a Target>> {
    let targets = finding.targets.iter().map(|at| Some(&report.targets[*at]));
    targets.chain(finding.targets.is_empty().then_some(None))
}

/// Its identity, and the same with paths from the working folder, as version 1 had it.
fn names_of(target: &Target) -> [String; 2] {
    let own = target.values.iter().filter(|_| target.environment.is_none());
    let typed = own.fold(target.to_string(), |name, values| format!("{name} {values}"));
    [
        target.identity.clone(),
        if target.declared.is_some() { target.identity.clone() } else { typed },
    ]
}

/// The names of the targets that were judged in full, and of the others.
fn names_by_fate(report: &Report) -> (FxHashSet<String>, FxHashSet<String>) {
    let blocking = report.findings.iter().filter(|finding| !may_accept(finding));
    let blocked: FxHashSet<_> = blocking.flat_map(|finding| &finding.targets).collect();
    let (mut judged, mut others) = (FxHashSet::default(), FxHashSet::default());
    for (at, target) in report.targets.iter().enumerate() {
        let is_judged = target.status == Status::Checked && !blocked.contains(&at);
        if is_judged { &mut judged } else { &mut others }.extend(names_of(target));
    }
    (judged, others)
}
