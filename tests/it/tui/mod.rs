//! The TUI from end to end: editing, watching, saving and quitting.
#![cfg(unix)]

pub mod terminal;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use self::terminal::Terminal;
use crate::program::{Sandbox, project};

const SAVE: &str = "\x13";
const INTERRUPT: &str = "\x03";

const CHART_FILES: [&str; 4] =
    ["Chart.yaml", "values.yaml", "templates/config.yaml", "templates/secret.yaml"];

fn original(file: &str) -> String {
    fs::read_to_string(project("crates/tui/tests/data/tui").join(file)).unwrap()
}

fn write_chart(sandbox: &Sandbox) {
    for file in CHART_FILES.map(|file| format!("mailer/{file}")) {
        sandbox.write(&file, original(&file));
    }
}

fn mailer() -> Sandbox {
    let sandbox = Sandbox::with(&[("prod.yaml", &original("prod.yaml"))]);
    write_chart(&sandbox);
    sandbox
}

fn is_sound(screen: &str) -> bool {
    let header = screen.lines().next().unwrap_or_default();
    header.contains("no problems")
}

/// With the cursor on the sender's name.
fn open(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Terminal {
    let mut terminal = Terminal::open(&sandbox.path(""), &["mailer", "-f", "prod.yaml"], variables);
    terminal.wait_until("a render", is_sound).send("jjj").wait_for("from_name = Team");
    terminal
}

fn read(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.path(file)).unwrap()
}

/// As most editors save.
fn save_by_rename(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write("new", text);
    fs::rename(sandbox.path("new"), sandbox.path(file)).unwrap();
}

/// The one file that was set aside.
fn backup(sandbox: &Sandbox) -> String {
    let mut paths = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    fs::read_to_string(paths.find(|path| path.extension().is_some_and(|it| it == "bak")).unwrap())
        .unwrap()
}

#[test]
fn a_finding_follows_the_keys_and_the_password_never_reaches_the_terminal() {
    let sandbox = mailer();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .send("ki*")
        .wait_for("escape/value-breaks-config")
        .send("\x7f")
        .wait_until("the finding to go", is_sound);
    assert!(terminal.escape().send("q").finish().success());
    assert!(!String::from_utf8_lossy(&terminal.written).contains("Rain7"));
}

#[test]
fn saving_changes_nothing_but_the_edit() {
    let sandbox = mailer();
    let saved = format!("\u{feff}{}", original("prod.yaml").replace('\n', "\r\n"));
    sandbox.write("prod.yaml", &saved);
    fs::set_permissions(sandbox.path("prod.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    let mut terminal = open(&sandbox, &[]);

    terminal.send("amates").wait_for("from_name = Teammates");
    assert_eq!(read(&sandbox, "prod.yaml"), saved);
    terminal.send(SAVE).wait_for("Saved prod.yaml");

    assert_eq!(read(&sandbox, "prod.yaml"), saved.replace("Team", "Teammates"));
    assert_eq!(
        fs::metadata(sandbox.path("prod.yaml")).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert!(terminal.send(INTERRUPT).finish().success());
}

#[test]
fn quitting_asks_and_the_scratch_layer_gets_a_file() {
    let sandbox = mailer();
    let mut terminal = Terminal::open(&sandbox.path("mailer"), &[], &[]);
    terminal.wait_until("a render", is_sound).send("\r\x1b[F there\rq").wait_for("not saved");
    terminal.send("s").wait_for("Save as").send("\x15values.yaml\r").wait_for("already exists");
    assert!(terminal.send("\x15../mine.yaml\r").finish().success());
    assert_eq!(read(&sandbox, "mine.yaml"), "greeting: hello there\n");
}

#[test]
fn watching_survives_renames_new_and_deleted_templates_and_a_new_folder() {
    let sandbox = mailer();
    let mut terminal = open(&sandbox, &[]);
    for name in ["First", "Second"] {
        save_by_rename(&sandbox, "prod.yaml", &original("prod.yaml").replace("Team", name));
        terminal.wait_for(&format!("from_name = {name}"));
    }
    let extra = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra}\n";
    sandbox.write("mailer/templates/more/extra.yaml", extra);
    terminal.wait_for("ConfigMap extra");
    fs::remove_file(sandbox.path("mailer/templates/more/extra.yaml")).unwrap();
    terminal.wait_until("the resource to go", |screen| !screen.contains("ConfigMap extra"));

    fs::remove_dir_all(sandbox.path("mailer")).unwrap();
    terminal.wait_for("stale");
    write_chart(&sandbox);
    terminal
        .wait_until("a fresh render", |screen| is_sound(screen) && screen.contains("login.yaml"));
    sandbox.write("mailer/templates/extra.yaml", extra);
    terminal.wait_for("ConfigMap extra");
}

#[test]
fn a_change_on_disk_under_unsaved_edits_loses_neither() {
    let (mine, theirs) = (("Team", "Teammates"), ("Production", "Staging"));
    let with = |edits: &[(&str, &str)]| {
        edits.iter().fold(original("prod.yaml"), |text, (old, new)| text.replace(old, new))
    };
    for (answer, on_disk) in [("m", &[mine, theirs][..]), ("k", &[mine]), ("t", &[theirs])] {
        let sandbox = mailer();
        let mut terminal = open(&sandbox, &[]);
        terminal.send("amates").wait_for("from_name = Teammates").escape();
        save_by_rename(&sandbox, "prod.yaml", &with(&[theirs]));
        terminal.wait_for("also changed on disk").send(SAVE).wait_for("Merge both").send(answer);
        match answer {
            "m" => terminal.send(SAVE).wait_for("Saved"),
            "k" => terminal.wait_for("Saved"),
            _ => terminal.wait_for("# Staging").send("u").wait_for("\"Teammates\""),
        };
        assert_eq!(read(&sandbox, "prod.yaml"), with(on_disk));
        assert!(answer != "k" || backup(&sandbox) == with(&[theirs]));
    }
}

#[test]
fn neither_conflict_markers_nor_a_read_only_file_are_saved() {
    let sandbox = mailer();
    let mut terminal = open(&sandbox, &[]);
    terminal.send("amates").wait_for("from_name = Teammates").escape();
    let theirs = original("prod.yaml").replace("Team", "Crew");
    save_by_rename(&sandbox, "prod.yaml", &theirs);
    terminal.wait_for("also changed on disk").send(SAVE).wait_for("Merge both").send("m");
    terminal.wait_for("1 conflict").send(SAVE).wait_for("still marks a conflict");

    let mut permissions = sandbox.path("prod.yaml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("prod.yaml"), permissions).unwrap();
    terminal.send("u").wait_for("from_name = Teammates").send(SAVE).wait_for("it is read-only");
    assert_eq!(read(&sandbox, "prod.yaml"), theirs);
}

#[test]
fn a_file_that_sops_encrypted_cannot_be_edited() {
    let sandbox = mailer();
    let sum = "sops:\n  mac: ENC[AES256_GCM,data:c2FtcGxl,iv:aXY=,tag:dGFn,type:str]\n";
    let saved = original("prod.yaml") + sum;
    sandbox.write("prod.yaml", &saved);
    let mut terminal = open(&sandbox, &[]);
    terminal.send("a").wait_for("SOPS could no longer");
    assert!(terminal.send(SAVE).send(INTERRUPT).finish().success());
    assert_eq!(read(&sandbox, "prod.yaml"), saved);
}

#[test]
fn the_users_editor_gets_the_place_and_the_keyboard() {
    let sandbox = mailer();
    sandbox.write("editor", "echo \"at $1\"; read name; echo \"smtp: {fromName: $name}\" > \"$2\"");
    let mut terminal = open(&sandbox, &[("EDITOR", "sh editor")]);
    terminal.send("e").wait_for("at +4").send("Outside\r").wait_for("from_name = Outside");
}

#[test]
fn a_signal_restores_the_terminal_and_rescues_the_edits() {
    let sandbox = mailer();
    let mut terminal = open(&sandbox, &[]);
    terminal.send("amates").wait_for("from_name = Teammates");
    assert!(!terminal.signal("TERM").finish().success());
    assert!(terminal.screen().contents().contains("your unsaved version of prod.yaml is in"));
    assert_eq!(backup(&sandbox), original("prod.yaml").replace("Team", "Teammates"));
}

#[test]
fn it_follows_a_resize_and_heeds_no_color() {
    let sandbox = mailer();
    let mut terminal = open(&sandbox, &[("NO_COLOR", "1")]);
    terminal
        .resize(50, 12)
        .wait_until("one pane", |it| it.contains("q quit") && !it.contains("Resources"));
    terminal.resize(80, 24).wait_for("from_name = Team");
    assert!(!String::from_utf8_lossy(&terminal.written).contains("38;5"));
}

#[test]
fn values_that_do_not_parse_can_be_put_right() {
    let sandbox = mailer();
    sandbox.write("prod.yaml", "greeting: 'hi\n");
    let mut terminal = Terminal::open(&sandbox.path(""), &["mailer", "-f", "prod.yaml"], &[]);
    terminal.wait_for("render/failed").send("ga'").wait_until("the finding to go", is_sound);
}

#[test]
fn without_a_terminal_or_a_chart_it_says_why() {
    let sandbox = mailer();
    let outcome = sandbox.run(&["mailer"]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("--check"), "{}", outcome.stderr);

    let empty = Sandbox::with(&[]);
    let mut terminal = Terminal::open(&empty.path(""), &[], &[]);
    assert_eq!(terminal.wait_for("Chart.yaml").finish().exit_code(), 2);
}
