//! The findings that a team has accepted for now, so that only new ones are reported.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Report, ShownFinding, Status, Target};

const VERSION: u32 = 1;

#[derive(Debug, Default)]
pub struct Baseline(Vec<Entry>);

#[derive(Deserialize, Serialize)]
struct Stored<Findings> {
    version: u32,
    findings: Findings,
}

/// It quotes nothing, so it cannot hold a secret. The fields before the last are for reviewers.
#[derive(Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The input and its values, so that a narrower run can leave the others' entries alone.
    target: String,
    file: Option<String>,
    rule: String,
    value: Option<String>,
    fingerprint: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it is not a baseline: {0}")]
    Malformed(serde_json::Error),
    #[error("it has format version {0}, and this helmloupe reads only version {VERSION}")]
    Version(u32),
}

impl Baseline {
    pub fn parse(bytes: &[u8]) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let head: Head = serde_json::from_slice(bytes).map_err(BaselineError::Malformed)?;
        if head.version != VERSION {
            return Err(BaselineError::Version(head.version));
        }
        let stored: Stored<_> = serde_json::from_slice(bytes).map_err(BaselineError::Malformed)?;
        Ok(Self(stored.findings))
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(&Stored { version: VERSION, findings: &self.0 })? + "\n")
    }

    /// Accepts the findings that `count`, in place of the earlier ones of the same targets. Only
    /// a run that was `whole` can tell that a target is no more.
    pub fn update(&mut self, report: &Report, whole: bool, counts: impl Fn(&ShownFinding) -> bool) {
        let names = |checked: bool| -> FxHashSet<String> {
            let targets = report.targets.iter();
            targets.filter(|it| (it.status == Status::Checked) == checked).map(name).collect()
        };
        let (checked, passed_over) = (names(true), names(false));
        let found: FxHashSet<_> = report.findings.iter().map(|it| &it.fingerprint).collect();
        self.0.retain(|entry| {
            let is_unknown = if whole {
                passed_over.contains(&entry.target)
            } else {
                !checked.contains(&entry.target)
            };
            is_unknown && !found.contains(&entry.fingerprint)
        });
        self.0.extend(report.findings.iter().filter(|it| counts(it)).map(|finding| Entry {
            target: report.target_of(finding).map(name).unwrap_or_default(),
            file: finding.place.as_ref().map(|place| place.file.clone()),
            rule: finding.rule.into(),
            value: finding.value.clone(),
            fingerprint: finding.fingerprint.clone(),
        }));
        self.0.sort();
    }

    /// Takes the accepted findings out of a report. Returns how many entries of the targets that
    /// were checked have no finding any more.
    pub fn apply(&self, report: &mut Report) -> usize {
        let checked: FxHashSet<_> = report.with_status(Status::Checked).map(name).collect();
        let found: FxHashSet<_> = report.findings.iter().map(|it| &it.fingerprint).collect();
        let is_stale =
            |it: &&Entry| checked.contains(&it.target) && !found.contains(&it.fingerprint);
        let stale = self.0.iter().filter(is_stale).count();
        let accepted: FxHashSet<_> = self.0.iter().map(|entry| &entry.fingerprint).collect();
        let before = report.findings.len();
        report.findings.retain(|finding| !accepted.contains(&finding.fingerprint));
        report.accepted = before - report.findings.len();
        stale
    }
}

fn name(target: &Target) -> String {
    let own = target.values.iter().filter(|_| target.environment.is_none());
    own.fold(target.to_string(), |name, values| format!("{name} {values}"))
}
