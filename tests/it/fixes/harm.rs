//! What `--fix` must never do to a file or a release.

use std::fs;

use crate::program::Sandbox;

const FIX: &[&str] = &["--check", "c", "-f", "prod.yaml", "--fix"];
const CHART: (&str, &str) = ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n");
const TEMPLATE: &str = "c/templates/a.yaml";

fn config_map(data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  {data}\n")
}

fn chart(template: &str, defaults: &str, values: &str) -> Sandbox {
    let values = [("c/values.yaml", defaults), ("prod.yaml", values)];
    Sandbox::with(&[&[CHART, (TEMPLATE, template)], &values[..]].concat())
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path(path)).unwrap()
}

/// What `--fix` makes of a values file.
fn fixed(data: &str, defaults: &str, values: &str) -> String {
    let sandbox = chart(&config_map(data), defaults, values);
    let outcome = sandbox.run(FIX);
    assert!(outcome.status < 2, "{outcome:?}");
    assert_eq!(read(&sandbox, TEMPLATE), config_map(data));
    read(&sandbox, "prod.yaml")
}

fn with_log_level(values: &str) -> String {
    fixed("level: {{ .Values.logLevel | quote }}", "logLevel: info", values)
}

#[track_caller]
fn assert_is_left(sandbox: &Sandbox, rule: &str) {
    let files = || [TEMPLATE, "prod.yaml"].map(|path| read(sandbox, path));
    let (before, outcome) = (files(), sandbox.run(FIX));
    assert_eq!(files(), before);
    assert!(outcome.status == 1 && outcome.stdout.contains(rule), "{outcome:?}");
}

#[test]
fn json_stays_json() {
    let json = |key| format!("{{\n  \"{key}\": \"debug\"\n}}\n");
    assert_eq!(with_log_level(&json("loglevel")), json("logLevel"));
    let dotted = fixed("a: {{ quote .Values.log.level }}", "log: {level: a}", &json("log.level"));
    assert_eq!(dotted, json("log.level"));
}

#[test]
fn a_file_that_sops_encrypted_is_not_edited() {
    let values = "db:\n    Password: ENC[AES256_GCM,data:p673w==,iv:YY1S=,tag:UQ9m==,type:str]\n\
                  sops:\n    mac: ENC[AES256_GCM,data:c2FtcGxl,iv:aXY=,tag:dGFn,type:str]\n    \
                  version: 3.9.0\n";
    assert_eq!(fixed("a: {{ .Values.db.password | quote }}", "db: {password: ''}", values), values);
}

#[test]
fn a_key_is_not_renamed_to_another_setting() {
    let data = "all: \"{{ .Values.secure }} {{ .Values.auth }} {{ .Values.minReplicas }} \
                {{ .Values.enableTls }} {{ .Values.service.port }}\"";
    let defaults =
        "{secure: true, auth: true, minReplicas: 1, enableTls: true, service: {port: 8}}";
    for values in [
        "insecure: false",
        "disableAuth: false",
        "maxReplicas: 50",
        "enableMtls: false",
        "service: {metricsPort: 9090}",
    ] {
        assert_is_left(&chart(&config_map(data), defaults, values), "fallback/unused-value");
    }
}

#[test]
fn a_template_is_not_made_to_read_another_setting() {
    let template = config_map("min: {{ .Values.minReplicas | default 1 | quote }}");
    assert_is_left(&chart(&template, "maxReplicas: 5", "maxReplicas: 50"), "fallback/unused-value");
}

#[test]
fn a_key_that_could_stand_for_two_is_not_renamed() {
    let data = "a: \"{{ .Values.logLevel }} {{ .Values.log_level }}\"";
    assert_eq!(fixed(data, "{logLevel: a, log_level: b}", "loglevel: c"), "loglevel: c");
}

#[test]
fn a_rename_does_not_replace_a_key_that_is_there() {
    let values = "logLevel: warn\nloglevel: debug\n";
    assert_eq!(with_log_level(values), values);
}

#[test]
fn merged_blocks_keep_every_value_and_comment() {
    let merged = |values: &str| fixed("db.json: {{ toJson .Values.db | quote }}", "db: {}", values);
    assert_eq!(
        merged("db:\n  init: |\n    select 1;\ndb:\n    user: app\n"),
        "db:\n    init: |\n      select 1;\n    user: app\n"
    );
    assert_eq!(
        merged("db:\n    pool:\n        min: 1\ndb:\n  user: app\n"),
        "db:\n  pool:\n      min: 1\n  user: app\n"
    );
    assert_eq!(
        merged("db: # ask first\n  host: pg\ndb:\n  user: app\n"),
        "db:\n  # ask first\n  host: pg\n  user: app\n"
    );
}

#[test]
fn the_rest_of_a_release_file_stays() {
    let file = |key: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}} # ours\n\
             spec:\n  source:\n    chart: c\n    helm:\n      values: |\n        # loud\n        \
             {key}: debug\n---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: a}}\n"
        )
    };
    assert_eq!(with_log_level(&file("loglevel")), file("logLevel"));
}

#[test]
fn quotes_that_the_definition_would_refuse_are_no_fix() {
    let alarm = "apiVersion: example.com/v1\nkind: Alarm\nmetadata: {name: a}\n\
                 spec:\n  for: {{ toYaml .Values.wait }}\n";
    let with_pattern = |pattern: &str| {
        let sandbox = chart(alarm, "wait: 1m", "wait: 5");
        let definition = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
             metadata: {{name: alarms.example.com}}\nspec:\n  group: example.com\n  names:\n    \
             kind: Alarm\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        \
             properties:\n          spec:\n            type: object\n            properties:\n              \
             for: {{type: string, pattern: '{pattern}'}}\n"
        );
        sandbox.write("c/crds/alarm.yaml", definition);
        sandbox
    };
    assert_is_left(&with_pattern("^[0-9]+[smh]$"), "type/wrong-type");
    assert_eq!(with_pattern("^[0-9]+[smh]?$").run(FIX).status, 0);
}

#[test]
fn a_label_is_not_quoted_into_one_that_kubernetes_refuses() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    a: {{ .Values.a }}\n";
    assert_is_left(&chart(template, "a: b", "a: 'b #1'"), "comment/value-cut-short");
}

#[test]
fn a_map_where_a_number_belongs_is_not_made_json() {
    let service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n  annotations:\n    \
                   prometheus.io/port: {{ .Values.ports | quote }}\nspec:\n  ports: [{port: 80}]\n";
    for template in [service, &config_map("a.yaml: |\n    port: {{ .Values.ports }}")] {
        assert_is_left(&chart(template, "ports: {http: 80}", ""), "type/printed-collection");
    }
}

#[cfg(unix)]
#[test]
fn the_owner_the_mode_and_the_links_of_a_file_stay() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    for has_twin in [false, true] {
        let sandbox = chart(&config_map("a: {{ .Values.a }}"), "a: b", "a: 'b #1'");
        let path = sandbox.path(TEMPLATE);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        // Only root can give a file away.
        if path.metadata().unwrap().uid() == 0 {
            chown(&path, Some(1234), Some(1234)).unwrap();
        }
        if has_twin {
            fs::hard_link(&path, sandbox.path("twin")).unwrap();
        }
        let state =
            || path.metadata().map(|it| (it.uid(), it.gid(), it.mode(), it.nlink())).unwrap();
        let before = state();
        assert_eq!(sandbox.run(FIX).status, 0);
        assert_eq!(state(), before);
        assert_eq!(read(&sandbox, TEMPLATE), config_map("a: {{ .Values.a | quote }}"));
        assert_eq!(fs::read_dir(sandbox.path("c/templates")).unwrap().count(), 1);
    }
}

#[test]
fn nothing_is_written_if_a_file_is_read_only() {
    let template = config_map("a: {{ .Values.a }}\n  b: {{ .Values.logLevel }}");
    let sandbox = chart(&template, "{a: b, logLevel: a}", "{a: 'b #1', loglevel: b}");
    let mut permissions = sandbox.path("prod.yaml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("prod.yaml"), permissions).unwrap();
    let outcome = sandbox.run(FIX);
    assert!(outcome.status == 2 && outcome.stderr.contains("prod.yaml: it is read-only"));
    assert_eq!(read(&sandbox, TEMPLATE), template);
}
