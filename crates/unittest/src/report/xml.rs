//! helm-unittest's four report files, with its elements and attributes.

use std::time::Duration;

use jiff::civil::DateTime;

use super::human::details;
use crate::results::{Results, Status, SuiteResult, TestResult};
use crate::xml::Element;

const FRAMEWORK: &str = "helm-unittest";
const METHOD: &str = "Helm-Validation";

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum XmlFormat {
    JUnit,
    NUnit,
    #[default]
    XUnit,
    Sonar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseStatus {
    Passed,
    Skipped,
    Failed,
    Error,
}

struct Case {
    name: String,
    outcome: CaseStatus,
    details: String,
    duration: Duration,
}

/// What cannot be read counts as one test with an error, so that no report passes it over.
struct Group<'a> {
    name: &'a str,
    file: &'a str,
    cases: Vec<Case>,
}

impl Case {
    fn of(test: &TestResult, file: &str) -> Self {
        let outcome = match test.status {
            Status::Passed if test.reason.is_none() => CaseStatus::Passed,
            Status::Passed | Status::Skipped => CaseStatus::Skipped,
            Status::Failed if test.is_error() => CaseStatus::Error,
            Status::Failed => CaseStatus::Failed,
        };
        let details = test.reason.clone().unwrap_or_else(|| details(test, file));
        Self { name: test.name.clone(), outcome, details, duration: test.duration }
    }

    fn error(name: &str, error: &impl ToString) -> Self {
        Self {
            name: name.into(),
            outcome: CaseStatus::Error,
            details: error.to_string(),
            duration: Duration::ZERO,
        }
    }

    fn is_bad(&self) -> bool {
        matches!(self.outcome, CaseStatus::Failed | CaseStatus::Error)
    }

    /// The element that says why it did not pass, in JUnit and in Sonar.
    fn verdict(&self) -> Option<Element> {
        let (name, message) = match self.outcome {
            CaseStatus::Passed => return None,
            CaseStatus::Skipped => ("skipped", self.details.as_str()),
            CaseStatus::Failed => ("failure", "Failed"),
            CaseStatus::Error => ("error", "Error"),
        };
        Some(Element::new(name).with("message", message).text(&self.details))
    }
}

impl<'a> Group<'a> {
    fn of(suite: &'a SuiteResult) -> Self {
        let error = suite.error.iter().map(|error| Case::error(&suite.file, error));
        let cases = suite.tests.iter().map(|test| Case::of(test, &suite.file)).chain(error);
        Self { name: &suite.name, file: &suite.file, cases: cases.collect() }
    }

    fn count(&self, outcome: CaseStatus) -> usize {
        self.cases.iter().filter(|case| case.outcome == outcome).count()
    }

    fn class(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn time(&self) -> String {
        seconds(self.cases.iter().map(|case| case.duration).sum())
    }
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
}

impl XmlFormat {
    pub fn write(self, results: &Results) -> String {
        let broken = results.charts.iter().filter(|chart| !chart.errors.is_empty()).map(|chart| {
            let cases = chart.errors.iter().map(|error| Case::error(&chart.path, error)).collect();
            Group { name: &chart.name, file: &chart.path, cases }
        });
        let groups: Vec<_> = broken.chain(results.suites().map(Group::of)).collect();
        let now = jiff::ZonedDateTime::now().datetime();
        let root = match self {
            Self::JUnit => Element::new("testsuites")
                .children(groups.iter().enumerate().map(|(id, it)| junit(id, it, now))),
            Self::NUnit => nunit(&groups, now),
            Self::XUnit => {
                Element::new("assemblies").children(groups.iter().map(|it| xunit(it, now)))
            }
            Self::Sonar => {
                Element::new("testExecutions").with("version", 1).children(groups.iter().map(sonar))
            }
        };
        root.document()
    }
}

fn junit(id: usize, group: &Group<'_>, now: DateTime) -> Element {
    let case = |it: &Case| {
        let verdict = it
            .verdict()
            .map(|verdict| if it.is_bad() { verdict.with("type", "") } else { verdict.text("") });
        let element =
            Element::new("testcase").with("classname", group.class()).with("name", &it.name);
        element.with("time", seconds(it.duration)).children(verdict)
    };
    let property = Element::new("property")
        .with("name", "helmloupe.version")
        .with("value", env!("CARGO_PKG_VERSION"));
    Element::new("testsuite")
        .with("id", id)
        .with("tests", group.cases.len())
        .with("failures", group.count(CaseStatus::Failed))
        .with("errors", group.count(CaseStatus::Error))
        .with("package", "")
        .with("time", group.time())
        .with("name", group.name)
        .with("timestamp", now.strftime("%FT%T"))
        .with("hostname", "localhost")
        .child(Element::new("properties").child(property))
        .children(group.cases.iter().map(case))
}

fn sonar(group: &Group<'_>) -> Element {
    let case = |it: &Case| {
        let element = Element::new("testCase").with("name", &it.name);
        element.with("duration", it.duration.as_millis()).children(it.verdict())
    };
    Element::new("file").with("path", group.file).children(group.cases.iter().map(case))
}

fn failure(case: &Case) -> Option<Element> {
    let parts =
        [Element::new("message").text("Failed"), Element::new("stack-trace").text(&case.details)];
    case.is_bad().then(|| Element::new("failure").children(parts))
}

fn nunit(groups: &[Group<'_>], now: DateTime) -> Element {
    let judged = |element: Element, cases: &[Case], time: String| {
        let is_skipped = cases.iter().all(|it| it.outcome == CaseStatus::Skipped);
        let has_failed = cases.iter().any(Case::is_bad);
        let result = if is_skipped {
            "Skipped"
        } else if has_failed {
            "Failed"
        } else {
            "Success"
        };
        let element = element.with("success", result == "Success").with("time", time);
        element.with("executed", !is_skipped).with("asserts", 0).with("result", result)
    };
    let suite = |group: &Group<'_>| {
        let case = |it: &Case| {
            let message = Element::new("message").text(&it.details);
            let reason =
                (it.outcome == CaseStatus::Skipped).then(|| Element::new("reason").child(message));
            let element = Element::new("test-case").with("name", &it.name);
            let element = element.with("description", format!("{}.{}", group.class(), it.name));
            judged(element, std::slice::from_ref(it), seconds(it.duration))
                .children(failure(it).or(reason))
        };
        let element =
            Element::new("test-suite").with("type", "TestFixture").with("name", group.name);
        let results = Element::new("results").children(group.cases.iter().map(case));
        judged(element.with("description", group.file), &group.cases, group.time()).child(results)
    };
    let count = |outcome| groups.iter().map(|group| group.count(outcome)).sum::<usize>();
    let unknown = ["clr-version", "os-version", "cwd", "machine-name", "user", "user-domain"];
    let environment =
        Element::new("environment").with("nunit-version", "2.5.8.0").with("platform", platform());
    let root = Element::new("test-results")
        .with("name", FRAMEWORK)
        .with("total", groups.iter().map(|group| group.cases.len()).sum::<usize>())
        .with("errors", count(CaseStatus::Error))
        .with("failures", count(CaseStatus::Failed))
        .with("skipped", count(CaseStatus::Skipped));
    (["inconclusive", "not-run", "ignored", "invalid"]
        .into_iter()
        .fold(root, |root, name| root.with(name, 0)))
    .with("date", now.date())
    .with("time", now.strftime("%T"))
    .child(unknown.into_iter().fold(environment, |element, name| element.with(name, "unknown")))
    .child(
        Element::new("culture-info").with("current-culture", "en").with("current-uiculture", "en"),
    )
    .children(groups.iter().map(suite))
}

fn xunit(group: &Group<'_>, now: DateTime) -> Element {
    let case = |it: &Case| {
        let (result, kind) = match it.outcome {
            CaseStatus::Passed => ("Pass", ""),
            CaseStatus::Skipped => ("Skip", ""),
            CaseStatus::Failed => ("Fail", ""),
            CaseStatus::Error => ("Fail", "-Error"),
        };
        Element::new("test")
            .with("name", &it.name)
            .with("type", group.class())
            .with("method", METHOD)
            .with("time", seconds(it.duration))
            .with("result", result)
            .children(failure(it).map(|it| it.with("exception-type", format!("{METHOD}{kind}"))))
            .children(
                (it.outcome == CaseStatus::Skipped)
                    .then(|| Element::new("reason").text(&it.details)),
            )
    };
    let counted = |element: Element| {
        let element = element.with("time", group.time()).with("total", group.cases.len());
        let counts = [
            ("passed", CaseStatus::Passed),
            ("failed", CaseStatus::Failed),
            ("skipped", CaseStatus::Skipped),
        ];
        counts
            .into_iter()
            .fold(element, |element, (name, outcome)| element.with(name, group.count(outcome)))
    };
    let assembly = Element::new("assembly")
        .with("name", group.file)
        .with("config-file", group.file)
        .with("test-framework", FRAMEWORK)
        .with("run-date", now.date())
        .with("run-time", now.strftime("%T"));
    counted(assembly)
        .with("errors", group.count(CaseStatus::Error))
        .child(Element::new("environment").text(platform()))
        .child(
            counted(Element::new("collection").with("name", group.name))
                .children(group.cases.iter().map(case)),
        )
}

fn platform() -> String {
    format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}
