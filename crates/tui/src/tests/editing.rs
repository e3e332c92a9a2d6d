//! Changing values, and what follows from it.

use super::bench::Bench;
use super::folder::Folder;

const BROKEN: &str = "escape/value-breaks-config";

#[test]
fn a_finding_comes_and_goes_with_one_character() {
    let mut bench = Bench::with_values_file();
    bench.hides("error").press("j j i").type_text("*");
    bench.shows(BROKEN).shows("templates/secret.yaml:8").hides("Rain7Oak");
    bench.press("Backspace").hides("error").hides("unsaved");
}

#[test]
fn broken_values_leave_the_last_render_marked_stale() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j a").type_text("\"");
    bench.shows("stale").shows("render/failed").shows("from_name = Team").hides("Rain7Oak");
    bench.press("Ctrl-Z").hides("stale");
}

#[test]
fn a_secret_stays_masked_while_its_render_is_under_way() {
    let mut bench = Bench::with_values_file();
    bench.is_busy = true;
    bench
        .press("i")
        .type_text("# moves all")
        .press("Enter ↓ ↓ End ←")
        .type_text("Elm")
        .hides("Oak")
        .hides("Elm");
    bench.press("Ctrl-R").shows("Rain7OakElm");
}

#[test]
fn a_burst_of_typing_is_one_step_to_undo() {
    let mut bench = Bench::with_values_file();
    let original = bench.text();
    bench.press("j j j a").type_text("mates").press("Backspace Esc u").shows("Teammates");
    assert_eq!(bench.press("u").text(), original);
    bench.press("U").shows("Teammates");
}

#[test]
fn selections_are_cut_pasted_and_indented() {
    let mut bench = Bench::with_defaults();
    bench.press("[").paste("a: 1\rb: 2\r").press("↑ Ctrl-X ↑ Ctrl-V");
    assert_eq!(bench.text(), "b: 2\na: 1\n");
    assert_eq!(bench.press("Ctrl-A Tab").text(), "  b: 2\n  a: 1\n");
    assert_eq!(bench.press("Shift-Tab").text(), "b: 2\na: 1\n");
    assert_eq!(bench.press("Home Shift-→").type_text("c").text(), "b: 2\nc: 1\n");
}

#[test]
fn keys_are_completed_from_the_values_and_the_schema() {
    let mut bench = Bench::with_defaults();
    bench
        .press("[ i")
        .type_text("sm")
        .press("Tab")
        .type_text("fromN")
        .shows("Who the mail is from.");
    bench.press("Tab").type_text("Ops").press("Enter").type_text("foo").shows("Ends every mail.");
    assert_eq!(bench.press("Enter").text(), "smtp:\n  fromName: Ops\n  footer: ");
}

#[test]
fn a_value_edited_in_the_tree_goes_to_the_scratch_layer() {
    let mut bench = Bench::with_defaults();
    bench
        .press("/")
        .type_text("passw")
        .press("Enter Enter Home")
        .type_text("*")
        .shows(BROKEN)
        .hides("orchard");
    assert_eq!(bench.text(), "smtp:\n  password: \"*orchard\"\n");
    assert_eq!(bench.press("Esc").hides(BROKEN).text(), "");
}

#[test]
fn a_value_edited_in_the_tree_keeps_the_comments_of_its_file() {
    let mut bench = Bench::with_values_file();
    let expected = bench.text().replace("mail.corp.internal:587", "mx:25");
    bench.press("j j j j v Enter Ctrl-U").type_text("mx:25").press("Enter").shows("host = mx:25");
    assert_eq!(bench.text(), expected);
}

#[test]
fn edits_outlive_a_change_of_environment() {
    let mut bench = Bench::with_values_file();
    bench
        .press("j j j a")
        .type_text("mates")
        .press("Esc E j Enter")
        .shows("fromName: Alerts")
        .shows("prod.yaml*");
    bench.press("E k Enter").shows("fromName: \"Teammates\"");
}

#[test]
fn a_counterexample_is_tried_and_then_fixed_in_the_sandbox() {
    let mut bench = Bench::with_values_file();
    bench.press("j j p").shows("latent/").press("Enter").shows("1 error");
    bench.press("r Enter").shows("secret.yaml*").hides("1 error");
    assert!(
        bench.text().contains("password: {{ .Values.smtp.password | quote }}"),
        "{}",
        bench.text()
    );
}

#[test]
fn the_diff_tells_what_an_edit_does() {
    let mut bench = Bench::with_values_file();
    bench.press("j j a").type_text("Elm").press("Esc j a").type_text("mates").press("Esc d");
    bench.shows("from_name changed").shows("- Team").shows("+ Teammates").hides("Rain7Oak");
}

#[test]
fn quitting_with_unsaved_edits_asks() {
    let mut bench = Bench::with_values_file();
    bench.press("i").type_text("q").press("Ctrl-C").shows("not saved").press("Esc Esc q");
    assert!(!bench.has_quit);
    assert!(bench.press("d").has_quit);
}

#[test]
fn a_parser_quotes_no_part_of_a_secret_that_an_edit_moved() {
    let mut bench = Bench::with_defaults();
    bench.press("[").paste("smtp:\n  password: plain").press("← ← ← ← ←").type_text("*");
    bench.shows("unknown anchor '••••••••' referenced");
}

#[test]
fn the_character_at_fault_stays_visible_in_a_secret() {
    let mut bench = Bench::with_values_file();
    bench.press("j j i").type_text("*").press("Esc").shows("1 error");
    bench.shows("password: \"*••••••••\"").hides("Rain");
    let mut bench = Bench::with_values_file();
    bench.press("j j i → → → →").type_text(" #").press("Esc");
    bench.shows("password: \"••••••••#••••••••\"").hides("Rain").hides("7Oak");
    let mut bench = Bench::with_values_file();
    bench.press("j j i → → → →").type_text("+").press("Esc").shows("password: \"••••••••\"");
}

#[test]
fn a_config_that_lands_in_a_secret_stays_readable_in_the_users_file() {
    let mut bench = Bench::with_defaults();
    bench.press("[").paste("alerts:\n  receiver: on-call\n  api_key: Rain7Oak").press("Esc");
    bench.shows("  receiver: on-call").shows("  api_key: ••••••••").hides("Rain");
}

#[test]
fn typing_replaces_a_value_in_the_tree_whose_key_stays_in_sight() {
    let mut bench = Bench::with_defaults();
    bench.resize(64, 24).press("/").type_text("smtp.fromName").press("Enter Enter");
    bench.type_text("Ops").shows("fromName: Ops").press("Enter Enter End").type_text("2");
    assert_eq!(bench.press("Enter").text(), "smtp:\n  fromName: Ops2\n");
}

#[test]
fn the_file_is_scrolled_sideways_only_while_it_is_edited() {
    let mut bench = Bench::with_values_file();
    bench.resize(40, 24).press("j j j j a").shows("‹").press("Esc").hides("‹");
    bench.press("h").shows("‹").press("4").hides("‹");
}

#[test]
fn the_only_error_is_fixed_from_anywhere() {
    let mut bench = Bench::with_values_file();
    bench.press("j j i").type_text("*").press("Esc j j").shows("1 error");
    bench.press("r Enter").shows("Done: ").hides("1 error");
}

#[test]
fn esc_and_ctrl_s_that_arrive_as_one_key_save_and_reveal_nothing() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    bench.press("a").type_text("er").press("Ctrl-Alt-S").hides("secrets shown").hides("editing");
    assert_eq!(folder.read("mine.yaml"), "debug: louder\n");
}
