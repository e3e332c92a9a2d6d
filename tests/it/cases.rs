//! The charts in `tests/data/cases`: each a fault from a public bug report, and its repair.
//!
//! They are model-labelled. `case.json` names the report, the family (`kind`), the value and the
//! lines at fault, and the real parser that confirmed it. It has `family` where the rule's is not
//! the report's kind, and `findings` where the fault is in several keys.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::program::{project, run_in};

fn loud_findings(case: &Path, chart: &str, values: &str) -> Vec<Value> {
    let flags = ["--check", chart, "-f", values, "--release", "demo", "--format", "json"];
    let outcome = run_in(case, &flags, b"");
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let mut findings = report["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["severity"] != "note");
    assert_eq!(outcome.status, i32::from(!findings.is_empty()), "{}", case.display());
    findings
}

fn shortfall(case: &Path) -> Option<String> {
    let facts: Value = serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
    let is_the_place = |place: &Value| {
        place["file"] == facts["file"]
            && facts["lines"].as_array().unwrap().contains(&place["line"])
    };
    let is_the_fault = |finding: &Value| {
        let value = finding["value"].as_str().unwrap_or_default().replace('\\', "");
        (is_the_place(finding) || finding["related"].as_array().unwrap().iter().any(is_the_place))
            && finding["rule"].as_str().unwrap().split('/').next()
                == facts["family"].as_str().or(facts["kind"].as_str())
            && value.starts_with(facts["value"].as_str().unwrap_or_default())
    };
    let or = |repaired, broken| if case.join(repaired).exists() { repaired } else { broken };
    let before = loud_findings(case, "broken", "values.yaml");
    let after = loud_findings(case, or("fixed", "broken"), or("fixed-values.yaml", "values.yaml"));
    let count = facts["findings"].as_u64().unwrap_or(1);
    let holds = before.len() as u64 == count && before.iter().all(is_the_fault) && after.is_empty();
    (!holds).then(|| {
        let [before, after] = [before, after].map(|all| {
            all.iter().map(|it| format!("{} {}", it["rule"], it["message"])).collect::<Vec<_>>()
        });
        format!("{}\nbroken: {before:?}\nrepaired: {after:?}", case.display())
    })
}

#[test]
fn each_fault_gives_one_finding_of_its_family_at_its_place_and_its_repair_none() {
    let cases: Vec<_> = fs::read_dir(project("tests/data/cases")).unwrap().flatten().collect();
    assert!(!cases.is_empty());
    let shortfalls: Vec<_> = cases.par_iter().filter_map(|case| shortfall(&case.path())).collect();
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n\n"));
}
