//! What a deployment tool drops or changes without a word, other than by parsing YAML.

use super::inserted::{
    CHANGED, found, helm_release, kustomization, under_flux, under_helmfile, with_chart,
};
use super::parents::application;
use crate::program::Sandbox;

const NOTHING: [&str; 0] = [];

fn under_argo(helm: &str) -> Sandbox {
    let declared = application("web", "").replace("charts/web", "web");
    with_chart(&[(
        "app.yaml",
        &declared.replace("valuesObject: {}", &helm.replace('\n', "\n      ")),
    )])
}

fn with_target_path(value: &str) -> Sandbox {
    let from = "valuesFrom: [{kind: Secret, name: s, valuesKey: k, targetPath: banner}]";
    let sandbox = under_flux("", &helm_release("x").replace("values:\n    banner: x", from));
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s, namespace: shop}\nstringData:";
    sandbox.write("apps/secret.yaml", format!("{secret}\n  k: '{value}'\n"));
    sandbox
}

#[test]
fn a_backslash_that_set_drops_is_reported_and_an_escape_is_not() {
    for (value, is_lost) in [(r"CORP\web", true), (r"CORP\\web", false), (r"a\.b", false)] {
        let item = format!("[{{name: banner, value: '{value}'}}]");
        for (sandbox, file) in [
            (under_helmfile("", &format!("  set: {item}")), "helmfile.yaml.gotmpl"),
            (under_argo(&format!("parameters: {item}")), "app.yaml"),
            (with_target_path(value), "apps/web.yaml"),
        ] {
            let wanted = Vec::from_iter(is_lost.then(|| format!("{CHANGED} {file}")));
            assert_eq!(found(&sandbox), wanted, "{value} in {file}");
        }
    }
}

#[test]
fn only_flux_lets_a_comma_end_a_value_and_the_rest_stays_hidden() {
    assert_eq!(found(&under_argo("parameters: [{name: banner, value: 'a,b'}]")), NOTHING);
    assert_eq!(found(&under_helmfile("", "  set: [{name: banner, value: 'a,b'}]")), NOTHING);
    assert_eq!(found(&with_target_path("{a,b}")), NOTHING);
    let outcome = with_target_path("Zq1a,Zq1bb88Kx7w=9").run(&["--check", "--format", "json"]);
    assert!(outcome.stdout.contains("ends it at its comma"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
}

#[test]
fn a_secret_that_breaks_a_state_or_becomes_a_key_stays_hidden() {
    for (key, file, value) in [
        ("values", "secrets.yaml", "*Zq1aa77"),
        ("values", "secrets.yaml", "@Zq1aa77"),
        ("secrets", "hidden.yaml", "@Zq1aa77"),
        ("secrets", "hidden.yaml", "{Zq1aa77}"),
    ] {
        let sandbox = under_helmfile("", "  values:\n  - banner: {{ .Values.banner }}");
        let state = std::fs::read_to_string(sandbox.path("helmfile.yaml.gotmpl")).unwrap();
        let state = state.replace("values: [prod.yaml]", &format!("{key}: [{file}]"));
        sandbox.write("helmfile.yaml.gotmpl", state);
        sandbox.write(file, format!("banner: '{value}'\n"));
        sandbox.write("web/templates/more.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }}-more}, data: {a: {{ quote .Values.banner }} }}");
        let outcome = sandbox.run(&["--check", "--format", "json"]);
        assert_eq!(outcome.status, 1, "{}", outcome.stdout);
        assert!(!outcome.stdout.contains("Zq1"), "{}", outcome.stdout);
        for arguments in [&["render", ".", "--only", "web"][..], &["fetch"], &["releases"]] {
            let said = sandbox.run(arguments).stderr;
            assert!(!said.contains("Zq1"), "{said}");
        }
    }
}

#[test]
fn a_state_value_that_is_loaded_as_a_number_is_reported_where_its_spelling_matters() {
    for (line, is_lost) in [("tag: 1.10", true), ("tag: '1.10'", false), ("ratio: 0.50", false)] {
        let name = line.split(':').next().unwrap();
        let values = format!("  values:\n  - banner: {{{{ .Values.{name} | quote }}}}");
        let sandbox = under_helmfile("", &values);
        sandbox.write("prod.yaml", line);
        assert_eq!(
            found(&sandbox),
            Vec::from_iter(is_lost.then_some("type/retyped-on-load prod.yaml"))
        );
    }
}

#[test]
fn a_flux_variable_must_be_a_string_and_loses_its_line_breaks() {
    let release = helm_release("${BANNER}");
    assert_eq!(
        found(&under_flux("first line\nsecond", &release)),
        [format!("{CHANGED} apps/web.yaml")]
    );
    for wrapped in ["[a,\nb]\n", "default-src a;\nimg-src b", "YWJjZGVmZ2hpamts\nbW5vcA=="] {
        assert_eq!(found(&under_flux(wrapped, &release)), NOTHING, "{wrapped}");
    }
    let sandbox = under_flux("", &release);
    sandbox.write("cluster/apps.yaml", kustomization("    substitute: {BANNER: 80}"));
    assert_eq!(found(&sandbox), ["render/failed cluster/apps.yaml"]);
}

fn with_second_kustomization(name: &str, release: &str) -> Sandbox {
    let sandbox = under_flux("shop", &helm_release("${BANNER}"));
    let second = kustomization("").replace("  postBuild:\n", "").replace("./apps", "./more");
    sandbox.write("cluster/more.yaml", second.replace("name: apps", &format!("name: {name}")));
    sandbox.write("more/web.yaml", release);
    let root = second.replace("name: apps", "name: flux-system").replace("./more", "./cluster");
    sandbox.write("cluster/root.yaml", root);
    sandbox
}

#[test]
fn kustomizations_that_nothing_applies_may_be_for_different_clusters() {
    for name in ["apps", "more"] {
        let sandbox = with_second_kustomization(name, &helm_release("other"));
        std::fs::remove_file(sandbox.path("cluster/root.yaml")).unwrap();
        assert_eq!(found(&sandbox), NOTHING, "{name}");
    }
}

#[test]
fn a_kustomization_that_does_not_parse_fails_and_keeps_its_snapshot() {
    let overlay = "helmGlobals: {chartHome: ..}\nhelmCharts: [{name: web, releaseName: web}]\n";
    let sandbox = with_chart(&[("prod/kustomization.yaml", overlay)]);
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 0);
    let approved = || std::fs::read(sandbox.path("snapshots/releases/default/web.yaml")).unwrap();
    let before = approved();
    sandbox.write("prod/kustomization.yaml", format!("{overlay} bad: [\n"));
    sandbox.write("dev/kustomization.yaml", overlay);
    assert_eq!(found(&sandbox), ["render/failed prod/kustomization.yaml"]);
    assert_eq!(sandbox.run(&["snapshot", "--update"]).status, 1);
    assert_eq!(approved(), before);
}

#[test]
fn a_variable_that_one_kustomization_of_a_cluster_lacks_is_reported() {
    let other = |value| helm_release(value).replace("name: web", "name: other");
    let lacking = with_second_kustomization("more", &other("${BANNER}"));
    assert_eq!(found(&lacking), ["escape/unset-variable more/web.yaml"]);
    assert_eq!(found(&with_second_kustomization("more", &other("${HOME}"))), NOTHING);
    let script = other("'for BANNER in a b; do echo ${BANNER}; done'");
    assert_eq!(found(&with_second_kustomization("more", &script)), NOTHING);
    lacking.write("apps/web.yaml", helm_release("shop"));
    assert_eq!(found(&lacking), NOTHING);
}

#[test]
fn a_helm_release_that_is_applied_twice_must_have_the_same_values() {
    assert_eq!(found(&with_second_kustomization("more", &helm_release("shop"))), NOTHING);
    let rivals = found(&with_second_kustomization("more", &helm_release("other")));
    let yielding = "shop, annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}";
    let yielding = helm_release("other").replacen("shop}", yielding, 1);
    assert_eq!(found(&with_second_kustomization("more", &yielding)), NOTHING);
    assert_eq!(rivals, ["render/not-checked apps/web.yaml", "render/not-checked more/web.yaml"]);
}

#[test]
fn the_second_kustomization_of_one_name_is_reported_and_built() {
    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 99999}]}}";
    let sandbox = with_second_kustomization("more", service);
    let second = std::fs::read_to_string(sandbox.path("cluster/more.yaml")).unwrap();
    sandbox.write("apps/more.yaml", second.replace("./more", "./other"));
    sandbox.write("other/service.yaml", service.replace("name: a", "name: b"));
    let mut found = found(&sandbox);
    found.sort();
    assert_eq!(
        found[..2],
        ["kubernetes/invalid-value more/web.yaml", "kubernetes/invalid-value other/service.yaml"]
    );
    assert!(found[2].starts_with("render/not-checked"), "{found:?}");
}

#[test]
fn values_that_argo_cd_passes_over_are_reported() {
    for (helm, rule) in [
        ("values: 'banner: a'\nvaluesObject: {banner: b}", "fallback/unused-value"),
        ("parameters: [{name: banner, value: a}]\nparameters: []", "fallback/duplicate-key"),
        (
            "ignoreMissingValueFiles: true\nvalueFiles: [prod.yml, none.yaml]",
            "fallback/unused-value",
        ),
    ] {
        let sandbox = under_argo(helm);
        sandbox.write("web/prod.yaml", "banner: a\n");
        assert_eq!(found(&sandbox), [format!("{rule} app.yaml")], "{helm}");
    }
    let sandbox = under_helmfile("", "  missingFileHandler: Warn\n  values: [prod.yml]");
    assert_eq!(found(&sandbox), ["fallback/unused-value helmfile.yaml.gotmpl"]);
    let both = under_helmfile("", "  missingFileHandler: Warn\n  values: [prod.yml, prod.yaml]");
    assert_eq!(found(&both), NOTHING);
}

#[test]
fn kustomizations_that_keep_changing_their_own_paths_end_at_the_limit() {
    let child = |name: &str| {
        let path = format!("${{P}}/../{name}/../apps");
        let declared = kustomization(&format!("    substitute: {{P: '{path}'}}"));
        declared.replace("name: apps", &format!("name: {name}")).replacen("./apps", &path, 1)
    };
    let sandbox = with_chart(&[
        ("cluster/apps.yaml", &kustomization("    substitute: {P: apps}")),
        ("apps/a.yaml", &child("a")),
        ("apps/b.yaml", &child("b")),
        ("a/.keep", ""),
        ("b/.keep", ""),
    ]);
    let outcome = sandbox.run(&["--check"]);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("over 5000 Kustomizations"), "{}", outcome.stdout);
}
