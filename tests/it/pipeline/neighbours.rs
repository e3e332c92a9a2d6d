//! What one release means for another.

use super::resolution::committed;
use super::{FORMATS, rows};
use crate::program::Sandbox;

const CHART: &str = "{apiVersion: v2, name: any, version: 1.0.0}";
const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData:
  word: {{ .Values.db.blob | quote }}
";

fn two_releases(a: &str, b: &str, values: &str) -> Sandbox {
    let state = format!(
        "releases:\n- {{name: a, chart: ./a, values: [{values}]}}\n\
         - {{name: b, chart: ./b, values: [{values}]}}\n"
    );
    committed(&[
        ("helmfile.yaml", &state),
        ("shared.yaml", "db: {host: a, blob: Xq7vLm29TzPw}\n"),
        ("a/Chart.yaml", CHART),
        ("a/templates/all.yaml", a),
        ("b/Chart.yaml", CHART),
        ("b/templates/all.yaml", b),
    ])
}

fn config_map(entry: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: b}}\ndata:\n  {entry}\n")
}

fn assert_quoted_without_the_secret(sandbox: &Sandbox, command: &[&str]) {
    let shown = sandbox.run(&[command, &["--show-secrets"]].concat());
    assert!(shown.stdout.contains("Xq7vLm29TzPw"), "{command:?} quotes nothing: {shown:?}");
    for format in FORMATS {
        let outcome = sandbox.run(&[command, &["--format", format]].concat());
        assert!(!outcome.stdout.contains("Xq7vLm29TzPw"), "{command:?} {format}: {outcome:?}");
    }
}

#[test]
fn a_secret_of_one_release_is_hidden_in_the_findings_of_another() {
    let sandbox = two_releases(SECRET, &config_map("host: {{ .Values.db.host }}"), "shared.yaml");
    sandbox.write("shared.yaml", "db: {Host: a, blob: Xq7vLm29TzPw, prot: 1}\n");
    for command in [
        &["--check"][..],
        &["--check", "--only", "b"],
        &["--check", "--shard", "2/2"],
        &["diff", "--before-ref", "main"],
    ] {
        assert_quoted_without_the_secret(&sandbox, command);
    }
}

#[test]
fn a_secret_of_one_environment_is_hidden_in_the_findings_of_another() {
    let configuration = "version: 1\ncharts:\n  - path: a\n    environments:\n      \
                         dev: {values: [shared.yaml]}\n      prod: {values: [shared.yaml, prod.yaml]}\n";
    let template = format!("{{{{ if .Values.login }}}}\n{SECRET}{{{{ end }}}}");
    let sandbox = Sandbox::with(&[
        (".helmloupe.yaml", configuration),
        ("a/Chart.yaml", CHART),
        ("a/templates/all.yaml", &template),
        ("shared.yaml", "db: {blob: Xq7vLm29TzPw, prot: 1}\n"),
        ("prod.yaml", "login: true\n"),
    ]);
    assert_quoted_without_the_secret(&sandbox, &["--check", "-e", "dev"]);
}

fn definition(version: &str, most: usize) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: pools.example.com}}
spec:
  group: example.com
  scope: Namespaced
  names: {{kind: Pool, plural: pools}}
  versions:
  - name: {version}
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {{type: integer, maximum: {most}}}
"
    )
}

fn pod(name: &str, label: &str, container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, labels: {{app: {label}}}}}\nspec:\n  \
         containers:\n  - name: main\n    image: app:1\n    {container}\n"
    )
}

/// The exit status, and what `diff` says of `b` when only the chart of `a` changes.
fn effect_on_b(a_before: &str, a_after: &str, b: &str) -> (i32, Vec<String>) {
    let sandbox = two_releases(a_before, b, "{db: {blob: x}}");
    sandbox.write("a/templates/all.yaml", a_after);
    let outcome = sandbox.run(&["diff", "--before-ref", "main", "--format", "json"]);
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let mut said = rows(&report["targets"], &["release", "change"]);
    said.extend(rows(&report["findings"], &["file", "rule"]));
    said.retain(|it| it.starts_with("b ") || it.starts_with("b/"));
    (outcome.status, said)
}

#[test]
fn a_diff_shows_what_a_change_of_one_release_does_to_another() {
    let reader =
        pod("b", "b", "env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: word}}}]");
    let renamed = SECRET.replace("word:", "other:");
    assert_eq!(
        effect_on_b(SECRET, &renamed, &reader),
        (1, vec!["b/templates/all.yaml reference/missing-key".into()])
    );

    let pool = "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: b}\nsize: 5\n";
    let (status, said) = effect_on_b(&definition("v1", 9), &definition("v1", 3), pool);
    assert_eq!((status, said.len()), (1, 1), "{said:?}");

    let asker = config_map("new: {{ .Capabilities.APIVersions.Has \"example.com/v2\" | quote }}");
    assert_eq!(effect_on_b(&definition("v1", 9), &definition("v2", 9), &asker).1, ["b changed"]);

    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: b}\n\
                   spec: {selector: {app: shop}, ports: [{port: 80}]}\n---\n";
    let service = format!("{service}{}", pod("b", "shops", ""));
    assert_eq!(
        effect_on_b(&pod("a", "shop", ""), &pod("a", "store", ""), &service).1,
        ["b/templates/all.yaml reference/selector-matches-nothing"]
    );
}

#[test]
fn a_diff_is_silent_on_a_release_that_was_broken_before() {
    let renamed = SECRET.replace("word:", "other:");
    assert_eq!(effect_on_b(SECRET, &renamed, "{{ fail \"no\" }}").1, [""; 0]);
}

#[test]
fn a_diff_reports_a_shared_key_that_loses_its_last_reader_wherever_it_is_given() {
    let (reader, other) = (config_map("host: {{ .Values.db.host }}"), config_map("a: b"));
    let sandbox = two_releases(&reader, &other.replace("name: b", "name: c"), "shared.yaml");
    let new_findings = |template: &str| {
        sandbox.write("a/templates/all.yaml", template);
        let outcome = sandbox.run(&["diff", "--before-ref", "main", "--format", "json"]);
        let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        (rows(&report["targets"], &["release"]), rows(&report["findings"], &["rule"]).len())
    };
    assert_eq!(new_findings(&reader.replace("host:", "server:")), (vec!["a".into()], 0));
    assert_eq!(new_findings(&other), (vec!["a".into(), "b".into()], 1));
}

#[test]
fn a_diff_hides_a_value_that_was_secret_before_it() {
    let sandbox = two_releases(SECRET, &config_map("host: {{ .Values.db.host }}"), "shared.yaml");
    sandbox.write("a/templates/all.yaml", SECRET.replace(".Values.db.blob", "\"fixed\""));
    let diff = ["diff", "--before-ref", "main"];
    assert_quoted_without_the_secret(&sandbox, &diff);
    sandbox.write("helmfile.yaml", "releases:\n- {name: b, chart: ./b, values: [shared.yaml]}\n");
    sandbox.write("shared.yaml", "# Moved down.\ndb: {host: a, blob: Xq7vLm29TzPw}\n");
    assert_quoted_without_the_secret(&sandbox, &diff);
}
