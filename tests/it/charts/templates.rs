//! What the user sees of a template that fails, or that would never end.

use crate::program::{Outcome, Sandbox};

const CHART: &str = "apiVersion: v2\nname: c\nversion: 1.0.0\n";

fn chart(template: &str, values: &str) -> Sandbox {
    Sandbox::with(&[
        ("c/Chart.yaml", CHART),
        ("c/values.yaml", values),
        ("c/templates/a.yaml", template),
    ])
}

#[track_caller]
fn assert_says(outcome: &Outcome, status: i32, parts: &[&str]) {
    let all = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(
        outcome.status == status && parts.iter().all(|part| all.contains(part)),
        "{outcome:#?}"
    );
}

/// Both with and without origins.
#[track_caller]
fn assert_limit(template: &str, cause: &str) {
    let sandbox = chart(template, "again: '{{ tpl .Values.again . }}'\n");
    for arguments in [["render", "c"], ["--check", "c"]] {
        assert_says(&sandbox.run(&arguments), 2, &[cause]);
    }
}

#[test]
fn endless_calls_are_refused() {
    let calling = |call: &str| format!("{{{{ define \"a\" }}}}{call}{{{{ end }}}}{call}");
    assert_limit(&calling(r#"{{ include "a" . }}"#), "includes itself more than 1000 deep");
    assert_limit(&calling(r#"{{ template "a" . }}"#), "nest more than 12000 deep");
    assert_limit("{{ tpl .Values.again . }}", "nest more than 12000 deep");
}

#[test]
fn a_map_that_contains_itself_is_refused_wherever_it_is_walked() {
    let uses = ["$m", "toYaml $m", "toJson $m", "deepCopy $m", "deepEqual $m $n", "merge $m $n"];
    for usage in uses {
        let maps = r#"{{ $m := dict }}{{ $_ := set $m "a" $m }}
            {{- $n := dict }}{{ $_ := set $n "a" $n }}"#;
        assert_limit(&format!("{maps}{{{{ {usage} }}}}"), "contains itself");
    }
}

#[test]
fn huge_lists_and_strings_are_refused_before_they_are_made() {
    for call in ["until 2000000000", "untilStep 0 2000000000 1", "seq 2000000000"] {
        assert_limit(&format!("{{{{ {call} }}}}"), "more than 2000000 items");
    }
    for call in [r#"repeat 2000000000 "ab""#, r#"indent 2000000000 "a""#] {
        assert_limit(&format!("{{{{ {call} }}}}"), "longer than 64 MiB");
    }
}

#[test]
fn what_doubles_in_a_loop_is_refused() {
    let doubling = |start: &str, step: &str| {
        format!("{{{{ $x := {start} }}}}{{{{ range until 60 }}}}{{{{ $x = {step} }}}}{{{{ end }}}}")
    };
    assert_limit(&doubling(r#"repeat 100000 "a""#, "print $x $x"), "longer than 64 MiB");
    assert_limit(&doubling("until 600000", "concat $x $x $x $x"), "more than 2000000 items");
}

#[test]
fn maps_that_pile_up_are_refused() {
    let piling = "{{ $x := 0 }}{{ range 2000000000 }}{{ $x = list $x dict dict dict }}{{ end }}";
    let rendered = chart(piling, "").run(&["render", "c"]);
    assert_says(&rendered, 2, &["more than 1000000 lists and maps"]);
}

#[test]
fn output_too_large_to_parse_is_refused() {
    assert_limit(r#"{{ repeat 2100000 "- a\n" }}"#, "more than 2000000 lines");
}

#[test]
fn deep_syntax_is_refused() {
    assert_limit(&format!("{{{{ {} }}}}", "(".repeat(100_000)), "nest more than 1000 deep");
    assert_limit(&"{{ if 1 }}".repeat(100_000), "nest more than 1000 deep");
}

#[test]
fn a_failure_shows_its_line_its_includes_and_its_value() {
    let sandbox = chart("kind: A\nname: {{ include \"outer\" . }}\n", "image:\n  tag: 1.10\n");
    sandbox.write(
        "c/templates/_helpers.tpl",
        "{{ define \"outer\" }}{{ include \"inner\" .Values.image }}{{ end }}\n\
         {{ define \"inner\" }}{{ upper .tag }}{{ end }}\n",
    );
    let places = ["_helpers.tpl:2:24", "_helpers.tpl:1:24", "a.yaml:2:10", "c/values.yaml:2:8"];
    let rendered = sandbox.run(&["render", "c"]);
    assert_says(&rendered, 1, &["expected string; got float64", "{{ upper .tag }}", "image.tag"]);
    assert_says(&rendered, 1, &places);
    assert_says(&sandbox.run(&["--check", "c"]), 1, &["got float64", "_helpers.tpl:2", "a.yaml:2"]);
}

#[test]
fn a_missing_map_is_named_by_its_path_in_the_values() {
    let sandbox = chart("{{ with .Values.db }}{{ .auth.user }}{{ end }}", "db: {host: h}\n");
    assert_says(&sandbox.run(&["render", "c"]), 1, &["nil pointer", "value: db.auth"]);
}

#[test]
fn a_failure_inside_tpl_points_into_the_values() {
    let sandbox = chart("a: {{ tpl .Values.text . }}\n", "text: |\n  one\n  {{ nope }}\n");
    assert_says(&sandbox.run(&["render", "c"]), 1, &["c/values.yaml:3:6", "a.yaml:1:7", "nope"]);
}

#[test]
fn broken_yaml_points_at_the_action_and_the_value_that_broke_it() {
    let sandbox = chart("{{/* a\nb */}}\nkind: A\nnote: {{ .Values.note }}\n", "note: 'a: b'\n");
    assert_says(&sandbox.run(&["render", "c"]), 1, &["a.yaml:4:7", "value: note", "values.yaml:1"]);
}

#[test]
fn one_failing_template_does_not_hide_another() {
    let sandbox = chart("{{ fail \"first\" }}", "");
    sandbox.write("c/templates/b.yaml", "{{ index .Values.list 3 }}");
    assert_says(&sandbox.run(&["--check", "c"]), 1, &["first", "index of untyped nil"]);
}
