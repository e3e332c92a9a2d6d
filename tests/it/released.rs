//! What earlier releases wrote still opens: it accepts what it accepted, and sees what it saw.

use std::fs;

use crate::program::{Sandbox, project};
use crate::snapshots::with_key;

const KEY: &str = "0123456789abcdef0123456789abcdef";

/// A folder of `tests/data/released`, with the snapshots that were written under `key`.
fn written_by(release: &str, key: &str) -> Sandbox {
    let sandbox = Sandbox::copy_of(&project("tests/data/released").join(release));
    if !key.is_empty() {
        fs::remove_dir_all(sandbox.path("snapshots")).unwrap();
        fs::rename(sandbox.path("keyed-snapshots"), sandbox.path("snapshots")).unwrap();
    }
    sandbox
}

/// The exit status of `helmloupe snapshot` while a file has `new` in place of `old`.
fn edited(sandbox: &Sandbox, key: &str, file: &str, [old, new]: [&str; 2], flags: &[&str]) -> i32 {
    let text = fs::read_to_string(sandbox.path(file)).unwrap();
    assert!(text.contains(old), "{old}");
    sandbox.write(file, text.replace(old, new));
    let status = with_key(sandbox, key, flags);
    sandbox.write(file, text);
    status
}

#[test]
fn the_baseline_accepts_its_finding_and_survives_an_update() {
    let sandbox = written_by("0.1.0", "");
    assert_eq!(sandbox.run(&["--check"]).status, 0);
    assert_eq!(sandbox.run(&["--check", "--no-baseline"]).status, 1);
    assert_eq!(sandbox.run(&["--check", "--update-baseline"]).status, 0);
    assert_eq!(sandbox.run(&["--check"]).status, 0);
}

#[test]
fn snapshots_match_see_drift_and_survive_an_update() {
    const VALUES: &str = "envs/prod/mailer.yaml";
    for key in ["", KEY] {
        let sandbox = written_by("0.1.0", key);
        assert_eq!(with_key(&sandbox, key, &[]), 0);
        assert_eq!(edited(&sandbox, key, VALUES, ["Shop", "Store"], &[]), 1);
        let sees_secrets = edited(&sandbox, key, VALUES, ["Pass-2", "Pass-3"], &[]) == 1;
        assert_eq!(sees_secrets, key == KEY);
        assert_eq!(with_key(&sandbox, key, &["--update"]), 0);
        assert_eq!(with_key(&sandbox, key, &[]), 0);
        assert_eq!(edited(&sandbox, key, VALUES, ["Pass-2", "Pass-3"], &[]), 1);
    }
}

#[test]
fn a_snapshot_that_cannot_see_secrets_says_so() {
    let outcome = written_by("0.1.0", "").run(&["snapshot", "-v"]);
    assert!(outcome.stdout.contains("has format 1 and no key"), "{outcome:?}");
}

/// Format 1 masked the duration, and not the password in the DSN.
#[test]
fn masks_that_stand_in_other_places_than_today_are_no_drift() {
    let flags = ["web", "-f", "prod.yaml"];
    for key in ["", KEY] {
        let sandbox = written_by("0.1.0-masks", key);
        assert_eq!(with_key(&sandbox, key, &flags), 0);
        let status = |edit| edited(&sandbox, key, "prod.yaml", edit, &flags);
        for edit in [["db1", "db2"], ["Pass-2", "Pass-9"], ["wait:", "more: true\nwait:"]] {
            assert_eq!(status(edit), 1, "{edit:?}");
        }
        for edit in [["30s", "40s"], ["Pass-1", "Pass-9"], ["Pass-3", "Pass-9"]] {
            assert_eq!(status(edit), i32::from(key == KEY), "{edit:?}");
        }
        sandbox.write("prod.yaml", "wait: 30s\npassword: other\nconfig: {}\n");
        let report = sandbox.run(&[&["snapshot"], &flags[..]].concat()).stdout;
        assert!(report.contains("snapshot/drift") && !report.contains("Pass-"), "{report}");
    }
}
