//! The charts of a deployment repository.

use std::fs;

use super::{Desk, NONE, repository};

fn application(name: &str, url: &str, chart: &str, version: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
         project: default\n  \
         destination: {{namespace: apps, server: 'https://kubernetes.default.svc'}}\n  source:\n    \
         repoURL: {url}\n    chart: {chart}\n    targetRevision: {version}\n"
    )
}

fn deployment() -> Desk {
    Desk::with(&[
        ("a.yaml", &application("a", "SERVER", "web", "1.0.0")),
        ("b.yaml", &application("b", "SERVER", "web", "1.0.0")),
        ("c.yaml", &application("c", "SERVER", "db", "1.x")),
    ])
}

#[test]
fn a_check_asks_once_for_each_chart_and_goes_on_without_one() {
    let desk = deployment();
    desk.write("d.yaml", &application("d", "SERVER", "db", "9.0.0"));
    let findings = desk.findings(".");
    assert!(matches!(&*findings, [it] if it.starts_with("render/not-checked d.yaml:")));
    assert_eq!(desk.requests(), ["/db-1.1.0.tgz", "/index.yaml", "/web-1.0.0.tgz"]);
    assert_eq!(desk.rendered("--only c"), ["db@1.1.0"]);
    let fetched = desk.run("fetch");
    assert!(fetched.status == 1 && fetched.stderr.contains("no version 9.0.0"), "{fetched:?}");
}

#[test]
fn what_was_fetched_serves_a_run_that_is_offline() {
    let desk = deployment();
    assert_eq!(desk.passes("fetch --into vendor"), "2 charts at hand.\n");
    desk.requests();
    assert_eq!(desk.findings("--offline"), NONE);
    fs::remove_dir_all(desk.home.path("cache")).unwrap();
    assert_eq!(desk.findings("--offline --chart-dir vendor"), NONE);
    assert_eq!(desk.findings("--offline").len(), 3);
    assert_eq!(desk.run("--check --chart-dir vendro").status, 2);
    assert_eq!(desk.requests(), NONE);
}

#[test]
fn a_folder_does_not_pass_one_repositorys_chart_for_anothers() {
    let (desk, other) = (deployment(), repository("other"));
    desk.write("d.yaml", &application("d", &other.url, "web", "1.0.0"));
    desk.passes("fetch");
    let saved = desk.run("fetch --into vendor");
    assert!(saved.status == 1 && saved.stderr.contains("with other content"), "{saved:?}");
}
