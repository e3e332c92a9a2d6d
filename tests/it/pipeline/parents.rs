//! Checks and diffs of releases that another release, or a file of manifests, declares.

use super::resolution::committed;
use super::siblings::found;
use crate::program::Sandbox;

pub(super) const CHART: &str = "{apiVersion: v2, name: any, version: 1.0.0}";
const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {password: {{ required \"no conn\" .Values.conn | quote }} }
";
pub(super) const DEFINITION: &str = "\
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

pub(super) fn application(name: &str, values: &str) -> String {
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

pub(super) fn with_database(files: &[(&str, &str)]) -> Sandbox {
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
fn an_operator_that_is_declared_only_while_its_api_is_absent_is_checked() {
    let (guard, child) = (".Capabilities.APIVersions.Has \"x.test/v1\"", application("db", ""));
    let parent = format!("{{{{- if not ({guard}) }}}}\n{child}{{{{- end }}}}\n");
    let service =
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: http}]}\n";
    let sandbox = committed(&[
        ("apps.yaml", &application("parent", "")),
        ("charts/parent/Chart.yaml", CHART),
        ("charts/parent/templates/all.yaml", &parent),
        ("charts/db/Chart.yaml", CHART),
        ("charts/db/templates/definition.yaml", DEFINITION),
    ]);
    assert_eq!(found(&sandbox, &[]), (vec![], vec![]));
    sandbox.write("charts/db/templates/service.yaml", service);
    let outcome = sandbox.run(&["--check"]);
    assert_eq!(outcome.status, 1, "{}", outcome.stdout);
    assert!(outcome.stdout.contains("shop/db"), "{}", outcome.stdout);
}

/// Releases `r1` to `rN`, of which each defines an API if the one before does, and the last fails then.
fn chain(length: usize) -> Sandbox {
    let mut files = vec![("charts/things/Chart.yaml".to_string(), CHART.to_string())];
    for at in 1..=length {
        let body = match at == length {
            true => "{{ fail \"the end\" }}\n".into(),
            false => DEFINITION.replace("x.test", &format!("x{at}.test")),
        };
        let guard = format!("{{{{- if .Capabilities.APIVersions.Has \"x{}.test/v1\" }}}}", at - 1);
        files.push((format!("apps/r{at}.yaml"), application(&format!("r{at}"), "")));
        files.push((format!("charts/r{at}/Chart.yaml"), CHART.into()));
        files.push((
            format!("charts/r{at}/templates/all.yaml"),
            format!("{guard}\n{body}{{{{- end }}}}\n"),
        ));
    }
    let sandbox = committed(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    assert_eq!(sandbox.run(&["--check"]).status, 0);
    sandbox.write("apps/things.yaml", application("things", ""));
    sandbox.write("charts/things/templates/all.yaml", DEFINITION.replace("x.test", "x0.test"));
    sandbox
}

#[test]
fn a_diff_sees_what_a_new_api_sets_off_in_releases_that_did_not_change() {
    assert_eq!(found(&chain(2), &[]).0, ["render/failed"]);
}

#[test]
fn a_chain_of_apis_past_the_limit_does_not_pass() {
    for (length, cause) in [(7, "the end"), (12, "longer than the limit of 8")] {
        let outcome = chain(length).run(&["--check"]);
        assert_eq!(outcome.status, 1, "{}", outcome.stdout);
        assert!(outcome.stdout.contains(cause), "{}", outcome.stdout);
    }
}

#[test]
fn a_declared_secret_is_hidden_in_the_state_that_does_not_render() {
    let in_block = |values: &str| {
        application("db", "").replace("valuesObject: {}", &format!("values: |\n        {values}"))
    };
    for (before, after) in [
        (application("db", "conn: Zq1oldoldold"), application("db", "conn: Zq1newnewnew")),
        (in_block("conn: Zq1oldoldold"), in_block("con: Zq1oldoldold")),
    ] {
        let sandbox = with_database(&[("apps/db.yaml", &before)]);
        sandbox.write("apps/db.yaml", after);
        sandbox.write("charts/db/templates/broken.yaml", "{{ fail \"broken\" }}");
        let outcome = sandbox.run(&["diff", "--before-ref", "main", "apps/db.yaml"]);
        assert!(outcome.stdout.contains("spec.source.helm.values"), "{}", outcome.stdout);
        assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
    }
}

#[test]
fn a_secret_that_is_renamed_in_a_block_beside_another_stays_hidden() {
    let block = "values: |\n        conn: Zq1oldoldold\n        second: Zq1othersecret";
    let declared = application("db", "").replace("valuesObject: {}", block);
    let second = SECRET.replace("required \"no conn\" .Values.conn", ".Values.second");
    let sandbox = with_database(&[
        ("apps/db.yaml", &declared),
        ("charts/db/templates/second.yaml", &second.replace("name: db", "name: second")),
    ]);
    sandbox.write("apps/db.yaml", declared.replace("second:", "third:"));
    let outcome = sandbox.run(&["diff", "--before-ref", "main", "apps/db.yaml"]);
    assert!(outcome.stdout.contains("third"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
}

#[test]
fn the_diff_of_one_file_shows_its_own_changes_when_it_is_narrowed() {
    let declared = application("db", "conn: abcdefgh");
    let sandbox = with_database(&[("apps/db.yaml", &declared)]);
    sandbox.write("apps/db.yaml", declared.replace("project: default", "project: other"));
    let outcome = sandbox.run(&["diff", "--before-ref", "main", "apps/db.yaml", "--only", "db"]);
    assert!(outcome.stdout.contains("spec.project changed"), "{}", outcome.stdout);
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

#[test]
fn a_check_of_one_name_fails_for_a_broken_parent_but_not_for_a_broken_stranger() {
    const BROKEN: &str = "{{ fail \"broken\" }}\n";
    let child = application("db", "conn: abcdefgh");
    let sandbox = with_parent(&child);
    sandbox.write("charts/things/templates/broken.yaml", BROKEN);
    assert_eq!(sandbox.run(&["--check", "--only", "db"]).status, 0);
    sandbox.write("charts/parent/templates/all.yaml", child + BROKEN);
    for (name, status) in [("db", 1), ("shop/db", 2)] {
        let outcome = sandbox.run(&["--check", "--only", name]);
        assert_eq!(outcome.status, status, "{}", outcome.stdout);
        assert!(outcome.stderr.contains("shop/parent is "), "{}", outcome.stderr);
    }
}

#[test]
fn a_check_of_one_name_fails_when_a_cluster_that_may_have_it_does_not_parse() {
    let declared = application("db", "conn: abcdefgh");
    let sandbox = with_database(&[("dev/db.yaml", &declared), ("prod/apps.yaml", &declared)]);
    assert_eq!(sandbox.run(&["--check", "--only", "shop/db"]).status, 0);
    sandbox.write("prod/apps.yaml", declared + " : [\n");
    let outcome = sandbox.run(&["--check", "--only", "shop/db"]);
    assert_eq!(outcome.status, 1, "{}", outcome.stdout);
    assert!(outcome.stdout.contains("prod/apps.yaml:"), "{}", outcome.stdout);
}

#[test]
fn a_check_of_one_name_fails_for_a_parent_that_lacks_a_values_file() {
    let sandbox = with_parent(&application("db", "conn: abcdefgh"));
    let lacking = application("parent", "").replace("valuesObject: {}", "valueFiles: [no.yaml]");
    sandbox.write("apps.yaml", lacking);
    let outcome = sandbox.run(&["--check", "--only", "db"]);
    assert_eq!(outcome.status, 1, "{}", outcome.stdout);
    assert!(outcome.stdout.contains("no.yaml"), "{}", outcome.stdout);
}
