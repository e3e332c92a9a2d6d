//! `helmloupe snapshot`, and snapshots in `--check`.

use std::fs;
use std::process::Command;

use crate::program::{Sandbox, project, run_in};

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
pub fn with_key(sandbox: &Sandbox, key: &str, flags: &[&str]) -> i32 {
    let arguments = [&["snapshot"], flags].concat();
    sandbox.run_with(&arguments, &[("HELMLOUPE_SNAPSHOT_KEY", key)]).status
}

#[test]
fn the_example_charts_give_their_approved_output() {
    let outcome = run_in(&project(""), &["snapshot", "charts-under-test", "--fail-on=note"], b"");
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn the_format_is_decoded_masked_and_stable() {
    let sandbox = chart();
    assert_eq!(with_key(&sandbox, "", &["--update", "--show-secrets"]), 0);
    let expected = "# Approved output. `helmloupe snapshot --update` writes this file.
helmloupe-snapshot: 2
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
    checksum: __masked_f2d5f402d96e5cd2__
stringData:
  app.ini: |
    [db]
    host = db1
    password = \"__masked_48f172fdb0492768__\"
  login: __masked_48f172fdb0492768__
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
fn without_a_key_a_changed_password_or_host_in_a_secret_is_drift() {
    const VALUES: &str = "host: db.example.com\npassword: birch17bark\n";
    let sandbox = chart();
    let url = "url: {{ printf \"db://app:%s@%s\" (randAlpha 9) .Values.other | b64enc }}";
    sandbox.write("web/templates/secret.yaml", format!("{TEMPLATE}  {url}\n"));
    sandbox.write("web/values.yaml", "other: cache1\n");
    sandbox.write("prod.yaml", VALUES);
    let flags = ["web", "-f", "prod.yaml"];
    assert_eq!(with_key(&sandbox, "", &[&flags[..], &["--update"]].concat()), 0);
    assert_eq!(with_key(&sandbox, "", &flags), 0);
    for (old, new) in [("db.", "staging."), ("17", "18")] {
        sandbox.write("prod.yaml", VALUES.replace(old, new));
        let report = sandbox.run(&[&["snapshot"], &flags[..]].concat());
        assert_eq!(report.status, 1);
        assert!(report.stdout.contains(" at prod.yaml:") && !report.stdout.contains("birch"));
    }
    sandbox.write("prod.yaml", VALUES);
    sandbox.write("web/values.yaml", "other: cache2\n");
    assert_eq!(with_key(&sandbox, "", &flags), 1);
}

#[test]
fn a_secret_that_is_kept_out_of_the_repository_needs_a_key() {
    let (sandbox, elsewhere) = (chart(), Sandbox::with(&[("a.yaml", "password: birch17bark\n")]));
    let git = Command::new("git").args(["init", "-q"]).current_dir(sandbox.path("")).status();
    assert!(git.unwrap().success());
    sandbox.write(".gitignore", "ignored.yaml\n");
    sandbox.write(".gitattributes", "encrypted.yaml filter=git-crypt\n");
    for file in ["ignored.yaml", "encrypted.yaml", "open.yaml"] {
        sandbox.write(file, "password: birch17bark\n");
    }
    let outside = elsewhere.path("a.yaml").display().to_string();
    for (values, cause) in [
        (["-f", "ignored.yaml"], "ignored.yaml, which git ignores"),
        (["-f", "encrypted.yaml"], "git-crypt"),
        (["-f", &outside], "outside the repository"),
        (["--set", "password=birch17bark"], "--set, which is not a file"),
    ] {
        let flags = [&["web", "--update"], &values[..]].concat();
        let refusal = sandbox.run(&[&["snapshot"], &flags[..]].concat());
        assert!(refusal.status == 2 && refusal.stderr.contains(cause), "{refusal:?}");
        assert!(refusal.stderr.contains("set HELMLOUPE_SNAPSHOT_KEY"));
        assert!(!sandbox.path("snapshots").exists());
        assert_eq!(with_key(&sandbox, "key", &flags), 0);
        fs::remove_dir_all(sandbox.path("snapshots")).unwrap();
    }
    let flags = ["web", "--update", "-f", "open.yaml", "--set", "unused=1"];
    assert_eq!(with_key(&sandbox, "", &flags), 0);
}

#[test]
fn a_keyed_snapshot_shows_a_changed_secret_to_its_key() {
    let sandbox = chart();
    assert_eq!(with_key(&sandbox, "first", &["--update"]), 0);
    assert_eq!(with_key(&sandbox, "first", &[]), 0);
    sandbox.write("web/values.yaml", "host: db1\npassword: birch17bark\n");
    assert_eq!(with_key(&sandbox, "first", &[]), 1);
    assert_eq!(with_key(&sandbox, "", &[]), 0);
    assert_eq!(with_key(&sandbox, "second", &[]), 2);
    assert_eq!(with_key(&sandbox, "", &["--update"]), 2);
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
    sandbox.write(FILE, "helmloupe-snapshot: 3\n");
    for arguments in [&["snapshot"][..], &["snapshot", "--update"]] {
        let outcome = sandbox.run(arguments);
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("has format version 3"), "{}", outcome.stderr);
    }
    assert_eq!(fs::read_to_string(sandbox.path(FILE)).unwrap(), "helmloupe-snapshot: 3\n");
}
