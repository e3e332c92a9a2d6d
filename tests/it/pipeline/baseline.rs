//! `--baseline` and `--update-baseline`.

use std::fs;

use serde_json::Value;

use super::{FAULTY, SOUND, TEMPLATE, check, refusal, repository, rows};
use crate::program::{Sandbox, run_in};

const USE: [&str; 2] = ["--baseline", "known.json"];
const UPDATE: [&str; 3] = ["--baseline", "known.json", "--update-baseline"];

fn accepted() -> Sandbox {
    let sandbox = repository(&[("a", FAULTY), ("b", FAULTY)]);
    assert_eq!(check(&sandbox, &UPDATE).0, 0);
    sandbox
}

fn stored(sandbox: &Sandbox) -> Vec<String> {
    let file: Value =
        serde_json::from_slice(&fs::read(sandbox.path("known.json")).unwrap()).unwrap();
    assert_eq!(file["version"], 2);
    rows(&file["findings"], &["target"])
}

#[test]
fn it_survives_moved_lines_another_release_and_another_working_folder() {
    let sandbox = accepted();
    sandbox.write(
        "a/templates/config.yaml",
        format!("# new\n\n{}", TEMPLATE.replace("    ", "      ")),
    );
    sandbox.write("a/values.yaml", format!("# new\n{FAULTY}"));
    let (status, report) =
        check(&sandbox, &[&USE[..], &["--release", "other", "--show-secrets"]].concat());
    assert_eq!((status, &report["summary"]["accepted"]), (0, &2.into()));
    let inside = run_in(&sandbox.path("a"), &["--check", "--baseline", "../known.json"], b"");
    assert_eq!(inside.status, 0, "{inside:?}");
}

#[test]
fn the_same_fault_in_a_new_place_or_with_new_values_is_reported() {
    let sandbox = accepted();
    let again = "    [other]\n    from_name = {{ .Values.name }}\n";
    sandbox.write("a/templates/config.yaml", format!("{TEMPLATE}{again}"));
    sandbox.write("b/ci/prod-values.yaml", "name: \"Crew #2\"\n");
    let (status, report) = check(&sandbox, &USE);
    assert_eq!(
        (status, rows(&report["findings"], &["chart", "line"])),
        (1, vec!["a 10".into(), "b 8".into()])
    );
}

#[test]
fn an_update_drops_only_what_it_can_tell_is_gone() {
    let sandbox = accepted();
    sandbox.write("a/values.yaml", SOUND);
    assert!(sandbox.run(&[&["--check"][..], &USE].concat()).stderr.contains("still has 1 finding"));
    check(&sandbox, &[&UPDATE[..], &["a"]].concat());
    assert_eq!(stored(&sandbox), ["b"]);
    fs::remove_dir_all(sandbox.path("b")).unwrap();
    check(&sandbox, &UPDATE);
    assert!(stored(&sandbox).is_empty());
}

#[test]
fn the_configuration_may_name_it() {
    let sandbox = accepted();
    sandbox.write(".helmloupe.yaml", "baseline: known.json");
    assert_eq!(check(&sandbox, &[]).0, 0);
    assert_eq!(check(&sandbox, &["--no-baseline"]).0, 1);
}

#[test]
fn a_file_that_cannot_be_read_is_refused_and_left_alone() {
    let sandbox = repository(&[("a", FAULTY)]);
    assert!(refusal(&sandbox, &USE).contains("--update-baseline writes it"));
    assert!(refusal(&sandbox, &["--update-baseline"]).contains("needs --baseline"));
    for (content, complaint) in
        [(r#"{"version": 3}"#, "format version 3"), ("notes", "not a baseline")]
    {
        sandbox.write("known.json", content);
        assert!(refusal(&sandbox, &UPDATE).contains(complaint));
        assert_eq!(fs::read_to_string(sandbox.path("known.json")).unwrap(), content);
    }
}
