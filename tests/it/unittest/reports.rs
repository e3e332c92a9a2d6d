//! What is shown of a failure.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::{chart, each, report, shop, test};
use crate::program::command_in;

#[test]
fn each_failure_is_explained() {
    let (sandbox, arguments) = (shop(), ["-f", "failing/*.yaml"]);
    assert!(
        each(&report(&sandbox, &arguments)["tests"], "status").iter().all(|it| *it == "failed")
    );
    let done = test(&sandbox, &arguments);
    assert_eq!(done.status, 1);
    insta::assert_snapshot!(done.stdout.rsplit_once(" (").unwrap().0);
}

#[test]
fn no_output_shows_a_secret() {
    let template = r#"
kind: Secret
apiVersion: v1
metadata: {name: a}
data: {entry: {{ b64enc .Values.entry }}}
stringData:
  app.json: {{ dict "level" .Values.entry | toJson | quote }}
---
kind: Pod
apiVersion: v1
metadata: {name: a}
spec: {containers: [{name: a, args: [--with={{ .Values.password }}]}]}
"#;
    let suite = r#"
set: {entry: Walnut9Grove, password: Maple7Leaf}
tests:
- it: first
  documentIndex: 0
  asserts:
  - equal: {path: data.entry, value: Walnut8Grove, decodeBase64: true}
  - notMatchRegex: {path: data.entry, pattern: Walnut9Grove, decodeBase64: true}
  - equal: {config: app.json, path: level, value: Walnut8Grove}
  - notExists: {config: app.json, path: level}
  - matchSnapshot: {path: data}
- it: second
  documentIndex: 1
  asserts:
  - equal: {path: "spec.containers[0].args", value: [--with=Maple8Leaf]}
  - notExists: {path: spec}
"#;
    let sandbox = chart(template, suite);
    sandbox
        .write("tests/__snapshot__/all_test.yaml.snap", "first: {1: \"entry: V2FsbnV0T2xk\\n\"}");
    let mut shown = test(&sandbox, &["-o", "out.xml"]).stdout;
    assert_eq!(shown.matches("asserts[").count(), 7, "{shown}");
    shown += &std::fs::read_to_string(sandbox.path("out.xml")).unwrap();
    shown += &report(&sandbox, &[]).to_string();
    for secret in ["Walnut", "V2FsbnV0", "Maple"] {
        assert!(!shown.contains(secret), "{secret} in {shown}");
    }
    assert!(test(&sandbox, &["--show-secrets"]).stdout.contains("Maple7Leaf"));
}

#[test]
fn each_report_file_has_every_outcome() {
    let suite = r#"
suite: "<one> & \e[1m"
tests:
- {it: passes, asserts: [exists: {path: a}]}
- {it: fails, asserts: [equal: {path: a, value: "]]>"}]}
- {it: is skipped, skip: {reason: later}, asserts: [exists: {path: a}]}
- {it: breaks, values: [absent.yaml], asserts: [exists: {path: a}]}
"#;
    let sandbox = chart("a: 1", suite);
    for (format, case, expected) in [
        ("JUnit", "testcase", ["", "failure", "skipped", "error"]),
        ("nunit", "test-case", ["Success", "Failed failure", "Skipped reason", "Failed failure"]),
        ("XUnit", "test", ["Pass", "Fail failure", "Skip reason", "Fail failure"]),
        ("Sonar", "testCase", ["", "failure", "skipped", "error"]),
    ] {
        assert_eq!(test(&sandbox, &["-t", format, "-o", "new/out.xml"]).status, 1);
        let text = std::fs::read_to_string(sandbox.path("new/out.xml")).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let outcome = |node: roxmltree::Node| {
            let inside = node.first_element_child().map(|it| it.tag_name().name());
            Vec::from_iter(node.attribute("result").into_iter().chain(inside)).join(" ")
        };
        let cases = document.descendants().filter(|node| node.has_tag_name(case));
        assert_eq!(Vec::from_iter(cases.map(outcome)), expected, "{text}");
    }
}

#[test]
fn watching_runs_again_after_a_change() {
    let sandbox = chart("a: 1", "tests: [{asserts: [equal: {path: a, value: 2}]}]");
    let mut command = command_in(&sandbox.path(""));
    let mut child = command
        .args(["test", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
    std::thread::spawn(move || {
        output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let sees = |words| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok())
            .any(|it| it.contains(words))
    };
    let has_failed = sees("1 failed");
    sandbox.write("templates/all.yaml", "a: 2");
    let has_passed = sees("1 test passed");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_failed && has_passed);
}
