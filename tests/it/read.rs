//! `helmloupe read`.

use serde_json::{Value, json};

use crate::program::{Outcome, Sandbox, project, run_in};

fn read(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    run_in(&project(""), &[&["read", "-", "--as"], arguments].concat(), input.as_ref())
}

fn as_json(dialect: &str, input: impl AsRef<[u8]>) -> (i32, Value) {
    let outcome = read(&[dialect, "--format", "json"], input);
    (outcome.status, serde_json::from_str(&outcome.stdout).unwrap())
}

#[test]
fn each_ini_reader_reads_its_own_value() {
    for (dialect, value) in [("gcfg", "a#b"), ("go-ini", "\"a"), ("configparser", "\"a#b\"")] {
        let settings = [json!({"path": ["s", "k"], "value": value, "line": 3})];
        let expected = json!({"settings": settings, "error": null});
        assert_eq!(as_json(dialect, "[s]\n\nk = \"a#b\"\n"), (0, expected), "{dialect}");
    }
}

#[test]
fn scalars_have_their_types() {
    let (_, listing) = as_json("go-yaml", "a:\n- yes\n- 0x10\n- 1.10\n- ~\n- '2'\n");
    let settings = listing["settings"].as_array().unwrap();
    let values: Value = settings.iter().map(|setting| setting["value"].clone()).collect();
    assert_eq!(values, json!([true, 16, 1.1, null, "2"]));
    assert_eq!(settings[4], json!({"path": ["a", 4], "value": "2", "line": 6}));
    assert_eq!(as_json("go-yaml", "# nothing\n"), (0, json!({"settings": [], "error": null})));
}

#[test]
fn a_refused_file_or_value_exits_1() {
    let (status, listing) = as_json("configparser", "[s]\na = 1\nb = 5%off\n");
    let message = "'%' must be followed by '%' or '(', found: '%off'";
    assert_eq!((status, &listing["error"]), (1, &json!({"message": message, "line": 3})));
    let (status, listing) = as_json("json", "{\"a\": 1\n");
    assert_eq!((status, &listing["error"]["line"]), (1, &json!(1)));
}

#[test]
fn people_get_one_line_a_setting_and_then_the_error() {
    let sandbox = Sandbox::with(&[("app.ini", "[smtp]\nfrom = Team #1\nbell = \x07\nport\n")]);
    let outcome = sandbox.run(&["read", "--as", "go-ini", "app.ini"]);
    let expected = "2 | smtp.from = \"Team\"\n3 | smtp.bell = \"\\u0007\"\n\
        error: go-ini refuses app.ini: key-value delimiter not found: port\n  --> app.ini:4\n";
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, expected));
}

#[test]
fn the_dialect_gets_the_bytes_as_they_are() {
    assert_eq!(as_json("go-ini", "\u{feff}[s]\r\nk = v\r\n").0, 0);
    assert_eq!(as_json("configparser", "\u{feff}[s]\r\nk = v\r\n").0, 1);
    assert_eq!(as_json("dotenv", b"A=\"\xff\"").1["settings"][0]["value"], "\u{fffd}");
}

#[test]
fn secrets_are_masked_unless_asked_for() {
    for (dialect, input) in [
        ("go-yaml", "db:\n  password: >\n    hunter-22\n"),
        ("json", "{\"user\": \"u\", \"token\": \"hunter-22\"}"),
        ("xml", "<a><password>hunter-22</password></a>"),
        ("dotenv", "PASSWORD=hunter-22\nURL=db://u:${PASSWORD}@h\n"),
        ("configparser", "[s]\npassword = 5%hunter-22\n"),
        ("gcfg", "[s]\npassword = \"hunter-22\"\n"),
        ("redis", "requirepass hunter-22\n"),
        ("url", "postgres://u:hunter-22@h/db"),
    ] {
        for format in ["human", "json"] {
            let masked = read(&[dialect, "--format", format], input).stdout;
            assert!(masked.contains("********") && !masked.contains("hunter"), "{masked}");
            let shown = read(&[dialect, "--format", format, "--show-secrets"], input).stdout;
            assert!(shown.contains("hunter-22"), "{shown}");
        }
    }
}

#[test]
fn one_document_of_a_stream_is_listed() {
    let stream = "a: 1\n---\nb: 2\n";
    let first = read(&["go-yaml"], stream);
    assert_eq!(first.stdout, "1 | a = 1\n");
    assert_eq!(first.stderr, "note: <stdin> has 2 documents; --document chooses one\n");
    assert_eq!(read(&["go-yaml", "--document", "2"], stream).stdout, "3 | b = 2\n");
    assert_eq!(read(&["go-yaml", "--document", "3"], stream).status, 2);
}

#[test]
fn an_unknown_dialect_or_a_missing_file_exits_2() {
    let unknown = read(&["goini"], "");
    assert!(unknown.status == 2 && unknown.stderr.contains("go-ini"), "{unknown:?}");
    let missing = Sandbox::with(&[]).run(&["read", "--as", "json", "gone.json"]);
    assert!(missing.status == 2 && missing.stderr.contains("cannot read gone.json"), "{missing:?}");
}
