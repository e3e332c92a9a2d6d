//! The dependencies that a chart's folder lacks.

use std::fs;
use std::process::Command;

use super::{Desk, NONE, archive, metadata};

pub fn umbrella(dependencies: &[&str]) -> Desk {
    let listed: String = dependencies.iter().map(|it| format!("  - {{{it}}}\n")).collect();
    Desk::with(&[("c/Chart.yaml", &(metadata("c", "1.0.0") + "dependencies:\n" + &listed))])
}

fn lock(desk: &Desk, entries: &[(&str, &str)]) {
    let entry = |(name, version): &(_, _)| {
        format!("- name: {name}\n  repository: SERVER\n  version: {version}\n")
    };
    let entries: String = entries.iter().map(entry).collect();
    desk.write("c/Chart.lock", &format!("dependencies:\n{entries}"));
}

const WEB: &str = "name: web, version: ^1, repository: 'SERVER'";

#[test]
fn the_lock_chooses_and_nothing_is_written_into_the_chart() {
    let desk = umbrella(&[WEB, "name: db, version: '*', repository: '@unsaved'"]);
    lock(&desk, &[("web", "1.0.0"), ("db", "1.1.0")]);
    for expected in [&["/db-1.1.0.tgz", "/index.yaml", "/web-1.0.0.tgz"][..], &[]] {
        assert_eq!(desk.rendered("c"), ["db@1.1.0", "web@1.0.0"]);
        assert_eq!(desk.requests(), expected);
    }
    assert_eq!(desk.findings("."), NONE);
    assert_eq!(fs::read_dir(desk.work.path("c")).unwrap().count(), 2);
}

#[test]
fn without_a_lock_the_highest_is_taken_and_a_stale_one_is_reported() {
    let desk = umbrella(&[WEB]);
    assert_eq!(desk.findings("c --offline"), ["render/not-checked c/Chart.yaml:5"]);
    assert_eq!(desk.rendered("c"), ["web@1.1.0"]);
    lock(&desk, &[("web", "2.0.0")]);
    assert_eq!(desk.rendered("c"), ["web@1.1.0"]);
    assert_eq!(desk.findings("c"), ["render/other-version c/Chart.yaml:5"]);
}

#[test]
fn a_complete_chart_opens_no_connection() {
    let desk = umbrella(&[WEB]);
    desk.work.write("c/charts/web-1.0.0.tgz", archive("web", "1.0.0", "own"));
    assert_eq!(desk.rendered("c"), ["web@1.0.0"]);
    assert_eq!(desk.findings("."), NONE);
    desk.passes("fetch");
    assert_eq!(desk.requests(), NONE);
    assert!(!desk.home.path("cache").exists());
}

#[test]
fn a_folder_is_read_in_place_with_its_own_dependencies() {
    let desk = umbrella(&["name: base, version: 1.x, repository: 'file://../base'"]);
    let base = |version, dependency| {
        let text = format!("{}dependencies: [{{{dependency}}}]\n", metadata("base", version));
        desk.write("base/Chart.yaml", &text);
    };
    base("1.0.0", WEB);
    assert_eq!(desk.rendered("c"), ["web@1.1.0"]);
    desk.passes("fetch c --into vendor");
    assert!(desk.work.path("vendor/web-1.1.0.tgz").exists());
    base("2.0.0", WEB);
    assert_eq!(desk.findings("c"), ["render/failed c/Chart.yaml:5"]);
    base("1.0.0", "name: c, version: 1.0.0, repository: 'file://../c'");
    assert!(desk.run("render c").stderr.contains("form a loop"));

    desk.home.write("far/Chart.yaml", metadata("far", "1.0.0"));
    let far = desk.home.path("far");
    base("1.0.0", &format!("name: far, version: 1.0.0, repository: 'file://{}'", far.display()));
    assert_eq!(desk.findings("c"), ["render/not-checked base/Chart.yaml:4"]);
}

fn commit(desk: &Desk) {
    fs::remove_dir_all(desk.work.path(".git")).unwrap();
    for line in ["init -q", "add .", "-c user.name=a -c user.email=a@a.test commit -qm one"] {
        assert_eq!(desk.run_as(Command::new("git"), line).status, 0, "{line}");
    }
}

#[test]
fn a_changed_file_selects_a_chart_that_also_has_to_fetch() {
    let desk = umbrella(&[WEB, "name: base, version: 1.x, repository: 'file://../base'"]);
    desk.write("base/Chart.yaml", &metadata("base", "1.0.0"));
    desk.write("word", "a");
    commit(&desk);
    desk.write("word", "b");
    let unread = desk.run("--check c --changed-since HEAD --set-file wrod=word");
    assert!(unread.stdout.contains("wrod"), "{unread:?}");
    desk.write("base/Chart.yaml", &metadata("base", "2.0.0"));
    assert_eq!(desk.findings("c --changed-since HEAD"), ["render/failed c/Chart.yaml:6"]);
}

#[test]
fn a_diff_shows_what_a_new_lock_changes() {
    let desk = umbrella(&[WEB]);
    lock(&desk, &[("web", "1.0.0")]);
    commit(&desk);
    lock(&desk, &[("web", "1.1.0")]);
    desk.work.write("c/charts/web-1.1.0.tgz", archive("web", "1.1.0", "plain"));
    let shown = desk.run("diff c --before-ref HEAD").stdout;
    assert!(shown.contains("web@1.0.0") && shown.contains("web@1.1.0"), "{shown}");
}
