//! What the screen says about a value, a finding and its fix.

use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::bench::Bench;
use super::folder::Folder;

#[test]
fn written_is_what_the_user_typed() {
    for (typed, read) in [("0123456", "42798"), ("s3cr #t;pw", "s3cr")] {
        let folder = Folder::new();
        let mut bench = folder.board(&format!("apiToken: {typed}\n"));
        bench
            .resize(160, 45)
            .hides(typed)
            .hides(read)
            .press("s")
            .shows(&format!("written   {typed}"))
            .shows(&format!("read      {read}"));
        bench.press("2 /").type_text("board.ini").press("Enter 4 v z");
        let screen = bench.shows("[reading]").screen();
        let row = screen.lines().find(|row| row.contains("token ")).unwrap();
        let (left, right) = row.split_once('≠').unwrap();
        assert!(left.contains(typed) && right.contains(read), "{row}");
    }
    let folder = Folder::new();
    folder
        .board("adminUsr: me\n")
        .shows("written   adminUsr")
        .shows("known key adminUser")
        .hides("read   ");
}

#[test]
fn a_string_that_looks_like_another_type_is_quoted_in_the_merged_values() {
    Folder::new().board("").press("v").shows("debug: \"false\"").shows("adminUser: admin");
}

#[test]
fn a_fix_is_offered_only_where_there_is_one_and_shown_before_it_is_made() {
    let mut bench = Bench::with_values_file();
    bench.press("j j i").type_text("*").press("Esc").shows("r fix").press("r");
    bench.shows("+     password: {{ .Values.smtp.password | quote }}");
    bench.press("Esc").shows("1 error").hides("secret.yaml*");
    let folder = Folder::new();
    let mut bench = folder.board("resources: {limits: 3}\n");
    bench.shows("1 error").hides("r fix").press("r").shows("no automatic fix");
}

#[test]
fn a_guessed_rename_is_offered_by_name() {
    let folder = Folder::new();
    let mut bench = folder.board("adminUsr: me\n");
    bench.shows("r rename it to `adminUser`").press("r").shows("A guess");
    assert_eq!(bench.press("Enter").text(), "adminUser: me\n");
}

#[test]
fn fixing_one_finding_of_a_probe_leaves_the_others() {
    let folder = Folder::new();
    let mut bench = folder.board("adminUser: me\n");
    bench.press("p").shows("2 warnings").press("r Enter").shows("all.yaml*").shows("▲ 1 warning");
}

#[test]
fn notes_that_the_users_values_cause_come_first_and_only_they_are_counted() {
    let folder = Folder::new();
    folder.board("").shows("✓ no problems").shows("default-used (chart's own)");
    let mut bench = folder.board("database: {type: external}\nmotto: ''\n");
    bench.resize(160, 45).shows("○ 1 note").press("3").shows("▌  `motto`");
    assert!(bench.find("▌○ fallback").y < bench.find("(chart's own)").y);
}

/// The lower right corner of the focused pane.
fn corner(bench: &Bench) -> Position {
    bench.find("┛")
}

#[test]
fn the_editor_gets_most_of_the_screen_with_the_output_and_the_finding_in_view() {
    for (width, height) in [(80, 24), (160, 45)] {
        let mut bench = Bench::with_values_file();
        bench.resize(width, height).press("j j i").type_text("*").press("↓");
        let Position { x, y } = corner(&bench);
        assert!((x + 1) * y * 2 > width * height, "{}", bench.screen());
        bench.shows("4 Output").shows("`smtp.password`");
    }
}

#[test]
fn keys_and_the_mouse_move_the_borders() {
    let mut bench = Bench::with_values_file();
    let Position { x, y } = corner(&bench);
    assert_eq!(corner(bench.press("> -")), Position::new(x + 4, y - 2));
    let (down, drag) =
        (MouseEventKind::Down(MouseButton::Left), MouseEventKind::Drag(MouseButton::Left));
    bench.mouse(down, Position::new(x + 4, 5)).mouse(drag, Position::new(30, 6));
    bench.mouse(down, Position::new(3, y - 2)).mouse(drag, Position::new(3, 10));
    assert_eq!(corner(&bench), Position::new(30, 10));
}

#[test]
fn a_value_that_stops_the_render_is_in_the_merged_values_and_others_can_be_looked_up() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.press("F").type_text("legacy").press("Enter Enter").type_text("always").press("Enter");
    bench.shows("stale").shows("legacy: always").hides("not set").hides("unused");
    bench.press("Ctrl-S").notice_disk().shows("legacy: always").shows("legacy mode is gone");
    bench.press("F").type_text("sources").shows("One file for each kind.");
    folder.board("legacy: always\n").press("F").type_text("legacy").shows("legacy: always");
}

#[test]
fn a_value_that_the_schema_refuses_is_in_the_merged_values() {
    let folder = Folder::new();
    folder.write("board/values.schema.json", r#"{"properties": {"motto": {"type": "string"}}}"#);
    let mut bench = folder.board("");
    bench.paste("motto: 7").press("Esc F").type_text("motto").shows("1 error").shows("motto: 7");
    folder.board("motto: 7\n").press("F").type_text("motto").shows("1 error").shows("motto: 7");
}
