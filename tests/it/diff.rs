//! `helmloupe diff`.

use std::process::Command;

use serde_json::Value;

use crate::program::Sandbox;

const CONFIG: &str = r#"apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.name }}
data:
  grafana.ini: |
    [server]
    root_url = {{ .Values.url }}
    [smtp]
    from_name = {{ .Values.from }}
    password = {{ .Values.password }}
"#;
const DEPLOYMENT: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
    spec:
      containers:
        - name: web
          image: web:1.0
          ports:
            - {name: http, containerPort: {{ .Values.port }}}
          readinessProbe:
            tcpSocket: {port: 3000}
          {{- if .Values.debug }}
          args: [--debug]
          {{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: session
data:
  key: {{ randAlphaNum 20 | b64enc }}
"#;
const VALUES: &str =
    "name: web\nurl: /a\nfrom: Team\npassword: maple42leaf\nport: 3000\ndebug: false\n";

fn chart() -> Sandbox {
    Sandbox::with(&[
        ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("web/values.yaml", VALUES),
        ("web/templates/config.yaml", CONFIG),
        ("web/templates/deployment.yaml", DEPLOYMENT),
        ("none.yaml", ""),
    ])
}

/// The exit status, and each change that is not harmless on a line.
fn changes(sandbox: &Sandbox, flags: &[&str]) -> (i32, Vec<String>) {
    let outcome = sandbox.run(&[&["diff", "web", "--format=json"], flags].concat());
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let line = |change: &Value| {
        let fields = ["kind", "path", "before", "after", "value"];
        fields.map(|field| change[field].as_str().unwrap_or("-")).join(" | ")
    };
    let all = report["changes"].as_array().unwrap().iter();
    (outcome.status, all.filter(|change| change["harmless"] == false).map(line).collect())
}

#[test]
fn a_change_names_its_setting_and_its_value() {
    let sandbox = chart();
    for (set, expected) in [
        ("url=/b", "changed | grafana.ini [server] root_url | /a | /b | url"),
        (
            "password=birch17bark",
            "changed | grafana.ini [smtp] password | ******** | ******** | password",
        ),
        (
            "debug=true",
            "added | spec.template.spec.containers[web].args[--debug] | - | --debug | debug",
        ),
        ("name=site", "changed | metadata.name | web | site | name"),
    ] {
        let found = changes(&sandbox, &["--set", set, "--before-values=none.yaml"]);
        assert_eq!(found, (0, vec![expected.to_owned()]));
    }
}

#[test]
fn a_restart_has_its_reason_and_a_forgotten_port_fails() {
    let outcome = chart().run(&["diff", "web", "--set=port=4000", "--before-values=none.yaml"]);
    assert_eq!(outcome.status, 1);
    for line in [
        "Deployment/web: containers[web].ports[http].containerPort changes (`port`)",
        "Deployment/web still has the old port `3000`",
    ] {
        assert!(outcome.stdout.contains(line), "{}", outcome.stdout);
    }
}

#[test]
fn a_misspelt_key_is_one_finding() {
    let outcome = chart().run(&["diff", "web", "--set=debugg=true", "--before-values=none.yaml"]);
    assert_eq!(outcome.stdout.matches("warning[").count(), 1, "{}", outcome.stdout);
    assert!(outcome.stdout.contains("change/no-effect") && outcome.stdout.contains("`debug`"));
}

#[test]
fn only_new_findings_fail() {
    let sandbox = chart();
    sandbox.write("bad.yaml", "from: 'Team #1'\n");
    let run = |after, before| sandbox.run(&["diff", "web", "-f", after, "--before-values", before]);
    assert_eq!(run("bad.yaml", "none.yaml").status, 1);
    assert_eq!(run("bad.yaml", "bad.yaml").status, 0);
    let repaired = run("none.yaml", "bad.yaml");
    assert!(repaired.status == 0 && repaired.stdout.contains("gone[escape/value-changed]"));
}

#[test]
fn saved_manifests_match_whatever_was_random() {
    let sandbox = chart();
    sandbox.write("saved.yaml", sandbox.run(&["render", "web"]).stdout);
    assert_eq!(changes(&sandbox, &["--before-manifests=saved.yaml"]), (0, Vec::new()));
    let (_, found) = changes(&sandbox, &["--before-manifests=saved.yaml", "--set=url=/b"]);
    assert_eq!(found, ["changed | grafana.ini [server] root_url | /a | /b | url"]);
}

#[test]
fn a_revision_gives_the_chart_and_the_values_files() {
    let sandbox = chart();
    sandbox.write("prod.yaml", "url: /old\n");
    for arguments in [
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@t.test -c commit.gpgsign=false commit -qm t",
    ] {
        let status =
            Command::new("git").args(arguments.split(' ')).current_dir(sandbox.path("")).status();
        assert!(status.unwrap().success());
    }
    sandbox.write("prod.yaml", "url: /new\n");
    sandbox.write("web/templates/deployment.yaml", DEPLOYMENT.replace("web:1.0", "web:1.1"));
    let expected = [
        "changed | grafana.ini [server] root_url | /old | /new | url",
        "changed | spec.template.spec.containers[web].image | web:1.0 | web:1.1 | -",
    ];
    assert_eq!(changes(&sandbox, &["-f", "prod.yaml", "--before-ref=HEAD"]).1, expected);
    let unknown = sandbox.run(&["diff", "web", "--before-ref=nowhere"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("no such commit"), "{unknown:?}");
}

#[test]
fn a_changed_secret_among_other_lines_shows_as_changed() {
    let template = "{kind: ConfigMap, apiVersion: v1, metadata: {name: a}, \
        data: {notes: {{ printf \"%s\\nis %s\\nis %s\" .Values.token .Values.password .Values.user | quote }} }}";
    let sandbox = Sandbox::with(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("c/templates/a.yaml", template),
        ("c/values.yaml", "{token: kept, password: old, user: ann}"),
        ("broken.yaml", "password: *plain"),
    ]);
    let diff = |before| {
        sandbox.run(&["diff", "c", "--set", "password=new,user=bob", "--before-values", before])
    };
    let shown = diff("/dev/null").stdout;
    let lines = ["- is ********", "- is ann", "+ is ********", "+ is bob"];
    assert!(shown.contains(&lines.join("\n    ")), "{shown}");
    let refusal = diff("broken.yaml").stderr;
    assert!(refusal.contains("unknown anchor '********'"), "{refusal}");
}
