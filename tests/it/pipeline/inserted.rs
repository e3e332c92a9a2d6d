//! Values that a deployment tool puts into YAML before Helm runs.

use super::parents::CHART;
use super::resolution::committed;
use super::{check, rows};
use crate::program::Sandbox;

const CUT: &str = "comment/value-cut-short";
pub(super) const CHANGED: &str = "escape/value-changed";
const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {banner: {{ .Values.banner | toJson | sha1sum | quote }}}
";
const INI: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  grafana.ini: |
    [smtp]
    from_name = {{ .Values.banner }}
";

pub(super) fn with_chart(files: &[(&str, &str)]) -> Sandbox {
    committed(&[&[("web/Chart.yaml", CHART), ("web/templates/all.yaml", TEMPLATE)], files].concat())
}

pub(super) fn found(sandbox: &Sandbox) -> Vec<String> {
    rows(&check(sandbox, &[]).1["findings"], &["rule", "file"])
}

pub(super) fn kustomization(post_build: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: apps, namespace: flux-system}}
spec:
  interval: 1h
  prune: true
  path: ./apps
  sourceRef: {{kind: GitRepository, name: flux-system}}
  postBuild:
{post_build}
"
    )
}

pub(super) fn helm_release(banner: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: web, namespace: shop}}
spec:
  interval: 1h
  chart: {{spec: {{chart: ./web, sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}}}}}
  values:
    banner: {banner}
"
    )
}

pub(super) fn under_flux(value: &str, file: &str) -> Sandbox {
    let variables = format!("    substitute:\n      quote: '\"'\n      BANNER: {value:?}");
    with_chart(&[("cluster/apps.yaml", &kustomization(&variables)), ("apps/web.yaml", file)])
}

pub(super) fn under_helmfile(value: &str, values: &str) -> Sandbox {
    let state = format!(
        "environments: {{prod: {{values: [prod.yaml]}}}}\n---\nreleases:\n\
         - {{name: other, chart: ./web}}\n- name: web\n  chart: ./web\n{values}\n"
    );
    with_chart(&[
        ("helmfile.yaml.gotmpl", &state),
        ("prod.yaml", &format!("banner: {value:?}\n")),
        ("web.yaml.gotmpl", "banner: {{ .Values.banner }} # shown at the top\n"),
        ("quoted.yaml.gotmpl", "banner: {{ .Values.banner | quote }}\n"),
    ])
}

/// Each value, and the rule that speaks of it when it is put in bare.
const VALUES: [(&str, Option<&str>); 8] = [
    ("Team #1", Some(CUT)),
    ("#ff0000", Some(CUT)),
    ("!Secret1", Some(CHANGED)),
    ("&more", Some(CHANGED)),
    ("https://shop.test/a?b=c#d", None),
    ("[a, b]", None),
    ("'Team #1'", None),
    ("8080", None),
];

fn assert_judged(file: &str, sandbox: impl Fn(&str) -> Sandbox) {
    for (value, rule) in VALUES {
        let wanted = Vec::from_iter(rule.map(|rule| format!("{rule} {file}")));
        assert_eq!(found(&sandbox(value)), wanted, "{value}");
    }
}

#[test]
fn a_flux_variable_loses_the_quotes_around_it() {
    assert_judged("apps/web.yaml", |value| under_flux(value, &helm_release("\"${BANNER}\"")));
    assert_eq!(found(&under_flux("Team #1", &helm_release("${quote}${BANNER}${quote}"))), [""; 0]);
}

#[test]
fn a_flux_variable_is_followed_into_the_config_of_a_plain_manifest() {
    let manifest = INI.replace("{{ .Values.banner }}", "${BANNER}");
    assert_eq!(found(&under_flux("Team;1", &manifest)), [format!("{CHANGED} apps/web.yaml")]);
    assert_eq!(found(&under_flux("Team 1", &manifest)), [""; 0]);
}

#[test]
fn a_state_value_is_judged_wherever_helmfile_prints_it() {
    assert_judged("web.yaml.gotmpl", |it| under_helmfile(it, "  values: [web.yaml.gotmpl]"));
    let inline = "  values:\n  - banner: {{ .Values.banner }}";
    assert_judged("helmfile.yaml.gotmpl", |it| under_helmfile(it, inline));
    let sandbox = under_helmfile("Team #1", inline);
    assert_eq!(sandbox.run(&["--check", "--only", "other"]).status, 0);
    for (value, _) in VALUES {
        assert_eq!(found(&under_helmfile(value, "  values: [quoted.yaml.gotmpl]")), [""; 0]);
    }
    let escaped = under_helmfile(r"C:\temp", "  values:\n  - banner: \"{{ .Values.banner }}\"");
    assert_eq!(found(&escaped), [format!("{CHANGED} helmfile.yaml.gotmpl")]);
}

#[test]
fn a_parameter_of_an_application_set_is_judged_in_values_and_in_a_patch() {
    let in_values = |tag| format!("        helm:\n          values: |\n            banner: {tag}");
    let in_patch = "  templatePatch: |\n    spec:\n      source:\n        helm:\n          \
                    valuesObject:\n            banner: {{ .banner }}";
    for (is_go, end) in [
        (false, in_values("{{banner}}")),
        (true, in_values("{{ .banner }}")),
        (true, in_patch.into()),
    ] {
        assert_judged("set.yaml", |value| {
            let set = format!(
                "apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: all, namespace: argocd}}
spec:
  goTemplate: {is_go}
  generators: [{{list: {{elements: [{{banner: {value:?}}}]}}}}]
  template:
    metadata: {{name: web}}
    spec:
      project: default
      destination: {{server: 'https://kubernetes.default.svc', namespace: shop}}
      source:
        repoURL: https://git.invalid/deploy.git
        path: web
{end}
"
            );
            with_chart(&[("set.yaml", &set)])
        });
    }
}

#[test]
fn an_input_of_a_resource_set_is_judged() {
    assert_judged("apps/web.yaml", |value| {
        let release = helm_release("<< inputs.banner >>").replace('\n', "\n    ");
        let set = format!(
            "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\n\
             metadata: {{name: all, namespace: flux-system}}\n\
             spec:\n  inputs: [{{banner: {value:?}}}]\n  resourcesTemplate: |\n    {release}"
        );
        under_flux("", &set)
    });
}

#[test]
fn a_comment_where_a_value_comes_from_silences_its_finding() {
    const COMMENT: &str = "# helmloupe: ignore escape -- the number is only for us";
    let by_flux = under_flux("Team;1", &helm_release("${BANNER}"));
    let by_helmfile = under_helmfile("Team;1", "  values: [quoted.yaml.gotmpl]");
    for (sandbox, file) in [(by_flux, "cluster/apps.yaml"), (by_helmfile, "prod.yaml")] {
        sandbox.write("web/templates/all.yaml", INI);
        assert_eq!(sandbox.run(&["--check", "--only", "web"]).status, 1);
        let text = std::fs::read_to_string(sandbox.path(file)).unwrap();
        sandbox.write(file, format!("{} {COMMENT}\n", text.trim_end()));
        assert_eq!(sandbox.run(&["--check", "--only", "web"]).status, 0, "{file}");
    }
}

fn secret(value: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: vars, namespace: flux-system}}\n\
             stringData:\n  CONN: {value:?}\n"
    )
}

#[test]
fn what_is_left_of_a_secret_variable_stays_hidden() {
    let sandbox = with_chart(&[
        ("cluster/apps.yaml", &kustomization("    substituteFrom: [{kind: Secret, name: vars}]")),
        ("apps/vars.yaml", &secret("Zq1old:old")),
        ("apps/web.yaml", &helm_release("${CONN}").replace("banner:", "name:")),
        ("apps/plain.yaml", &INI.replace("{{ .Values.banner }}", "${CONN}")),
    ]);
    sandbox.write("web/templates/all.yaml", INI.replace(".banner", ".name"));
    sandbox.write("apps/vars.yaml", secret("Zq1new #Zq1rest"));
    for arguments in [&["diff", "--before-ref", "main"][..], &["--check", "--format", "json"]] {
        let outcome = sandbox.run(arguments);
        assert!(outcome.stdout.contains(CUT), "{}", outcome.stdout);
        assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
    }
}

#[test]
fn a_default_and_the_result_of_an_operator_are_judged_too() {
    for written in ["${COLOUR:=#ff0000}", "${BANNER^^}", "${BANNER/Team/Group}"] {
        let sandbox = under_flux("Team #1", &helm_release(&format!("\"{written}\"")));
        assert_eq!(found(&sandbox), [format!("{CUT} apps/web.yaml")], "{written}");
    }
}

#[test]
fn an_escaped_line_break_and_the_entry_of_a_map_are_meant() {
    let quoted = helm_release("${quote}${BANNER}${quote}");
    assert_eq!(found(&under_flux(r"first\nsecond", &quoted)), [""; 0]);
    let in_braces = "  values:\n  - banner: { {{ .Values.banner }} }";
    assert_eq!(found(&under_helmfile("team: shop", in_braces)), [""; 0]);
}

#[test]
fn a_value_that_a_state_hands_to_another_is_judged() {
    let sandbox = under_helmfile("Team #1", "");
    let outer = "environments: {prod: {values: [prod.yaml]}}\n---\nhelmfiles:\n\
                 - path: inner.yaml.gotmpl\n  values:\n  - banner: {{ .Values.banner }}\n";
    sandbox.write("helmfile.yaml.gotmpl", outer);
    let inner = "releases: [{name: web, chart: ./web, values: [quoted.yaml.gotmpl]}]\n";
    sandbox.write("inner.yaml.gotmpl", inner);
    assert_eq!(found(&sandbox), [format!("{CUT} helmfile.yaml.gotmpl")]);
}

#[test]
fn a_variable_in_base64_and_a_secret_of_an_environment_stay_hidden() {
    // `Zq1aa;Zq1bb`
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: vars, namespace: flux-system}\n\
                  data:\n  CONN: WnExYWE7WnExYmI=\n";
    let by_flux = with_chart(&[
        ("cluster/apps.yaml", &kustomization("    substituteFrom: [{kind: Secret, name: vars}]")),
        ("apps/vars.yaml", secret),
        ("apps/plain.yaml", &INI.replace("{{ .Values.banner }}", "${CONN}")),
    ]);
    let by_helmfile = under_helmfile("Zq1aa;Zq1bb", "  values: [quoted.yaml.gotmpl]");
    let state = std::fs::read_to_string(by_helmfile.path("helmfile.yaml.gotmpl")).unwrap();
    by_helmfile.write("helmfile.yaml.gotmpl", state.replace("{values:", "{secrets:"));
    by_helmfile.write("web/templates/all.yaml", INI);
    for sandbox in [by_flux, by_helmfile] {
        let outcome = sandbox.run(&["--check", "--format", "json"]);
        assert!(outcome.stdout.contains(CHANGED), "{}", outcome.stdout);
        assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
    }
}

#[test]
fn a_short_part_of_a_secret_that_becomes_a_key_is_hidden_in_a_diff() {
    let sandbox = with_chart(&[
        ("cluster/apps.yaml", &kustomization("    substituteFrom: [{kind: Secret, name: vars}]")),
        ("apps/vars.yaml", &secret("Zq1old")),
        ("apps/web.yaml", &helm_release("${CONN}")),
    ]);
    sandbox.write("web/templates/all.yaml", TEMPLATE.replace(" | sha1sum", ""));
    sandbox.write("apps/vars.yaml", secret("{Zq1a,Zq1b}"));
    let outcome = sandbox.run(&["diff", "--before-ref", "main"]);
    assert!(outcome.stdout.contains("data.banner changed"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
}
