//! `.helmloupe.yaml`.

use std::fs;

use serde_json::Value;

use super::{FAULTY, RULE, SOUND, check, refusal, repository, rows, targets};
use crate::program::{Sandbox, project, run_in};

const ENVIRONMENTS: &str = "\
version: 1
defaults: {namespace: apps}
charts:
  - path: charts/*
    defaults: {release: $name}
    environments:
      staging: {values: [$chart/staging.yaml]}
  - path: charts/web
    environments:
      prod: &prod
        values: [envs/prod.yaml]
        kubeVersions: [1.30, '1.33']
      edge: {<<: *prod, kubeVersions: [1.34], set: [name=Edge]}
exclude: [charts/old]
";

fn configured(settings: &str) -> Sandbox {
    let sandbox =
        repository(&[("charts/api", SOUND), ("charts/old", FAULTY), ("charts/web", SOUND)]);
    sandbox.write("envs/prod.yaml", FAULTY);
    sandbox.write("charts/web/staging.yaml", SOUND);
    sandbox.write(".helmloupe.yaml", settings);
    sandbox
}

#[test]
fn each_environment_is_checked_on_each_of_its_kubernetes_versions() {
    let sandbox = configured(ENVIRONMENTS);
    let (status, report) = check(&sandbox, &[]);
    assert_eq!(
        rows(&report["targets"], &["path", "environment", "values"]),
        [
            "charts/api []",
            r#"charts/web staging ["charts/web/staging.yaml"]"#,
            r#"charts/web prod, Kubernetes v1.30 ["envs/prod.yaml"]"#,
            r#"charts/web prod, Kubernetes v1.33 ["envs/prod.yaml"]"#,
            r#"charts/web edge ["envs/prod.yaml","--set"]"#,
        ]
    );
    let mut findings = rows(&report["findings"], &["rule", "resource", "targets"]);
    findings.retain(|row| row.starts_with("escape"));
    assert_eq!((status, findings), (1, vec![format!("{RULE} ConfigMap/web [2,3]")]));
}

#[test]
fn templates_see_the_environment_and_flags_win_over_it() {
    let sandbox = configured(ENVIRONMENTS);
    let all = ".Release.Name .Release.Namespace .Capabilities.KubeVersion.Minor .Values.name";
    sandbox.write("charts/web/templates/a.yaml", format!("{{{{ fail (cat {all}) }}}}"));
    let seen = |flags: &[&str]| {
        let (_, report) = check(&sandbox, &[&["charts/web", "-e", "edge"], flags].concat());
        report["findings"][0]["message"].as_str().unwrap().to_owned()
    };
    assert_eq!(seen(&[]), "web apps 34 Edge");
    assert_eq!(seen(&["--release=r", "-n=n", "--kube-version=1.31", "--set=name=x"]), "r n 31 x");
}

#[test]
fn flags_narrow_the_environments() {
    let sandbox = configured(ENVIRONMENTS);
    assert_eq!(targets(&sandbox, &["-e", "staging"]), ["charts/web staging"]);
    assert_eq!(targets(&sandbox, &["-e", "prod", "--kube-version", "1.31"]), ["charts/web prod"]);
    assert_eq!(targets(&sandbox, &["charts/web", "--set", "name=x"]), ["charts/web"]);
    assert_eq!(targets(&sandbox, &["--no-config"]), ["charts/api", "charts/old", "charts/web"]);
    assert!(refusal(&sandbox, &["-e", "stagng"]).contains("did you mean `staging`?"));
}

#[test]
fn the_file_is_found_from_a_folder_below() {
    let sandbox = configured(ENVIRONMENTS);
    let outcome = run_in(&sandbox.path("charts/web"), &["--check", "-e", "prod"], b"");
    assert!(outcome.stdout.contains("set at: ../../envs/prod.yaml:1:7"), "{outcome:?}");
}

#[test]
fn the_narrowest_severity_wins_and_fail_on_decides_the_status() {
    for (settings, flags, status, severities) in [
        ("severities: {escape/value-changed: note, escape: error}", &[][..], 0, &["note"][..]),
        ("severities: {'*': off, escape/*: warning}", &[], 1, &["warning"]),
        ("severities: {escape: off}", &[], 0, &[]),
        ("{severities: {escape: note}, failOn: note}", &[], 1, &["note"]),
        ("failOn: never", &[], 0, &["error"]),
        ("failOn: never", &["--fail-on", "error"], 1, &["error"]),
        ("consumers: {'ConfigMap/*:*.ini': none}", &[], 0, &[]),
        ("consumers: {grafana.ini: none}", &["--consumer", "grafana.ini=go-ini"], 1, &["error"]),
    ] {
        let (actual, report) = check(&configured(settings), flags);
        assert_eq!(rows(&report["findings"], &["severity"]), severities, "{settings}");
        assert_eq!(actual, status, "{settings}");
    }
}

#[test]
fn a_mistake_is_told_with_its_line_and_a_suggestion() {
    for (settings, expected) in [
        ("version: 1\nseverites: {}", ":2:1: unknown key `severites`; did you mean `severities`?"),
        (
            "defaults:\n  kube_versions: []",
            ":2:3: defaults: unknown key `kube_versions`; did you mean `kubeVersions`?",
        ),
        ("severities:\n  escape: warnign", "did you mean `warning`?"),
        ("severities:\n  escape/value-change: note", "did you mean `escape/value-changed`?"),
        ("consumers:\n  a.ini: ini2", "there is no dialect `ini2`"),
        ("defaults: {kubeVersions: [new]}", "expected a Kubernetes version"),
        ("ignore:\n  - rule: escape", "missing key `reason`"),
        ("version: 2\nnovelty: true", ":1:10: this file has format version 2"),
        ("failOn: note\nfailOn: never", ":2:1: the key `failOn` is written twice"),
        ("failOn: note\n---\nfailOn: never", "must be one YAML document"),
        ("defaults:\n\trelease: a", "tab"),
        ("charts: [{path: charts/wbe}]", "lists charts/wbe, which cannot be read"),
        ("defaults: {values: [none.yaml]}", "cannot read none.yaml"),
        ("defaults: {values: [../outside.yaml]}", "leads outside"),
        ("defaults: {cluster: [.git/HEAD]}", "leads outside"),
        ("baseline: ../outside.json", "leads outside"),
    ] {
        let complaint = refusal(&configured(settings), &[]);
        assert!(complaint.contains(expected), "{settings}\n{complaint}");
    }
}

#[test]
fn it_may_be_saved_in_any_usual_way() {
    let sandbox = configured(ENVIRONMENTS);
    let clean = targets(&sandbox, &[]);
    let windows = format!("\u{feff}{}", ENVIRONMENTS.trim_end().replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.into_bytes(), wide, format!("---\n{ENVIRONMENTS}---\n").into_bytes()] {
        sandbox.write(".helmloupe.yaml", saved);
        assert_eq!(targets(&sandbox, &[]), clean);
    }
    sandbox.write(".helmloupe.yaml", "# nothing yet\n");
    assert_eq!(targets(&sandbox, &[]).len(), 3);
}

fn schema() -> Value {
    serde_json::from_slice(&fs::read(project("schemas/helmloupe.schema.json")).unwrap()).unwrap()
}

/// The program lists the keys that it knows when it meets one that is like none of them.
#[test]
fn the_published_schema_has_the_keys_that_the_program_reads() {
    let schema = schema();
    for (settings, pointer) in [
        ("zzz: 1", "/properties"),
        ("defaults: {zzz: 1}", "/definitions/installation/properties"),
        ("charts: [{zzz: 1}]", "/properties/charts/items/properties"),
        ("programs: [{zzz: 1}]", "/properties/programs/items/properties"),
        ("ignore: [{zzz: 1}]", "/properties/ignore/items/properties"),
    ] {
        let complaint = refusal(&configured(settings), &[]);
        let known: Vec<_> = complaint.split('`').skip(3).step_by(2).collect();
        let published: Vec<_> =
            schema.pointer(pointer).unwrap().as_object().unwrap().keys().collect();
        assert_eq!(known, published);
    }
}

#[test]
fn the_examples_in_the_manual_meet_the_schema_and_are_read() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema()).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    let manual = fs::read_to_string(project("docs/configuration.md")).unwrap();
    let examples: Vec<_> = manual.split("```yaml\n# .helmloupe.yaml\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples.iter().map(|rest| rest.split("```").next().unwrap()) {
        schemas.validate(&serde_yaml::from_str(example).unwrap(), schema).unwrap();
        let outcome = configured(example).run(&["--check", "charts/api", "--no-baseline"]);
        assert!(!outcome.stderr.contains(".helmloupe.yaml"), "{example}\n{outcome:?}");
    }
}
