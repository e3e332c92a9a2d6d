//! The report for a terminal or a CI log.

use std::fmt::{self, Write};

use crate::results::{Failure, Note, Results, Status, SuiteResult, TestResult};
use helmloupe_report::{counted, without_commands};

const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const BOLD: u8 = 1;

#[derive(Default)]
struct Page {
    text: String,
    has_colour: bool,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.message)
    }
}

pub fn human(results: &Results, has_colour: bool) -> String {
    let mut page = Page { has_colour, ..Page::default() };
    for chart in &results.charts {
        let heading = page.painted(BOLD, &chart.name);
        page.line(0, format!("{heading} {}", chart.path).trim());
        chart.errors.iter().for_each(|it| page.labelled(2, RED, "error:", it));
        chart.suites.iter().for_each(|suite| page.suite(suite));
        chart.warnings.iter().for_each(|it| page.labelled(2, YELLOW, "warning:", it));
        page.line(0, "");
    }
    page.summary(results);
    without_commands(&page.text)
}

/// Why a test failed, without colour.
pub(super) fn details(test: &TestResult, file: &str) -> String {
    let mut page = Page::default();
    test.failures.iter().for_each(|failure| page.failure(0, failure, file));
    page.text
}

impl Page {
    fn painted(&self, colour: u8, text: &str) -> String {
        if self.has_colour { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.into() }
    }

    /// Further lines of the text are indented a little more.
    fn line(&mut self, indent: usize, text: &str) {
        for (at, line) in text.split('\n').enumerate() {
            let width = if line.is_empty() { 0 } else { indent + 2 * at.min(1) };
            let _ = writeln!(self.text, "{:width$}{line}", "");
        }
    }

    fn labelled(&mut self, indent: usize, colour: u8, label: &str, text: impl fmt::Display) {
        self.line(indent, format!("{} {text}", self.painted(colour, label)).trim_end());
    }

    fn suite(&mut self, suite: &SuiteResult) {
        let (colour, label) = match suite.status() {
            Status::Passed => (GREEN, "PASS"),
            Status::Failed => (RED, "FAIL"),
            Status::Skipped => (YELLOW, "SKIP"),
        };
        self.labelled(2, colour, label, format_args!("{}  {}", suite.file, suite.name));
        suite.error.iter().for_each(|error| self.labelled(4, RED, "error:", error));
        for test in &suite.tests {
            if let (Status::Skipped, Some(reason)) = (test.status, &test.reason) {
                self.labelled(4, YELLOW, "skipped:", format_args!("{} ({reason})", test.name));
            } else if test.status == Status::Failed {
                self.labelled(
                    4,
                    RED,
                    "failed:",
                    format_args!("{} ({}:{})", test.name, suite.file, test.line),
                );
                test.failures.iter().for_each(|failure| self.failure(6, failure, &suite.file));
            }
        }
    }

    fn failure(&mut self, indent: usize, failure: &Failure, file: &str) {
        let label =
            failure.assertion.as_ref().map(|it| format!("asserts[{}] {}:", it.index, it.name));
        self.labelled(indent, BOLD, label.as_deref().unwrap_or("error:"), &failure.message);
        let indent = indent + 2;
        for line in &failure.diff {
            let text = line.to_string();
            match line.sign {
                ' ' => self.line(indent, text.trim_end()),
                sign => {
                    self.line(indent, &self.painted(if sign == '-' { RED } else { GREEN }, &text))
                }
            }
        }
        failure.rendered.iter().for_each(|line| self.line(indent, format!("| {line}").trim_end()));
        let document = failure.document.map(|at| format!(", document {at}")).unwrap_or_default();
        let values =
            failure.values.iter().map(|it| ("value", format!("{}, set at {}", it.text, it.place)));
        let facts = [
            ("given", failure.wanted.clone()),
            ("asserted at", failure.assertion.as_ref().map(|it| format!("{file}:{}", it.line))),
            ("in", failure.template.as_ref().map(|name| format!("{name}{document}"))),
            (
                "written at",
                failure.written_at.as_ref().map(|it| format!("{}: {}", it.place, it.text)),
            ),
        ];
        for (name, fact) in
            facts.into_iter().filter_map(|(name, it)| Some((name, it?))).chain(values)
        {
            self.line(indent, &format!("= {name}: {fact}"));
        }
        self.line(0, "");
    }

    fn summary(&mut self, results: &Results) {
        let snapshots = results.snapshots();
        let nonzero = |count: usize, words: String| (count > 0).then_some(words);
        let [failed, skipped] = [Status::Failed, Status::Skipped].map(|it| results.count(it));
        let (errors, warnings) = (results.errors().count(), results.warnings().count());
        let of_snapshots =
            |count, what| nonzero(count, format!("{} {what}", counted(count, "snapshot")));
        let parts = [
            Some(format!("{} passed", counted(results.count(Status::Passed), "test"))),
            nonzero(failed, self.painted(RED, &format!("{failed} failed"))),
            nonzero(skipped, format!("{skipped} skipped")),
            nonzero(errors, self.painted(RED, &counted(errors, "error"))),
            nonzero(warnings, counted(warnings, "warning")),
            of_snapshots(snapshots.written, "written"),
            of_snapshots(snapshots.removed, "removed"),
            of_snapshots(snapshots.obsolete, "obsolete (-u removes them)"),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        let suites = counted(results.suites().count(), "suite");
        self.line(0, &format!("{suites}: {parts} ({:.2} s)", results.duration.as_secs_f64()));
    }
}
