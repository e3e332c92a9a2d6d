//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::annotation::{anchor, cause, full_text, top_of};
use super::look::Look;
use crate::fingerprint::digest;
use crate::{Place, Report, Status};
use helmloupe_lint::finding::Severity;

pub fn issues(report: &Report, look: Look) -> Vec<Value> {
    let mut issues = Vec::new();
    for finding in report.findings.iter().filter(|it| look.lists(it.severity)) {
        let severity = match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Note => "info",
        };
        let place = anchor(finding, report);
        let mut issue =
            issue(finding.rule, severity, &place, &finding.message, &finding.fingerprint);
        issue["content"] =
            json!({ "body": crate::escape::markdown_block(&full_text(finding, report), "") });
        issues.push(issue);
    }
    let mut add = |name, severity, place: Place, text: String| {
        let fingerprint = digest(&format!("{}\0{text}\0{}", place.file, issues.len()));
        issues.push(issue(name, severity, &place, &text, &fingerprint));
    };
    for (target, comparison) in report.compared() {
        for change in comparison.listed(look.verbose) {
            add("change", "info", cause(change, target), change.description());
        }
        comparison
            .restarts
            .iter()
            .for_each(|it| add("restart", "info", top_of(target), it.description()));
    }
    for target in report.with_status(Status::Failed) {
        let reason = target.reason.as_deref().unwrap_or_default();
        add("not-checked", "blocker", top_of(target), format!("{target}: {reason}"));
    }
    issues
}

fn issue(name: &str, severity: &str, place: &Place, text: &str, fingerprint: &str) -> Value {
    json!({
        "type": "issue",
        "check_name": name,
        "description": text,
        "severity": severity,
        "fingerprint": fingerprint,
        "location": { "path": place.file, "lines": { "begin": place.line, "end": place.end_line } },
    })
}
