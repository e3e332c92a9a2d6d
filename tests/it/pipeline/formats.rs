//! What each report format says.

use std::fs;

use serde_json::{Value, json};

use super::{FAULTY, FORMATS, RULE, SOUND, TEMPLATE, check, refusal, repository, rows};
use crate::program::Sandbox;

/// One finding with a repair, one sound chart, one that gets a stand-in, and a library.
fn sample() -> Sandbox {
    let sandbox = repository(&[("mailer", SOUND), ("other", SOUND), ("wants", SOUND)]);
    sandbox.write("mailer/ci/prod-values.yaml", FAULTY);
    sandbox.write(
        "other/templates/config.yaml",
        TEMPLATE.replace("grafana.ini", "motd").replace("[smtp]", "Hello,"),
    );
    sandbox.write("wants/templates/more.yaml", r#"{{ required "set a host" .Values.host }}"#);
    sandbox.write("zlib/Chart.yaml", "apiVersion: v2\nname: zlib\nversion: 1.0.0\ntype: library\n");
    sandbox
}

fn printed(sandbox: &Sandbox, flags: &[&str]) -> String {
    let outcome = sandbox.run(&[&["--check"], flags].concat());
    assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    outcome.stdout
}

fn parsed(sandbox: &Sandbox, flags: &[&str]) -> Value {
    serde_json::from_str(&printed(sandbox, flags)).unwrap()
}

#[test]
fn the_text_formats_are_as_approved() {
    let sandbox = sample();
    insta::assert_snapshot!("verbose", printed(&sandbox, &["-v"]));
    for format in ["human", "json", "junit", "github", "gitlab", "markdown"] {
        insta::assert_snapshot!(format, printed(&sandbox, &["--format", format]));
    }
}

#[test]
fn colour_is_used_only_on_request_in_a_pipe() {
    assert!(printed(&sample(), &["--color", "always"]).contains('\x1b'));
}

#[test]
fn a_place_keeps_its_column_when_a_secret_before_it_is_masked() {
    let sandbox = repository(&[("a", SOUND)]);
    sandbox.write("prod.yaml", "{password: a-long-secret-1, nmae: Crew}\n");
    let text = sandbox.run(&["--check", "a", "-f", "prod.yaml", "-v"]).stdout;
    assert!(text.contains("--> prod.yaml:1:29\n") && !text.contains("secret-1"), "{text}");
}

#[test]
fn sarif_has_exact_regions_related_places_and_a_fix_that_works() {
    let sandbox = sample();
    let log = parsed(&sandbox, &["--format", "sarif"]);
    // These types are generated from the 2.1.0 schema, and drop whatever it does not have.
    let typed: serde_sarif::sarif::Sarif = serde_json::from_value(log.clone()).unwrap();
    assert_eq!(serde_json::to_value(typed).unwrap(), log);

    let result = &log["runs"][0]["results"][0];
    let rules = &log["runs"][0]["tool"]["driver"]["rules"];
    assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], RULE);
    let region = json!({"startLine": 8, "startColumn": 17, "endLine": 8, "endColumn": 35});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
    let related = &result["relatedLocations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(related["uri"], "mailer/ci/prod-values.yaml");
    let fingerprint = &check(&sandbox, &[]).1["findings"][0]["fingerprint"];
    assert_eq!(&result["partialFingerprints"]["helmloupe/v1"], fingerprint);

    let change = &result["fixes"][0]["artifactChanges"][0];
    let path = change["artifactLocation"]["uri"].as_str().unwrap();
    let mut text = fs::read_to_string(sandbox.path(path)).unwrap();
    for replacement in change["replacements"].as_array().unwrap().iter().rev() {
        let offset = |end: &str| {
            let number = |what| {
                replacement["deletedRegion"][format!("{end}{what}")].as_u64().unwrap() as usize - 1
            };
            text.split_inclusive('\n').take(number("Line")).map(str::len).sum::<usize>()
                + number("Column")
        };
        let range = offset("start")..offset("end");
        text.replace_range(range, replacement["insertedContent"]["text"].as_str().unwrap());
    }
    sandbox.write(path, text);
    assert_eq!(check(&sandbox, &[]).0, 0);
}

#[test]
fn a_finding_in_an_archive_is_pinned_to_a_file_of_the_repository() {
    let sandbox = repository(&[("my chart", FAULTY)]);
    sandbox.write("my chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n");
    let zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut archive = tar::Builder::new(zipped);
    archive.append_dir_all("a", sandbox.path("my chart")).unwrap();
    sandbox.write("a.tgz", archive.into_inner().unwrap().finish().unwrap());
    for (input, uri) in [("a.tgz", "a.tgz"), ("my chart", "my%20chart/templates/config.yaml")] {
        let log = parsed(&sandbox, &[input, "--format", "sarif"]);
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], uri);
    }
}

#[test]
fn html_is_self_contained_and_highlights_the_output() {
    let page =
        printed(&sample(), &["mailer", "-f", "mailer/ci/prod-values.yaml", "--format", "html"]);
    assert!(page.starts_with("<!DOCTYPE html>") && page.contains("default-src 'none'"));
    assert!(["src=", "href=", "url(", "<script"].iter().all(|outside| !page.contains(outside)));
    let line = page.split("<span>from_name = ").nth(1).unwrap();
    assert!(
        line.starts_with("<mark class=\"error\" title=") && line.contains(">Team #1</mark>"),
        "{line}"
    );
}

#[test]
fn markdown_fits_in_a_comment_and_says_what_it_left_out() {
    let sandbox = repository(&[("a", FAULTY)]);
    let lines =
        (0..150).map(|at| format!("    {}{at} = {{{{ .Values.name }}}}\n", "k".repeat(100)));
    sandbox.write("a/templates/config.yaml", TEMPLATE.to_owned() + &lines.collect::<String>());
    let page = printed(&sandbox, &["--format", "markdown"]);
    assert!(page.len() < 65_536 && page.contains("more did not fit"), "{}", page.len());
}

#[test]
fn a_template_sees_the_json_report_and_escapes_by_its_name() {
    let sandbox = repository(&[("a", "name: \"<b>*x*</b> #1\"\n")]);
    let template = "{{ version }}{% for it in findings %} {{ it.actual }}{% endfor %}";
    for (name, expected) in [
        ("t.txt", "1 <b>*x*</b>"),
        ("t.html.tera", "1 &lt;b&gt;*x*&lt;/b&gt;"),
        ("t.md", r"1 \<b\>\*x\*\</b\>"),
    ] {
        sandbox.write(name, template);
        assert_eq!(printed(&sandbox, &["--template", name]), expected);
    }
    sandbox.write("t.txt", "{{ findings[0].related | json }}");
    assert_eq!(rows(&parsed(&sandbox, &["--template", "t.txt"]), &["file"]), ["a/values.yaml"]);
    sandbox.write("t.txt", "\n{{ finding }}");
    assert!(refusal(&sandbox, &["--template", "t.txt"]).contains("t.txt:2"));
}

#[test]
fn one_run_writes_several_formats() {
    let sandbox = sample();
    let shown = printed(&sandbox, &["--report", "sarif=out/a.sarif", "--report", "html=a.html"]);
    assert_eq!(shown, printed(&sandbox, &[]));
    for (format, path) in [("sarif", "out/a.sarif"), ("html", "a.html")] {
        let written = fs::read_to_string(sandbox.path(path)).unwrap();
        assert_eq!(written, printed(&sandbox, &["--format", format]));
    }
}

#[test]
fn a_note_that_fails_the_run_is_listed() {
    let sandbox = sample();
    sandbox.write(".helmloupe.yaml", "severities: {escape: note}");
    assert!(!sandbox.run(&["--check"]).stdout.contains(RULE));
    assert!(printed(&sandbox, &["--fail-on", "note"]).contains(RULE));
}

#[test]
fn every_format_shows_the_changes_and_the_new_findings_of_a_diff() {
    let sandbox = repository(&[("a", SOUND)]);
    let template = format!(
        "{TEMPLATE}    host = {{{{ .Values.host }}}}\n    password = {{{{ .Values.password }}}}\n"
    );
    sandbox.write("a/templates/config.yaml", template);
    sandbox.write("old.yaml", "host: old-relay\npassword: hidden-1\n");
    sandbox.write("new.yaml", format!("{FAULTY}host: new-relay\npassword: hidden-2\n"));
    for format in FORMATS {
        let outcome = sandbox.run(&[
            "diff",
            "a",
            "-f=new.yaml",
            "--before-values=old.yaml",
            "--format",
            format,
        ]);
        let has = |text: &str| outcome.stdout.contains(text);
        assert!(
            outcome.status == 1 && has("old-relay") && has("new-relay") && has(RULE),
            "{outcome:?}"
        );
        assert!(has("password") && !has("hidden-"), "{outcome:?}");
    }
}
