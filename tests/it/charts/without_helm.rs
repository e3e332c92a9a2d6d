//! What `render` does that `helm template` cannot be asked about.

use crate::program::{Outcome, Sandbox};

const CHART: &str = "{apiVersion: v2, name: c, version: 1.0.0}";

const CLUSTER: &str = "\
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: apps}, data: {key: b2xk}}
  - {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: other}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: apps, generation: 1000000}}
";

fn render(files: &[(&str, &str)], flags: &[&str]) -> Outcome {
    let sandbox = Sandbox::with(&[&[("c/Chart.yaml", CHART)], files].concat());
    sandbox.run(&[&["render", "c"], flags].concat())
}

#[test]
fn lookup_is_answered_from_the_saved_cluster() {
    for (expression, answer) in [
        ("(lookup `v1` `Secret` `apps` `db`).data.key | b64dec", "old"),
        ("lookup `v1` `Secret` `other` `db`", "map[]"),
        ("lookup `v2` `Secret` `apps` `db`", "map[]"),
        ("len (lookup `v1` `Secret` `apps` ``).items", "1"),
        ("len (lookup `v1` `Secret` `` ``).items", "2"),
        ("(lookup `v1` `Pod` `` ``).items", "[]"),
        ("(lookup `v1` `Namespace` `ignored` `apps`).metadata.generation", "1000000"),
    ] {
        let template = format!("# {{{{ {expression} }}}}");
        let files = [("c/templates/t.yaml", template.as_str()), ("cluster.yaml", CLUSTER)];
        let outcome = render(&files, &["--cluster", "cluster.yaml"]);
        assert!(outcome.stdout.ends_with(&format!("# {answer}\n")), "{expression}: {outcome:?}");
    }
}

#[test]
fn a_missing_dependency_says_how_to_get_it() {
    let chart = "apiVersion: v2\nname: c\nversion: 1.0.0\ndependencies:\n  - name: db\n";
    let Outcome { status, stderr, .. } = render(&[("c/Chart.yaml", chart)], &[]);
    let said = stderr.contains("helm dependency build") && stderr.contains("c/Chart.yaml:5:");
    assert!(status == 1 && said, "{stderr}");
}

#[test]
fn a_remote_part_of_a_schema_that_is_not_at_hand_is_skipped_with_a_warning() {
    let schema = r#"{"properties": {
        "a": {"$ref": "https://schemas.invalid/a.json"}, "b": {"type": "string"}}}"#;
    let files = [("c/values.schema.json", schema)];
    let skipped = render(&files, &["--set", "a=1"]);
    assert!(skipped.status == 0 && skipped.stderr.contains("is not in the cache"), "{skipped:?}");
    assert_eq!(render(&files, &["--set", "b=1"]).status, 1);
}

#[test]
fn a_failure_names_its_line_its_callers_and_its_value() {
    let files = [
        ("c/values.yaml", "port: 80\n"),
        ("c/templates/_port.tpl", "{{ define `port` }}\n{{ trim .Values.port }}{{ end }}"),
        ("c/templates/t.yaml", "a: 1\nb: {{ include `port` . }}"),
    ];
    let Outcome { status, stderr, .. } = render(&files, &[]);
    let places =
        ["_port.tpl:2:", "called at c/templates/t.yaml:2:", "port, set at c/values.yaml:1:7"];
    assert!(status == 1 && places.iter().all(|place| stderr.contains(place)), "{stderr}");
}
