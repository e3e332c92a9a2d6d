//! Finding configs, and deciding who reads them.

use std::fs;

use serde_json::Value;

use crate::program::{Outcome, project, run_in};

fn check(flags: &[&str], manifests: &str) -> Outcome {
    let arguments = [&["--check", "-", "--format", "json"], flags].concat();
    run_in(&project(""), &arguments, manifests.as_bytes())
}

/// One line for each config: `NAME: DIALECT`, with a `?` after a guess.
fn consumers(outcome: &Outcome) -> Vec<String> {
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let line = |config: &Value| {
        let dialect = config["consumer"].as_str().unwrap_or("none");
        let doubt = if config["guessed"] == true { "?" } else { "" };
        format!("{}: {dialect}{doubt}", config["config"].as_str().unwrap())
    };
    report["configs"].as_array().unwrap().iter().map(line).collect()
}

/// Each file of manifests says what is to be found in it, in comments that start with `#>`.
#[test]
fn configs_are_found_and_given_their_consumers() {
    let mut files = 0;
    for file in fs::read_dir(project("tests/data/consumers")).unwrap() {
        let path = file.unwrap().path();
        let manifests = fs::read_to_string(&path).unwrap();
        let expected = manifests.lines().filter_map(|line| Some(line.split_once("#> ")?.1));
        let outcome = check(&[], &manifests);
        assert_eq!(consumers(&outcome), expected.collect::<Vec<_>>(), "{}", path.display());
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let is_alarm = |it: &&Value| it["family"] == "syntax" && it["severity"] != "note";
        assert_eq!(report["findings"].as_array().unwrap().iter().find(is_alarm), None);
        files += 1;
    }
    assert!(files > 0);
}

const ANNOTATED: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  annotations:
    helmloupe/consumers: 'a.conf=gcfg, b.conf=gcfg'
data:
  a.conf: '[s]'
  b.conf: '[s]'
  c.json: '{not JSON'
";

#[test]
fn a_flag_beats_the_annotation_and_a_later_flag_an_earlier_one() {
    let flags = ["*.conf=toml", "ConfigMap/web:b.conf=go-ini", "Secret/*:*=xml", "c.json=none"];
    let flags: Vec<_> = flags.into_iter().flat_map(|choice| ["--consumer", choice]).collect();
    let outcome = check(&flags, ANNOTATED);
    assert_eq!(consumers(&outcome), ["a.conf: toml", "b.conf: go-ini"]);
    assert_eq!(outcome.status, 0);
    assert_eq!(consumers(&check(&[], ANNOTATED)), ["a.conf: gcfg", "b.conf: gcfg", "c.json: json"]);
}

#[test]
fn a_malformed_flag_stops_the_run() {
    for (choice, complaint) in [
        ("a.conf", "`a.conf` should be [KIND/NAME:]KEY=DIALECT"),
        ("web:a.conf=json", "should be [KIND/NAME:]KEY=DIALECT"),
        ("a.conf=yaml", "there is no dialect `yaml`; did you mean `go-yaml`?"),
        ("a.conf=dhall", "there is no dialect `dhall`; there are go-yaml, "),
    ] {
        let outcome = check(&["--consumer", choice], ANNOTATED);
        assert!(outcome.status == 2 && outcome.stderr.contains(complaint), "{outcome:?}");
    }
}

#[test]
fn a_malformed_annotation_is_a_finding() {
    let outcome =
        check(&["--consumer", "c.json=none"], &ANNOTATED.replace("b.conf=gcfg", "b.conf=gcf"));
    let finding = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["findings"][0];
    assert_eq!((outcome.status, &finding["line"]), (1, &6.into()));
    let message =
        "in the annotation `helmloupe/consumers`, there is no dialect `gcf`; did you mean `gcfg`?";
    assert_eq!(finding["message"], message);
}

#[test]
fn a_fault_is_found_in_a_url_in_json_in_yaml_in_base64() {
    let template = r#"apiVersion: v1
kind: Secret
metadata: {name: app}
data:
  app.yaml: {{ printf "pool: '{\"dsn\": \"postgres://app:%s@db/shop\"}'\n" .Values.password | b64enc }}
"#;
    let sandbox = crate::program::Sandbox::with(&[
        ("Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"),
        ("values.yaml", "password: a/b"),
        ("templates/secret.yaml", template),
    ]);
    let report = sandbox.run(&["--check", "--format", "json"]).stdout;
    let finding = &serde_json::from_str::<Value>(&report).unwrap()["findings"][0];
    assert_eq!([&finding["consumer"], &finding["value"]], ["url", "password"], "{report}");
}

#[test]
fn references_and_aliases_that_multiply_are_bounded() {
    let doubling = |at: usize| format!("{{name: V{}, value: '$(V{at})$(V{at})'}}", at + 1);
    let variables = (0..64).map(doubling).collect::<Vec<_>>().join(", ");
    let wrap = |inner: String, _| {
        format!("a: &a |\n  {}\nb: [{}]\n", inner.replace('\n', "\n  "), "*a, ".repeat(90))
    };
    let tower = Value::from((0..7).fold("a: 1\nb: 2".to_owned(), wrap));
    let pod = format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a, annotations: {{tower: {tower}}}}}\n\
        spec: {{containers: [{{name: a, image: a, env: [{{name: V0, value: x}}, {variables}]}}]}}\n"
    );
    assert_eq!(consumers(&check(&[], &pod)).len(), 8);
}
