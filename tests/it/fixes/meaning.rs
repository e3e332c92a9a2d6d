//! An edit of a value keeps what the user meant by it, beyond today's render.

use std::fs;

use crate::program::Sandbox;

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ";
const PASSWORD: &str = "password: \"a#b\"\n";

/// Its template may not be edited, so a fix has to respell the value.
fn generated_chart() -> Sandbox {
    let data = "data:\n  grafana.ini: |\n    [smtp]\n    password = {{ .Values.password }}\n";
    Sandbox::with(&[
        (".git/HEAD", ""),
        ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        ("c/templates/a.yaml", &format!("# DO NOT EDIT\n{HEAD}a\n{data}")),
    ])
}

/// Whether `--fix` changes a file that has a fault.
fn is_fixed(sandbox: &Sandbox, (path, text): (&str, &str), flags: &[&str]) -> bool {
    sandbox.write(path, text);
    assert_eq!(sandbox.run(&[&["--check"], flags].concat()).status, 1);
    sandbox.run(&[&["--check", "--fix"], flags].concat());
    fs::read_to_string(sandbox.path(path)).unwrap() != text
}

#[test]
fn a_variable_is_not_replaced_by_its_value() {
    let sandbox = generated_chart();
    let source = "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}";
    let kustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: a}";
    let spec = format!(
        "{{interval: 1h, prune: true, path: ./apps, {source}, postBuild: {{substitute: {{PW: 'a#b'}}}}}}"
    );
    sandbox.write("root.yaml", format!("{kustomization}\nspec: {spec}\n"));
    let head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a, namespace: a}";
    let release = format!(
        "{head}\nspec:\n  interval: 1h\n  chart: {{spec: {{chart: ./c, {source}}}}}\n  values:\n    password: "
    );
    for (value, is_wanted) in [("${PW}", false), ("\"${OTHER:=a#b}\"", false), ("a#b", true)] {
        assert_eq!(
            is_fixed(&sandbox, ("apps/a.yaml", &format!("{release}{value}\n")), &[]),
            is_wanted,
            "{value}"
        );
    }
}

#[test]
fn an_upgrade_and_a_hook_that_was_left_out_still_get_the_value() {
    let (sandbox, flags) = (generated_chart(), ["c", "-f", "v.yaml", "--no-hooks"]);
    assert!(is_fixed(&sandbox, ("v.yaml", PASSWORD), &flags));
    let data = "data:\n  p: {{ .Values.password | quote }}\n";
    let upgrade = format!("{{{{ if .Release.IsUpgrade }}}}\n{HEAD}b\n{data}{{{{ end }}}}");
    for reader in
        [upgrade, format!("{HEAD}b\n  annotations: {{helm.sh/hook: pre-install}}\n{data}")]
    {
        sandbox.write("c/templates/b.yaml", &reader);
        assert!(!is_fixed(&sandbox, ("v.yaml", PASSWORD), &flags), "{reader}");
    }
}

#[test]
fn quotes_do_not_turn_a_switch_on() {
    let sandbox = generated_chart();
    sandbox.write("c/values.yaml", "version: \"\"\n");
    let template = format!(
        "{HEAD}a\ndata:\n  version: \"{{{{ .Values.version }}}}\"\n  {{{{- if .Values.version }}}}\n  pinned: a\n  {{{{- end }}}}\n"
    );
    sandbox.write("c/templates/a.yaml", template);
    for (value, is_wanted) in [("version: 0.0\n", false), ("version: 1.10\n", true)] {
        assert_eq!(
            is_fixed(&sandbox, ("v.yaml", value), &["c", "-f", "v.yaml"]),
            is_wanted,
            "{value}"
        );
    }
}

#[test]
fn a_variable_that_a_program_expands_is_not_escaped() {
    let data = "data:\n  datasources.yaml: |\n    apiVersion: 1\n    datasources:\n    \
                {{- toYaml .Values.sources | nindent 4 }}\n";
    let template = format!("{HEAD}a\n{data}");
    let sandbox = generated_chart();
    sandbox.write("c/templates/a.yaml", &template);
    let values = "sources:\n- name: a\n  secureJsonData:\n    password: Pa$sw0rd\n- name: b\n  url: ${URL}\n";
    assert!(is_fixed(&sandbox, ("prod.yaml", values), &["c", "-f", "prod.yaml"]));
    let read = |path| fs::read_to_string(sandbox.path(path)).unwrap();
    assert_eq!(read("c/templates/a.yaml"), template);
    assert!(read("prod.yaml").contains("Pa$$sw0rd") && read("prod.yaml").contains(" ${URL}"));
}
