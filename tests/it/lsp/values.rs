//! Values files and the declarations of releases.

use std::fs;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::editor::Editor;
use super::{RELEASE, repository};
use crate::program::Sandbox;

const SHOP: &str = "apps/shop.yaml";
const CONFIG: &str = "web/templates/config.yaml";
const NONE: [&str; 0] = [];

fn pack(sandbox: &Sandbox, folder: &str, archive: &str) {
    let mut packed = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    packed.append_dir_all(folder, sandbox.path(folder)).unwrap();
    sandbox.write(archive, packed.into_inner().unwrap().finish().unwrap());
}

#[test]
fn findings_follow_an_unsaved_buffer_and_clear_in_every_file() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    editor.set("prod.yaml", "fromName: \"Team #1\"\n");
    assert_eq!(editor.findings("prod.yaml"), ["1 escape/value-changed"]);
    assert_eq!(editor.findings(CONFIG), ["8 escape/value-changed"]);
    let diagnostic = &editor.diagnostics("prod.yaml")[0];
    let message = diagnostic["message"].as_str().unwrap();
    assert!(message.contains("web (prod)") && message.contains("web (canary)"), "{message}");
    assert_eq!(diagnostic["relatedInformation"][0]["location"]["uri"], editor.uri(CONFIG));

    (0..20).for_each(|count| editor.set("prod.yaml", &format!("fromName: \"Team #{count}\"\n")));
    editor.set("prod.yaml", "fromName: Team\n");
    assert_eq!([editor.findings("prod.yaml"), editor.findings(CONFIG)], [NONE, NONE]);
    editor.set("prod.yaml", "fromName: \"Team #1\"\n");
    assert_eq!(editor.findings(CONFIG).len(), 1);
    editor.close("prod.yaml");
    editor.wait_for_findings(CONFIG, &[]);
    assert!(
        editor
            .heard
            .iter()
            .any(|(method, it)| method == "$/progress" && it["value"]["kind"] == "end")
    );
    assert!(editor.ask("textDocument/unheardOf", json!({})).is_err());
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn each_tools_declaration_is_checked_and_completed() {
    let application = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec:
  project: default
  destination: {namespace: apps, name: in-cluster}
  source:
    repoURL: https://git.invalid/deploy.git
    path: web
    helm:
      values: |
        fromName: Shop
";
    let helmfile =
        "releases:\n  - name: blog\n    chart: ./web\n    values:\n      - fromName: Shop\n";
    for (path, text, indent) in
        [(SHOP, RELEASE, 4), ("apps/site.yaml", application, 8), ("helmfile.yaml", helmfile, 8)]
    {
        let sandbox = repository();
        sandbox.write(path, text);
        let (mut editor, last) = (Editor::start(&sandbox), text.lines().count());
        editor.open(path);
        assert_eq!(editor.findings(path), NONE);
        editor.set(path, &text.replace("fromName", "fromNmae"));
        assert_eq!(editor.findings(path), [format!("{last} fallback/unused-value")]);
        editor.set(path, &format!("{text}{:indent$}adm", ""));
        let items = editor.at("completion", path, "adm|", json!({})).unwrap().to_string();
        assert!(items.contains("adminPassword"), "{path}: {items}");
        assert_eq!(editor.findings(path).len(), 1, "{path}");
    }
}

#[test]
fn keys_and_values_are_completed_while_the_yaml_is_broken() {
    let sandbox = repository();
    sandbox
        .write("web/values.schema.json", r#"{"properties": {"level": {"enum": ["info", "on"]}}}"#);
    let entry = "data:\n  prometheus.yml: |{{ toYaml .Values.prometheus | nindent 4 }}";
    let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: metrics}";
    sandbox.write("web/templates/metrics.yaml", format!("{head}\n{entry}\n"));
    let mut editor = Editor::start(&sandbox);
    let mut complete = |marked: &str| editor.complete("prod.yaml", &format!("broken: [\n{marked}"));
    assert_eq!(
        complete("|"),
        ["adminPassword", "database", "fromName", "level", "prometheus", "resources"]
    );
    assert_eq!(complete("database:\n  type: |"), ["external", "internal"]);
    assert_eq!(complete("level: i|"), ["\"on\"", "info"]);
    assert!(complete("prometheus:\n  global:\n    |").contains(&"scrape_interval".into()));
    assert_eq!(complete("resources:\n  |"), ["claims", "limits", "requests"]);
    assert_eq!(complete("resources:\n  limits:\n    m|"), ["cpu", "ephemeral-storage", "memory"]);
}

#[test]
fn hover_tells_a_values_story_and_masks_secrets() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    editor.set(SHOP, &RELEASE.replace("Shop", "\"Team #1\"\n    adminPassword: hunter2hunter2"));
    let hover = editor.hover(SHOP, "from|Name");
    for part in [
        "Who mail comes from.",
        "Default: `Ops`",
        "grafana.ini, smtp.from_name",
        "Grafana reads `Team`",
    ] {
        assert!(hover.contains(part), "{part}: {hover}");
    }
    editor.set("prod.yaml", "adminPassword: hunter2hunter2\n");
    let hover = editor.hover(SHOP, "hunter|2") + &editor.hover(CONFIG, "{{ |. }}");
    assert!(
        hover.contains("smtp.password") && hover.contains("printed") && !hover.contains("hunter2"),
        "{hover}"
    );
}

#[test]
fn a_finding_can_be_fixed_guessed_at_or_ignored() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    for (typo, title) in [
        ("from_name", "Fix: rename it to `fromName`"),
        ("fromNmae", "Guess: rename it to `fromName`"),
    ] {
        editor.set(SHOP, &RELEASE.replace("fromName", typo));
        editor.act(SHOP, &format!("|{typo}"), title);
        assert_eq!(editor.text(SHOP), RELEASE);
    }
    editor.set(SHOP, &RELEASE.replace("Shop", "\"Team #1\""));
    editor.act(SHOP, "Team| #1", "Ignore escape/value-changed");
    assert!(editor.text(SHOP).contains("    # helmloupe: ignore escape/value-changed -- "));
    assert_eq!(editor.findings(SHOP), NONE);
}

#[test]
fn definitions_are_defaults_and_references_are_templates() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    editor.set(
        "prod.yaml",
        "adminPassword: a\ndatabase: {type: external}\nresources:\n  limits: {cpu: 1}\n",
    );
    assert_eq!(editor.places("definition", "prod.yaml", "admin|Password"), ["web/values.yaml:3"]);
    assert_eq!(editor.places("definition", "prod.yaml", "ty|pe"), ["web/values.yaml:7"]);
    assert_eq!(
        editor.places("references", "prod.yaml", "ty|pe"),
        ["web/templates/config.yaml:13"; 2]
    );
    assert!(
        editor
            .places("references", "prod.yaml", "c|pu")
            .contains(&"web/templates/pod.yaml:9".into())
    );
}

#[test]
fn a_fetched_chart_opens_read_only_until_the_server_ends() {
    let sandbox = repository();
    pack(&sandbox, "web", "archives/web-1.0.0.tgz");
    let source = "repositories: [{name: a, url: 'https://charts.invalid'}]";
    let release =
        "releases:\n- name: blog\n  chart: a/web\n  version: 1.0.0\n  values:\n  - fromName: Blog";
    sandbox.write("helmfile.yaml", format!("{source}\n{release}\n"));
    let archives = sandbox.path("archives");
    let mut editor =
        Editor::start_with(&sandbox, &["--chart-dir", archives.to_str().unwrap()], "utf-8");
    let place = editor.places("definition", "helmfile.yaml", "from|Name").remove(0);
    let path = place.strip_prefix("file://").and_then(|it| it.strip_suffix(":2")).unwrap();
    assert!(fs::metadata(path).unwrap().permissions().readonly());
    assert_eq!(fs::read_to_string(path).unwrap(), super::VALUES);
    editor.quit();
    assert!(!fs::exists(path).unwrap());
}

#[test]
fn a_file_dependency_opens_at_its_source_even_if_it_is_packed() {
    let sandbox = repository();
    let dependency = "dependencies: [{name: web, version: 1.0.0, repository: 'file://../web'}]";
    sandbox.write(
        "all/Chart.yaml",
        format!("apiVersion: v2\nname: all\nversion: 1.0.0\n{dependency}\n"),
    );
    sandbox.write("all/values-eu.yaml", "web:\n  fromName: EU\n");
    for is_packed in [false, true] {
        is_packed.then(|| pack(&sandbox, "web", "all/charts/web-1.0.0.tgz"));
        let places =
            Editor::start(&sandbox).places("definition", "all/values-eu.yaml", "from|Name");
        assert_eq!(places, ["web/values.yaml:2"]);
    }
}

#[test]
fn a_change_on_disk_is_noticed() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    editor.open("prod.yaml");
    assert_eq!(editor.findings("prod.yaml"), NONE);
    sandbox.write(CONFIG, super::CONFIG.replace(".Values.fromName", ".Release.Name"));
    editor.wait_for_findings("prod.yaml", &["1 fallback/unused-value"]);
    sandbox.write(".helmloupe.yaml", "chatrs: []\n");
    editor.wait_for_findings(".helmloupe.yaml", &["1 render/not-checked"]);
    sandbox.write(".helmloupe.yaml", super::SETTINGS);
    editor.wait_for_findings(".helmloupe.yaml", &[]);
}

#[test]
fn columns_are_counted_as_the_client_asks() {
    let sandbox = repository();
    for (encoding, column) in [("utf-8", 19), ("utf-16", 16), ("utf-32", 15)] {
        let mut editor = Editor::start_with(&sandbox, &[], encoding);
        editor.set("prod.yaml", "{fromName: é😀, typo: 1}\r\n");
        let range = editor
            .diagnostics("prod.yaml")
            .into_iter()
            .find(|it| it["severity"] == 2)
            .unwrap()["range"]
            .clone();
        assert_eq!(
            [&range["start"]["character"], &range["end"]["character"]],
            [column, column + 4]
        );
        let document = json!({"uri": editor.uri("prod.yaml"), "version": 1});
        let change = json!({"range": range, "text": "adminPassword"});
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        editor.wait_for_findings("prod.yaml", &[]);
    }
}

#[test]
fn completion_follows_a_schema_into_the_documents_that_its_chart_carries() {
    let sandbox = repository();
    let schema = json!({"$id": "https://charts.invalid/values.schema.json", "properties": {"jobs": {"additionalProperties": {"$ref": "schemas/job.json#/job"}}}});
    sandbox.write("web/values.schema.json", schema.to_string());
    sandbox.write(
        "web/schemas/job.json",
        json!({"job": {"properties": {"schedule": {}}}}).to_string(),
    );
    assert_eq!(
        Editor::start(&sandbox).complete("prod.yaml", "jobs:\n  backup:\n    s|"),
        ["schedule"]
    );
}
