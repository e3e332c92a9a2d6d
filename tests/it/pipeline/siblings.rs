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

/// The rules of what a diff newly finds, and the releases that it says are removed.
pub(super) fn found(sandbox: &Sandbox, flags: &[&str]) -> (Vec<String>, Vec<String>) {
    let outcome =
        sandbox.run(&[&["diff", "--before-ref", "main", "--format", "json"], flags].concat());
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let mut removed = rows(&report["targets"], &["release", "change"]);
    removed.retain(|it| it.ends_with("removed"));
    (rows(&report["findings"], &["rule"]), removed)
}

#[test]
fn a_narrowed_diff_removes_nothing_and_sees_what_a_release_outside_it_breaks() {
    const ACCOUNT: &str = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: agent}}\n";
    const BINDING: &str = "---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: agent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: agent, namespace: ops}]
";
    let sandbox = committed(&[
        ("root.yaml", &root("1")),
        ("apps/kustomization.yaml", "resources: [a/release.yaml, b/release.yaml]\n"),
        ("apps/a/release.yaml", &release("a", "./a", "{}").replace("apps}", "ops}")),
        ("apps/b/release.yaml", &release("b", "./b", "{}")),
        ("a/Chart.yaml", CHART),
        ("a/templates/all.yaml", ACCOUNT),
        ("b/Chart.yaml", CHART),
        ("b/templates/all.yaml", &[ACCOUNT, BINDING].concat()),
    ]);
    assert_eq!(found(&sandbox, &["apps/b"]), (vec![], vec![]));
    sandbox.write("a/templates/all.yaml", ACCOUNT.replace("agent", "robot"));
    for flags in [&[][..], &["--only", "b"], &["apps/b"]] {
        let wanted = (vec!["reference/missing-object".into()], vec![]);
        assert_eq!(found(&sandbox, flags), wanted, "{flags:?}");
    }
}

#[test]
fn an_excluded_release_is_not_removed() {
    let sandbox = committed(&[
        (".helmloupe.yaml", "version: 1\nexclude: [apps/b.yaml]\n"),
        ("root.yaml", &root("1")),
        ("apps/a.yaml", &release("a", "./a", "tag: one")),
        ("apps/b.yaml", &release("b", "./a", "tag: one")),
        ("a/Chart.yaml", CHART),
        ("a/templates/all.yaml", TEMPLATE),
    ]);
    assert_eq!(found(&sandbox, &[]), (vec![], vec![]));
}

#[test]
fn a_comment_counts_in_a_file_that_only_feeds_an_argument() {
    let state = "environments: {prod: {values: [env.yaml]}}\n---\nreleases:\n\
                 - {name: a, chart: ./a, set: [{name: tag, value: {{ .Values.team | quote }} }]}\n";
    let value = "team: \"Team #1\"\n";
    let sandbox = committed(&[
        ("helmfile.yaml.gotmpl", state),
        ("env.yaml", &format!("# helmloupe: ignore comment/value-cut-short -- fine\n{value}")),
        ("a/Chart.yaml", CHART),
        (
            "a/templates/all.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: {{ .Values.tag }}\n",
        ),
    ]);
    sandbox.write("env.yaml", value);
    assert_eq!(found(&sandbox, &[]).0, ["comment/value-cut-short"]);
}
