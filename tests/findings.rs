//! What `--check` finds in the tiny charts of `tests/data/findings`.
//!
//! Each table of a file is one [chart](tiny_chart) and one test, called `FILE::TABLE`. `finds` lists
//! every error and warning as `SEVERITY RULE VALUE`, and may list notes. `says` must be somewhere in
//! the report.

#[path = "it/program.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod program;
#[path = "it/tiny_chart.rs"]
mod tiny_chart;

use std::fs;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::program::project;
use crate::tiny_chart::{chart_of, check_keys, list, text};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for file in fs::read_dir(project("tests/data/findings")).unwrap() {
        let path = file.unwrap().path();
        let tables = fs::read_to_string(&path).unwrap().parse::<DocumentMut>();
        let tables = tables.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        for (name, case) in tables.iter() {
            let (name, case) =
                (format!("{}::{name}", path.file_stem().unwrap().display()), case.clone());
            trials.push(Trial::test(name, move || check(&case)));
        }
    }
    assert!(!trials.is_empty());
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(case: &Item) -> Result<(), Failed> {
    check_keys(case, &["finds", "says"]);
    let sandbox = chart_of(case);
    let flags = ["--check", "c", "-f", "prod.yaml", "--format", "json"];
    let outcome = sandbox.run(&[&flags[..], &list(case, "flags")].concat());
    let Ok(report) = serde_json::from_str::<Value>(&outcome.stdout) else {
        return Err(format!("{outcome:?}").into());
    };
    let findings = report["findings"].as_array().unwrap();
    let line = |finding: &Value| {
        let words = ["severity", "rule", "value"].map(|field| finding[field].as_str());
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let mut expected = list(case, "finds");
    let mut found: Vec<_> = findings.iter().map(line).collect();
    found.retain(|line| !line.starts_with("note") || expected.contains(&line.as_str()));
    found.sort();
    expected.sort_unstable();
    let describe =
        |it: &Value| format!("\n  found {}: {} ({})", line(it), it["message"], it["help"]);
    if found == expected && outcome.stdout.contains(text(case, "says")) {
        return Ok(());
    }
    let described: String = findings.iter().map(describe).collect();
    Err(format!("expected {expected:?} {}{described}", text(case, "says")).into())
}
