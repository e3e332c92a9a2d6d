//! What a run found. Every string in it is masked, and cannot steer a terminal.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use crate::coverage::Tally;
use crate::suite::Test;
use helmloupe_report::{DiffLine, Mask, Place};
use helmloupe_text::typed_name;

#[derive(Default)]
pub struct Results {
    pub charts: Vec<ChartResult>,
    pub duration: Duration,
    /// The files and folders that the results depend on.
    pub watched: Vec<PathBuf>,
}

#[derive(Default)]
pub struct ChartResult {
    pub name: String,
    pub path: String,
    pub suites: Vec<SuiteResult>,
    pub errors: Vec<Note>,
    pub warnings: Vec<Note>,
    pub snapshots: SnapshotCounts,
    pub coverage: Option<Tally>,
}

pub struct SuiteResult {
    pub name: String,
    pub file: String,
    pub tests: Vec<TestResult>,
    /// Why the file could not be read or written.
    pub error: Option<Note>,
}

#[derive(Clone, Serialize)]
pub struct TestResult {
    pub name: String,
    pub line: usize,
    pub status: Status,
    /// Why it, or each of its assertions, was skipped.
    pub reason: Option<String>,
    pub failures: Vec<Failure>,
    #[serde(skip)]
    pub duration: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Note {
    pub message: String,
    pub place: Option<Place>,
}

#[derive(Clone, Default, Serialize)]
pub struct Failure {
    /// `None` if the test failed before any assertion.
    pub assertion: Option<FailedAssertion>,
    pub message: String,
    /// The pattern, the bound or the error that the assertion gives.
    pub wanted: Option<String>,
    pub template: Option<String>,
    pub document: Option<usize>,
    /// From what was expected to what was rendered.
    pub diff: Vec<DiffLine>,
    pub rendered: Vec<String>,
    pub written_at: Option<Source>,
    /// The values in what was rendered, each where it is set.
    pub values: Vec<Source>,
}

#[derive(Clone, Serialize)]
pub struct FailedAssertion {
    pub index: usize,
    pub name: &'static str,
    pub line: usize,
}

/// A line of a template, or the path of a value.
#[derive(Clone, Serialize)]
pub struct Source {
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct SnapshotCounts {
    pub written: usize,
    pub removed: usize,
    /// Stored for no test, and kept.
    pub obsolete: usize,
}

impl SnapshotCounts {
    pub fn add(&mut self, more: Self) {
        self.written += more.written;
        self.removed += more.removed;
        self.obsolete += more.obsolete;
    }
}

pub(crate) fn one_line(name: &str) -> String {
    Mask::of(None, false).name(name)
}

impl Results {
    pub fn suites(&self) -> impl Iterator<Item = &SuiteResult> {
        self.charts.iter().flat_map(|chart| &chart.suites)
    }

    pub fn count(&self, status: Status) -> usize {
        self.suites().map(|suite| suite.count(status)).sum()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Note> {
        let of_suites = self.suites().flat_map(|suite| &suite.error);
        self.charts.iter().flat_map(|chart| &chart.errors).chain(of_suites)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Note> {
        self.charts.iter().flat_map(|chart| &chart.warnings)
    }

    pub fn snapshots(&self) -> SnapshotCounts {
        let mut all = SnapshotCounts::default();
        self.charts.iter().for_each(|chart| all.add(chart.snapshots));
        all
    }

    pub fn passed(&self) -> bool {
        self.count(Status::Failed) == 0 && self.errors().next().is_none()
    }
}

impl ChartResult {
    pub(crate) fn at(path: &Path) -> Self {
        Self { path: one_line(&path.to_string_lossy()), ..Self::default() }
    }

    pub(crate) fn broken(path: &Path, error: Note) -> Self {
        Self { errors: vec![error], ..Self::at(path) }
    }
}

impl SuiteResult {
    pub(crate) fn new(name: &str, file: &Path) -> Self {
        Self {
            name: one_line(name),
            file: one_line(&typed_name(file)),
            tests: Vec::new(),
            error: None,
        }
    }

    pub(crate) fn broken(file: &Path, error: Note) -> Self {
        Self { error: Some(error), ..Self::new("", file) }
    }

    pub fn count(&self, status: Status) -> usize {
        self.tests.iter().filter(|test| test.status == status).count()
    }

    pub fn status(&self) -> Status {
        match self.count(Status::Passed) {
            _ if self.error.is_some() || self.count(Status::Failed) > 0 => Status::Failed,
            0 => Status::Skipped,
            _ => Status::Passed,
        }
    }

    pub fn duration(&self) -> Duration {
        self.tests.iter().map(|test| test.duration).sum()
    }
}

impl TestResult {
    pub(crate) fn new(
        test: &Test,
        status: Status,
        reason: Option<String>,
        failures: Vec<Failure>,
        duration: Duration,
    ) -> Self {
        let line = test.span.as_ref().map_or(1, |span| span.start().line);
        Self {
            name: one_line(&test.name),
            line,
            status,
            reason: reason.as_deref().map(one_line),
            failures,
            duration,
        }
    }

    /// Whether it failed for another reason than an assertion, such as a chart that does not render.
    pub fn is_error(&self) -> bool {
        self.failures.iter().any(|failure| failure.assertion.is_none())
    }
}
