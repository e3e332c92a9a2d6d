//! A Flux `HelmRelease` or an Argo CD `Application` after `-f`.

use serde_json::Value;

use crate::program::{Outcome, Sandbox};

const FLUX: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: shared}
data:
  values.yaml: |
    a: under
    b: under
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: flux-system}
spec:
  targetNamespace: apps
  valuesFrom:
    - {kind: ConfigMap, name: shared}
    - {kind: Secret, name: elsewhere}
  values:
    b: 1000000
    host: 'a: b'
";

const ARGO: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  destination: {namespace: apps}
  sources:
    - {repoURL: ../other, ref: values}
    - chart: c
      helm:
        releaseName: site
        values: |
          list: [x, z]
          host: 'a: b'
        parameters:
          - {name: 'list[1]', value: 'p,q'}
          - {name: count, value: '3'}
          - {name: tag, value: '3', forceString: true}
";

fn run(release: &str, template: &str, arguments: &[&str]) -> Outcome {
    let chart = "{apiVersion: v2, name: c, version: 1.0.0}";
    let files = [("c/Chart.yaml", chart), ("c/templates/t.yaml", template), ("app.yaml", release)];
    Sandbox::with(&files).run(&[arguments, &["c", "-f", "app.yaml"]].concat())
}

fn render(release: &str, flags: &[&str]) -> Outcome {
    let template = "# {{ .Release.Name }} {{ .Release.Namespace }} {{ .Values }}";
    run(release, template, &[&["render"], flags].concat())
}

fn seen(release: &str, flags: &[&str]) -> String {
    render(release, flags).stdout.lines().last().unwrap_or_default().into()
}

#[test]
fn a_helm_release_gives_its_values_name_and_namespace() {
    for helm in ["3", "4"] {
        assert_eq!(seen(FLUX, &["--helm", helm]), "# apps-web apps map[a:under b:1e+06 host:a: b]");
    }
    assert!(seen(FLUX, &["--release", "mine", "-n", "own"]).starts_with("# mine own "));
}

#[test]
fn values_that_are_kept_elsewhere_are_named() {
    let complaint = render(FLUX, &[]).stderr;
    assert!(complaint.contains("Secret/elsewhere are not at hand"), "{complaint}");
    assert_eq!(complaint.matches("warning").count(), 1);
    let complaint = render(&FLUX.replace("kind: Secret", "kind: ConfigMap"), &[]).stderr;
    assert!(
        complaint.contains("were not read") && complaint.contains("app.yaml:16:"),
        "{complaint}"
    );
}

#[test]
fn an_application_gives_its_values_with_its_parameters_on_top() {
    assert_eq!(seen(ARGO, &[]), "# site apps map[count:3 host:a: b list:[x p,q] tag:3]");
    let types = run(ARGO, "# {{ typeOf .Values.count }} {{ typeOf .Values.tag }}", &["render"]);
    assert!(types.stdout.ends_with("# int64 string\n"), "{types:?}");
    let both = ARGO.replace("releaseName: site", "valuesObject: {list: [m]}");
    assert_eq!(seen(&both, &[]), "# web apps map[count:3 list:[m p,q] tag:3]");
}

#[test]
fn findings_point_into_the_release() {
    for (release, line, column) in [(FLUX, 19, 11), (ARGO, 13, 17)] {
        let outcome = run(release, "host: {{ .Values.host }}", &["--check", "--format", "json"]);
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let findings = report["findings"].as_array().unwrap();
        let finding = findings.iter().find(|finding| finding["value"] == "host").unwrap();
        let related = finding["related"].as_array().unwrap();
        let place = related.iter().find(|place| place["file"] == "app.yaml").unwrap();
        assert_eq!((&place["line"], &place["column"]), (&line.into(), &column.into()));
    }
}

#[test]
fn broken_releases_are_refused_at_their_line() {
    for (release, status, place) in [
        (ARGO.replace("host: 'a: b'", "host: a: b"), 1, "app.yaml:13:"),
        (ARGO.replace("'list[1]'", "'list[x]'"), 2, "app.yaml:15:"),
        (format!("{ARGO}---\n{FLUX}"), 2, "second Helm release"),
    ] {
        let outcome = render(&release, &[]);
        assert!(outcome.status == status && outcome.stderr.contains(place), "{outcome:?}");
    }
}
