//! Checking a change: the findings that it brings, those that it ends, and the rules about it.

use crate::check::{self, Policy};
use crate::finding::{Finding, Report};
use crate::rules::{CHANGE_RULES, NoEffect, UnusedValue};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::diff::{Diff, Matching};
use helmloupe_text::cores;

pub struct Compared<'a> {
    pub diff: Diff<'a>,
    /// Those of family `change` too.
    pub new: Vec<Finding>,
    /// Of the state before.
    pub gone: Vec<Finding>,
    pub unchanged: Vec<Finding>,
}

pub fn compare<'a>(before: &'a Analysis, after: &'a Analysis, policy: &Policy) -> Compared<'a> {
    let (diff, (was, is)) = cores::join(
        || Diff::of(before, after),
        || cores::join(|| policy.check(before), || policy.check(after)),
    );
    let matching = same_faults(&was, &is);
    let gone = matching.gone().into_iter().map(|at| was[at].clone()).collect();
    let (mut new, mut unchanged) = (Vec::new(), Vec::new());
    for (at, finding) in is.iter().enumerate() {
        let is_old = match matching.source(at) {
            Some(old) => finding.severity <= was[old].severity,
            None => is_in_untouched_resource(&diff, finding),
        };
        if is_old { &mut unchanged } else { &mut new }.push(finding.clone());
    }
    for (page, rule) in CHANGE_RULES {
        let mut report = Report::new(after, page);
        rule.check(&diff, &mut report);
        new.extend(policy.apply(report.finish()).findings);
    }
    merge_idle_values(&mut new);
    check::sort(&mut new);
    Compared { diff, new, gone, unchanged }
}

/// A new misspelt key is both unused and without effect. One finding says so, with the better help.
fn merge_idle_values(findings: &mut Vec<Finding>) {
    let is_unused = |it: &mut Finding| it.page == UnusedValue::PAGE;
    for unused in findings.extract_if(.., is_unused).collect::<Vec<_>>() {
        let is_twin = |it: &&mut Finding| it.page == NoEffect::PAGE && it.value == unused.value;
        match findings.iter_mut().find(is_twin) {
            Some(twin) => (twin.help, twin.related) = (unused.help, unused.related),
            None => findings.push(unused),
        }
    }
}

/// Lines move, files and resources are renamed, and a message may quote what changed. So findings
/// are paired by less and less of what they say.
fn same_faults<'a>(before: &'a [Finding], after: &'a [Finding]) -> Matching<'a, Finding> {
    let mut matching = Matching::new(before, after);
    let source = |it: &'a Finding| it.span.as_ref().map(|span| span.source());
    matching.by_key(|it| Some((it.rule(), &it.message, &it.value, &it.resource, source(it))));
    matching.by_key(|it| Some((it.rule(), &it.message, &it.value)));
    matching.by_key(|it| Some((it.rule(), &it.value, source(it)?, &it.config, &it.setting)));
    matching
        .by_key(|it| Some((it.rule(), it.resource.as_ref()?, &it.config, it.setting.as_ref()?)));
    matching
}

/// Saved manifests have no values, so most rules cannot see in them the faults that they had.
fn is_in_untouched_resource(diff: &Diff<'_>, finding: &Finding) -> bool {
    let pair = diff.pairs.iter().find(|pair| Some(pair.title()) == finding.resource.as_deref());
    let is_inside = |change: &helmloupe_analysis::diff::Change| {
        change.trail.is_empty()
            || (change.is_reported()
                && (finding.value.is_none() || change.cause.value == finding.value))
    };
    diff.before.rendered.is_none()
        && diff.after.rendered.is_some()
        && pair.is_some_and(|pair| !pair.changes.iter().any(is_inside))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::check::examples::analyse;
    use crate::finding::examples;

    fn rules_reported(files: &BTreeMap<String, String>) -> Vec<&'static str> {
        let mut before = files.clone();
        before.insert("prod.yaml".into(), files.get("before.yaml").cloned().unwrap_or_default());
        let (before, after) = (analyse(&before), analyse(files));
        let new = compare(&before, &after, &Policy::default()).new;
        new.iter().filter(|it| it.is_loud() && it.family() == "change").map(Finding::rule).collect()
    }

    #[test]
    fn each_rule_reports_its_bad_example_and_not_its_good_one() {
        for (page, _) in CHANGE_RULES {
            let (bad, good) = examples(page);
            assert_eq!(rules_reported(&bad), [page.name]);
            assert_eq!(rules_reported(&good), [""; 0], "{}", page.name);
        }
    }
}
