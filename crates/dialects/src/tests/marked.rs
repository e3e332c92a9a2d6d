//! What real parsers cannot tell: ranges, origins, comments and expansions.
//!
//! Each case in `tests/data/dialects/marked.txt` is `== DIALECT`, an input, `--`, and the reading.
//! A scalar is shown as `‹decoded›`, followed by `from‹spelling›` where that differs.

use std::fmt::Write;
use std::ops::Range;

use helmloupe_formats::Dialect;
use helmloupe_text::data::{Content, Node};
use helmloupe_text::{SourceFile, Text};

const CASES: &str = include_str!("../../../../tests/data/dialects/marked.txt");

fn spelling(text: &Text, range: Range<usize>) -> String {
    text.slice(range).to_str().replace('\n', "⏎")
}

fn show(node: &Node, text: &Text) -> String {
    match node.content() {
        Content::Scalar(scalar) => {
            let in_its_range = |at| {
                let run = scalar.text.runs_in(at..at + 1).first();
                run.is_some_and(|run| node.range().contains(&run.offset_of(at)))
            };
            let is_label = node.range().is_empty();
            assert!(is_label || (0..scalar.text.len()).all(in_its_range), "{node:?}");
            let decoded = scalar.text.to_str().replace('\n', "⏎");
            match spelling(text, node.range()) {
                spelt if spelt == decoded || is_label => format!("‹{decoded}›"),
                spelt => format!("‹{decoded}›from‹{spelt}›"),
            }
        }
        Content::List(items) => {
            let items: Vec<_> = items.iter().map(|item| show(item, text)).collect();
            format!("[{}]", items.join(" "))
        }
        Content::Map(entries) => {
            let pairs =
                entries.iter().map(|e| [show(&e.key, text), show(&e.value, text)].join("="));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(" "))
        }
    }
}

fn describe(dialect: &Dialect, input: &str) -> String {
    let text = Text::of_file(&SourceFile::new("input", input));
    let reading = (dialect.read)(&text);
    let mut shown = format!("{}\n", show(reading.root().unwrap(), &text));
    for comment in reading.comments {
        writeln!(shown, "comment ‹{}›", spelling(&text, comment)).unwrap();
    }
    for expansion in reading.expansions {
        writeln!(shown, "expansion ‹{}›", spelling(&text, expansion.range)).unwrap();
    }
    if let Some(error) = reading.error {
        writeln!(shown, "error ‹{}› {}", spelling(&text, error.range), error.message.to_str())
            .unwrap();
    }
    shown
}

#[test]
fn readings_point_at_what_spelt_them() {
    let mut wrong = String::new();
    for case in CASES.split("== ").skip(1) {
        let (name, rest) = case.split_once('\n').unwrap();
        let (input, expected) = rest.split_once("\n--\n").unwrap();
        let actual = describe(crate::named(name).unwrap(), input);
        if actual.trim_end() != expected.trim_end() {
            writeln!(wrong, "== {name}\n{input}\n--\n{actual}").unwrap();
        }
    }
    assert!(wrong.is_empty(), "these are read otherwise:\n{wrong}");
}
