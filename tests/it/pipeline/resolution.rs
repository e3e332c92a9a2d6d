//! Every command works out a release in the same way.

use std::fs;

use serde_json::Value;

use super::{check, git, repository, rows};
use crate::program::Sandbox;

/// Prints all that a release is made of, and names its claim after it.
const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-seen
data:
  seen: {{ .Release.Name }}.{{ .Release.Namespace }}.{{ .Values.name }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
";
pub const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: apps}
spec:
  interval: 1h
  releaseName: shop
  chart:
    spec:
      chart: ./web
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values: {name: inline}
";
pub const APPLICATION: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  destination: {namespace: apps, name: in-cluster}
  source:
    repoURL: https://git.invalid/deploy.git
    path: web
    helm: {releaseName: shop, valuesObject: {name: inline}}
";
pub const HELMFILE: &str =
    "releases: [{name: shop, namespace: apps, chart: ./web, values: [{name: inline}]}]\n";
const SEEN: &str = "shop.apps.inline";

/// The files that declare a release, and the arguments that choose it.
type Way = (&'static [(&'static str, &'static str)], &'static [&'static str]);

const WAYS: [Way; 7] = [
    (&[], &["web", "--release", "shop", "-n", "apps", "--set", "name=inline"]),
    (&[("given.txt", RELEASE)], &["web", "-f", "given.txt"]),
    (
        &[
            ("given.txt", RELEASE),
            (
                ".helmloupe.yaml",
                "charts: [{path: web, environments: {prod: {values: [given.txt]}}}]",
            ),
        ],
        &["web", "-e", "prod"],
    ),
    (
        &[(
            ".helmloupe.yaml",
            "charts: [{path: web, environments: {prod: {release: shop, namespace: apps, set: [name=inline]}}}]",
        )],
        &["web", "-e", "prod"],
    ),
    (&[("apps/release.yaml", RELEASE)], &[".", "--only", "apps/shop"]),
    (&[("apps/application.yaml", APPLICATION)], &[".", "--only", "apps/shop"]),
    (&[("helmfile.yaml", HELMFILE)], &[".", "--only", "apps/shop"]),
];

pub fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = repository(&[("web", "name: default\n")]);
    sandbox.write("web/templates/config.yaml", TEMPLATE);
    files.iter().for_each(|(path, content)| sandbox.write(path, content));
    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    git(&sandbox, &["init", "-q", "-b", "main"]);
    git(&sandbox, &["remote", "add", "origin", "https://git.invalid/deploy.git"]);
    git(&sandbox, &["add", "-A"]);
    git(&sandbox, &["commit", "-qm", "one"]);
    sandbox
}

#[test]
fn all_commands_resolve_a_release_alike() {
    for (files, arguments) in WAYS {
        let sandbox = committed(files);
        let run = |command: &[&str]| {
            let outcome = sandbox.run(&[command, arguments].concat());
            assert_eq!(outcome.status, 0, "{command:?} {arguments:?}: {outcome:?}");
            outcome.stdout
        };
        let shows = |text: String| assert!(text.contains(SEEN), "{arguments:?}: {text}");
        shows(run(&["render"]));
        let tags = run(&["--check", "--format", "html"]);
        shows(tags.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect());
        let names = |list: &Value| rows(list, &["release", "namespace"]);
        assert_eq!(names(&check(&sandbox, arguments).1["targets"]), ["shop apps"]);
        let listed: Value = serde_json::from_str(&run(&["releases", "--format", "json"])).unwrap();
        assert_eq!(names(&listed["releases"]), ["shop apps"]);

        let written = run(&["snapshot", "--update"]);
        let path = written.split_whitespace().find(|word| word.starts_with("snapshots/")).unwrap();
        shows(fs::read_to_string(sandbox.path(path)).unwrap());

        sandbox.write("web/templates/config.yaml", TEMPLATE.replace("seen: ", "seen: now-"));
        let changed = run(&["diff", "--before-ref", "main", "--format", "json"]);
        let changes = &serde_json::from_str::<Value>(&changed).unwrap()["changes"];
        assert_eq!(rows(changes, &["before", "after"]), [format!("{SEEN} now-{SEEN}")]);
    }
}

#[test]
fn a_renamed_release_loses_its_storage() {
    let renamed = RELEASE.replace("releaseName: shop", "releaseName: store");
    let sandbox = committed(&[("apps/release.yaml", RELEASE), ("before.txt", RELEASE)]);
    sandbox.write("apps/release.yaml", renamed);
    let given = ["diff", "web", "--before-values", "before.txt", "-f", "apps/release.yaml"];
    for arguments in [&given[..], &["diff", "--before-ref", "main"]] {
        let outcome = sandbox.run(arguments);
        assert_eq!(outcome.status, 1, "{outcome:?}");
        assert!(outcome.stdout.contains("change/storage-replaced"), "{outcome:?}");
    }
}

#[test]
fn a_repositorys_diff_tells_added_removed_and_broken_releases_apart() {
    let named =
        |name: &str| RELEASE.replace("name: web", &format!("name: {name}")).replace("shop", name);
    let sandbox = committed(
        &["kept", "gone", "broken", "edited"]
            .map(|name| (format!("apps/{name}.yaml"), named(name)))
            .each_ref()
            .map(|(path, content)| (path.as_str(), content.as_str())),
    );
    fs::remove_file(sandbox.path("apps/gone.yaml")).unwrap();
    sandbox.write("apps/new.yaml", named("new"));
    sandbox.write("apps/edited.yaml", named("edited").replace("inline", "other"));
    sandbox.write("apps/broken.yaml", named("broken").replace("./web", "./nowhere"));
    let outcome = sandbox.run(&["diff", "--before-ref", "main", "--format", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let mut targets = rows(&report["targets"], &["release", "change", "status"]);
    targets.retain(|row| row.split(' ').count() > 1);
    targets.sort();
    let expected = [
        "broken changed not-checked",
        "edited changed checked",
        "gone removed checked",
        "new added checked",
    ];
    assert_eq!((targets, outcome.status), (expected.map(String::from).into(), 1));
    assert!(!rows(&report["changes"], &["resource"]).iter().any(|it| it.contains("broken")));
}

#[test]
fn a_check_has_a_real_clusters_capabilities_and_render_has_helms() {
    let sandbox = repository(&[("web", "")]);
    let guard = r#"{{ if not (.Capabilities.APIVersions.Has "apps/v1/Deployment") }}{{ fail "no kinds" }}{{ end }}"#;
    sandbox.write("web/templates/config.yaml", TEMPLATE.replace(".{{ .Values.name }}", ""));
    sandbox.write("web/templates/guard.yaml", guard);
    assert_eq!(check(&sandbox, &["web"]).0, 0);
    assert!(sandbox.run(&["render", "web"]).stderr.contains("no kinds"));
}

#[test]
fn a_release_sees_the_apis_that_another_adds() {
    let definition = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.example.com}
spec:
  group: example.com
  names: {kind: Gauge, plural: gauges}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
";
    let helmfile = "releases: [{name: a, chart: ./web}, {name: b, chart: ./operator}]\n";
    let ways = [
        r#".Capabilities.APIVersions.Has "example.com/v1""#,
        r#"has "example.com/v1" .Capabilities.APIVersions"#,
    ];
    for condition in ways {
        let sandbox = repository(&[("web", ""), ("operator", "name: a\n")]);
        sandbox.write("helmfile.yaml", helmfile);
        sandbox.write(
            "web/templates/config.yaml",
            format!("{{{{ if {condition} }}}}{{{{ fail `seen` }}}}{{{{ end }}}}"),
        );
        assert_eq!(check(&sandbox, &[]).0, 0);
        sandbox.write("operator/crds/gauges.yaml", definition);
        let findings = rows(&check(&sandbox, &[]).1["findings"], &["message"]);
        assert!(findings.iter().any(|it| it.contains("seen")), "{condition}: {findings:?}");
    }
}
