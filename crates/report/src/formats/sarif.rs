//! SARIF 2.1.0, for code scanning.

use std::fmt::Write;

use serde_json::{Value, json};

use super::annotation::{anchor, cause, top_of};
use super::look::Look;
use crate::fix::{ShownEdit, ShownFix};
use crate::{Place, Report, ShownFinding, Status};
use helmloupe_lint::finding::Page;
use helmloupe_lint::rules;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn log(report: &Report, look: Look) -> Value {
    let pages = rules::pages();
    let listed = report.findings.iter().filter(|it| look.lists(it.severity));
    let results: Vec<_> = listed.map(|finding| result(finding, report, &pages)).collect();
    let mut run = json!({
        "tool": { "driver": {
            "name": "helmloupe",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": pages.iter().map(|page| rule(page)).collect::<Vec<_>>(),
        } },
        "columnKind": "unicodeCodePoints",
        "invocations": [{
            "executionSuccessful": report.with_status(Status::Failed).next().is_none(),
            "toolExecutionNotifications": notifications(report, look),
        }],
        "results": results,
    });
    if let Some(comparison) = report.comparison() {
        run["properties"] =
            json!({ "changes": comparison.changes, "restarts": comparison.restarts });
    }
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
}

fn rule(page: &Page) -> Value {
    json!({
        "id": page.name,
        "shortDescription": { "text": page.summary() },
        "fullDescription": { "text": page.summary() },
        "help": { "text": page.markdown(), "markdown": page.markdown() },
        "properties": { "tags": [page.family()] },
    })
}

fn result(finding: &ShownFinding, report: &Report, pages: &[&Page]) -> Value {
    let details = report.details(finding).into_iter().map(|(name, text)| format!("{name}: {text}"));
    let lines: Vec<_> = std::iter::once(finding.message.clone()).chain(details).collect();
    let related = finding.related.iter().filter(|it| it.place.is_on_disk).zip(1..).map(|(it, id)| {
        json!({ "id": id, "physicalLocation": physical(&it.place), "message": message(&it.message) })
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "ruleIndex": pages.iter().position(|page| page.name == finding.rule).map_or(-1, |at| at as i64),
        "level": finding.severity,
        "message": message(&lines.join("\n")),
        "locations": [location(&anchor(finding, report))],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "helmloupe/v1": finding.fingerprint },
    });
    if let Some(fix) = finding.fix.as_ref().and_then(changes_of) {
        result["fixes"] = json!([fix]);
    }
    result
}

/// `None` unless every edit can be given exactly.
fn changes_of(fix: &ShownFix) -> Option<Value> {
    let replacement = |edit: &ShownEdit| {
        let text = edit.replacement.as_ref().filter(|_| edit.place.is_on_disk)?;
        Some(json!({ "deletedRegion": region(&edit.place), "insertedContent": { "text": text } }))
    };
    let in_file = |edits: &[ShownEdit]| {
        let replacements = edits.iter().map(replacement).collect::<Option<Vec<_>>>()?;
        Some(json!({ "artifactLocation": artifact(&edits[0].place), "replacements": replacements }))
    };
    let files = fix.edits.chunk_by(|a, b| a.place.file == b.place.file);
    let changes = files.map(in_file).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
    Some(json!({ "description": message(&fix.title), "artifactChanges": changes }))
}

/// What is no finding, and so must not become an alert: targets passed over, and changes.
fn notifications(report: &Report, look: Look) -> Vec<Value> {
    let note = |level, text: &str, place: &Place| json!({ "level": level, "message": message(text), "locations": [location(place)] });
    let mut all = Vec::new();
    for target in &report.targets {
        let level = if target.status == Status::Failed { "error" } else { "note" };
        let text = target.reason.as_ref().map(|reason| format!("not checked: {target}: {reason}"));
        all.extend(text.map(|text| note(level, &text, &top_of(target))));
    }
    for (target, comparison) in report.compared() {
        let changes = comparison.listed(look.verbose);
        all.extend(changes.map(|it| note("note", &it.description(), &cause(it, target))));
    }
    all
}

/// In a SARIF message, braces make placeholders and square brackets make links.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let text = if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text
    };
    json!({ "text": text })
}

fn location(place: &Place) -> Value {
    json!({ "physicalLocation": physical(place) })
}

fn physical(place: &Place) -> Value {
    json!({ "artifactLocation": artifact(place), "region": region(place) })
}

fn region(place: &Place) -> Value {
    json!({
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    })
}

fn artifact(place: &Place) -> Value {
    let mut uri = String::from(if place.file.starts_with('/') { "file://" } else { "" });
    for byte in place.file.bytes() {
        match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => uri.push(byte.into()),
            false => _ = write!(uri, "%{byte:02X}"),
        }
    }
    json!({ "uri": uri })
}
