//! A slip in a suite or on the command line neither passes, nor leaks, nor damages a file.

use super::{chart, test};

const CONFIG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  grafana.ini: |\n    \
    [smtp]\n    port = 587\n    user = {{ .Values.user }}\n";

fn suite(assertion: &str) -> String {
    format!("tests: [{{it: a, set: {{user: me}}, asserts: [{assertion}]}}]")
}

#[test]
fn a_name_that_the_chart_lacks_fails_and_a_quoted_bound_is_a_number() {
    for (assertion, status) in [
        ("noFindings: {config: grafana.ini, value: user}", 0),
        ("noFindings: {config: grafna.ini}", 1),
        ("noFindings: {value: usr}", 1),
        ("noFindings: {value: .Values.user}", 1),
        ("{arrivesIntact: {value: usr}, not: true}", 1),
        ("greaterOrEqual: {config: grafana.ini, path: smtp.port, value: '1000'}", 1),
        ("greaterOrEqual: {config: grafana.ini, path: smtp.port, value: '60'}", 0),
    ] {
        let done = test(&chart(CONFIG, &suite(assertion)), &[]);
        assert_eq!(done.status, status, "{assertion}: {done:?}");
    }
}

#[test]
fn a_suite_that_would_check_nothing_says_so() {
    for (start, complaint) in [
        ("skip: {minimumVersion: junk}", "`minimumVersion` must be a version"),
        ("templates: ['x*.yaml']", "`templates` match no file"),
    ] {
        let suite = format!("{start}\n{}", suite("notFailedTemplate: {}"));
        let done = test(&chart(CONFIG, &suite), &[]);
        assert!(done.stdout.contains(complaint), "{done:?}");
    }
}

#[test]
fn a_secret_in_a_filter_or_a_broken_pattern_is_not_shown() {
    let secret = "kind: Secret\napiVersion: v1\nmetadata: {name: a}\nstringData:\n  password: Zq8xRain77Kp\n";
    let assertions = "exists: {path: 'stringData[?(@.password==\"Zq8xRain77Kp\")].x'}, \
        matchRegex: {path: stringData.password, pattern: 'Zq8xRain77K('}";
    let done = test(&chart(secret, &suite(assertions)), &[]);
    assert!(done.status == 1 && !done.stdout.contains("Zq8x"), "{done:?}");
}

#[test]
fn a_report_replaces_no_input_and_no_other_report() {
    let suite = suite("isKind: {of: ConfigMap}");
    let sandbox = chart(CONFIG, &suite);
    for flags in [
        &["-o", "tests/all_test.yaml"][..],
        &["--coverage-report", "lcov=Chart.yaml"],
        &["-o", "out", "--coverage-report", "lcov=out"],
    ] {
        assert_eq!(test(&sandbox, flags).status, 2, "{flags:?}");
    }
    assert_eq!(std::fs::read_to_string(sandbox.path("tests/all_test.yaml")).unwrap(), suite);
    assert_eq!([(); 2].map(|()| test(&sandbox, &["-o", "out.xml"]).status), [0, 0]);
}
