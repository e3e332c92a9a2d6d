//! The results, in each output format.

mod human;
mod xml;

pub use human::human;
pub use xml::XmlFormat;

use serde::Serialize;

use crate::coverage::Coverage;
use crate::results::{Results, SuiteResult, TestResult};

pub fn json(results: &Results, coverage: Option<&Coverage>) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Test<'a> {
        suite: &'a str,
        file: &'a str,
        #[serde(flatten)]
        result: &'a TestResult,
    }
    fn tests(suite: &SuiteResult) -> impl Iterator<Item = Test<'_>> {
        suite.tests.iter().map(|result| Test { suite: &suite.name, file: &suite.file, result })
    }
    helmloupe_report::json(&serde_json::json!({
        "version": 1,
        "tests": Vec::from_iter(results.suites().flat_map(tests)),
        "errors": Vec::from_iter(results.errors()),
        "warnings": Vec::from_iter(results.warnings()),
        "snapshots": results.snapshots(),
        "coverage": coverage,
    }))
}
