//! Programs' settings, from a chart to the report.

use serde_json::Value;

use crate::program::Sandbox;

const CHART: (&str, &str) = ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
data:
{{- range $key, $text := .Values.files }}
  {{ $key }}: |
    {{- $text | nindent 4 }}
{{- end }}
---
apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  containers:
    - {name: shop, image: {{ .Values.image }}, volumeMounts: [{name: files, mountPath: /conf}]}
  volumes: [{name: files, configMap: {name: shop}}]
";
const LESSON: &str = "\
programs:
  - {name: the shop, files: ['/conf/*.ini'], images: [shop], dialect: go-ini, schema: shop.json, unknown: ignored}
";
const SCHEMA: &str = r#"{"properties": {"cart": {"additionalProperties": false, "required": ["currency"],
  "properties": {"currency": {}, "items": {"type": "integer", "maximum": 99}, "timeout": {"type": "integer"}}}}}"#;

fn sandbox(values: &str) -> Sandbox {
    Sandbox::with(&[CHART, ("shop/templates/all.yaml", TEMPLATE), ("shop/values.yaml", values)])
}

fn report(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.run(&["--check", "shop", "--format", "json"]).stdout).unwrap()
}

fn findings(report: &Value) -> Vec<String> {
    let all = report["findings"].as_array().unwrap().iter().filter(|it| it["family"] == "setting");
    let shown =
        |it: &Value| format!("{} {}:{} {}", it["severity"], it["file"], it["line"], it["message"]);
    all.map(|it| shown(it).replace('"', "")).collect()
}

#[test]
fn an_unknown_setting_is_an_error_only_in_a_version_that_the_table_covers() {
    let of = |tag: &str| {
        let files = "files:\n  prometheus.yml: |\n    global:\n      frobnicate: 1\n";
        findings(&report(&sandbox(&format!("image: prom/prometheus:{tag}\n{files}"))))
    };
    let what = "shop/values.yaml:5 `frobnicate` is not a known setting, so Prometheus";
    assert_eq!(of("v3.5.0"), [format!("error {what} will refuse prometheus.yml")]);
    assert_eq!(of("v9.0.0"), [format!("note {what} may refuse prometheus.yml")]);
}

#[test]
fn each_config_says_how_far_it_was_checked() {
    let report = report(&sandbox(
        "image: shop:1\nfiles:\n  alertmanager.yml: 'route: {receiver: a}'\n  \
         prometheus.yml: 'datasources: []'\n  shop.conf: sell all the things\n",
    ));
    let depths =
        report["configs"].as_array().unwrap().iter().map(|it| it["depth"].as_str().unwrap());
    assert_eq!(Vec::from_iter(depths), ["settings", "syntax", "not-checked"]);
    let counts = "2 configs checked (1 for syntax only), 1 not checked.";
    assert!(report["headline"].as_str().unwrap().ends_with(counts), "{report}");
}

#[test]
fn a_secret_or_random_value_is_not_shown_or_judged() {
    let values = "image: prom/alertmanager:v0.28.0\nfiles: {}\nslackApiUrl: 'hooks.slack.com/T0/B0/Zx9kqT4wZx9kqT4w'\n";
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  alertmanager.yml: |\n    \
                  global: {slack_api_url: {{ .Values.slackApiUrl }}, resolve_timeout: x{{ randAlpha 4 }}}\n    \
                  route: {receiver: a}\n    receivers: [{name: a}]\n";
    let sandbox = sandbox(values);
    sandbox.write("shop/templates/secret.yaml", secret);
    let report = report(&sandbox);
    assert!(
        matches!(&findings(&report)[..], [only] if only.contains("URL in `slack_api_url`")),
        "{report}"
    );
    assert!(!report.to_string().contains("Zx9kqT4w"), "{report}");
}

#[test]
fn a_program_is_taught_with_a_schema() {
    let files =
        "files:\n  a.ini: |\n    [cart]\n    timeout = 30\n    items = 100\n    curency = EUR\n";
    let sandbox = sandbox(&format!("image: corp/shop:1\n{files}"));
    sandbox.write(".helmloupe.yaml", LESSON);
    sandbox.write("shop.json", SCHEMA);
    let report = report(&sandbox);
    let found = findings(&report);
    assert_eq!(found.len(), 3, "{found:#?}");
    assert_eq!(
        found[0],
        "error shop/values.yaml:5 `cart` needs `currency`, so the shop will refuse a.ini"
    );
    assert!(found[1].starts_with("error shop/values.yaml:6 `items` does not fit its schema"));
    assert!(found[2].ends_with(":7 `curency` is not a known setting, so the shop will ignore it"));
    assert!(report.to_string().contains("did you mean `currency`?"));

    sandbox.write("shop.json", r#"{"type": "map"}"#);
    let complaint = sandbox.run(&["--check", "shop"]).stderr;
    assert!(
        complaint.contains(".helmloupe.yaml:2:")
            && complaint.contains("shop.json: the schema is not valid")
    );
}
