//! Which tests are found, and which of them pass.

use std::fs;
use std::process::Command;

use serde::Deserialize;
use serde_yaml::Value;

use super::{chart, each, report, shop, test};
use crate::program::{project, run_in};

fn suites(path: &std::path::Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    serde_yaml::Deserializer::from_str(&text).map(|it| Value::deserialize(it).unwrap()).collect()
}

#[test]
fn every_kind_of_test_passes_without_a_warning() {
    let done = test(&shop(), &["--strict", "--chart-tests-path", "suites-chart"]);
    assert_eq!(done.status, 0, "{}", done.stdout);
    assert!(done.stdout.contains("\n9 suites: 31 tests passed, 1 skipped ("), "{}", done.stdout);
}

#[test]
fn each_assertion_fails_once_it_is_negated() {
    let (sandbox, mut negated, mut count) = (shop(), String::new(), 0);
    for mut suite in suites(&sandbox.path("tests/assertions_test.yaml")) {
        for test in suite["tests"].as_sequence_mut().unwrap() {
            for assertion in test["asserts"].as_sequence_mut().unwrap() {
                assertion["not"] = (assertion["not"] != true).into();
                count += 1;
            }
        }
        negated += &format!("---\n{}", serde_yaml::to_string(&suite).unwrap());
    }
    sandbox.write("negated.yaml", negated);
    let report = report(&sandbox, &["-f", "negated.yaml"]);
    let failed = |test: &serde_json::Value| {
        let mut all = test["failures"].as_array().unwrap().clone();
        all.dedup_by_key(|failure| failure["assertion"]["index"].as_u64().unwrap());
        all.len()
    };
    assert_eq!(
        report["tests"].as_array().unwrap().iter().map(failed).sum::<usize>(),
        count,
        "{report:#}"
    );
}

#[test]
#[ignore = "needs Helm 3, as HELM3"]
fn the_expected_errors_are_helms() {
    let sandbox = shop();
    for test in suites(&sandbox.path("tests/errors_test.yaml"))[0]["tests"].as_sequence().unwrap() {
        sandbox.write("given.yaml", serde_yaml::to_string(&test["set"]).unwrap());
        let mut helm = Command::new(std::env::var("HELM3").unwrap());
        let done =
            helm.args(["template", ".", "-f", "given.yaml"]).current_dir(sandbox.path("")).output();
        let said = String::from_utf8(done.unwrap().stderr).unwrap();
        let expected = test["asserts"][0]["failedTemplate"]["errorMessage"].as_str().unwrap();
        assert!(said.contains(&format!("{expected}\n")), "{said}");
    }
}

#[test]
fn the_example_charts_pass_their_suites() {
    let done = run_in(&project(""), &["test", "charts-under-test"], b"");
    assert!(done.status == 0 && done.stdout.contains("\n5 suites: 8 tests passed ("), "{done:?}");
}

#[test]
fn flags_choose_the_suites_and_their_values() {
    let sandbox = shop();
    let names =
        |arguments: &[&str]| each(&report(&sandbox, arguments)["tests"], "suite").join(", ");
    assert_eq!(names(&["-f", "**/cache*.yaml", "-f", "tests/cache*", "-s=false"]), "a subchart");
    assert_eq!(names(&["-f", "tests/cache*"]), "a subchart");
    assert_eq!(names(&["-f", "tests/cache*", "--with-subchart=false"]), "");
    sandbox.write("off.yaml", "cache: {enabled: false}");
    assert_eq!(names(&["-f", "tests/cache*", "-v", "off.yaml"]), "");
    assert_eq!(names(&["-f", "failing/*", "--failfast"]), "failures");

    let sandbox = chart("a: {{ .Values.a }}", "tests: [{asserts: [equal: {path: a, value: 2}]}]");
    sandbox.write("two.yaml", "a: 2");
    sandbox.write("values.schema.json", r#"{"required": ["b"]}"#);
    assert_eq!(test(&sandbox, &["-v", "tw*.yaml"]).status, 1);
    assert_eq!(test(&sandbox, &["-v", "tw*.yaml", "--skip-schema-validation", "-d"]).status, 0);
    assert_eq!(fs::read_to_string(sandbox.path(".debug/demo/templates/all.yaml")).unwrap(), "a: 2");
}

#[test]
fn a_run_that_tests_nothing_fails() {
    let sandbox = chart("a: 1", "");
    for (arguments, status) in [
        (&["-f", "absent/*"][..], 1),
        (&["-f", "absent/*", "--allow-no-tests"], 0),
        (&["absent", "--allow-no-tests"], 1),
        (&["-v", "absent.yaml", "--allow-no-tests"], 1),
    ] {
        assert_eq!(test(&sandbox, arguments).status, status, "{arguments:?}");
    }
}

#[test]
fn a_suite_that_cannot_be_read_says_where_and_why() {
    for (suite, expected) in [
        ("suite: a", "1:1: the suite has no `tests`"),
        ("tests:\n- it: a", "2:3: the test has no `asserts`"),
        (
            "tests:\n- asserts:\n  - equl: {}",
            "3:5: there is no assertion `equl`; did you mean `equal`?",
        ),
        (
            "tests:\n- asserts:\n  - {equal: {}, exists: {}}",
            "3:5: `exists` and `equal` must be two items",
        ),
        ("tests:\n- asserts:\n  - matchRegex: {pattern: 1}", "3:27: `pattern` must be a string"),
        ("tests:\n- asserts:\n  - hasFinding: {rule: escap}", "3:24: "),
        ("templates: a.yaml\ntests: []", "1:12: `templates` must be a list"),
        ("# first\n---\na: 1\na: 2", "4:1: yaml: unmarshal errors:\n        line 4: mapping key"),
    ] {
        let done = test(&chart("a: 1", suite), &[]);
        let is_said = done.stdout.contains(&format!("error: tests/all_test.yaml:{expected}"));
        assert!(done.status == 1 && is_said, "{suite}: {}", done.stdout);
    }
}

#[test]
fn a_suite_may_be_saved_as_windows_does() {
    let suite = "\u{feff}---\r\ntests:\r\n- asserts:\r\n  - equal:\r\n      path: a\r\n      value: |\r\n        x\r\n";
    assert_eq!(test(&chart("a: \"x\\n\"", suite), &[]).status, 0);
}

#[test]
fn what_cannot_fail_or_is_not_read_is_a_warning() {
    let suite = "
template: all.yaml
shared: &shared {path: spec.size}
tests:
- asserts:
  - notExists: {path: spec.sise}
  - notExists: {path: spec.shape}
  - isNotEmpty: {path: spec.shape}
  - notMatchRegexRaw: {pattern: size}
  - matchRegex: {path: kind, pattern: 'Pod|'}
  - isSubset: {path: spec, contents: {size: 2}, content: {}}
  - notGreaterOrEqual: {<<: *shared, value: 0}
";
    let sandbox = chart("kind: A\nspec: {size: 1 {{ if .Values.on }}, shape: 2{{ end }} }", suite);
    let report = report(&sandbox, &[]);
    let line = |it: &serde_json::Value| it["place"]["line"].as_u64().unwrap();
    let lines = Vec::from_iter(report["warnings"].as_array().unwrap().iter().map(line));
    assert_eq!(lines, [11, 2, 6, 8, 9, 10, 11, 12], "{report:#}");
    assert_eq!([&[][..], &["--strict"]].map(|it| test(&sandbox, it).status), [0, 1]);
}

#[test]
fn a_suite_reads_nothing_outside_its_repository() {
    let sandbox = chart("", "");
    sandbox.write("outside.yaml", "a: 2");
    sandbox.write("repository/.git/HEAD", "");
    sandbox.write("repository/Chart.yaml", "apiVersion: v2\nname: demo\nversion: 1.0.0\n");
    sandbox.write("repository/templates/all.yaml", "a: {{ .Values.a }}");
    let suite = "values: [../../outside.yaml]\ntests: [{asserts: [equal: {path: a, value: 2}]}]";
    sandbox.write("repository/tests/all_test.yaml", suite);
    assert_eq!(test(&sandbox, &["repository"]).status, 1);
    assert_eq!(test(&sandbox, &["repository", "--allow-outside-links"]).status, 0);
}

#[test]
fn a_schema_may_refer_to_files() {
    let suite = r#"
tests:
- {set: {port: 1}, asserts: [notFailedTemplate: {}]}
- {set: {port: a}, asserts: [failedTemplate: {errorPattern: "at '/port': got string, want integer"}]}
"#;
    let sandbox = chart("a: 1", suite);
    sandbox.write("values.schema.json", r#"{"$ref": "file://shared/all.json"}"#);
    sandbox.write("shared/all.json", r#"{"properties": {"port": {"$ref": "types.json#/port"}}}"#);
    sandbox.write(
        "shared/types.json",
        r#"{"port": {"type": "integer"}, "loop": {"$ref": "all.json"}}"#,
    );
    let done = test(&sandbox, &[]);
    assert!(done.stdout.contains("2 tests passed, 1 warning"), "{done:?}");
    sandbox.write("values.schema.json", r#"{"$ref": "file://../outside.json"}"#);
    let done = test(&sandbox, &[]);
    assert!(done.status == 1 && done.stdout.contains("--allow-outside-links"), "{done:?}");
}

#[test]
#[cfg(unix)]
fn a_post_renderer_runs_only_if_it_is_allowed() {
    let suite = "
tests:
- postRenderer: {cmd: sed, args: [s/old/new/]}
  template: all.yaml
  asserts: [equal: {path: a, value: new}]
- postRenderer: {cmd: sed, args: ['/^#/d']}
  asserts: [equal: {path: a, value: old}]
- postRenderer: {cmd: 'false'}
  asserts: [notExists: {path: a.a}]
";
    let sandbox = chart("a: old", suite);
    assert_eq!(each(&report(&sandbox, &[])["tests"], "status"), ["failed"; 3]);
    let allowed = report(&sandbox, &["--allow-post-renderer"]);
    assert_eq!(each(&allowed["tests"], "status"), ["passed", "passed", "failed"]);
}
