//! Whole screens, and the marks on them.

use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use super::bench::Bench;

/// The text of the cells that have an attribute, with `|` between the stretches.
fn marked(bench: &Bench, modifier: Modifier, colour: Color) -> String {
    let stretches =
        bench.cells().content.split(|cell| !cell.modifier.contains(modifier) || cell.fg != colour);
    let texts = stretches.map(|cells| String::from_iter(cells.iter().map(|cell| cell.symbol())));
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join("|")
}

#[test]
fn a_values_file_on_a_small_screen() {
    assert_snapshot!(Bench::with_values_file().resize(80, 24).press("j j j").screen());
}

#[test]
fn the_merged_values() {
    assert_snapshot!(Bench::with_values_file().press("j j j j v").screen());
}

#[test]
fn the_origin_of_a_fallback() {
    assert_snapshot!(Bench::with_defaults().resize(100, 30).press("f l").screen());
}

#[test]
fn the_reading_with_a_mismatch() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j a").type_text(" #1").press("Esc 4 v z").resize(80, 10);
    assert_snapshot!(bench.screen());
}

#[test]
fn the_help() {
    assert_snapshot!(Bench::with_values_file().resize(80, 24).press("?").screen());
}

#[test]
fn marks_are_on_the_exact_bytes_in_the_file_and_in_the_manifest() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j a").type_text(" #1").press("Esc 4 z");
    for view in ["[file]", "[manifest]"] {
        bench.shows(view);
        assert_eq!(marked(&bench, Modifier::UNDERLINED, Color::Red), "Team #1");
        assert_eq!(marked(&bench, Modifier::ITALIC, Color::Magenta), "alerts@localhost");
        assert!(marked(&bench, Modifier::ITALIC, Color::Reset).starts_with("; Mail goes out"));
        bench.press("[");
    }
}

#[test]
fn what_the_last_edit_changed_is_marked_until_the_next() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j a").type_text("mates").press("Esc 4 z");
    assert_eq!(marked(&bench, Modifier::BOLD, Color::Green), "▎|mates");
    bench.press("1 j i").type_text("new").press("Esc 4");
    assert_eq!(marked(&bench, Modifier::BOLD, Color::Green), "▎|new");
}

#[test]
fn origins_differ_without_colour() {
    let mut bench = Bench::with_values_file();
    bench.has_colour = false;
    bench.press("j j j 4 o");
    assert!(bench.cells().content.iter().all(|it| (it.fg, it.bg) == (Color::Reset, Color::Reset)));
    let modifier = |text: &str| bench.cells()[bench.find(text)].modifier;
    assert_eq!(modifier("alerts@localhost"), Modifier::ITALIC);
    assert_eq!(modifier("from_name"), Modifier::DIM);
}

#[test]
fn a_wrapped_line_has_one_number() {
    let mut bench = Bench::with_values_file();
    bench
        .resize(44, 12)
        .press("j j j 4")
        .shows("# 1 ; Mail goes")
        .shows("# ↪ ")
        .shows("  2 [smtp]");
}

#[test]
fn wide_and_control_characters_keep_the_borders_in_line() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j a").type_text("日本語\\e[2J\\u202e").press("Esc");
    bench.shows("Team日本語");
    for row in bench.screen().lines().skip(1).take(34) {
        assert_eq!(unicode_width::UnicodeWidthStr::width(row), 120, "{row}");
        assert!(!row.contains(['\x1b', '\u{202e}']));
    }
}

#[test]
fn invisible_characters_show_on_request() {
    Bench::with_values_file().press("j j j .").shows("from_name·=·Team¬");
}
