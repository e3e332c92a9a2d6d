//! A stranger's chart cannot put markup, workflow commands or terminal escapes into a report.

use super::{FORMATS, SOUND, TEMPLATE, repository};
use crate::program::Sandbox;

/// As a YAML or Go string.
const TEXT: &str = r#""x <img src=x>]]></pre>\u001b[2J\u009b\u202e\r\n::set-env name=a::b\n ::stop\n##[group] ##vso[task.a] ```\n# title\n[link](http://example.com) @team `'\" #""#;
const FOLDER: &str = "a\x1b[1m\n::stop::<img src=x>`,##[group]";

/// The text is a value, a message, a key, a resource's name, a source line, and a folder's name.
fn hostile() -> Sandbox {
    let sandbox =
        repository(&[("fails", SOUND), ("names", SOUND), ("value", &format!("name: {TEXT}"))]);
    sandbox.write("fails/templates/a.yaml", format!("{{{{ fail {TEXT} }}}}"));
    sandbox.write("fails/ci/a-values.yaml", format!("{TEXT}: [\n"));
    sandbox.write("names/ci/a-values.yaml", format!("{TEXT}: 1\nname: \"a #b\"\n"));
    sandbox.write("names/templates/config.yaml", TEMPLATE.replace("{{ .Release.Name }}", TEXT));
    let quoted = "  grafana.ini: {{ printf \"[smtp]\\nfrom_name = %s\" .Values.name | toJson }}\n";
    let head = TEMPLATE.split("  grafana.ini").next().unwrap();
    sandbox.write("value/templates/config.yaml", format!("{head}{quoted}"));
    sandbox.write(&format!("{FOLDER}/Chart.yaml"), "name: [\x1b[2J\n::stop::\n");
    sandbox
}

fn assert_harmless_in_a_log(text: &str, format: &str) {
    let is_control = |c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{202e}';
    assert!(!text.contains(is_control), "{format}: {text:?}");
    assert!(!text.contains("##[") && !text.contains("##vso["), "{format}: {text}");
    let ours = ["::error file=", "::warning file=", "::notice file="];
    for command in text.lines().filter(|line| line.trim_start().starts_with("::")) {
        assert!(
            format == "github" && ours.iter().any(|it| command.starts_with(it)),
            "{format}: {command}"
        );
    }
}

/// What is left of Markdown without its code blocks, code spans and escaped characters.
fn live_markdown(page: &str) -> String {
    let (mut live, mut rest) = (String::new(), page);
    while let Some(at) = rest.find(['`', '\\']) {
        live += &rest[..at];
        let ticks = rest[at..].len() - rest[at..].trim_start_matches('`').len();
        let (fence, after) = rest[at..].split_at(ticks);
        rest = if ticks == 0 { &after[2..] } else { after.split_once(fence).unwrap().1 };
    }
    live + rest
}

#[test]
fn text_stays_text_in_every_format() {
    let sandbox = hostile();
    for (format, inputs) in
        FORMATS.into_iter().flat_map(|it| [(it, &[][..]), (it, &["fails", "value"])])
    {
        let outcome = sandbox.run(&[&["--check", "-v", "--format", format], inputs].concat());
        let text = outcome.stdout;
        assert!(
            outcome.status == 1 && text.contains("img src"),
            "{format}: {text}{}",
            outcome.stderr
        );
        assert_harmless_in_a_log(&text, format);
        match format {
            "json" | "sarif" | "gitlab" => {
                _ = serde_json::from_str::<serde_json::Value>(&text).unwrap()
            }
            "junit" => {
                let document = roxmltree::Document::parse(&text).unwrap();
                assert!(document.descendants().all(|node| !node.has_tag_name("img")));
            }
            "html" => assert!(!text.contains("<img") && !text.contains("`'\""), "{text}"),
            "markdown" => {
                let live = live_markdown(&text);
                for markup in ["<img", "</pre", "](", "http:", "@team", "\n# title"] {
                    assert!(!live.contains(markup), "{markup} in {live}");
                }
            }
            _ => {}
        }
    }
}

#[test]
fn text_stays_text_in_a_template_of_the_user_and_in_complaints() {
    let sandbox = hostile();
    sandbox.write("t.txt", "{% for it in findings %}{{ it.message }}\n{{ it.file }}\n{% endfor %}");
    let printed = sandbox.run(&["--check", "fails", "value", "--template", "t.txt"]).stdout;
    assert!(printed.contains("img src"));
    assert_harmless_in_a_log(&printed, "template");

    sandbox.write(".helmloupe.yaml", format!("{TEXT}: 1"));
    let complaint = sandbox.run(&["--check"]).stderr;
    assert!(complaint.contains("img src"));
    assert_harmless_in_a_log(&complaint, "standard error");
}
