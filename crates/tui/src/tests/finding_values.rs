//! Finding a value and its documentation without the chart's `values.yaml` at hand.

use super::folder::Folder;

#[test]
fn values_that_only_a_comment_or_a_template_names_are_found_and_set() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.press("F").type_text("adminp").shows("adminPassword: not set");
    bench.press("Enter Enter").type_text("0123").press("Enter F").type_text("database host");
    bench.press("Enter Enter").type_text("pg").press("Enter");
    assert_eq!(bench.text(), "adminPassword: \"0123\"\ndatabase:\n  host: pg\n");
}

#[test]
fn comments_are_searched_and_the_example_is_shown_and_inserted() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.press("F").type_text("numbers").press("Enter");
    bench.shows("One file for each kind.").shows("- name: one").shows("x insert example");
    assert_eq!(
        bench.press("x").text(),
        "sources:\n  main.yaml:\n    list:\n    - name: one # any name\n    others: []\n"
    );
    bench
        .press("F")
        .type_text("numbers")
        .press("Enter")
        .hides("x insert")
        .press("x")
        .shows("would replace");
}

#[test]
fn an_example_is_inserted_from_the_list_of_keys() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    bench.press("G i").type_text("sou").shows("- name: one").press("Ctrl-T");
    assert!(bench.text().starts_with("debug: loud\nsources:\n  main.yaml:\n"), "{}", bench.text());
}

#[test]
fn the_charts_values_have_a_tab_that_opens_at_the_value() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    bench.press("[").shows("[chart's values.yaml]").shows("line 15 of").press("g j");
    bench.shows("╭ adminPassword").press("]").shows("[mine.yaml]");
}

#[test]
fn the_strings_that_templates_compare_with_are_offered() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.paste("database:\n  ").type_text("type: e").shows("external");
    assert_eq!(bench.press("Tab").text(), "database:\n  type: external");
    let mut bench = folder.board("");
    bench.press("F").type_text("database.type").press("Enter").shows("external, internal, memory");
    assert_eq!(bench.press("Enter Tab Enter").text(), "database:\n  type: memory\n");
}

#[test]
fn an_empty_map_is_opened_with_the_fields_of_kubernetes() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.press("F").type_text("resources").press("Enter Enter").shows("requests");
    bench.type_text("lim").press("Tab Enter").type_text("mem").press("Tab").type_text("1Gi");
    assert_eq!(bench.text(), "resources:\n  limits:\n    memory: 1Gi\n");
}

#[test]
fn an_expression_is_completed() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench
        .press(":")
        .type_text(".Val")
        .press("Tab")
        .type_text(".admin")
        .shows("adminPassword  adminUser");
    bench.type_text("U").press("Tab").type_text(" | upp").press("Tab").shows("ADMIN");
}

#[test]
fn digits_stay_a_string_in_a_setting_that_takes_one() {
    let folder = Folder::new();
    let mut bench = folder.board("alerting:\n  global:\n    smtp_hello: a\n");
    bench.press("F").type_text("smtp_auth_username").press("Enter Enter").type_text("0123");
    assert!(bench.press("Enter").text().ends_with("smtp_auth_username: \"0123\"\n"));
}

#[test]
fn a_programs_settings_are_found_and_completed() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench
        .press("F")
        .type_text("group_wait")
        .shows("alerting.route.group_wait: not set")
        .shows("takes");
    bench.press("Enter Enter").type_text("1m").press("Enter F").type_text("alerting.route");
    bench.press("Enter a").type_text("routes").press("Tab Enter").type_text("- matchers");
    assert_eq!(
        bench.press("Tab").text(),
        "alerting:\n  route:\n    group_wait: 1m\n    routes:\n      - matchers: \n"
    );
}

#[test]
fn adding_to_a_default_list_keeps_its_items() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    bench.press("F").type_text("alerting.receivers").press("Enter a").type_text("nam").press("Tab");
    let expected = "debug: loud\nalerting:\n  receivers:\n    - name: nobody\n    - name: \n";
    assert_eq!(bench.text(), expected);
}

#[test]
fn the_values_of_a_programs_setting_are_completed() {
    let folder = Folder::new();
    let mut bench = folder.board("");
    bench.press("F").type_text("route.continue").press("Enter Enter Tab Enter");
    assert_eq!(bench.text(), "alerting:\n  route:\n    continue: true\n");
    let mut bench = folder.board("");
    bench.paste("alerting:\n  route:\n    routes:\n    - continue: ").type_text("f").press("Tab");
    assert!(bench.shows("true or false").text().ends_with("continue: false"), "{}", bench.text());
}

#[test]
fn tab_sets_nothing_where_there_is_no_choice() {
    let folder = Folder::new();
    assert_eq!(folder.board("").press("F").type_text("motto").press("Enter Enter Tab").text(), "");
}

#[test]
fn a_path_whose_keys_are_the_words_is_found_first_in_any_order() {
    let folder = Folder::new();
    folder.write(
        "board/values.yaml",
        "external: {databaseIndex: 0}\ndatabase: {external: {coreDatabase: x}}\n",
    );
    folder.board("").press("F").type_text("external database").shows("▌ database.external: ");
}

#[test]
fn the_choices_of_a_schema_are_offered() {
    let folder = Folder::new();
    folder.write(
        "board/values.schema.json",
        r#"{"properties": {"tone": {"enum": ["calm", "loud"]}}}"#,
    );
    let mut bench = folder.board("");
    assert_eq!(
        bench.press("F").type_text("tone").press("Enter Enter Tab Tab").text(),
        "tone: loud\n"
    );
}
