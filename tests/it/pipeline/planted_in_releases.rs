//! The same credentials where deployment tools keep them, and in no output of any command.

use std::fs;

use super::git;
use super::planted::{CONFIG_MAP, WORD, assert_none, chart, leaks_in, leaks_of, planted};
use crate::program::Sandbox;

const APPLICATION: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: a}
spec:
  project: default
  destination: {namespace: a, name: in-cluster}
  source:
";
const OWN_CHART: &str = "    repoURL: https://git.example.com/a.git\n    path: a\n    helm:\n";
const HELM_RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: a, namespace: a}
spec:
  interval: 1h
  chart: {spec: {chart: ./a, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
";
const FROM_SECRET: &str = "  valuesFrom: [{kind: Secret, name: v}]
---
apiVersion: v1
kind: Secret
metadata: {name: v, namespace: a}
stringData:
  values.yaml: |
";
const HELMFILE: &str = "releases:\n- name: a\n  chart: ./a\n";

/// A file whose last key holds the credentials, how deep that is, and the files beside it.
type Place = (&'static str, [&'static str; 3], usize, &'static [(&'static str, &'static str)]);
type AroundUrl = fn(String) -> String;

const PLACES: &[Place] = &[
    ("app.yaml", [APPLICATION, OWN_CHART, "      valuesObject:\n        all:\n"], 10, &[]),
    ("app.yaml", [APPLICATION, OWN_CHART, "      values: |\n        all:\n"], 10, &[]),
    ("release.yaml", [HELM_RELEASE, "  values:\n", "    all:\n"], 6, &[]),
    ("release.yaml", [HELM_RELEASE, FROM_SECRET, "    all:\n"], 6, &[]),
    ("helmfile.yaml", [HELMFILE, "  values:\n", "  - all:\n"], 6, &[]),
    (
        "v.yaml.gotmpl",
        ["", "", "all:\n"],
        2,
        &[("helmfile.yaml", "releases:\n- {name: a, chart: ./a, values: [v.yaml.gotmpl]}\n")],
    ),
];

/// Its chart prints the values, and spoils each of them in a config.
fn repository() -> Sandbox {
    let sandbox = chart(&format!(
        "{CONFIG_MAP}data:\n  a.yaml: |{{{{ toYaml .Values.all | nindent 4 }}}}\n  grafana.ini: |\n    \
         {{{{- range $k, $v := .Values.all }}}}\n    {{{{ $k }}}} = a #{{{{ toJson $v }}}}\n    {{{{- end }}}}"
    ));
    ["old.yaml", "new.yaml"].iter().for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
    git(&sandbox, &["init", "-q"]);
    git(&sandbox, &["remote", "add", "origin", "https://git.example.com/a.git"]);
    sandbox
}

fn commit(sandbox: &Sandbox) {
    git(sandbox, &["add", "."]);
    git(sandbox, &["commit", "-qm", "a"]);
}

/// Of the commands that write no report, and of the files that they write.
fn leaks_of_the_rest(sandbox: &Sandbox) -> Vec<String> {
    let commands: [&[&str]; 7] = [
        &["releases"],
        &["releases", "--format", "json"],
        &["fetch", "--offline"],
        &["render", "--offline", "--only", "a", "--output-dir", ".git/rendered"],
        &["snapshot", "--offline"],
        &["snapshot", "--offline", "--update"],
        &["--check", "--offline", "--baseline", "baseline.json", "--update-baseline"],
    ];
    let printed = commands.map(|arguments| {
        let outcome = sandbox.run_with(arguments, &[("HELMLOUPE_SNAPSHOT_KEY", "key")]);
        leaks_in(&arguments.join(" "), &(outcome.stdout + &outcome.stderr))
    });
    let mut paths = vec![sandbox.path("snapshots"), sandbox.path("baseline.json")];
    let mut leaks = printed.concat();
    while let Some(path) = paths.pop() {
        paths.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        let text = path.display().to_string() + &fs::read_to_string(&path).unwrap_or_default();
        leaks.extend(leaks_in("a file", &text));
    }
    leaks
}

const CHECK: &[&str] = &["--check", "--offline"];
const DIFF: &[&str] = &["diff", "--offline", "--before-ref", "HEAD"];

#[test]
fn no_command_shows_one_of_a_declared_release() {
    for (file, start, indent, beside) in PLACES {
        let (sandbox, start) = (repository(), start.concat());
        beside.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox.write(file, start.clone() + &planted('a', *indent));
        commit(&sandbox);
        let text = start.clone() + &planted('b', *indent);
        sandbox.write(file, &text);
        let shown = sandbox.run(&[DIFF, &["--show-secrets"]].concat());
        assert!(shown.stdout.contains(WORD), "{start}{shown:?}");
        let mut leaks =
            vec![leaks_of(&sandbox, DIFF), leaks_of(&sandbox, CHECK), leaks_of_the_rest(&sandbox)];
        sandbox.write(file, text.replacen("password: ", "password: *", 1));
        leaks.extend([
            leaks_of(&sandbox, DIFF),
            leaks_of(&sandbox, CHECK),
            leaks_of_the_rest(&sandbox),
        ]);
        assert_none(&start, &leaks);
    }
}

#[test]
fn what_a_tool_is_told_is_secret_is_hidden_under_any_name() {
    let sandbox = repository();
    sandbox.write("helmfile.yaml", format!("{HELMFILE}  secrets: [more.yaml]\n"));
    let values = |version| format!("all:\n  word: {WORD}{version}\n  wait: 4{version}s\n");
    sandbox.write("more.yaml", values(1));
    commit(&sandbox);
    sandbox.write("more.yaml", values(2));
    assert!(sandbox.run(DIFF).stdout.contains("41s -> 42s"));
    assert_none(
        "",
        &[leaks_of(&sandbox, DIFF), leaks_of(&sandbox, CHECK), leaks_of_the_rest(&sandbox)],
    );
}

#[test]
fn the_login_of_a_repository_is_hidden() {
    let url = |version| format!("https://app:{WORD}{version}@charts.example.com/a?token={WORD}");
    let files: [(&str, AroundUrl); 5] = [
        ("app.yaml", |url| {
            format!("{APPLICATION}    repoURL: {url}\n    chart: b\n    targetRevision: 1.0.0\n")
        }),
        ("app.yaml", |url| format!("{APPLICATION}    repoURL: {url}\n    path: b\n")),
        ("helmfile.yaml", |url| {
            format!(
                "repositories: [{{name: r, url: '{url}', password: {WORD}}}]\nreleases: [{{name: a, chart: r/b}}]\n"
            )
        }),
        ("helmfile.yaml", |url| format!("{HELMFILE}  values: ['{url}']\n")),
        ("a/Chart.yaml", |url| {
            format!(
                "apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{{name: b, version: 1.0.0, repository: '{url}'}}]\n"
            )
        }),
    ];
    for (file, text) in files {
        let sandbox = repository();
        sandbox.write(file, text(url(1)));
        commit(&sandbox);
        sandbox.write(file, text(url(2)));
        let leaks =
            [leaks_of(&sandbox, DIFF), leaks_of(&sandbox, CHECK), leaks_of_the_rest(&sandbox)];
        assert_none(&text(url(2)), &leaks);
    }
    let (sandbox, url) = (repository(), url(1));
    for arguments in [&["b", "--repo", &url, "--password", WORD][..], &[&url], &["a", "-f", &url]] {
        for command in ["--check", "render", "snapshot", "fetch", "releases"] {
            let outcome = sandbox.run(&[&[command, "--offline"], arguments].concat());
            assert_none(command, &[leaks_in(arguments[0], &(outcome.stdout + &outcome.stderr))]);
        }
    }
}

#[test]
fn a_variable_from_a_secret_is_hidden_under_any_name() {
    let sandbox = repository();
    let root = |version: u8| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps, namespace: a}}\n\
             spec:\n  path: ./apps\n  sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}\n  \
             postBuild: {{substituteFrom: [{{kind: Secret, name: vars}}]}}\n\
             ---\napiVersion: v1\nkind: Secret\nmetadata: {{name: vars, namespace: a}}\nstringData: {{A: {WORD}{version}}}\n"
        )
    };
    sandbox.write("root.yaml", root(1));
    sandbox
        .write("apps/a.yaml", format!("{HELM_RELEASE}  values:\n    all:\n      word: ${{A}}\n"));
    commit(&sandbox);
    sandbox.write("root.yaml", root(2));
    assert!(sandbox.run(&[DIFF, &["--show-secrets"]].concat()).stdout.contains(WORD));
    assert_none(
        "",
        &[leaks_of(&sandbox, DIFF), leaks_of(&sandbox, CHECK), leaks_of_the_rest(&sandbox)],
    );
}

#[test]
fn a_file_of_secrets_that_does_not_parse_is_hidden() {
    let sandbox = repository();
    sandbox.write("secrets.yaml", format!("word: \"{WORD}\n"));
    assert_none("", &[leaks_of(&sandbox, &["--check", "a", "-f", "secrets.yaml"])]);
}

#[test]
fn the_name_of_a_secret_stays_readable() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: a\n    image: a:1\n    \
               envFrom:\n    - secretRef:\n        name: {{ .Values.authSecret }}\n";
    let sandbox = chart(pod);
    sandbox.write("old.yaml", "authSecret: db-login\n");
    sandbox.write("new.yaml", "authSecret: db-other\n");
    let changes =
        sandbox.run(&["diff", "a", "-f", "new.yaml", "--before-values", "old.yaml"]).stdout;
    assert!(changes.contains("db-login") && changes.contains("db-other"), "{changes}");
}
