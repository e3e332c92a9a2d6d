//! A pass means that everything was checked.

use std::collections::HashSet;

use super::{FAULTY, RULE, SOUND, check, git, repository, rows};
use crate::program::{Sandbox, run_in};

const NOT_CHECKED: &str = "render/not-checked";
const TWO_ENVIRONMENTS: &str = "\
charts:
  - path: charts/web
    environments:
      staging: {values: [envs/staging/web.yaml]}
      prod: {values: [envs/prod/web.yaml]}
";

fn rules(sandbox: &Sandbox, flags: &[&str]) -> (i32, Vec<String>) {
    let (status, report) = check(sandbox, flags);
    let all = report["findings"].as_array().unwrap().iter();
    let loud = all.filter(|finding| finding["severity"] != "note").cloned().collect();
    (status, rows(&loud, &["rule"]))
}

#[track_caller]
fn assert_fails_with(sandbox: &Sandbox, flags: &[&str], rule: &str) {
    assert_eq!(rules(sandbox, flags), (1, vec![rule.into()]));
}

#[track_caller]
fn assert_passes(sandbox: &Sandbox, flags: &[&str]) {
    assert_eq!(rules(sandbox, flags), (0, vec![]));
}

fn with_environments(staging: &str, prod: &str) -> Sandbox {
    let sandbox = repository(&[("charts/web", SOUND)]);
    sandbox.write(".helmloupe.yaml", TWO_ENVIRONMENTS);
    sandbox.write("envs/staging/web.yaml", staging);
    sandbox.write("envs/prod/web.yaml", prod);
    sandbox
}

fn commit(sandbox: &Sandbox) {
    std::fs::remove_dir_all(sandbox.path(".git")).unwrap();
    git(sandbox, &["init", "-q", "-b", "main"]);
    git(sandbox, &["add", "-A"]);
    git(sandbox, &["commit", "-qm", "one"]);
}

#[test]
fn a_chart_that_refuses_its_own_ci_file_or_the_given_values_fails() {
    let sandbox = repository(&[("charts/web", "name: Team\nmode: single\n")]);
    let guard = r#"{{ if hasPrefix "sig" .Values.mode }}{{ fail "no such mode" }}{{ end }}"#;
    sandbox.write("charts/web/templates/guard.yaml", guard);
    assert_passes(&sandbox, &[]);
    sandbox.write("prod.yaml", "mode: signle\n");
    assert_fails_with(&sandbox, &["charts", "-f", "prod.yaml"], "render/failed");
    sandbox.write("charts/web/ci/ha-values.yaml", "mode: signle\n");
    assert_fails_with(&sandbox, &[], "render/failed");
}

#[test]
fn a_required_value_gets_a_stand_in_so_that_the_rest_is_checked() {
    let sandbox = repository(&[("web", FAULTY)]);
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: other\ndata:\n  \
                    host: {{ required \"host is required\" .Values.host | quote }}\n";
    sandbox.write("web/templates/other.yaml", template);
    assert_fails_with(&sandbox, &[], RULE);
    assert_eq!(check(&sandbox, &[]).1["targets"][0]["stand_ins"], 1);
}

#[test]
fn a_chart_that_no_stand_in_can_render_is_a_warning() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write("web/templates/guard.yaml", r#"{{ fail "choose a backend" }}"#);
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    sandbox.write(
        ".helmloupe.yaml",
        "ignore:\n  - {rule: render/not-checked, reason: it is only an example}\n",
    );
    assert_passes(&sandbox, &[]);
}

#[test]
fn a_library_chart_must_parse_and_is_not_enough_for_a_pass() {
    let sandbox = repository(&[]);
    sandbox.write("lib/Chart.yaml", "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n");
    sandbox.write("lib/templates/_a.tpl", "{{ define \"a\" }}a{{ end }}");
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    sandbox.write("lib/templates/_a.tpl", "{{ define \"a\" }}{{ if }}");
    assert_fails_with(&sandbox, &[], "render/failed");
}

#[test]
fn a_damaged_lock_fails() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write("web/Chart.lock", "dependencies: []\n<<<<<<< HEAD\ndigest: a\n=======\n");
    assert_eq!(check(&sandbox, &["web"]).0, 1);
}

#[test]
fn a_chart_in_a_hidden_folder_is_checked() {
    let sandbox = repository(&[("charts/web", SOUND), ("service/.helm", FAULTY)]);
    sandbox.write("service/.helm/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
    assert_fails_with(&sandbox, &[], RULE);
}

#[test]
fn a_typo_in_the_configuration_does_not_drop_an_environment_in_silence() {
    let sandbox = repository(&[("charts/web", SOUND)]);
    sandbox.write("envs/prod/web.yaml", FAULTY);
    let configure = |path: &str, values: &str| {
        let entry = format!("{{path: {path}, environments: {{prod: {{values: [{values}]}}}}}}");
        sandbox.write(".helmloupe.yaml", format!("charts:\n  - {entry}\n"));
    };
    configure("charts/*", "envs/prod/$name.yaml");
    assert_fails_with(&sandbox, &[], RULE);
    configure("charts/*", "envs/prod/$name.yml");
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    configure("chart/*", "envs/prod/$name.yaml");
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("charts/web", sandbox.path("web")).unwrap();
        configure("web", "envs/prod/web.yaml");
        assert_fails_with(&sandbox, &[], RULE);
    }
}

#[test]
fn the_baseline_of_one_environment_accepts_nothing_in_another() {
    let sandbox = with_environments(FAULTY, SOUND);
    let baseline = ["--baseline", "baseline.json"];
    assert_passes(&sandbox, &[&baseline[..], &["--update-baseline"]].concat());
    sandbox.write("envs/prod/web.yaml", FAULTY);
    assert_fails_with(&sandbox, &baseline, RULE);
    assert_fails_with(&sandbox, &[&baseline[..], &["-e", "prod"]].concat(), RULE);
    assert_passes(&sandbox, &[&baseline[..], &["-e", "staging"]].concat());
    sandbox.write("envs/staging/web.yaml", SOUND);
    assert_fails_with(&sandbox, &baseline, RULE);
}

#[test]
fn a_baseline_never_accepts_a_chart_that_was_not_rendered() {
    let missing =
        "dependencies:\n- {name: db, version: 1.0.0, repository: 'https://charts.invalid'}";
    let damages = [
        ("web/Chart.yaml", format!("apiVersion: v2\nname: web\nversion: 1.0.0\n{missing}\n")),
        ("web/templates/broken.yaml", "{{ if }}".into()),
    ];
    for (path, content) in damages {
        let sandbox = repository(&[("web", SOUND)]);
        sandbox.write(path, content);
        check(&sandbox, &["--offline", "--baseline", "b.json", "--update-baseline"]);
        assert_eq!(check(&sandbox, &["--offline", "--baseline", "b.json"]).0, 1, "{path}");
    }
}

#[test]
fn fingerprints_differ_between_releases_and_not_between_runs() {
    let sandbox = repository(&[("eu/web", FAULTY), ("us/web", FAULTY)]);
    let fingerprints =
        |flags: &[&str]| rows(&check(&sandbox, flags).1["findings"], &["fingerprint"]);
    let whole = fingerprints(&[]);
    assert_eq!(HashSet::<&String>::from_iter(&whole).len(), 2);
    assert_eq!(
        [["--shard", "1/2"], ["--shard", "2/2"]].map(|it| fingerprints(&it)).concat(),
        whole
    );
    assert_eq!([["eu"], ["us/web"]].map(|it| fingerprints(&it)).concat(), whole);
    let inside = run_in(&sandbox.path("us/web"), &["--check", "--format", "json"], b"");
    assert!(inside.stdout.contains(&whole[1]), "{inside:?}");
}

#[test]
fn a_diff_shows_what_a_change_of_the_configuration_does() {
    let sandbox = with_environments("name: Trial\n", "name: Shop\n");
    commit(&sandbox);
    let both = TWO_ENVIRONMENTS.replace("prod/web.yaml", "prod/web.yaml, envs/staging/web.yaml");
    sandbox.write(".helmloupe.yaml", both);
    for input in [&["charts/web", "-e", "prod"][..], &[]] {
        let outcome = sandbox.run(&[&["diff", "--before-ref", "main"], input].concat());
        assert!(outcome.stdout.contains("Shop") && outcome.stdout.contains("Trial"), "{outcome:?}");
    }
}

#[test]
fn a_rule_that_is_off_is_off_in_a_diff_too() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write(".helmloupe.yaml", "severities: {render/failed: off}\n");
    commit(&sandbox);
    sandbox.write("web/templates/broken.yaml", "{{ .Values.a.b }}");
    assert_passes(&sandbox, &["web"]);
    let outcome = sandbox.run(&["diff", "web", "--before-ref", "main"]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert!(outcome.stdout.contains("does not render"), "{outcome:?}");
}

#[test]
fn a_snapshot_is_compared_after_a_change_of_namespace_and_from_a_subfolder() {
    let sandbox = repository(&[("web", SOUND)]);
    let configure = |namespace: &str| {
        let entry = format!("{{path: web, environments: {{prod: {{namespace: {namespace}}}}}}}");
        sandbox.write(".helmloupe.yaml", format!("charts: [{entry}]\n"));
    };
    configure("shop");
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 0);
    configure("staging");
    assert_eq!(sandbox.run(&["snapshot"]).status, 1);
    assert_eq!(check(&sandbox, &[]).0, 1);
    configure("shop");
    assert_eq!(run_in(&sandbox.path("web"), &["--check"], b"").status, 0);
    sandbox.write("web/values.yaml", "name: Other\n");
    assert_eq!(run_in(&sandbox.path("web"), &["--check"], b"").status, 1);
}

#[test]
fn a_snapshot_does_not_overwrite_another_of_the_same_name() {
    let sandbox = with_environments(SOUND, "name: Real\n");
    sandbox.write("prod.yaml", "name: Trial\n");
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 0);
    assert_eq!(sandbox.run(&["snapshot", "charts/web", "-f", "prod.yaml", "--update"]).status, 0);
    assert_eq!(sandbox.run(&["snapshot"]).status, 0);
    for (path, saved) in [("prod.yaml", "name: Trial\n"), ("envs/prod/web.yaml", "name: Real\n")] {
        sandbox.write(path, "name: Drifted\n");
        assert_eq!(sandbox.run(&["snapshot"]).status, 1, "{path}");
        sandbox.write(path, saved);
    }
}

#[test]
fn a_changed_set_file_counts_as_a_change() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write("name.txt", "Team");
    commit(&sandbox);
    let flags = ["web", "--set-file", "name=name.txt", "--changed-since", "main"];
    assert_eq!(check(&sandbox, &flags).1["summary"]["targets_checked"], 0);
    sandbox.write("name.txt", "Team #1");
    assert_fails_with(&sandbox, &flags, RULE);
}

#[test]
fn a_damaged_snapshot_is_not_passed_over() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.run(&["snapshot", "--update"]);
    let approved = std::fs::read_to_string(sandbox.path("snapshots/web/default.yaml")).unwrap();
    for damaged in [format!("<<<<<<< HEAD\n{approved}"), String::new()] {
        sandbox.write("snapshots/web/default.yaml", damaged);
        assert_eq!(check(&sandbox, &[]).0, 2);
    }
}

#[test]
fn a_configuration_that_is_not_read_is_reported() {
    let sandbox = repository(&[("sub/web", SOUND), ("other", SOUND)]);
    sandbox.write("sub/.helmloupe.yaml", "defaults: {namespace: sub}\n");
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    assert_passes(&sandbox, &["other"]);
    assert_eq!(run_in(&sandbox.path("sub"), &["--check"], b"").status, 0);
    sandbox.write(".helmloupe.yaml", "exclude: [sub]\n");
    assert_passes(&sandbox, &[]);
}

#[test]
fn a_typo_in_a_kind_or_under_consumers_is_reported() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write(".helmloupe.yaml", "consumers: {grafana.nii: go-ini}\n");
    assert_fails_with(&sandbox, &[], NOT_CHECKED);
    sandbox.write(".helmloupe.yaml", "consumers: {grafana.ini: go-ini}\n");
    assert_passes(&sandbox, &[]);
    for (version, kind) in
        [("argoproj.io/v1alpha1", "Aplication"), ("helm.toolkit.fluxcd.io/v2", "Helmrelease")]
    {
        sandbox.write(
            "app.yaml",
            format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n"),
        );
        assert_fails_with(&sandbox, &[], "render/failed");
    }
}

#[test]
fn a_definition_that_is_no_yaml_fails() {
    let sandbox = repository(&[("web", SOUND)]);
    sandbox.write("web/crds/a.yaml", "---\n# none yet\n---\na: [\n");
    assert_fails_with(&sandbox, &[], "render/invalid-manifest");
}

#[test]
fn changed_since_sees_a_deleted_reader_and_what_git_no_longer_ignores() {
    let sandbox = repository(&[("charts/a", SOUND), ("charts/b", SOUND), (".helm/c", FAULTY)]);
    sandbox.write("charts/b/templates/more.yaml", "# {{ .Values.only }}");
    sandbox.write("all.yaml", "only: b\n");
    sandbox.write(
        ".helmloupe.yaml",
        "charts: [{path: charts/*, environments: {prod: {values: [all.yaml]}}}]",
    );
    commit(&sandbox);
    sandbox.write(".gitignore", ".helm\n");
    git(&sandbox, &["add", "-A"]);
    git(&sandbox, &["commit", "-qm", "two"]);
    assert_passes(&sandbox, &[]);
    for (gone, rule) in [("charts/b", "fallback/unused-value"), (".gitignore", RULE)] {
        git(&sandbox, &["rm", "-rq", gone]);
        assert_fails_with(&sandbox, &["--changed-since", "main"], rule);
        git(&sandbox, &["reset", "-q", "--hard"]);
    }
}

#[test]
fn a_changed_encrypted_value_is_a_change() {
    let sandbox = repository(&[("web", SOUND)]);
    let encrypted =
        |data: &str| format!("name: ENC[AES256_GCM,data:{data},type:str]\nsops: {{mac: a}}\n");
    sandbox.write("s.yaml", encrypted("aa"));
    let snapshot = ["snapshot", "web", "-f", "s.yaml"];
    sandbox.run(&[&snapshot[..], &["--update"]].concat());
    assert_eq!(sandbox.run(&snapshot).status, 0);
    sandbox.write("s.yaml", encrypted("bb"));
    assert_eq!(sandbox.run(&snapshot).status, 1);
}

#[test]
fn the_snapshot_of_an_excluded_release_is_kept() {
    let sandbox = repository(&[("web", SOUND)]);
    for name in ["a", "b"] {
        sandbox.write(
            &format!("{name}/helmfile.yaml"),
            format!("releases: [{{name: {name}, chart: ../web}}]"),
        );
    }
    assert!(sandbox.run(&["snapshot", "--update"]).stdout.contains("2 snapshots written"));
    sandbox.write(".helmloupe.yaml", "exclude: [b]\n");
    assert!(!sandbox.run(&["snapshot", "--update"]).stdout.contains("deleted"));
    sandbox.write("b/helmfile.yaml", "releases: []");
    assert!(sandbox.run(&["snapshot", "--update"]).stdout.contains("deleted"));
}
