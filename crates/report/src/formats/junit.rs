//! JUnit XML: a suite for each target, and a test case for each of its findings.

use super::annotation::{anchor, full_text};
use super::look::Look;
use crate::escape::markup;
use crate::{Report, ShownFinding, Status, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct Case {
    verdict: Verdict,
    xml: String,
}

pub fn render(report: &Report, look: Look) -> String {
    let mut suites: Vec<_> = report.targets.iter().map(|it| (it.to_string(), Vec::new())).collect();
    let mut loose = Vec::new();
    for finding in report.findings.iter().filter(|it| look.lists(it.severity)) {
        if finding.targets.is_empty() {
            loose.push(of_finding("configuration", finding, report, look));
        }
        for at in &finding.targets {
            let (suite, cases) = &mut suites[*at];
            cases.push(of_finding(suite, finding, report, look));
        }
    }
    for (target, (suite, cases)) in report.targets.iter().zip(&mut suites) {
        if cases.is_empty() || target.comparison.is_some() || target.reason.is_some() {
            cases.push(of_target(suite, target, look));
        }
    }
    suites.extend((!loose.is_empty()).then(|| ("configuration".to_owned(), loose)));

    let totals = counts(suites.iter().flat_map(|(_, cases)| cases));
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"helmloupe\" {totals}>\n"
    );
    for (name, cases) in &suites {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", markup(name), counts(cases.iter()));
        xml.extend(cases.iter().map(|case| case.xml.as_str()));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let count = |verdict| cases.clone().filter(|case| case.verdict == verdict).count();
    let [failures, errors, skipped] =
        [Verdict::Failure, Verdict::Error, Verdict::Skipped].map(count);
    let tests = cases.count();
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}""#)
}

/// A finding below `--fail-on` is a test that passes and prints it.
fn of_finding(suite: &str, finding: &ShownFinding, report: &Report, look: Look) -> Case {
    let place = anchor(finding, report);
    let at = finding.place.as_ref().unwrap_or(&place);
    let text = markup(&format!("{at}: {}", full_text(finding, report)));
    let (verdict, body) = if look.fail_on.is_reached_by(finding.severity) {
        let (severity, message) = (finding.severity, markup(&finding.message));
        (
            Verdict::Failure,
            format!(r#"<failure type="{severity}" message="{message}">{text}</failure>"#),
        )
    } else {
        (Verdict::Passed, format!("<system-out>{text}</system-out>"))
    };
    let value = finding.value.as_ref().map(|value| format!(" of {value}")).unwrap_or_default();
    let name = format!("{}{value} at {at}", finding.rule);
    let file = format!(r#" file="{}" line="{}""#, markup(&place.file), place.line);
    case(suite, &name, &file, verdict, &body)
}

fn of_target(suite: &str, target: &Target, look: Look) -> Case {
    let reason = markup(target.reason.as_deref().unwrap_or_default());
    let (verdict, body) = match (target.status, &target.comparison) {
        (Status::Failed, _) => (Verdict::Error, format!(r#"<error message="{reason}"/>"#)),
        (Status::NotChecked, _) => (Verdict::Skipped, format!(r#"<skipped message="{reason}"/>"#)),
        (Status::Checked, None) => (Verdict::Passed, String::new()),
        (Status::Checked, Some(comparison)) => {
            let changes = comparison.listed(look.verbose).map(|it| it.description());
            let lines: Vec<_> =
                changes.chain(comparison.restarts.iter().map(|it| it.description())).collect();
            (Verdict::Passed, format!("<system-out>{}</system-out>", markup(&lines.join("\n"))))
        }
    };
    case(suite, if target.comparison.is_some() { "changes" } else { "check" }, "", verdict, &body)
}

fn case(suite: &str, name: &str, attributes: &str, verdict: Verdict, body: &str) -> Case {
    let (suite, name) = (markup(suite), markup(name));
    let xml = format!(
        "    <testcase classname=\"{suite}\" name=\"{name}\"{attributes}>{body}</testcase>\n"
    );
    Case { verdict, xml }
}
