//! `helmloupe test`, on the chart in `tests/data/unittest` and on small ones.

mod coverage;
mod reports;
mod slips;
mod snapshots;
mod verdicts;

use serde_json::Value;

use crate::program::{Outcome, Sandbox, command_in, outcome, project};

/// A chart in the working folder with one template and one suite.
fn chart(template: &str, suite: &str) -> Sandbox {
    Sandbox::with(&[
        ("Chart.yaml", "apiVersion: v2\nname: demo\nversion: 1.0.0\n"),
        ("templates/all.yaml", template),
        ("tests/all_test.yaml", suite),
    ])
}

/// A copy of the chart that has a test of every kind.
fn shop() -> Sandbox {
    Sandbox::copy_of(&project("tests/data/unittest/shop"))
}

fn test(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    outcome(command_in(&sandbox.path("")).env_remove("CI").arg("test").args(arguments))
}

fn report(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let done = test(sandbox, &[arguments, &["--format", "json"]].concat());
    serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{done:?}"))
}

/// One field of each item of a list in the JSON report.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
