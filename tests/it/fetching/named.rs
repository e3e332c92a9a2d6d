//! Charts, values and schemas that a command line or a chart names by URL.

use super::{Desk, NONE, TEMPLATE, metadata};
use crate::server::Answer;

#[test]
fn a_chart_is_named_in_each_of_helms_ways() {
    let desk = Desk::with(&[]);
    let saved = format!("repositories: [{{name: here, url: '{}'}}]", desk.server.url);
    desk.home.write("helm/repositories.yaml", saved);
    for (arguments, chart) in [
        ("demo web --repo SERVER", "web@2.0.0"),
        ("demo web --repo SERVER --version ^1", "web@1.1.0"),
        ("demo web --repo SERVER --devel", "web@3.0.0-rc.1"),
        ("demo here/db --version 1.0.0", "db@1.0.0"),
        ("SERVER/db-1.1.0.tgz", "db@1.1.0"),
    ] {
        assert_eq!(desk.rendered(arguments), [chart], "{arguments}");
    }
    assert_eq!(desk.findings("here/db"), NONE);
    let absent = desk.run("render here/db --version 9.0.0");
    assert!(absent.status == 2 && absent.stderr.contains("the newest is 2.0.0"), "{absent:?}");
}

#[test]
fn a_pinned_version_in_the_cache_costs_no_request() {
    let desk = Desk::with(&[]);
    assert_eq!(desk.run("render web --repo SERVER --version 1.0.0 --offline").status, 2);
    assert_eq!(desk.requests(), NONE);
    for expected in [&["/index.yaml", "/web-1.0.0.tgz"][..], &[]] {
        assert_eq!(desk.rendered("web --repo SERVER --version 1.0.0"), ["web@1.0.0"]);
        assert_eq!(desk.requests(), expected);
    }
}

fn local_chart() -> Desk {
    let files = [("c/values.yaml", "word: a\n"), ("c/templates/config.yaml", TEMPLATE)];
    Desk::with(&[&[("c/Chart.yaml", &*metadata("c", "1.0.0"))], &files[..]].concat())
}

#[test]
fn values_come_from_a_url_whose_query_is_not_shown() {
    let desk = local_chart();
    desk.server.put("/prod.yaml", Answer::ok("word: far\nwrod: slip\n"));
    desk.server.put("/word", Answer::ok("whole"));
    assert!(desk.passes("render c -f SERVER/prod.yaml").contains("word: \"far\""));
    assert!(desk.passes("render c --set-file word=SERVER/word").contains("word: \"whole\""));
    let slip = format!("fallback/unused-value {}/prod.yaml:2", desk.server.url);
    assert_eq!(desk.findings("c -f SERVER/prod.yaml?key=hush"), [slip]);
    for line in
        ["render c -f SERVER/gone?key=hush", "render c --set-file word=SERVER/gone?key=hush"]
    {
        let outcome = desk.run(line);
        assert!(outcome.status == 2 && outcome.stderr.contains("404"), "{outcome:?}");
        assert!(!outcome.stderr.contains("hush"), "{outcome:?}");
    }
}

#[test]
fn a_schemas_remote_part_is_checked_or_said_not_to_be() {
    let desk = local_chart();
    desk.write("c/values.schema.json", r#"{"properties": {"word": {"$ref": "SERVER/word.json"}}}"#);
    desk.write("prod.yaml", "word: 1\n");
    desk.server.put("/word.json", Answer::ok(r#"{"type": "string"}"#));
    assert_eq!(desk.findings("c --offline"), ["render/not-checked c/values.schema.json:1"]);
    desk.write("c/values.yaml", "");
    assert_eq!(desk.run("fetch c --offline").status, 1);
    assert_eq!(desk.requests(), NONE);
    desk.passes("fetch c");
    assert_eq!(desk.findings("c -f prod.yaml --offline"), ["render/failed prod.yaml:1"]);
    assert_eq!(desk.requests(), ["/word.json"]);
}

#[test]
fn a_missing_part_that_applies_to_no_value_does_not_fail() {
    let desk = local_chart();
    desk.write(
        "c/values.schema.json",
        r#"{"properties": {"other": {"$ref": "SERVER/gone.json"}}}"#,
    );
    assert_eq!(desk.findings("c"), NONE);
}

#[test]
fn a_schema_that_a_subchart_carries_is_not_fetched() {
    let desk = local_chart();
    let library = metadata("common", "1.0.0") + "type: library\n";
    let published = r#"{"$id": "SERVER/values.schema.json", "$ref": "schemas/word.json"}"#;
    desk.write("c/values.schema.json", r#"{"$ref": "SERVER/values.schema.json"}"#);
    desk.write("c/charts/common/Chart.yaml", &library);
    desk.write("c/charts/common/values.schema.json", published);
    desk.write("c/charts/common/schemas/word.json", r#"{"properties": {"word": {"const": "a"}}}"#);
    desk.passes("render c");
    assert_eq!(desk.run("render c --set word=b").status, 1);
    assert_eq!(desk.requests(), NONE);
}

/// As Argo CD, kustomize and helmfile spell them.
pub const TOOLS_COMMANDS: [&str; 3] = [
    "c --name-template demo --namespace shop --kube-version 1.33.0 --set word=b \
     --api-versions v1 --api-versions apps/v1/Deployment --include-crds --skip-tests",
    "--generate-name c --namespace shop --name-template demo -f c/values.yaml --no-hooks --debug",
    "--kube-context prod demo c --version 1.0.0 --devel --namespace shop --values c/values.yaml \
     --skip-schema-validation --enable-dns=false --dry-run=client --burst-limit 200",
];

#[test]
fn render_runs_the_command_lines_of_deployment_tools() {
    let desk = local_chart();
    for arguments in TOOLS_COMMANDS {
        let output = desk.passes(&format!("render {arguments}"));
        assert!(output.contains("name: demo-c\n  namespace: shop\n"), "{arguments}: {output}");
    }
    let mut command = crate::program::command_in(&desk.work.path(""));
    command.env("HELM_NAMESPACE", "apps");
    assert!(desk.run_as(command, "render c").stdout.contains("namespace: apps\n"));
    for flag in ["--post-renderer=cat", "--validate", "--verify", "--enable-dns"] {
        let outcome = desk.run(&format!("render c {flag}"));
        assert!(outcome.status == 2 && outcome.stderr.contains("not supported"), "{outcome:?}");
    }
}
