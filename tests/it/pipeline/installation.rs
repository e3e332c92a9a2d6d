//! The ways in: help, completions, rule pages, and the wrappers around the binary.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use super::{FAULTY, RULE, SOUND, repository};
use crate::program::{PROGRAM, Sandbox, project};

const SUITE: &str = "tests: [{asserts: [exists: {path: kind}]}]";

fn yaml(path: &str) -> serde_json::Value {
    serde_yaml::from_slice(&fs::read(project(path)).unwrap()).unwrap()
}

/// Runs one of the project's scripts, with helmloupe on its PATH.
fn script(
    path: &Path,
    sandbox: &Sandbox,
    arguments: &[&str],
    variables: &[(&str, &str)],
) -> Output {
    let folder = Path::new(PROGRAM).parent().unwrap().display();
    let output = Command::new(path)
        .args(arguments)
        .current_dir(sandbox.path(""))
        .env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()))
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(matches!(output.status.code(), Some(0..=2)), "{arguments:?}: {output:?}");
    output
}

#[test]
fn every_example_in_the_help_is_a_valid_command() {
    let sandbox = Sandbox::with(&[]);
    let help = sandbox.run(&["--help"]).stdout;
    let section = help.split("Examples:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    assert!(section.lines().count() > 1, "{help}");
    for line in section.lines() {
        let command = line.split("helmloupe ").nth(1).unwrap().split("  ").next().unwrap();
        let outcome = sandbox.run(&command.split(' ').collect::<Vec<_>>());
        assert!(!outcome.stderr.contains("try '--help'"), "{line}: {}", outcome.stderr);
    }
}

#[test]
fn completions_know_the_flags_and_the_formats() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Sandbox::with(&[]).run(&["completions", shell]).stdout;
        assert!(script.contains("changed-since") && script.contains("sarif"), "{shell}");
        assert!(script.contains("render/invalid-manifest"), "{shell}");
    }
}

#[test]
fn explain_lists_the_rules_and_shows_a_page() {
    let sandbox = Sandbox::with(&[]);
    let family = sandbox.run(&["explain", "escape"]).stdout;
    assert!(family.contains(RULE) && !family.contains("render/failed"));
    assert!(sandbox.run(&["explain"]).stdout.contains("render/failed"));
    assert!(
        sandbox
            .run(&["explain", RULE])
            .stdout
            .contains("Bad:\n\n  templates/config.yaml\n    apiVersion")
    );
    let outcome = sandbox.run(&["explain", "value-changed"]);
    assert!(outcome.status == 2 && outcome.stderr.contains(&format!("did you mean `{RULE}`?")));
}

#[test]
fn the_manual_has_the_page_of_every_rule() {
    let (path, pages) =
        (project("docs/rules.md"), Sandbox::with(&[]).run(&["explain", "--markdown"]).stdout);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &pages).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == pages;
    assert!(
        is_current,
        "docs/rules.md is stale: run `UPDATE_DOCS=1 cargo test --test it the_manual_has`"
    );
}

#[test]
fn the_helm_plugin_passes_on_the_namespace_and_the_version_of_helm() {
    let plugin = yaml("plugin.yaml");
    assert_eq!(plugin["version"], env!("CARGO_PKG_VERSION"));
    let command = plugin["platformCommand"][0]["command"].as_str().unwrap();
    let command = project(command.strip_prefix("$HELM_PLUGIN_DIR/").unwrap());
    let sandbox = repository(&[("a", SOUND)]);
    let both = "{{ fail (cat .Release.Namespace .Capabilities.HelmVersion.Version) }}";
    sandbox.write("a/templates/config.yaml", both);
    sandbox.write("a/tests/a_test.yaml", SUITE);
    // The plugin runs `$HELM_BIN version`, which to a shell names a script.
    sandbox.write("version", "echo v3.19.0+g3d8990f");
    let helm = [("HELM_PLUGIN_DIR", "."), ("HELM_BIN", "sh"), ("HELM_NAMESPACE", "apps")];
    for (arguments, expected) in [
        (&["--check", "a"][..], "apps v3."),
        (&["render", "a"], "apps v3."),
        (&["render", "a", "--helm=4.2.4"], "apps v4.2.4"),
        (&["--check", "a", "--helm", "4"], "apps v4."),
        (&["explain"], RULE),
        (&["test", "a"], "NAMESPACE v3."),
    ] {
        let Output { stdout, stderr, .. } = script(&command, &sandbox, arguments, &helm);
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(printed.contains(expected), "{arguments:?}: {printed}");
    }
}

#[test]
fn the_pre_commit_hooks_check_the_charts_of_the_files_that_they_are_given() {
    let sandbox = repository(&[("a", SOUND), ("b", FAULTY)]);
    sandbox.write("a/tests/a_test.yaml", SUITE);
    for hook in yaml(".pre-commit-hooks.yaml").as_array().unwrap() {
        let entry: Vec<_> = hook["entry"].as_str().unwrap().split(' ').skip(1).collect();
        if hook["pass_filenames"] == false {
            assert!(sandbox.run(&entry).stdout.contains("1 test passed"), "{hook}");
            continue;
        }
        for (file, status) in [("a/values.yaml", 0), ("b/values.yaml", 1), ("README.md", 0)] {
            assert_eq!(sandbox.run(&[&entry[..], &[file]].concat()).status, status, "{file}");
        }
    }
}

#[test]
#[ignore = "needs bash"]
fn the_action_annotates_and_writes_a_summary() {
    let sandbox = repository(&[("a", SOUND)]);
    sandbox.write("my values.yaml", FAULTY);
    let inputs = [
        ("GITHUB_STEP_SUMMARY", "summary"),
        ("SARIF", "a.sarif"),
        ("ARGUMENTS", "a\n-f\nmy values.yaml\n"),
    ];
    let output = script(&project("packaging/action-check.sh"), &sandbox, &[], &inputs);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(output.stdout.starts_with(b"::error file=a/templates/config.yaml,line=8,"));
    for file in ["summary", "a.sarif"] {
        assert!(fs::read_to_string(sandbox.path(file)).unwrap().contains(RULE));
    }
}

#[test]
#[ignore = "needs bash"]
fn the_action_runs_the_tests() {
    let sandbox = repository(&[("a", SOUND)]);
    sandbox.write("a/checks/a.yaml", SUITE);
    let inputs = [("COMMAND", "test"), ("ARGUMENTS", "-f\nchecks/*\n")];
    let output = script(&project("packaging/action-check.sh"), &sandbox, &[], &inputs);
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 test passed"), "{output:?}");
}

#[test]
fn the_action_downloads_only_what_a_release_builds() {
    let installer = fs::read_to_string(project("packaging/action-install.sh")).unwrap();
    let wanted =
        installer.lines().filter_map(|line| line.split_once(") target=")?.1.split(' ').next());
    let workflow = yaml(".github/workflows/release.yml");
    let built =
        super::rows(&workflow["jobs"]["build"]["strategy"]["matrix"]["include"], &["target"]);
    assert_eq!(wanted.filter(|target| !target.is_empty()).collect::<Vec<_>>(), built);
}
