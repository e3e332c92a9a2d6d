//! `--fix`: on the tiny charts of `tests/data/fixes`, on the reported faults, and on awkward files.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use toml_edit::{DocumentMut, Item};

use crate::program::{Sandbox, project};
use crate::tiny_chart::{chart_of, check_keys, list};

const FIX: &[&str] = &["--check", "c", "-f", "prod.yaml", "--fix"];
const CHART: (&str, &str) = ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n");
const UNQUOTED: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  title: {{ .Values.title }}\n";

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path(path)).unwrap()
}

fn shortfall(title: &str, case: &Item) -> Option<String> {
    check_keys(case, &["becomes", "passes"]);
    let sandbox = chart_of(case);
    let files = || ["c/templates/all.yaml", "prod.yaml"].map(|path| read(&sandbox, path)).concat();
    let (flags, before) = ([FIX, &list(case, "flags")].concat(), files());
    let (outcome, after) = (sandbox.run(&flags), files());
    let holds = match case.get("becomes").and_then(Item::as_str) {
        Some(fixed) => after.contains(fixed) && outcome.status == 0,
        None => after == before && outcome.status == i32::from(case.get("passes").is_none()),
    };
    sandbox.run(&flags);
    (!holds || files() != after).then(|| format!("[{title}]\n{after}\n{}", outcome.stdout))
}

#[test]
fn each_chart_is_fixed_as_listed_and_only_once() {
    let listed = fs::read_to_string(project("tests/data/fixes/templates.toml")).unwrap();
    let tables: DocumentMut = listed.parse().unwrap();
    let cases: Vec<_> = tables.iter().collect();
    let shortfalls: Vec<_> =
        cases.par_iter().filter_map(|(name, it)| shortfall(name, it)).collect();
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n"));
}

fn copy_into(sandbox: &Sandbox, from: &Path, to: &str) {
    for entry in fs::read_dir(from).unwrap().flatten() {
        let inside = format!("{to}/{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => copy_into(sandbox, &entry.path(), &inside),
            false => sandbox.write(&inside, fs::read(entry.path()).unwrap()),
        }
    }
}

#[test]
fn only_the_reported_faults_that_take_a_decision_are_left() {
    let cases: Vec<_> = fs::read_dir(project("tests/data/cases")).unwrap().flatten().collect();
    let is_left = |case: &&fs::DirEntry| {
        let sandbox = Sandbox::with(&[]);
        copy_into(&sandbox, &case.path(), ".");
        sandbox.run(&["--check", "broken", "-f", "values.yaml", "--fix"]).status != 0
    };
    let mut left: Vec<_> = cases.par_iter().filter(is_left).map(|it| it.file_name()).collect();
    left.sort();
    assert_eq!(
        left,
        [
            "airflow-statsd-host-ignores-fullname",
            "certificate-secret-name-hard-coded",
            "config-volume-mounted-on-root",
            "configparser-multiline-json-not-indented",
            "extra-env-misses-init-container",
            "fluentbit-blank-line-deeper-than-section",
            "job-pods-match-deployment-selector",
            "json-annotation-range-omits-commas",
            "keycloak-template-text-in-value-never-expanded",
            "loki-chart-key-passed-into-strict-config",
            "otel-empty-connector-dropped-by-merge",
            "postgres-password-env-reads-database-key",
            "probe-names-port-that-is-switched-off",
            "rabbitmq-values-key-on-read-as-true",
            "service-selector-matches-no-pod",
            "servicemonitor-stray-dash-splits-endpoint",
            "superset-parent-sets-old-subchart-keys",
            "valkey-config-mount-behind-unknown-value",
            "values-file-kept-under-templates"
        ]
    );
}

#[test]
fn without_fix_the_fix_is_shown_and_nothing_is_written() {
    let sandbox = Sandbox::with(&[CHART, ("c/templates/a.yaml", UNQUOTED)]);
    let outcome = sandbox.run(&["--check", "c", "--set", "title=A #1"]);
    assert!(outcome.stdout.contains("+   title: {{ .Values.title | quote }}"), "{outcome:?}");
    assert_eq!(read(&sandbox, "c/templates/a.yaml"), UNQUOTED);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let saved = format!("\u{feff}{}", UNQUOTED.replace('\n', "\r\n"));
    let sandbox =
        Sandbox::with(&[CHART, ("c/templates/a.yaml", &saved), ("prod.yaml", "title: 'A #1'")]);
    assert_eq!(sandbox.run(FIX).status, 0);
    assert_eq!(read(&sandbox, "c/templates/a.yaml"), saved.replace(" }}", " | quote }}"));
}

#[test]
fn a_packaged_dependency_is_never_edited() {
    let sandbox = Sandbox::with(&[CHART, ("prod.yaml", "sub: {title: 'A #1'}")]);
    let mut archive =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    let chart = "apiVersion: v2\nname: sub\nversion: 1.0.0\n";
    for (path, text) in [("sub/Chart.yaml", chart), ("sub/templates/a.yaml", UNQUOTED)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    let packed = archive.into_inner().unwrap().finish().unwrap();
    sandbox.write("c/charts/sub-1.0.0.tgz", &packed);
    let outcome = sandbox.run(FIX);
    assert!(outcome.stdout.contains("comment/value-cut-short"), "{outcome:?}");
    assert_eq!(outcome.status, 0);
    assert_eq!(read(&sandbox, "prod.yaml"), r#"sub: {title: '"A #1"'}"#);
    assert_eq!(fs::read(sandbox.path("c/charts/sub-1.0.0.tgz")).unwrap(), packed);
}

#[test]
fn a_fix_that_harms_another_environment_is_not_made() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.yaml: |\n    \
                    limit: {{ .Values.limit }}\n";
    let sandbox = Sandbox::with(&[
        CHART,
        ("c/templates/a.yaml", template),
        ("c/values.yaml", "limit: none"),
        ("c/ci/a-values.yaml", "limit: 'A #1'"),
        ("c/ci/b-values.yaml", "limit: 5"),
    ]);
    assert_eq!(sandbox.run(&["--check", "--fix"]).status, 0);
    assert_eq!(read(&sandbox, "c/templates/a.yaml"), template);
    sandbox.write("c/ci/a-values.yaml", "limit: 'A #1'");
    sandbox.write("c/ci/b-values.yaml", "limit: five");
    assert_eq!(sandbox.run(&["--check", "--fix"]).status, 0);
    assert_eq!(read(&sandbox, "c/templates/a.yaml"), template.replace(" }}", " | quote }}"));
}

#[test]
fn a_fixed_secret_stays_masked() {
    let template = UNQUOTED.replace("title }}", "password | quote }}");
    let sandbox = Sandbox::with(&[
        CHART,
        ("c/templates/a.yaml", &template),
        ("prod.yaml", "password: 73918264"),
    ]);
    let outcome = sandbox.run(FIX);
    assert_eq!(read(&sandbox, "prod.yaml"), "password: \"73918264\"");
    assert!(outcome.status == 0 && !outcome.stdout.contains("3918264"), "{outcome:?}");
}
