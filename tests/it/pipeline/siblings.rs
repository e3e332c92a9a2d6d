//! `diff --before-ref` where one Kustomization reads the files of several releases.

use super::resolution::committed;
use super::rows;
use crate::program::Sandbox;

const CHART: &str = "{apiVersion: v2, name: any, version: 1.0.0}";
const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {tag: {{ required \"no tag\" .Values.tag | quote }}}
";
const LISTING: &str = "resources: [a.yaml, b.yaml, broken.yaml, far.yaml]\n";

fn root(variable: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: apps, namespace: flux-system}}
spec:
  interval: 1h
  prune: true
  path: ./apps
  sourceRef: {{kind: GitRepository, name: flux-system}}
  postBuild: {{substitute: {{TAG: '{variable}'}}}}
"
    )
}

fn release(name: &str, chart: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}, namespace: apps}}
spec:
  interval: 1h
  chart: {{spec: {{chart: {chart}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}
  values:
    {values}
"
    )
}

fn repository() -> Sandbox {
    committed(&[
        ("root.yaml", &root("1.1")),
        ("apps/kustomization.yaml", LISTING),
        ("apps/a.yaml", &release("a", "./a", "tag: one")),
        ("apps/b.yaml", &release("b", "./b", "tag: ${TAG}")),
        ("apps/broken.yaml", &release("broken", "./a", "other: 1")),
        ("apps/far.yaml", &release("far", "./missing", "tag: one")),
        ("a/Chart.yaml", CHART),
        ("a/templates/all.yaml", TEMPLATE),
        ("b/Chart.yaml", CHART),
        ("b/templates/all.yaml", TEMPLATE),
    ])
}

/// The charts' releases that a diff lists, if this is written beside an edit of `a`.
fn listed(path: &str, text: &str) -> Vec<String> {
    let sandbox = repository();
    sandbox.write("apps/a.yaml", release("a", "./a", "tag: two"));
    sandbox.write(path, text);
    let outcome = sandbox.run(&["diff", "--before-ref", "main", "--format", "json"]);
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let mut names = rows(&report["targets"], &["release"]);
    names.retain(|it| ["a", "b", "broken", "far"].contains(&it.as_str()));
    names
}

#[test]
fn an_edit_of_one_release_leaves_out_the_others_even_if_they_do_not_render() {
    assert_eq!(listed("README.md", "hello"), ["a"]);
    assert_eq!(listed("apps/kustomization.yaml", &format!("# apps\n{LISTING}")), ["a"]);
}

#[test]
fn a_sibling_is_compared_if_anything_that_it_is_made_from_changes() {
    let patch = "patches:\n- target: {name: b}\n  patch: |\n    \
                 - {op: replace, path: /spec/values/tag, value: patched}\n";
    for (path, text) in [
        ("apps/kustomization.yaml", format!("{LISTING}{patch}")),
        ("root.yaml", root("2")),
        // The same number, which the chart no longer prints as it is typed.
        ("root.yaml", root("1.10")),
        ("b/templates/all.yaml", TEMPLATE.replace("{tag:", "{version:")),
        ("b/templates/new.yaml", TEMPLATE.replace("{name: ", "{name: new-")),
    ] {
        assert_eq!(listed(path, &text), ["a", "b"], "{path}: {text}");
    }
}

#[test]
fn a_change_of_the_configuration_touches_every_release() {
    assert_eq!(listed(".helmloupe.yaml", "version: 1\n"), ["a", "broken", "far"]);
}
