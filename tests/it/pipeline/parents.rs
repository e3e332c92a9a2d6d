//! Checks and diffs of releases that another release, or a file of manifests, declares.

use super::resolution::committed;
use super::siblings::found;
use crate::program::Sandbox;

const CHART: &str = "{apiVersion: v2, name: any, version: 1.0.0}";
const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {password: {{ required \"no conn\" .Values.conn | quote }} }
";
const DEFINITION: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.x.test}
spec:
  group: x.test
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
";

fn application(name: &str, values: &str) -> String {
    format!(
        "---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: {name}, namespace: argocd}}
spec:
  project: default
  destination: {{server: 'https://kubernetes.default.svc', namespace: shop}}
  source:
    repoURL: https://git.invalid/deploy.git
    path: charts/{name}
    helm:
      valuesObject: {{{values}}}
"
    )
}

fn with_database(files: &[(&str, &str)]) -> Sandbox {
    let chart = [("charts/db/Chart.yaml", CHART), ("charts/db/templates/all.yaml", SECRET)];
    committed(&[&chart, files].concat())
}

fn with_parent(template: &str) -> Sandbox {
    with_database(&[
        ("apps.yaml", &[application("parent", ""), application("things", "")].concat()),
        ("charts/parent/Chart.yaml", CHART),
        ("charts/parent/templates/all.yaml", template),
        ("charts/things/Chart.yaml", CHART),
        ("charts/things/templates/all.yaml", DEFINITION),
    ])
}

#[test]
fn a_release_that_is_declared_only_beside_a_neighbours_api_is_checked() {
    for (api, code) in [("x.test/v1", 1), ("absent.test/v1", 0)] {
        let child = application("db", "");
        let sandbox = with_parent(&format!(
            "{{{{- if .Capabilities.APIVersions.Has \"{api}\" }}}}\n{child}{{{{- end }}}}\n"
        ));
        let outcome = sandbox.run(&["--check"]);
        assert_eq!(outcome.status, code, "{api}: {}", outcome.stdout);
        assert_eq!(outcome.stdout.contains("no conn"), code == 1, "{api}: {}", outcome.stdout);
    }
}

#[test]
fn a_narrowed_diff_fails_when_the_parent_of_its_release_breaks() {
    let child = application("db", "conn: abcdefgh");
    let sandbox = with_parent(&child);
    let narrowed = ["diff", "--before-ref", "main", "--only", "shop/db"];
    assert_eq!(sandbox.run(&narrowed).status, 0);
    sandbox.write("charts/parent/templates/all.yaml", child + "{{ fail \"broken\" }}\n");
    assert_ne!(sandbox.run(&narrowed).status, 0);
    assert_eq!(found(&sandbox, &["--only", "shop/db"]).1, [""; 0]);
}

#[test]
fn applications_of_one_name_in_two_folders_are_paired_with_their_past() {
    let declared = application("db", "conn: abcdefgh");
    let sandbox = with_database(&[("dev/db.yaml", &declared), ("prod/db.yaml", &declared)]);
    sandbox.write("prod/db.yaml", format!("{declared}# a comment\n"));
    assert_eq!(found(&sandbox, &[]), (vec![], vec![]));
}

#[test]
fn the_diff_of_one_file_follows_its_applications_and_hides_their_secrets() {
    let sandbox = with_database(&[("apps/db.yaml", &application("db", "conn: Zq1oldoldold"))]);
    for (values, code) in [("conn: Zq1newnewnew", 0), ("con: Zq1oldoldold", 1)] {
        sandbox.write("apps/db.yaml", application("db", values));
        let outcome = sandbox.run(&["diff", "--before-ref", "main", "apps/db.yaml"]);
        assert_eq!(outcome.status, code, "{}", outcome.stdout);
        assert!(outcome.stdout.contains("valuesObject.con"), "{}", outcome.stdout);
        assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
    }
}

#[test]
fn the_check_of_a_folder_fails_for_a_file_in_it_that_does_not_parse() {
    let root = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
                metadata: {name: apps, namespace: flux-system}\nspec: {interval: 1h, prune: true, \
                path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}}\n";
    let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a, namespace: shop}\n";
    let sandbox = committed(&[
        ("cluster/root.yaml", root),
        ("apps/kustomization.yaml", "resources: [a.yaml]\n"),
        ("apps/a.yaml", account),
    ]);
    sandbox.write("apps/a.yaml", format!("{account} : [\n"));
    let outcome = sandbox.run(&["--check", "apps"]);
    assert_eq!(outcome.status, 1, "{}{}", outcome.stdout, outcome.stderr);
    assert!(outcome.stdout.contains("apps/a.yaml:4"), "{}", outcome.stdout);
}
