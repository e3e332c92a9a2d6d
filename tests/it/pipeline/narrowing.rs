//! A run that is narrowed to a change fails whenever the whole run newly would.

use std::fs;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{FAULTY, SOUND, TEMPLATE, git, repository};
use crate::program::Sandbox;

const SETTINGS: &str = "\
baseline: baseline.json
charts:
  - path: charts/*
    environments:
      prod: {values: [envs/shared.yaml, envs/$name.yaml]}
ignore:
  - {rule: escape/value-changed, file: envs/ignored.yaml, reason: it is known}
";
const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: shop}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./deployed/shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  valuesFrom: [{kind: ConfigMap, name: shop-values}]
";
const KUSTOMIZATION: &str = "\
namespace: shop
resources: [release.yaml]
generatorOptions: {disableNameSuffixHash: true}
configMapGenerator: [{name: shop-values, files: [values.yaml]}]
";
/// What a pull request may delete, rename or rewrite.
const FILES: [&str; 18] = [
    ".helmloupe.yaml",
    "baseline.json",
    "envs/shared.yaml",
    "envs/web.yaml",
    "envs/ignored.yaml",
    "envs/accepted.yaml",
    "envs/linked.yaml",
    "charts/web/Chart.yaml",
    "charts/web/templates/config.yaml",
    "charts/web/templates/mail.yaml",
    "charts/ignored/templates/config.yaml",
    "library/values.yaml",
    "library/templates/config.yaml",
    "snapshots/charts/web/prod.yaml",
    "apps/values.yaml",
    "apps/release.yaml",
    "apps/kustomization.yaml",
    "deployed/shop/templates/config.yaml",
];

/// It passes, by the help of an ignore, a baseline, a shared key, a snapshot and a dependency.
fn passing_repository() -> Sandbox {
    let charts = ["charts/web", "charts/ignored", "charts/accepted", "charts/linked"];
    let charts = charts.into_iter().chain(["library", "deployed/shop"]);
    let sandbox = repository(&charts.map(|it| (it, SOUND)).collect::<Vec<_>>());
    let dependency =
        "dependencies: [{name: library, version: 1.0.0, repository: 'file://../../library'}]";
    let linked = format!("apiVersion: v2\nname: linked\nversion: 1.0.0\n{dependency}\n");
    let named = |name: &str| TEMPLATE.replace("{{ .Release.Name }}", name);
    let mail = named("mail").replace(".Values.name", ".Values.sender");
    let files = [
        (".helmloupe.yaml", SETTINGS),
        ("envs/shared.yaml", "sender: Mail\n"),
        ("envs/web.yaml", "name: Shop\n"),
        ("envs/linked.yaml", "name: Linked\n"),
        ("envs/ignored.yaml", FAULTY),
        ("envs/accepted.yaml", FAULTY),
        ("charts/linked/Chart.yaml", &linked),
        ("charts/web/templates/mail.yaml", &mail),
        ("library/templates/config.yaml", &named("library")),
        ("apps/release.yaml", RELEASE),
        ("apps/kustomization.yaml", KUSTOMIZATION),
        ("apps/values.yaml", "name: Deployed\n"),
    ];
    files.iter().for_each(|(path, content)| sandbox.write(path, content));
    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    git(&sandbox, &["init", "-q", "-b", "main"]);
    for arguments in
        [&["snapshot", "charts/web", "--update"][..], &["--check", "--update-baseline"]]
    {
        let outcome = sandbox.run(arguments);
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
    let baseline = fs::read_to_string(sandbox.path("baseline.json")).unwrap();
    assert_eq!(baseline.matches("\"rule\"").count(), 1, "{baseline}");
    git(&sandbox, &["add", "-A"]);
    git(&sandbox, &["commit", "-qm", "one"]);
    sandbox
}

/// Tells what it did.
fn change(sandbox: &Sandbox, random: &mut StdRng) -> String {
    let file = FILES.choose(random).unwrap();
    let path = sandbox.path(file);
    let Ok(text) = fs::read_to_string(&path) else { return String::new() };
    let did = match random.random_range(0..6) {
        0 => fs::remove_file(&path).map(|()| "deleted"),
        1 => fs::rename(&path, path.with_extension("yml~")).map(|()| "renamed"),
        2 => fs::write(&path, "").map(|()| "emptied"),
        3 => fs::write(&path, FAULTY).map(|()| "made faulty"),
        4 => fs::write(&path, text.replace("Team #1", "Team").replace("Shop", "Store"))
            .map(|()| "edited"),
        _ => {
            let mut lines: Vec<_> = text.split_inclusive('\n').collect();
            lines.pop();
            fs::write(&path, lines.concat()).map(|()| "cut short")
        }
    };
    format!("{file} {}", did.unwrap())
}

#[test]
fn changed_since_fails_whenever_the_whole_run_does() {
    let (sandbox, mut failures) = (passing_repository(), 0);
    let seeds = std::env::var("HELMLOUPE_SEEDS").map_or(80, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut random = StdRng::seed_from_u64(seed);
        let count = random.random_range(1..=2);
        let changes: Vec<_> = (0..count).map(|_| change(&sandbox, &mut random)).collect();
        let whole = sandbox.run(&["--check"]);
        if whole.status != 0 {
            failures += 1;
            let narrow = sandbox.run(&["--check", "--changed-since", "main"]);
            assert_ne!(
                narrow.status, 0,
                "seed {seed}, {changes:?}:\n{}{}",
                whole.stdout, whole.stderr
            );
        }
        git(&sandbox, &["checkout", "-q", "."]);
        git(&sandbox, &["clean", "-qfd"]);
    }
    assert!(failures > seeds / 3, "only {failures} changes made the whole run fail");
}

#[test]
fn changed_since_checks_only_the_releases_that_read_a_changed_file() {
    let sandbox = passing_repository();
    let checked = || super::targets(&sandbox, &["--changed-since", "main"]);
    assert_eq!(checked(), [""; 0]);
    sandbox.write("library/values.yaml", "name: Other\n");
    assert_eq!(checked(), ["charts/linked prod", "library"]);
}
