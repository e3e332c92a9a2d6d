//! Releases that one place declares under one name, in one cluster.

use super::parents::{CHART, DEFINITION, application, with_database};
use super::{check, rows};
use crate::program::Sandbox;

fn named(name: &str, application: &str) -> String {
    let (start, rest) = application.split_once("{name: ").unwrap();
    format!("{start}{{name: {name},{}", rest.split_once(',').unwrap().1)
}

/// `one` and `two` render the same template, which hands `conn` on to `db`.
fn with_two_parents(template: &str, [one, two]: [&str; 2]) -> Sandbox {
    with_database(&[
        ("one/app.yaml", &named("one", &application("parent", one))),
        ("two/app.yaml", &named("two", &application("parent", two))),
        ("charts/parent/Chart.yaml", CHART),
        ("charts/parent/templates/all.yaml", template),
    ])
}

fn handing_on() -> String {
    application("db", "conn: {{ .Values.conn | quote }} ")
}

/// Of the API `x.test/v1`, in a release of its own.
fn add_definition(sandbox: &Sandbox) {
    sandbox.write("things.yaml", application("things", ""));
    sandbox.write("charts/things/Chart.yaml", CHART);
    sandbox.write("charts/things/templates/all.yaml", DEFINITION);
}

fn databases(sandbox: &Sandbox, flags: &[&str]) -> (i32, usize) {
    let (status, report) = check(sandbox, flags);
    (status, rows(&report["targets"], &["release"]).iter().filter(|it| *it == "db").count())
}

#[test]
fn the_child_of_two_parents_is_checked_with_the_values_of_each() {
    for (values, wanted) in [
        (["conn: abcdefgh", "conn: abcdefgh"], (0, 1)),
        (["conn: abcdefgh", "conn: ijklmnop"], (0, 2)),
        (["conn: abcdefgh", "conn: ''"], (1, 2)),
        (["conn: ''", "conn: abcdefgh"], (1, 2)),
    ] {
        assert_eq!(databases(&with_two_parents(&handing_on(), values), &[]), wanted, "{values:?}");
    }
}

#[test]
fn a_namesake_keeps_its_number_when_the_run_is_narrowed() {
    let sandbox = with_two_parents(&handing_on(), ["conn: abcdefgh", "conn: ''"]);
    for arguments in [&["--check"][..], &["--check", "two"]] {
        let outcome = sandbox.run(arguments);
        assert!(outcome.stdout.contains("with: shop/db #2"), "{}", outcome.stdout);
    }
    assert_eq!(databases(&sandbox, &["one"]), (0, 1));
}

#[test]
fn applications_of_one_file_that_share_a_release_name_are_all_checked() {
    let declared =
        |name, values| named(name, &application("db", values)) + "      releaseName: db\n";
    let file = declared("first", "conn: abcdefgh") + &declared("second", "conn: ''");
    assert_eq!(databases(&with_database(&[("apps.yaml", &file)]), &[]), (1, 2));
}

#[test]
fn a_child_whose_values_change_with_a_neighbours_api_stays_one_release() {
    let conn = "conn: {{ .Capabilities.APIVersions.Has \"x.test/v1\" | ternary \"abcdefgh\" \"\" | quote }} ";
    let sandbox = with_two_parents(&application("db", conn), ["", ""]);
    assert_eq!(databases(&sandbox, &[]), (1, 1));
    add_definition(&sandbox);
    assert_eq!(databases(&sandbox, &[]), (0, 1));
}

#[test]
fn a_repeat_is_checked_once_its_namesake_turns_out_otherwise() {
    let conn = "conn: {{ and (eq .Release.Name \"one\") (.Capabilities.APIVersions.Has \"x.test/v1\") \
                | ternary \"abcdefgh\" \"\" | quote }} ";
    let sandbox = with_two_parents(&application("db", conn), ["", ""]);
    add_definition(&sandbox);
    assert_eq!(databases(&sandbox, &[]), (1, 2));
}

#[test]
fn overlays_of_one_chart_that_differ_only_in_a_file_are_both_checked() {
    let base = "helmGlobals: {chartHome: ../charts}\n\
                helmCharts: [{name: db, releaseName: db, valuesInline: {conn: abcdefgh}}]\n";
    let overlay = "resources: [../base]\npatches: [{path: patch.yaml}]\n";
    let patch =
        |kind| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: db}}, {kind}}}\n");
    let declared = |name| {
        application(name, "")
            .replace("charts/", "")
            .replace("    helm:\n      valuesObject: {}\n", "")
    };
    let sandbox = with_database(&[
        ("apps.yaml", &(declared("a") + &declared("b"))),
        ("base/kustomization.yaml", base),
        ("a/kustomization.yaml", overlay),
        ("b/kustomization.yaml", overlay),
        ("a/patch.yaml", &patch("type: Opaque")),
        ("b/patch.yaml", &patch("type: Opaque")),
    ]);
    assert_eq!(databases(&sandbox, &[]), (0, 2));
    sandbox.write("b/patch.yaml", patch("immutable: maybe"));
    assert_eq!(databases(&sandbox, &[]), (1, 2));
}

#[test]
fn releases_of_one_name_have_a_snapshot_each_and_no_snapshot_is_a_release() {
    let sandbox = with_two_parents(&handing_on(), ["conn: abcdefgh", "conn: ijklmnop"]);
    sandbox.write("third.yaml", application("db", "conn: qrstuvwx"));
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 0);
    assert_eq!(std::fs::read_dir(sandbox.path("snapshots/releases/shop")).unwrap().count(), 5);
    assert_eq!(sandbox.run(&["snapshot"]).status, 0);
    assert_eq!(databases(&sandbox, &[]), (0, 3));
    assert_eq!(databases(&sandbox, &["two"]), (0, 1));
    assert_eq!(databases(&sandbox, &["--only", "shop/db #2"]), (0, 1));
}

#[test]
fn a_chart_that_renders_itself_with_ever_new_values_is_not_checked() {
    let child = |name: &str| {
        named(name, &application("parent", &format!("conn: '{{{{ .Values.conn }}}}{name}'")))
    };
    let template = ["a", "b", "c", "d"].map(child).concat();
    let outcome = with_two_parents(&template, ["conn: x", "conn: x"]).run(&["--check"]);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("in more than 100 ways"), "{}", outcome.stdout);
}

#[test]
fn a_snapshot_stays_with_its_declaration_when_a_namesake_comes() {
    let declared =
        |name, values| named(name, &application("db", values)) + "      releaseName: db\n";
    let sandbox = with_database(&[("prod/db.yaml", &declared("prod", "conn: abcdefgh"))]);
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 0);
    let approved = || std::fs::read(sandbox.path("snapshots/releases/shop/db.yaml")).unwrap();
    let before = approved();
    sandbox.write("canary/db.yaml", declared("canary", "conn: ijklmnop"));
    assert_eq!(sandbox.run(&["snapshot", "--update", "canary"]).status, 0);
    assert_eq!((approved(), sandbox.run(&["snapshot"]).status), (before, 0));
    sandbox.write("prod/db.yaml", declared("prod", "conn: qrstuvwx"));
    assert_eq!(
        [databases(&sandbox, &["canary"]), databases(&sandbox, &["prod"])],
        [(0, 1), (1, 1)]
    );
    assert_eq!(crate::program::run_in(&sandbox.path("canary"), &["--check"], b"").status, 0);
    std::fs::remove_file(sandbox.path("canary/db.yaml")).unwrap();
    assert!(sandbox.run(&["snapshot"]).stdout.contains("snapshot/stale"));
}
