//! Runs the rules, and keeps one finding for each fault.

#[cfg(test)]
mod examples;
mod merge;

use crate::analysis::Analysis;
use crate::finding::{Finding, Report};
use crate::rules::RULES;

/// The findings of an analysis, the worst first and then by place.
pub fn check(analysis: &Analysis) -> Vec<Finding> {
    check_families(analysis, |_| true)
}

/// [`check`] with only the rules of some families.
pub fn check_families(analysis: &Analysis, wanted: impl Fn(&str) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (page, rule) in RULES.iter().filter(|(page, _)| wanted(page.family())) {
        let mut report = Report::new(analysis, page);
        rule.check(analysis, &mut report);
        findings.extend(report.finish());
    }
    let mut findings = merge::one_for_each_fault(analysis, findings);
    sort(&mut findings);
    findings
}

pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (b.severity, &a.span).cmp(&(a.severity, &b.span)));
}
