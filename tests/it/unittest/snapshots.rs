//! `__snapshot__` files.

use std::fs;

use super::{chart, shop, test};
use crate::program::{command_in, outcome};

const FILE: &str = "tests/__snapshot__/all_test.yaml.snap";
const SUITE: &str = "tests: [{it: first, asserts: [matchSnapshot: {}]}]";

#[test]
fn a_file_is_written_as_helm_unittest_writes_it() {
    let sandbox = shop();
    let path = sandbox.path("tests/__snapshot__/render_test.yaml.snap");
    let stored = fs::read_to_string(&path).unwrap();
    fs::remove_file(&path).unwrap();
    assert_eq!(test(&sandbox, &["-f", "tests/render_test.yaml"]).status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), stored);
}

#[test]
fn only_an_update_changes_or_removes_a_snapshot() {
    let sandbox = chart("a: 2", SUITE);
    let stored = "first:\n  1: |\n    a: 1\ngone:\n  1: |\n    b\n";
    sandbox.write(FILE, stored);
    let done = test(&sandbox, &[]);
    assert!(
        done.status == 1 && done.stdout.contains("- a: 1\n        + a: 2\n"),
        "{}",
        done.stdout
    );
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), stored);
    assert_eq!(test(&sandbox, &["-u"]).status, 0);
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), "first:\n  1: |\n    a: 2\n");
}

#[test]
fn an_update_keeps_those_of_tests_that_did_not_run() {
    let skipped = SUITE.replace("it:", "skip: {reason: later}, it:");
    for (template, suite) in [("a: 2", skipped.as_str()), ("{{ fail \"no\" }}", SUITE)] {
        let (sandbox, stored) = (chart(template, suite), "first:\n  1: |\n    a: 1\n");
        sandbox.write(FILE, stored);
        test(&sandbox, &["-u"]);
        assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), stored);
    }
}

#[test]
fn a_damaged_file_fails_and_is_kept() {
    let (sandbox, stored) = (chart("a: 1", SUITE), "<<<<<<< ours\nfirst: {}\n");
    sandbox.write(FILE, stored);
    assert_eq!(test(&sandbox, &["-u"]).status, 1);
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), stored);
}

#[test]
fn in_ci_a_missing_snapshot_fails() {
    let sandbox = chart("a: 1", SUITE);
    let in_ci = || outcome(command_in(&sandbox.path("")).env("CI", "true").arg("test")).status;
    assert_eq!((in_ci(), sandbox.path(FILE).exists()), (1, false));
    assert_eq!((test(&sandbox, &[]).status, in_ci()), (0, 0));
}

#[test]
fn in_ci_a_snapshot_of_what_has_vanished_fails() {
    let sandbox = chart("a: 1\n---\nb: 1", SUITE);
    assert_eq!(test(&sandbox, &[]).status, 0);
    sandbox.write("templates/all.yaml", "a: 1");
    let done = outcome(command_in(&sandbox.path("")).env("CI", "true").arg("test"));
    assert!(done.status == 1 && done.stdout.contains("nothing is rendered for 1"), "{done:?}");
}

#[test]
fn an_update_keeps_those_of_a_test_that_fails() {
    let suite =
        "tests: [{it: first, asserts: [matchSnapshot: {path: x}, matchSnapshot: {path: b}]}]";
    let (sandbox, stored) = (chart("a: 1\nb: 2", suite), "first:\n  1: |\n    1\n  2: |\n    2\n");
    sandbox.write(FILE, stored);
    assert_eq!(test(&sandbox, &["-u"]).status, 1);
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), stored);
}

#[test]
fn two_tests_of_one_name_cannot_share_a_snapshot() {
    let one = |path| format!("{{it: same, asserts: [matchSnapshot: {{path: {path}}}]}}");
    let sandbox = chart("a: 1\nb: 2", &format!("tests: [{}, {}]", one("a"), one("b")));
    let done = test(&sandbox, &["-u"]);
    assert!(done.status == 1 && done.stdout.contains("two tests are named `same`"), "{done:?}");
    assert!(!sandbox.path(FILE).exists());
}
