//! `--coverage`, for tests and for a check.

use std::fs;

use super::{chart, test};
use crate::program::Sandbox;

const TEMPLATE: &str = r#"{{- define "unused" }}
never
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
{{- if .Values.tls.enabled }}
data: {tls: "on"}
{{- else if .Values.isWrong }}
{{- fail "wrong" }}
after: the failure
{{- end }}
{{- range .Values.items }}
# {{ . }}
{{- end }}
"#;

fn covered() -> Sandbox {
    let suite = "
tests:
- {set: {tls.enabled: true}, asserts: [exists: {path: data}]}
- {set: {isWrong: true}, asserts: [failedTemplate: {}]}
";
    let sandbox = chart(TEMPLATE, suite);
    sandbox.write(
        "values.yaml",
        "tls: {enabled: false, port: 1}\nisWrong: false\nitems: []\nmore: {a: 1}\n",
    );
    sandbox
}

#[test]
fn the_table_names_what_was_not_run_and_not_set() {
    let shown = test(&covered(), &["--coverage"]).stdout;
    let words = Vec::from_iter(shown.split_whitespace()).join(" ");
    assert!(words.contains("templates/all.yaml 8/11 72% 4/6 66% 2, 11, 14 total"), "{shown}");
    assert!(words.ends_with("Never set, of values.yaml: tls.port, items, more"), "{shown}");
}

#[test]
fn a_minimum_is_enforced() {
    let sandbox = covered();
    for (flag, percent, status) in [
        ("--min-coverage", "72", 0),
        ("--min-coverage", "73%", 1),
        ("--min-branch-coverage", "66", 0),
        ("--min-branch-coverage", "67", 1),
        ("--min-coverage", "101", 2),
    ] {
        assert_eq!(test(&sandbox, &[flag, percent]).status, status, "{flag} {percent}");
    }
}

#[test]
fn lcov_and_cobertura_count_the_tests_of_each_line() {
    let sandbox = covered();
    test(
        &sandbox,
        &["--coverage-report", "lcov=lcov.info", "--coverage-report", "cobertura=out.xml"],
    );
    let lcov = fs::read_to_string(sandbox.path("lcov.info")).unwrap().replace('\n', " ");
    let expected = "TN: SF:templates/all.yaml BRDA:7,0,0,1 BRDA:7,0,1,1 BRDA:9,1,0,1 BRDA:9,1,1,0 \
        BRDA:13,2,0,0 BRDA:13,2,1,1 BRF:6 BRH:4 DA:2,0 DA:4,2 DA:5,2 DA:6,2 DA:7,2 DA:8,1 DA:9,1 \
        DA:10,1 DA:11,0 DA:13,1 DA:14,0 LF:11 LH:8 end_of_record ";
    assert_eq!(lcov, expected);
    let text = fs::read_to_string(sandbox.path("out.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(document.root_element().attribute("line-rate"), Some("0.7273"));
    let line = document.descendants().find(|it| it.attribute("number") == Some("9")).unwrap();
    assert_eq!(line.attribute("condition-coverage"), Some("50% (1/2)"));
}

#[test]
fn a_check_adds_up_the_environments() {
    let sandbox = covered();
    sandbox.write("ci/tls-values.yaml", "tls: {enabled: true}");
    sandbox.write("ci/items-values.yaml", "items: [a]");
    let done = sandbox.run(&["--check", "--coverage", "--format", "json"]);
    assert!(serde_json::from_str::<serde_json::Value>(&done.stdout).is_ok());
    assert!(
        done.stderr.contains("2, 10-11\n") && done.stderr.contains("tls.port, isWrong, more"),
        "{done:?}"
    );
    assert_eq!(sandbox.run(&["--coverage"]).status, 2);
}
