//! Runs the rules, keeps one finding for each fault, and applies the user's configuration.

mod environment;
#[cfg(test)]
pub mod examples;
mod ignore_comment;
mod merge;
mod policy;
mod rule_pattern;
mod settings;
mod spelling;

pub use environment::Environment;
pub use policy::{Policy, Sifted};
pub use rule_pattern::RulePattern;
pub use settings::{FailOn, Root, Settings};
pub use spelling::did_you_mean;

use crate::analysis::Analysis;
use crate::finding::{Finding, Page, Report};
use crate::rules::RULES;

/// The findings of an analysis, the worst first and then by place.
pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = check_rules(analysis, |_| true);
    findings.extend(policy::faulty_comments(&analysis.input));
    sort(&mut findings);
    findings
}

/// [`check`] with only some of the rules.
pub fn check_rules(analysis: &Analysis, wanted: impl Fn(&Page) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (page, rule) in RULES.iter().filter(|(page, _)| wanted(page)) {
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
