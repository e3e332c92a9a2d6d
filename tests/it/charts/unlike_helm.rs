//! Where the output may not be Helm's, and Helms newer than those whose answers are recorded.

use crate::program::{Outcome, Sandbox};

const CHART: &str = "{apiVersion: v2, name: c, version: 1.0.0}";

fn chart_with(template: &str) -> Sandbox {
    Sandbox::with(&[("c/Chart.yaml", CHART), ("c/templates/t.yaml", template)])
}

fn printing(expression: &str, helm: &str) -> Outcome {
    chart_with(&format!("# {{{{ {expression} }}}}")).run(&["render", "c", "--helm", helm])
}

/// Both commands say `words`, and the check does not pass.
fn assert_said(sandbox: &Sandbox, flags: &[&str], words: &str) {
    let render = sandbox.run(&[&["render", "c"], flags].concat());
    assert!(render.status == 0 && render.stderr.contains(words), "{words}: {render:?}");
    let check = sandbox.run(&[&["--check", "c"], flags].concat());
    let is_said = check.stdout.contains(words) && check.stdout.contains("render/not-checked");
    assert!(check.status == 1 && is_said, "{words}: {check:?}");
}

#[test]
fn a_call_that_is_not_reproduced_says_so() {
    for (actions, words) in [
        (r#"$l := splitList "," "b,a,c" }}{{ $_ := slice $l 0 2 | sortAlpha"#, "also reorders"),
        (
            r#"$l := splitList "," "b,a" }}{{ $s := toStrings $l }}{{ $_ := sortAlpha $l"#,
            "also reorders",
        ),
        (r#"$_ := fromToml "a = 2025-01-31""#, "a time for each date"),
        (r#"$_ := printf "%#v" (semver "1.2.3")"#, "Go's own fields"),
        (r#"$_ := printf "%d" (list now)"#, "Go's own fields"),
        (r#"$_ := printf "%p" (dict)"#, "an address"),
        (r#"$_ := regexMatch "^.$" "\xff""#, "stray bytes"),
        (r#"$_ := regexMatch "a(?i)*" "a""#, "cannot run this pattern"),
        ("$_ := addf 1e30 1e-30", "38 digits"),
    ] {
        assert_said(&chart_with(&format!("{{{{ {actions} }}}}")), &[], words);
    }
    assert!(printing(r#"fromToml "=""#, "4").stderr.contains("Helm words its `Error` otherwise"));
    assert!(printing("slice (list 1) 0 2", "4").stderr.contains("unused room"));
}

#[test]
fn the_everyday_forms_of_those_calls_say_nothing() {
    for expression in [
        r#"splitList "," "b,a" | toStrings | sortAlpha"#,
        r#"$l := splitList "," "b,a" }}{{ sortAlpha $l"#,
        r#"fromToml "a = '2025-01-31'""#,
        r#"printf "%v %s %#v" (semver "1.2.3") now (list 1)"#,
        r#"regexMatch "(?i)^é*.$" "éa""#,
        "mulf (divf 1 3) 1e9",
    ] {
        let outcome = printing(expression, "4");
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""), "{expression}");
    }
}

#[test]
fn what_helm_3_does_inside_an_alias_is_said() {
    let chart = |name: &str, dependencies: &str| {
        format!("{{apiVersion: v2, name: {name}, version: 1.0.0, dependencies: [{dependencies}]}}")
    };
    let used =
        |name: &str, alias: &str| format!("{{name: {name}, version: 1.0.0, alias: {alias}}}");
    for (inside, words) in
        [(String::new(), "leaves the alias out"), (used("b", "inner"), "forgets this alias")]
    {
        let sandbox = Sandbox::with(&[
            ("c/Chart.yaml", &chart("c", &[used("a", "one"), used("a", "two")].join(","))),
            ("c/charts/a/Chart.yaml", &chart("a", &inside)),
            ("c/charts/a/charts/b/Chart.yaml", &chart("b", "")),
            ("c/charts/a/charts/b/templates/t.yaml", "# text"),
        ]);
        assert_said(&sandbox, &["--helm", "3"], words);
        assert_eq!(sandbox.run(&["render", "c"]).stderr, "");
    }
}

#[test]
fn a_broken_later_document_says_that_helm_3_ignores_it() {
    let sandbox = chart_with("");
    sandbox.write("c/values.yaml", "a: 1\n---\n[");
    assert!(sandbox.run(&["render", "c", "--helm", "3"]).stderr.contains("Helm 3 would ignore"));
}

/// The answers follow from Helm's source, and were not recorded.
#[test]
fn helm_4_3_has_the_duration_functions() {
    for (expression, answer) in [
        (r#"mustToDuration " 90 " }} {{ mustToDuration 1.5 | typeOf"#, "1m30s time.Duration"),
        (
            r#"durationSeconds "1h2m" }} {{ durationSeconds "2.5" }} {{ durationSeconds -3"#,
            "3720 2.5 -3",
        ),
        (r#"durationMilliseconds "1.9999ms" }} {{ durationMicroseconds 1"#, "1 1000000"),
        (r#"durationNanoseconds (mustToDuration "1us") }} {{ durationMinutes 90"#, "1000 1.5"),
        (
            r#"durationHours "90m" }} {{ durationDays "36h" }} {{ durationWeeks "84h""#,
            "1.5 1.5 0.5",
        ),
        (r#"durationRoundTo "90s" "1m" }} {{ durationTruncateTo "-90s" 60"#, "2m0s -1m0s"),
        (r#"durationRoundTo "90s" "x" }} {{ durationTruncateTo "x" "1m""#, "1m30s 0s"),
        (r#"durationSeconds "1d" }} {{ durationSeconds nil }} {{ durationSeconds 1e10"#, "0 0 0"),
    ] {
        let outcome = printing(expression, "4.3");
        assert!(outcome.stdout.ends_with(&format!("# {answer}\n")), "{expression}: {outcome:?}");
        assert_eq!(outcome.stderr, "");
    }
    for bad in [r#""""#, r#""1d""#, r#""NaN""#, "nil", "true", "9223372037"] {
        assert_eq!(printing(&format!("mustToDuration {bad}"), "4.3").status, 1, "{bad}");
    }
    assert!(printing("durationDays 1", "4").stderr.contains("not defined in Helm 4.2.0"));
    assert_said(&chart_with("{{ $_ := durationDays 1 }}"), &["--helm", "4.2.4"], "`--helm 4.3`");
}

#[test]
fn helm_4_2_4_keeps_the_blank_lines_that_end_a_document() {
    let sandbox = chart_with("a: |+\n  x\n\n---\nb: {{ .Capabilities.HelmVersion.Version }}\n");
    let start = "---\n# Source: c/templates/t.yaml\n";
    for (helm, end, version) in [("4.2.3", "", "v4.2.0"), ("4.2.4", "\n\n", "v4.2.4")] {
        let printed = sandbox.run(&["render", "c", "--helm", helm]).stdout;
        assert_eq!(printed, format!("{start}a: |+\n  x\n{end}{start}b: {version}\n"));
    }
}

#[test]
fn the_configuration_takes_a_version_of_helm() {
    let sandbox = chart_with("{{ $_ := durationDays 1 }}");
    for (helm, status) in [("4", 1), ("4.3", 0), ("4.10", 0), ("'4.3.1'", 0), ("5", 2)] {
        sandbox.write(".helmloupe.yaml", format!("defaults: {{helm: {helm}}}\n"));
        assert_eq!(sandbox.run(&["--check", "c"]).status, status, "{helm}");
    }
}
