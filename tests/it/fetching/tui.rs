//! The TUI on charts that have to be fetched.
#![cfg(unix)]

use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::{Desk, archive};
use crate::server::Answer;
use crate::tui::terminal::Terminal;

fn open(desk: &Desk, arguments: &[&str]) -> Terminal {
    let [cache, helm] = ["cache", "helm"].map(|it| desk.home.path(it).display().to_string());
    let variables = [
        ("HELMLOUPE_OFFLINE", "0"),
        ("HELMLOUPE_CACHE_DIR", &cache),
        ("HELM_CACHE_HOME", &cache),
        ("HELM_CONFIG_HOME", &helm),
    ];
    Terminal::open(&desk.work.path(""), arguments, &variables)
}

#[test]
fn a_chart_of_a_saved_repository_opens_and_another_version_is_fetched() {
    let desk = Desk::with(&[]);
    let saved = format!("repositories: [{{name: here, url: '{}'}}]", desk.server.url);
    desk.home.write("helm/repositories.yaml", saved);
    let mut terminal = open(&desk, &["here/web", "-f", "new.yaml"]);
    terminal.wait_for("web@2.0.0").send("Fword\r\rmine\r").wait_for("word: \"mine\"");
    terminal.send("\x13").wait_for("Saved new.yaml");
    terminal.send("V1.1.0\r").wait_for("- web@2.0.0").wait_for("+ web@1.1.0");
    assert!(terminal.send("qq").finish().success());
    assert_eq!(std::fs::read_to_string(desk.work.path("new.yaml")).unwrap(), "word: mine\n");
}

#[test]
fn the_list_of_releases_does_not_wait_for_a_download() {
    let application = |chart: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {chart}}}\nspec:\n  \
             destination: {{namespace: shop}}\n  \
             source: {{repoURL: 'SERVER', chart: {chart}, targetRevision: 1.0.0}}\n"
        )
    };
    let desk = Desk::with(&[("db.yaml", &application("db")), ("web.yaml", &application("web"))]);
    let (go, may_go) = channel::<()>();
    let may_go = Mutex::new(may_go);
    desk.server.on("/db-1.0.0.tgz", move |_| {
        let _ = may_go.lock().unwrap().recv();
        Answer::ok(archive("db", "1.0.0", "plain"))
    });
    let mut terminal = open(&desk, &[]);
    terminal.wait_for("shop/db").wait_for("loading charts").send("j\r").wait_for("web@1.0.0");
    drop(go);
    terminal.wait_for("no problems").send("R").wait_for("✓ shop/db");
    assert!(terminal.send("q").finish().success());
}
