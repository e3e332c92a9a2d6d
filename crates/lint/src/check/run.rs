//! Running the rules.

use super::ignore_comment::faulty_comments;
use super::{merge, stand_ins};
use crate::finding::{Finding, Page, Report};
use crate::rules::{RULES, Rule};
use helmloupe_analysis::Analysis;
use helmloupe_text::cores;

/// The findings of an analysis, the worst first and then by place.
pub fn check(analysis: &Analysis) -> Vec<Finding> {
    with_comments(check_rules(analysis, |_| true), faulty_comments(&analysis.input))
}

/// As [`check`]. While it waits, this thread may run other jobs, so it must hold no lock.
pub fn check_on_all_cores(analysis: &Analysis) -> Vec<Finding> {
    let by_rules = || {
        let mut rules = Vec::from_iter(RULES.iter().enumerate());
        rules.sort_by_key(|(_, (_, rule))| !rule.experiments());
        let mut findings = cores::map(rules, |(at, (page, rule))| (at, run(analysis, page, *rule)));
        findings.sort_by_key(|(at, _)| *at);
        merge::one_for_each_fault(analysis, findings.into_iter().flat_map(|it| it.1).collect())
    };
    let (findings, comments) = cores::join(by_rules, || faulty_comments(&analysis.input));
    with_comments(findings, comments)
}

fn run(analysis: &Analysis, page: &'static Page, rule: &dyn Rule) -> Vec<Finding> {
    let mut report = Report::new(analysis, page);
    rule.check(analysis, &mut report);
    let mut findings = report.finish();
    findings.retain(|finding| !stand_ins::judges_stand_in(analysis, finding));
    findings
}

fn with_comments(
    mut findings: Vec<Finding>,
    comments: impl Iterator<Item = Finding>,
) -> Vec<Finding> {
    findings.extend(comments);
    sort(&mut findings);
    findings
}

/// [`check`] with only some of the rules.
pub fn check_rules(analysis: &Analysis, wanted: impl Fn(&Page) -> bool) -> Vec<Finding> {
    let rules = RULES.iter().filter(|(page, _)| wanted(page));
    let findings = rules.flat_map(|(page, rule)| run(analysis, page, *rule)).collect();
    let mut findings = merge::one_for_each_fault(analysis, findings);
    sort(&mut findings);
    findings
}

pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (b.severity, &a.span).cmp(&(a.severity, &b.span)));
}
