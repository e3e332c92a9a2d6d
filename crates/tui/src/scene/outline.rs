//! The tree of resources and the configs inside them.

use super::ancestors;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_lint::finding::{Finding, Severity};

pub struct Branch {
    pub config: ConfigId,
    /// 0 for a manifest.
    pub depth: usize,
    /// Empty for a config, and for a manifest that does not tell.
    pub kind: String,
    pub name: String,
    /// The worst findings in it and below it: how many, and how bad.
    pub findings: Option<(usize, Severity)>,
}

impl Branch {
    pub fn title(&self) -> String {
        if self.kind.is_empty() {
            self.name.clone()
        } else {
            format!("{}/{}", self.kind, self.name)
        }
    }
}

/// Tells each branch of its findings.
pub(super) fn count(outline: &mut [Branch], analysis: &Analysis, findings: &[Finding]) {
    let mut counts: Vec<Option<(usize, Severity)>> = vec![None; analysis.configs.len()];
    for finding in findings {
        let marked = finding.marks.iter().flat_map(|mark| ancestors(analysis, mark.config));
        let mut marked = Vec::from_iter(marked);
        marked.sort_unstable();
        marked.dedup();
        for config in marked {
            counts[config] = match counts[config] {
                Some((count, worst)) if worst >= finding.severity => {
                    Some((count + usize::from(worst == finding.severity), worst))
                }
                _ => Some((1, finding.severity)),
            };
        }
    }
    outline.iter_mut().for_each(|branch| branch.findings = counts[branch.config]);
}

pub(super) fn of(analysis: &Analysis) -> Vec<Branch> {
    let is_listed = |id: &ConfigId| is_worth_listing(&analysis.configs[*id]);
    let branch = |id: ConfigId| {
        let config = &analysis.configs[id];
        let (kind, name) = match analysis.resource_of(config) {
            Some(it) if config.parent.is_none() && !it.kind().is_empty() => (it.kind(), it.name()),
            None if config.parent.is_none() => ("", config.name.rsplit('/').next().unwrap_or("")),
            _ => ("", config.name.as_str()),
        };
        let depth = ancestors(analysis, id).skip(1).filter(is_listed).count();
        Branch { config: id, depth, kind: kind.into(), name: name.into(), findings: None }
    };
    (0..analysis.configs.len()).filter(is_listed).map(branch).collect()
}

/// Every entry of a Secret is, because only there can it be seen decoded.
fn is_worth_listing(config: &Config) -> bool {
    config.is_file() || matches!(config.slot, Slot::Manifest | Slot::Entry)
}
