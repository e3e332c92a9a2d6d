//! One fault gives one finding: the cause and not its effects, however often the output repeats it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::finding::Finding;

/// Takes the findings in the order of their rules, causes first.
pub fn one_for_each_fault(analysis: &Analysis, mut findings: Vec<Finding>) -> Vec<Finding> {
    // A note never stands in for something louder.
    findings.sort_by_key(|finding| !finding.is_loud());
    let mut kept: Vec<Finding> = Vec::new();
    let mut by_place: FxHashMap<_, usize> = FxHashMap::default();
    let mut values_on_lines = FxHashMap::default();
    let mut explained = FxHashSet::default();
    for finding in findings {
        // Without a place, only the message tells two findings apart.
        let message = finding.span.is_none().then(|| finding.message.clone());
        let place = (finding.rule(), finding.span.clone(), finding.value.clone(), message);
        if let Some(&at) = by_place.get(&place) {
            kept[at].severity = kept[at].severity.max(finding.severity);
            explained.extend(broken_config(analysis, &finding));
            kept[at].marks.extend(finding.marks);
            continue;
        }
        let line =
            finding.span.as_ref().map(|span| (span.file.name().to_owned(), span.start().line));
        let is_effect = finding.value.clone().zip(line).is_some_and(|key| {
            *values_on_lines.entry(key).or_insert(finding.rule()) != finding.rule()
        });
        let is_explained =
            broken_config(analysis, &finding).is_some_and(|config| !explained.insert(config));
        if !is_effect && !is_explained {
            by_place.insert(place, kept.len());
            kept.push(finding);
        }
    }
    kept
}

/// The config that a finding is about, if that does not parse. Notes about its values aside, the
/// first finding there is taken as the reason.
fn broken_config(analysis: &Analysis, finding: &Finding) -> Option<usize> {
    let config = finding.marks.first()?.config;
    let may_explain = finding.is_loud() || finding.family() != "fallback";
    (may_explain && analysis.configs[config].reading.error.is_some()).then_some(config)
}
