//! From the output to a value or a template, and back.

use crossterm::event::{MouseButton, MouseEventKind};

use super::bench::Bench;

#[test]
fn a_line_of_the_output_leads_to_its_value_and_its_template() {
    let mut bench = Bench::with_values_file();
    bench.press("4 /").type_text("relay:").press("Enter").shows("smtp.host").shows("prod.yaml:5");
    bench
        .press("Enter")
        .shows("line 5 of 6")
        .press("4 t")
        .shows("[secret.yaml]")
        .shows("line 7 of 14");
}

#[test]
fn a_value_leads_to_every_place_where_it_lands() {
    let mut bench = Bench::with_values_file();
    bench.press("j j j j w").shows("host = mail.corp.internal:587").shows("1 of 2");
    bench.press("j").shows("2 of 2").shows("templates/config.yaml:11");
}

#[test]
fn a_fallback_leads_to_the_value_that_ends_it() {
    let mut bench = Bench::with_values_file();
    bench
        .press("f")
        .shows("→ alerts@localhost")
        .press("Enter Enter")
        .type_text("me@corp")
        .press("Enter");
    bench.shows("from_address = me@corp").shows("Nothing fell back");
}

#[test]
fn a_secret_is_decoded_and_shown_only_on_request() {
    let mut bench = Bench::with_values_file();
    bench
        .press("2 /")
        .type_text("token")
        .press("Enter")
        .hides("ConfigMap mailer")
        .shows("1 ••••••••");
    bench.press("4 y");
    assert_eq!(bench.copied.as_deref(), Some("••••••••"));
    bench.press("/").type_text("Rain").shows("No match").press("Esc s").shows("1 Rain7Oak");
}

#[test]
fn another_dialect_can_be_tried() {
    let mut bench = Bench::with_values_file();
    let json = helmloupe_dialects::ALL.iter().position(|dialect| dialect.name == "json").unwrap();
    bench.press("j j j 4 c").press(&["j"].repeat(json + 1).join(" "));
    bench.press("Enter").shows("trying json").shows("refused at line 1");
    bench.press("c Enter").shows("read by go-ini");
}

#[test]
fn an_expression_is_evaluated_as_it_is_typed() {
    let mut bench = Bench::with_values_file();
    bench.press(":").paste(".Values.smtp.fromName | upper").shows("TEAM");
    bench.type_text("x").shows("function \"upperx\" not defined");
    bench.press("Ctrl-U").paste("is {{ .Values.smtp.password | lower }}").shows("is ••••••••");
}

#[test]
fn a_click_picks_a_byte_or_a_tab() {
    let mut bench = Bench::with_values_file();
    let click = MouseEventKind::Down(MouseButton::Left);
    bench.press("2");
    bench.mouse(click, bench.find("├ mail.ini"));
    bench.mouse(click, bench.find("alerts@localhost")).shows("smtp.fromAddress is empty");
    bench.mouse(click, bench.find("manifest")).shows("kind: ConfigMap");
}

#[test]
fn a_search_that_fails_ends_where_it_began() {
    for keys in ["1 j j", "1 v j j", "2 j", "3", "f", "4 j"] {
        let mut bench = Bench::with_values_file();
        let panes =
            |bench: &Bench| bench.screen().trim_end().rsplit_once('\n').unwrap().0.to_owned();
        let before = panes(bench.press(keys));
        bench.press("/").type_text("hostess").press("Enter").shows("No match for `hostess`");
        assert_eq!(panes(&bench), before, "{keys}");
    }
}

#[test]
fn the_notes_of_one_rule_are_folded() {
    let mut bench = Bench::with_defaults();
    let second = "  sign: {{ .Values.sign | default `Yours` }}\n";
    bench.press("3 t G a End Enter Home").paste(second).press("Esc 3 G");
    bench.shows("▸ 2 fallback/default-used").press("Enter").shows("▾ 2 fallback/default-used");
    bench.press("j").shows("▌○ fallback/default-used").press("h").shows("▌▸ 2");
    bench.press("n").shows("▌○ fallback/default-used");
}
