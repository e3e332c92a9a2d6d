//! Files as people save them give what clean ones give, with a warning where Helm would not.

use crate::program::{Outcome, Sandbox, run_in};

const VALUES: &str = "ключ: é\nblock: |\n  one\n  two\nlist: [1, a]\n";
const SEEN: &str = "# {\"block\":\"one\\ntwo\\n\",\"list\":[1,\"a\"],\"ключ\":\"é\"}\n";

fn chart() -> Sandbox {
    Sandbox::with(&[
        ("my é/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        ("my é/templates/t.yaml", "# {{ toJson .Values }}"),
    ])
}

/// As the user's file, and as the chart's own.
fn render(values: &[u8], helm: &str) -> [Outcome; 2] {
    [("a b.yaml", &["-f", "a b.yaml"][..]), ("my é/values.yaml", &[])].map(|(path, flags)| {
        let sandbox = chart();
        sandbox.write(path, values);
        sandbox.run(&[&["render", "my é", "--helm", helm], flags].concat())
    })
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn each_way_of_saving_gives_the_same_values() {
    let windows = VALUES.replace('\n', "\r\n");
    for values in [
        VALUES.trim_end().into(),
        format!("\u{feff}{windows}").into(),
        utf16(&windows, u16::to_be_bytes),
        format!("# top\n---\n{VALUES}...\n").into(),
        format!("<<: &all {{list: [1, a]}}\n{}<<: *all", VALUES.replace("list: [1, a]\n", ""))
            .into(),
        SEEN[2..].replace(",", ",\r\n\t").into_bytes(),
    ] {
        for outcome in ["3", "4"].into_iter().flat_map(|helm| render(&values, helm)) {
            assert!(outcome.stdout.ends_with(SEEN) && outcome.stderr.is_empty(), "{outcome:?}");
        }
    }
}

#[test]
fn what_helm_4_would_lose_is_read_with_a_warning() {
    let full_line = format!("{}{}", VALUES.trim_end(), " ".repeat(4096 - "list: [1, a]".len()));
    for (values, warning) in [
        (utf16(VALUES, u16::to_le_bytes), "Helm 4 refuses a values file saved as UTF-16LE"),
        (full_line.into(), "Helm 4 drops this last line"),
        (format!("--- {}", &SEEN[2..]).into(), "Helm 4 refuses text after `---`"),
    ] {
        for (four, three) in render(&values, "4").into_iter().zip(render(&values, "3")) {
            assert!(four.stdout.ends_with(SEEN) && four.stderr.contains(warning), "{four:?}");
            assert_eq!((three.stdout, three.stderr), (four.stdout, String::new()));
        }
    }
}

#[test]
fn helm_3_leaves_later_documents_unread_and_says_so() {
    for outcome in render(format!("{VALUES}---\nlater: 1\n").as_bytes(), "3") {
        let said = outcome.stderr.contains("only the first document");
        assert!(outcome.stdout.ends_with(SEEN) && said, "{outcome:?}");
    }
}

#[test]
fn what_is_no_yaml_gets_its_cause_and_its_line() {
    for (values, cause) in [
        (&b"a:\n\tb: 1\n"[..], "tab"),
        (b"a:\n  b: 1\n\tc: 2\n", "tab"),
        (b"a:\xC2\xA01\nb: 2\n", "no-break space"),
        (b"title: {{ .CommonLabels.alertname }}\n", "quote it"),
        (b"titles:\n  - {{ .Status }} now\n", "quote it"),
        (b"```yaml\na: 1\n```\n", "Markdown"),
        (b"// note\n{\"a\": 1}\n", "`#`"),
        (br#"{"a": "\ud83d\udd11"}"#, "surrogate"),
        (b"a: 1\nb: caf\xE9\n", "UTF-8"),
        (b"a\0:\0 \x001\0\n\0", "UTF-16"),
    ] {
        for outcome in render(values, "4") {
            let said = outcome.stderr.contains(cause) && outcome.stderr.contains(".yaml:");
            assert!(outcome.status == 1 && said, "{outcome:?}");
        }
    }
}

#[test]
fn values_come_from_standard_input() {
    let sandbox = chart();
    let outcome = run_in(&sandbox.path(""), &["render", "my é", "-f", "-"], VALUES.as_bytes());
    assert!(outcome.stdout.ends_with(SEEN), "{outcome:?}");
}

#[test]
fn a_template_saved_as_utf16_is_read_with_a_warning() {
    let sandbox = chart();
    sandbox.write("my é/templates/t.yaml", utf16("a: {{ 1 }}", u16::to_le_bytes));
    let outcome = sandbox.run(&["render", "my é"]);
    assert!(outcome.stdout.ends_with("a: 1\n") && outcome.stderr.contains("UTF-16"), "{outcome:?}");
}
