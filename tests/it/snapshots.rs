//! `helmloupe snapshot`, and snapshots in `--check`.

use std::fs;
use std::process::Command;

use crate::program::{PROGRAM, Sandbox, project, run_in};

const FILE: &str = "snapshots/web/default.yaml";
const TEMPLATE: &str = r#"apiVersion: v1
kind: Secret
metadata:
  name: web
  annotations:
    checksum: {{ sha256sum .Values.password }}
data:
  login: {{ b64enc .Values.password }}
  session: {{ randAlphaNum 20 | b64enc }}
  app.ini: {{ printf "[db]\nhost = %s\npassword = %q\n" .Values.host .Values.password | b64enc }}
"#;

fn chart() -> Sandbox {
    Sandbox::with(&[
        ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("web/values.yaml", "host: db1\npassword: maple42leaf\n"),
        ("web/templates/secret.yaml", TEMPLATE),
    ])
}

/// The exit status of `helmloupe snapshot` under a key; an empty one is none.
fn with_key(sandbox: &Sandbox, key: &str, flags: &[&str]) -> Option<i32> {
    let mut command = Command::new(PROGRAM);
    command.arg("snapshot").args(flags).env("HELMLOUPE_SNAPSHOT_KEY", key);
    command.current_dir(sandbox.path("")).output().unwrap().status.code()
}

#[test]
fn the_example_charts_give_their_approved_output() {
    let outcome = run_in(&project(""), &["snapshot", "charts-under-test", "--fail-on=note"], b"");
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_format_is_decoded_masked_and_stable() {
    let sandbox = chart();
    assert_eq!(with_key(&sandbox, "", &["--update", "--show-secrets"]), Some(0));
    let expected = "# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 1
chart: web
release: release-name
namespace: default
helm: 4
---
apiVersion: v1
kind: Secret
metadata:
  name: web
  annotations:
    checksum: __masked__
stringData:
  app.ini: |
    [db]
    host = db1
    password = \"__masked__\"
  login: __masked__
  session: __random__
";
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), expected);
}

#[test]
fn drift_fails_with_its_cause_in_both_commands() {
    let sandbox = chart();
    assert!(sandbox.run(&["snapshot"]).stdout.contains("snapshot/missing"));
    sandbox.run(&["snapshot", "--update"]);
    sandbox.write("web/values.yaml", "host: db2\npassword: maple42leaf\n");
    for command in ["snapshot", "--check"] {
        let outcome = sandbox.run(&[command]);
        assert_eq!(outcome.status, 1);
        let line = "app.ini [db] host changed: db1 -> db2  (from host at web/values.yaml:1:7)";
        assert!(outcome.stdout.contains(line), "{}", outcome.stdout);
    }
}

#[test]
fn only_a_key_shows_a_changed_secret() {
    let sandbox = chart();
    assert_eq!(with_key(&sandbox, "first", &["--update"]), Some(0));
    assert_eq!(with_key(&sandbox, "first", &[]), Some(0));
    sandbox.write("web/values.yaml", "host: db1\npassword: birch17bark\n");
    assert_eq!(with_key(&sandbox, "first", &[]), Some(1));
    assert_eq!(with_key(&sandbox, "", &[]), Some(0));
    assert_eq!(with_key(&sandbox, "second", &[]), Some(2));
    assert_eq!(with_key(&sandbox, "", &["--update"]), Some(2));
}

#[test]
fn a_snapshot_made_with_a_values_file_is_compared_until_it_is_stale() {
    let sandbox = chart();
    sandbox.write("prod.yaml", "replicas: 2\n");
    sandbox.run(&["snapshot", "--update"]);
    sandbox.run(&["snapshot", "web", "-f", "prod.yaml", "--update"]);
    sandbox.write("prod.yaml", "host: db9\n");
    assert!(sandbox.run(&["snapshot"]).stdout.contains("differs from snapshots/web/prod.yaml"));
    fs::remove_file(sandbox.path("prod.yaml")).unwrap();
    assert!(sandbox.run(&["snapshot"]).stdout.contains("is stale: prod.yaml is gone"));
    sandbox.write("snapshots/web/notes.yaml", "mine: true\n");
    assert_eq!(
        sandbox.run(&["snapshot", "--update"]).stdout,
        "deleted snapshots/web/prod.yaml\n\n1 snapshot already up to date, 1 snapshot deleted.\n"
    );
    assert!(sandbox.path("snapshots/web/notes.yaml").exists());
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let sandbox = chart();
    sandbox.write(FILE, "helmloupe-snapshot: 2\n");
    for arguments in [&["snapshot"][..], &["snapshot", "--update"]] {
        let outcome = sandbox.run(arguments);
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("has format version 2"), "{}", outcome.stderr);
    }
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), "helmloupe-snapshot: 2\n");
}
