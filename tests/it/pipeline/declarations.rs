//! A slip in a declaration drops neither values nor a release in silence.

use super::resolution::{APPLICATION, HELMFILE, RELEASE, committed};
use super::{check, rows};

const ROOT: &str = "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
";

#[test]
fn a_typo_or_a_missing_dash_is_reported() {
    let slips = [
        ("app.yaml", APPLICATION, "valuesObject", "valueObject", "has no field `valueObject`"),
        ("app.yaml", APPLICATION, "    helm:", "  helm:", "has no field `helm`"),
        ("app.yaml", APPLICATION, "source:", "sourc:", "has no field `sourc`"),
        ("app.yaml", APPLICATION, "releaseName: shop", "valueFiles: a.yaml", "must be a list"),
        (
            "app.yaml",
            RELEASE,
            "releaseName: shop",
            "valuesFrom: {kind: ConfigMap, name: a}",
            "must be a list",
        ),
        (
            "app.yaml",
            RELEASE,
            "releaseName: shop",
            "postRenderers: [{kustomise: {}}]",
            "`kustomise`",
        ),
        ("app.yaml", RELEASE, "fluxcd.io/v2", "fluxcd.com/v2", "no HelmRelease of"),
        ("app.yaml", RELEASE, "fluxcd.io/v2", "fluxcd.io/v9", "no HelmRelease of"),
        ("helmfile.yaml", HELMFILE, "values:", "value:", "no key `value`"),
        ("helmfile.yaml", HELMFILE, "[{name: inline}]", "{name: inline}", "must be a list"),
        ("helmfile.yaml", HELMFILE, "releases:", "release:", "no key `release`"),
        (
            "clusters.yaml",
            HELMFILE,
            "releases:",
            "helmDefault: {}\nreleases:",
            "no key `helmDefault`",
        ),
        (
            "helmfile.yaml",
            HELMFILE,
            "releases: [",
            "releases: [{name: shop, namespace: apps, chart: ./web}, ",
            "a second release",
        ),
    ];
    for (path, text, right, wrong, complaint) in slips {
        let sandbox = committed(&[(path, text)]);
        assert_eq!(check(&sandbox, &[]).0, 0, "{path}");
        sandbox.write(path, text.replace(right, wrong));
        let (status, report) = check(&sandbox, &[]);
        let messages = rows(&report["findings"], &["message"]);
        assert!(
            status == 1 && messages.iter().any(|it| it.contains(complaint)),
            "{wrong}: {messages:?}"
        );
    }
}

#[test]
fn a_rival_release_and_a_name_without_its_hash_are_refused() {
    let with_secret = RELEASE.replace("releaseName: shop", "valuesFrom: [{kind: Secret, name: s}]");
    let generator = "namespace: apps\nresources: [a.yaml]\nsecretGenerator: [{name: s, literals: ['values.yaml=a: 1']}]\n";
    let rival = RELEASE.replace("name: web", "name: other");
    let cases = [
        (
            [("apps/a.yaml", RELEASE), ("apps/b.yaml", rival.as_str())],
            "both manage the release `shop`",
        ),
        (
            [("apps/a.yaml", with_secret.as_str()), ("apps/kustomization.yaml", generator)],
            "kustomize calls it `s-",
        ),
    ];
    for ([one, other], complaint) in cases {
        let (status, report) = check(&committed(&[("root.yaml", ROOT), one, other]), &[]);
        let messages = rows(&report["findings"], &["message"]);
        assert!(status == 1 && messages.iter().any(|it| it.contains(complaint)), "{messages:?}");
    }
}

#[test]
fn a_release_that_is_unlisted_or_deleted_is_removed() {
    let other = RELEASE.replace("name: web", "name: other").replace("shop", "other");
    let listing = ("apps/kustomization.yaml", "resources: [a.yaml, b.yaml]\n");
    let sandbox = committed(&[
        ("root.yaml", ROOT),
        ("apps/a.yaml", RELEASE),
        ("apps/b.yaml", &other),
        listing,
    ]);
    let changes = |flags: &[&str]| {
        let outcome =
            sandbox.run(&[&["diff", "--before-ref", "main", "--format", "json"], flags].concat());
        let report: serde_json::Value =
            serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
        Vec::from_iter(
            rows(&report["targets"], &["release", "change"])
                .into_iter()
                .filter(|it| it.contains(' ')),
        )
    };
    sandbox.write(listing.0, "resources: [a.yaml]\n");
    assert_eq!(changes(&[]), ["other removed"]);
    std::fs::remove_file(sandbox.path("apps/b.yaml")).unwrap();
    assert_eq!(changes(&["--only", "other"]), ["other removed"]);
    assert_eq!(sandbox.run(&["diff", "--before-ref", "main", "--only", "nobody"]).status, 2);
}

#[test]
fn a_changed_encrypted_variable_is_a_change() {
    for name in ["WORD", "DB_IP", "DB_PORT"] {
        let root =
            format!("{ROOT}  postBuild: {{substituteFrom: [{{kind: Secret, name: kept}}]}}\n");
        let secret = |data: &str| {
            format!(
                "apiVersion: v1\nkind: Secret\nmetadata: {{name: kept, namespace: flux-system}}\n\
                 stringData: {{{name}: 'ENC[AES256_GCM,data:{data},type:str]'}}\nsops: {{mac: a}}\n"
            )
        };
        let release = RELEASE.replace("inline", &format!("'a${{{name}}}'"));
        let files =
            [("root.yaml", &*root), ("kept.yaml", &secret("AA")), ("apps/a.yaml", &release)];
        let sandbox = committed(&files);
        sandbox.write("kept.yaml", secret("BB"));
        let outcome = sandbox.run(&["diff", "--before-ref", "main", "--format", "json"]);
        let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let changes = rows(&report["targets"], &["release", "change"]);
        assert!(changes.contains(&"shop changed".into()), "{name}: {changes:?}");
    }
}

#[test]
fn a_patch_that_fails_does_not_hide_an_unused_value() {
    let patch = "  postRenderers:\n  - kustomize:\n      patches:\n      - target: {kind: ConfigMap}\n        \
                 patch: '- {op: remove, path: /a/b}'\n";
    let release = RELEASE.replace("name: inline", "nmae: inline") + patch;
    let sandbox = committed(&[("root.yaml", ROOT), ("apps/a.yaml", &release)]);
    let report = sandbox.run(&["--check"]).stdout;
    assert!(report.contains("cannot be patched") && report.contains("`nmae` has no"), "{report}");
}

#[test]
fn an_application_that_its_parent_no_longer_lists_is_removed() {
    let application = |name: &str, path: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
             project: default\n  destination: {{name: in-cluster, namespace: shop}}\n  \
             source: {{repoURL: 'https://git.invalid/deploy.git', path: {path}}}\n"
        )
    };
    let sandbox = committed(&[
        ("root.yaml", &application("root", "apps")),
        ("apps/a.yaml", &application("a", "own")),
        ("apps/b.yaml", &application("b", "own")),
        ("apps/kustomization.yaml", "resources: [a.yaml, b.yaml]\n"),
        ("own/Chart.yaml", "{apiVersion: v2, name: own, version: 1.0.0}"),
        (
            "own/templates/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n",
        ),
    ]);
    sandbox.write("apps/kustomization.yaml", "resources: [a.yaml]\n");
    let outcome = sandbox.run(&["diff", "--before-ref", "main"]);
    assert!(outcome.stdout.contains("ConfigMap/b removed"), "{outcome:?}");
}
