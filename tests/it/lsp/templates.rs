//! A chart's templates.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::editor::Editor;
use super::{RELEASE, repository};

const CONFIG: &str = "web/templates/config.yaml";
const HELPERS: &str = "web/templates/_helpers.tpl";

#[test]
fn a_template_has_findings_which_can_be_fixed_or_ignored() {
    let sandbox = repository();
    sandbox.write("prod.yaml", "fromName: \"Team #1\"\n");
    let mut editor = Editor::start(&sandbox);
    for title in ["Fix: wrap it", "Ignore"] {
        editor.set(CONFIG, super::CONFIG);
        assert_eq!(editor.findings(CONFIG), ["8 escape/value-changed"]);
        editor.act(CONFIG, ".Values.from|Name", title);
        assert_eq!([editor.findings(CONFIG), editor.findings("prod.yaml")], [[""; 0]; 2]);
    }
    editor.set(CONFIG, &super::CONFIG.replace(".fromName }}", ".fromName | qoute }}"));
    assert_eq!(editor.findings(CONFIG), ["8 render/failed"]);
}

#[test]
fn hover_shows_what_an_action_printed_and_how_a_function_is_called() {
    let sandbox = repository();
    let hover = Editor::start(&sandbox).hover(CONFIG, "inc|lude");
    assert!(hover.contains("include NAME CONTEXT") && hover.contains("-web\n```"), "{hover}");
}

#[test]
fn values_functions_and_named_templates_are_completed() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    editor.open(CONFIG);
    let mut complete = |marked: &str| editor.complete(CONFIG, marked);
    assert_eq!(complete("{{ if .Values.database.|"), ["type"]);
    assert_eq!(complete("{{ with .Values.database }}{{ .t|\n{{ end }}"), ["type"]);
    assert_eq!(complete("{{ include \"w|\" . }}"), ["web.name"]);
    assert!(complete("{{ .Release.| }}").contains(&"Namespace".into()));
    assert!(complete("{{ toY| }}").contains(&"toYaml".into()));
    assert_eq!(complete("{{ 1 }} plain.|"), [""; 0]);
}

#[test]
fn named_templates_and_values_have_definitions_references_and_symbols() {
    let sandbox = repository();
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.places("definition", CONFIG, "web.|name"), [format!("{HELPERS}:1")]);
    assert_eq!(
        editor.places("references", HELPERS, "web.|name"),
        [format!("{CONFIG}:4"), "web/templates/pod.yaml:4".into()]
    );
    assert_eq!(editor.places("definition", CONFIG, "eq .ty|pe \"ext"), ["web/values.yaml:7"]);
    assert_eq!(editor.places("references", CONFIG, ".from|Name"), [format!("{CONFIG}:8")]);
    for (path, name) in [(CONFIG, "ConfigMap"), (HELPERS, "web.name")] {
        assert_eq!(editor.at("documentSymbol", path, "|", json!({})).unwrap()[0]["name"], name);
    }
}

#[test]
fn a_rename_reaches_every_file_and_is_refused_if_it_would_change_the_output() {
    let sandbox = repository();
    let schema = r#"{"required": ["fromName"], "properties": {"fromName": {"type": "string"}}}"#;
    sandbox.write("web/values.schema.json", schema);
    let mut editor = Editor::start(&sandbox);
    for (marked, name) in
        [(".from|Name", "sender"), ("web.|name", "web.fullname"), (".ty|pe", "mode")]
    {
        let edit = editor.at("rename", CONFIG, marked, json!({"newName": name})).unwrap();
        editor.apply(&edit);
    }
    let renamed =
        |text: &str| text.replace("fromName", "sender").replace("web.name", "web.fullname");
    assert_eq!(editor.text(CONFIG), renamed(super::CONFIG).replace(".type", ".mode"));
    assert_eq!(editor.text("web/values.yaml"), renamed(super::VALUES).replace("type", "mode"));
    for (path, text) in
        [("web/values.schema.json", schema), ("apps/shop.yaml", RELEASE), (HELPERS, super::HELPERS)]
    {
        assert_eq!(editor.text(path), renamed(text));
    }
    assert_eq!(editor.findings(CONFIG), [""; 0]);

    editor.set("prod.yaml", "resources:\n  limits: {cpu: 1}\n");
    for (marked, name, complaint) in [
        ("lim|its", "caps", "would change"),
        ("reso|urces", "sender", "taken"),
        ("reso|urces", "a-b", "letters"),
    ] {
        let refusal =
            editor.at("rename", "prod.yaml", marked, json!({"newName": name})).unwrap_err();
        assert!(refusal.contains(complaint), "{refusal}");
    }
}

#[test]
fn commands_show_the_output_and_the_changes_since_the_last_commit() {
    let sandbox = repository();
    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    sandbox.write("prod.yaml", "adminPassword: hunter2hunter2\n");
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "one"]] {
        let mut git = Command::new("git");
        git.current_dir(sandbox.path("")).args([
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
        ]);
        assert!(git.args(arguments).status().unwrap().success());
    }
    let mut editor = Editor::start(&sandbox);
    editor.set(CONFIG, &super::CONFIG.replace("[smtp]", "[smtp]\n    enabled = true"));
    let mut run = |command: &str| {
        let arguments = [editor.uri(CONFIG)];
        let text = editor
            .ask("workspace/executeCommand", json!({"command": command, "arguments": arguments}))
            .unwrap();
        let (_, shown) =
            editor.heard.iter().rfind(|(method, _)| method == "window/showDocument").unwrap();
        let shown =
            fs::read_to_string(shown["uri"].as_str().unwrap().strip_prefix("file://").unwrap())
                .unwrap();
        assert_eq!(text, shown);
        shown
    };
    let output = run("helmloupe.render");
    assert!(output.contains("enabled = true") && output.contains("password = "), "{output}");
    assert!(!output.contains("kind: Pod") && !output.contains("hunter2"), "{output}");
    let changes = run("helmloupe.diff");
    assert!(changes.contains("[smtp] enabled"), "{changes}");
}

#[test]
fn a_rename_is_refused_if_another_chart_reads_the_key() {
    let sandbox = repository();
    sandbox.write("other/Chart.yaml", "apiVersion: v2\nname: other\nversion: 1.0.0\n");
    sandbox.write("other/templates/a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: '{{ .Values.fromName }}'}\n");
    sandbox.write(
        ".helmloupe.yaml",
        format!(
            "{}  - {{path: other, environments: {{prod: {{values: [prod.yaml]}}}}}}\n",
            super::SETTINGS
        ),
    );
    let refusal =
        Editor::start(&sandbox).at("rename", CONFIG, ".from|Name", json!({"newName": "sender"}));
    assert!(refusal.unwrap_err().contains("the manifests of other"));
}
