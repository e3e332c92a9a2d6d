//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use super::annotation::{anchor, cause, full_text, top_of};
use super::look::Look;
use crate::escape::without_commands;
use crate::summary::headline;
use crate::{Place, Report, Status};
use helmloupe_lint::finding::Severity;

pub fn render(report: &Report, look: Look) -> String {
    let mut lines = Vec::new();
    for finding in report.findings.iter().filter(|it| look.lists(it.severity)) {
        let (place, text) = (anchor(finding, report), full_text(finding, report));
        lines.push(command(finding.severity, &place, finding.rule, &text));
    }
    for (target, comparison) in report.compared() {
        for change in comparison.listed(look.verbose) {
            lines.push(command(
                Severity::Note,
                &cause(change, target),
                "change",
                &change.description(),
            ));
        }
        for restart in &comparison.restarts {
            lines.push(command(Severity::Note, &top_of(target), "restart", &restart.description()));
        }
    }
    for target in &report.targets {
        let severity =
            if target.status == Status::Failed { Severity::Error } else { Severity::Note };
        let text = target.reason.as_ref().map(|reason| format!("{target}: {reason}"));
        lines.extend(text.map(|text| command(severity, &top_of(target), "not checked", &text)));
    }
    lines.push(headline(report));
    lines.join("\n") + "\n"
}

fn command(severity: Severity, place: &Place, title: &str, text: &str) -> String {
    let name = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let Place { file, line, column, end_line, end_column, .. } = place;
    // GitHub refuses columns on an annotation of several lines.
    let columns = match line == end_line {
        true => format!(",col={column},endColumn={end_column}"),
        false => String::new(),
    };
    let (file, title) = (property(file), property(title));
    format!(
        "::{name} file={file},line={line},endLine={end_line}{columns},title={title}::{}",
        data(text)
    )
}

fn data(text: &str) -> String {
    without_commands(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
