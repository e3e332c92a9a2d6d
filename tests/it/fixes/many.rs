//! Many fixes of one kind, which are proven together. One that does harm must not pass among them.

use std::fs;

use crate::program::Sandbox;

const COUNT: usize = 9;
const CHART: (&str, &str) = ("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n");
const TEMPLATE: &str = "c/templates/a.yaml";
const HEAD: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\ndata:\n";

/// What `line` gives for each number, with that number in place of `@`.
fn each(line: impl Fn(usize) -> &'static str) -> String {
    (0..COUNT).map(|at| line(at).replace('@', &at.to_string())).collect()
}

fn fix(sandbox: &Sandbox, arguments: &[&str]) -> impl Fn(&str) -> String {
    let outcome = sandbox.run(&[&["--check", "--fix"], arguments].concat());
    assert!(outcome.status < 2, "{outcome:?}");
    |path| fs::read_to_string(sandbox.path(path)).unwrap()
}

#[test]
fn a_key_that_another_chart_reads_keeps_its_name_among_those_that_are_renamed() {
    for odd in 0..COUNT {
        let sandbox = Sandbox::with(&[
            CHART,
            (TEMPLATE, &(HEAD.to_owned() + &each(|_| "  a@: {{ .Values.size@a | quote }}\n"))),
            ("c/values.yaml", &each(|_| "size@a: small\n")),
            ("d/Chart.yaml", "apiVersion: v2\nname: d\nversion: 1.0.0\n"),
            ("d/templates/a.yaml", &format!("{HEAD}  a: {{{{ .Values.Size{odd}a | quote }}}}\n")),
            ("prod.yaml", &each(|_| "Size@a: large # @\n")),
            (
                ".helmloupe.yaml",
                "charts:\n- {path: '*', environments: {prod: {values: [prod.yaml]}}}\n",
            ),
        ]);
        let expected =
            each(|at| if at == odd { "Size@a: large # @\n" } else { "size@a: large # @\n" });
        assert_eq!(fix(&sandbox, &["c", "-f", "prod.yaml"])("prod.yaml"), expected);
    }
}

#[test]
fn an_action_that_another_environment_has_quoted_for_stays_among_those_that_are_fixed() {
    const FAULTY: &str = "    [s@]\n    password = {{ .Values.password@ }}\n";
    const FIXED: &str = "    [s@]\n    password = \"\"\"{{ .Values.password@ }}\"\"\"\n";
    let template = |settings: String| format!("{HEAD}  grafana.ini: |\n{settings}");
    for odd in 0..COUNT {
        let sandbox = Sandbox::with(&[
            CHART,
            (TEMPLATE, &template(each(|_| FAULTY))),
            ("c/values.yaml", &each(|_| "password@: a;@\n")),
            ("c/ci/a-values.yaml", &format!("password{odd}: '`a#b`'\n")),
        ]);
        let expected = template(each(|at| if at == odd { FAULTY } else { FIXED }));
        assert_eq!(fix(&sandbox, &["c"])(TEMPLATE), expected);
    }
}

#[test]
fn an_action_that_prints_many_values_is_edited_once() {
    let template = |mark: &str| {
        format!(
            "{HEAD}  grafana.ini: |\n{{{{- range $name, $it := .Values.logins }}}}\n    [{{{{ $name }}}}]\n    \
             password = {mark}{{{{ $it.password }}}}{mark}\n{{{{- end }}}}\n"
        )
    };
    let values = "logins:\n".to_owned() + &each(|_| "  s@: {password: a;@}\n");
    let sandbox = Sandbox::with(&[CHART, (TEMPLATE, &template("")), ("c/values.yaml", &values)]);
    assert_eq!(fix(&sandbox, &["c"])(TEMPLATE), template("\"\"\""));
}

#[test]
fn a_release_whose_values_another_copies_stays_among_those_that_are_fixed() {
    let release = |name: &str, chart: &str, key: &str| {
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec:\n  interval: 1h\n  \
             chart: {{spec: {{chart: ./{chart}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}\n  values: {{{key}: a}}\n"
        )
    };
    let root = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\n\
                spec: {interval: 1h, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}}\n";
    for odd in [0, 4, COUNT - 1] {
        let kustomization = format!(
            "resources: [{}other.yaml]\nreplacements:\n- source: {{name: app-{odd}, fieldPath: spec.values}}\n  \
             targets: [{{select: {{name: other}}, fieldPaths: [spec.values]}}]\n",
            each(|_| "@.yaml, ")
        );
        let sandbox = Sandbox::with(&[
            CHART,
            (TEMPLATE, &format!("{HEAD}  a: {{{{ .Values.logLevel | quote }}}}\n")),
            ("d/Chart.yaml", "apiVersion: v2\nname: d\nversion: 1.0.0\n"),
            ("d/templates/a.yaml", &format!("{HEAD}  a: {{{{ .Values.loglevel | quote }}}}\n")),
            (".git/HEAD", ""),
            ("root.yaml", root),
            ("apps/other.yaml", &release("other", "d", "loglevel")),
            ("apps/kustomization.yaml", &kustomization),
        ]);
        let app = |at: usize, key| release(&format!("app-{at}"), "c", key);
        (0..COUNT).for_each(|at| sandbox.write(&format!("apps/{at}.yaml"), app(at, "loglevel")));
        let read = fix(&sandbox, &[]);
        for at in 0..COUNT {
            let key = if at == odd { "loglevel" } else { "logLevel" };
            assert_eq!(read(&format!("apps/{at}.yaml")), app(at, key), "{at} beside {odd}");
        }
    }
}

/// What `--fix` makes of a template of these settings, and of the first of two environments.
fn fixed(settings: &str, defaults: &str, [one, other]: [&str; 2]) -> [String; 2] {
    let head = format!("{HEAD}  app.yaml: |\n");
    let sandbox = Sandbox::with(&[
        CHART,
        (TEMPLATE, &format!("{head}{settings}")),
        ("c/values.yaml", defaults),
        ("c/ci/a-values.yaml", one),
        ("c/ci/b-values.yaml", other),
    ]);
    let read = fix(&sandbox, &["c", "-f", "c/ci/a-values.yaml"]);
    [read(TEMPLATE).replace(&head, ""), read("c/ci/a-values.yaml")]
}

#[test]
fn a_fix_that_ends_two_findings_does_not_make_up_for_one_that_ends_none() {
    const FAULTY: &str = "    hosts@: {{ .Values.hosts@ }}\n";
    let pools = "    pools:\n{{- range .Values.pools }}\n    - hosts: {{ .hosts }}\n{{- end }}\n";
    let one = each(|_| "hosts@: [a, b]\n") + "pools: [{hosts: [a, b]}]\n";
    let other = each(|at| if at == 6 { "hosts@: '[c, d]'\n" } else { "hosts@: [a, b]\n" })
        + "pools: [{hosts: [a, b]}, {hosts: [c, d]}]\n";
    let [template, _] =
        fixed(&(each(|_| FAULTY) + pools), &each(|_| "hosts@: a\n"), [&one, &other]);
    let expected =
        each(|at| if at == 6 { FAULTY } else { "    hosts@: {{ .Values.hosts@ | toJson }}\n" });
    assert_eq!(template, expected + &pools.replace(".hosts", ".hosts | toJson"));
}

#[test]
fn a_rename_may_not_take_away_a_setting_that_another_rename_changes() {
    let defaults = each(|_| "logLevel@: info\n") + "authEnabled: true\nauthRealm: main\n";
    let values = each(|_| "loglevel@: debug\n") + "authrealm: corp\nauthenabled: false\n";
    for login in [
        "{{- if .Values.authEnabled }}\n    login: {{ .Values.authRealm }}\n{{- end }}\n",
        "    login: {{ ternary .Values.authRealm \"none\" .Values.authEnabled }}\n",
        "    login: {{ .Values.authRealm }}{{ if .Values.authEnabled }}-on{{ end }}\n",
    ] {
        let settings = each(|_| "    l@: {{ .Values.logLevel@ }}\n")
            + "    title: {{ .Values.authRealm }}\n"
            + login;
        let [_, after] = fixed(&settings, &defaults, [&values, "{}"]);
        assert_eq!(
            after,
            values.replace("loglevel", "logLevel").replace("authrealm", "authRealm"),
            "{login}"
        );
    }
}

#[test]
fn a_second_choice_for_one_finding_is_not_forced_on_the_rest() {
    const FAULTY: &str = "    size@: \"{{ .Values.size@ }}\"\n";
    let values = each(|_| "size@: 200000@\n");
    let after = fixed(&each(|_| FAULTY), &each(|_| "size@: 1\n"), [&values, "size0: 0.5"]);
    let template =
        each(|at| if at == 0 { FAULTY } else { "    size@: \"{{ .Values.size@ | int64 }}\"\n" });
    assert_eq!(after, [template, values.replace("2000000", "\"2000000\"")]);
}

#[test]
fn a_rename_may_not_bring_in_a_value_that_another_rename_sets() {
    let defaults = each(|_| "logLevel@: info\n") + "exposeToken: false\napiToken: ''\n";
    let values = each(|_| "loglevel@: debug\n") + "apitoken: abc\nexposetoken: true\n";
    for token in [
        "    token: \"{{ if .Values.exposeToken }}{{ .Values.apiToken }}{{ end }}\"\n",
        "    token: \"{{ ternary .Values.apiToken \"\" .Values.exposeToken }}\"\n",
    ] {
        let settings = each(|_| "    l@: {{ .Values.logLevel@ }}\n") + token;
        let [_, after] = fixed(&settings, &defaults, [&values, "{}"]);
        assert!(after.starts_with(&each(|_| "logLevel@: debug\n")), "{after}");
        assert!(after.ends_with("exposetoken: true\n"), "{after}");
    }
}

#[test]
fn values_by_which_a_helmfile_declares_another_release_stay_among_those_that_are_fixed() {
    for (odd, reader) in [(3, 5), (8, 0), (0, 1)] {
        let condition = format!(
            "  {{{{- if not (readFile \"{odd}.yaml\" | fromYaml | get \"loglevel\" \"\") }}}}\n  \
             - logLevel: trace\n  {{{{- end }}}}\n"
        );
        let release = |at: usize| {
            let more = if at == reader { &condition } else { "" };
            format!("- name: a{at}\n  chart: ./c\n  values:\n  - {at}.yaml\n{more}")
        };
        let releases: String = (0..COUNT).map(release).collect();
        let sandbox = Sandbox::with(&[
            CHART,
            (TEMPLATE, &format!("{HEAD}  a: {{{{ .Values.logLevel | quote }}}}\n")),
            ("c/values.yaml", "logLevel: info\n"),
            (".git/HEAD", ""),
            ("helmfile.yaml.gotmpl", &format!("releases:\n{releases}")),
        ]);
        (0..COUNT).for_each(|at| sandbox.write(&format!("{at}.yaml"), "loglevel: debug\n"));
        let read = fix(&sandbox, &[]);
        for at in 0..COUNT {
            let expected = if at == odd { "loglevel: debug\n" } else { "logLevel: debug\n" };
            assert_eq!(read(&format!("{at}.yaml")), expected, "{at} beside {odd}");
        }
    }
}
