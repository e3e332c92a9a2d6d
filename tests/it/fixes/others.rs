//! `--fix` and the releases that a run is not about.

use std::fs;

use flate2::write::GzEncoder;

use crate::program::Sandbox;

const TEMPLATE: &str = "api/templates/a.yaml";
const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a.yaml: |\n    ";
const READS_OLD_KEY: &str = "level: {{ .Values.loglevel }}";
const SHARED: (&str, &str) = ("shared.yaml", "loglevel: error\n");
const BOTH: &str = "charts:\n- {path: '*', environments: {prod: {values: [shared.yaml]}}}\n";

pub fn application(name: &str, chart: &str, helm: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
         project: default\n  destination: {{name: in-cluster, namespace: {name}}}\n  source:\n    repoURL: https://git.example/deploy\n    \
         path: {chart}\n    helm: {helm}\n"
    )
}

/// The charts `api` and `worker`, and these files.
fn repository(worker_reads: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    let api_reads = "level: {{ .Values.logLevel }}\n    limit: {{ .Values.limit }}\n    \
                     image: a:{{ .Values.tag }}";
    for (chart, settings) in [("api", api_reads), ("worker", worker_reads)] {
        let metadata = format!("apiVersion: v2\nname: {chart}\nversion: 1.0.0\n");
        sandbox.write(&format!("{chart}/Chart.yaml"), metadata);
        sandbox.write(&format!("{chart}/templates/a.yaml"), format!("{HEAD}{settings}\n"));
    }
    sandbox.write("api/values.yaml", "{logLevel: info, limit: none, tag: a}");
    sandbox
}

/// What `--fix` makes of a file, if it changes it.
fn edited(sandbox: &Sandbox, path: &str, arguments: &[&str]) -> Option<String> {
    let read = || fs::read_to_string(sandbox.path(path)).unwrap();
    let (before, outcome) = (read(), sandbox.run(&[&["--check", "--fix"], arguments].concat()));
    assert!(outcome.status < 2, "{outcome:?}");
    Some(read()).filter(|after| *after != before)
}

/// Whether the key in the shared file is renamed for `api`.
fn is_renamed(worker_reads: &str, declaration: (&str, &str)) -> bool {
    let sandbox = repository(worker_reads, &[SHARED, declaration]);
    edited(&sandbox, SHARED.0, &["api", "-f", SHARED.0]).is_some()
}

#[test]
fn a_shared_key_is_renamed_only_if_no_other_chart_reads_it() {
    let excluding = format!("exclude: [worker]\n{BOTH}");
    let helmfile = "releases:\n- {name: worker, chart: ./worker, values: [shared.yaml]}\n";
    let apps = application("worker", "worker", "{valueFiles: [../shared.yaml]}");
    let own = "charts:\n- {path: ., environments: {prod: {values: [../shared.yaml]}}}\n";
    for declaration in [
        (".helmloupe.yaml", BOTH),
        (".helmloupe.yaml", &excluding),
        ("worker/.helmloupe.yaml", own),
        ("helmfile.yaml", helmfile),
        ("apps.yaml", &apps),
    ] {
        assert!(!is_renamed(READS_OLD_KEY, declaration), "{declaration:?}");
        assert!(is_renamed("a: b", declaration), "{declaration:?}");
    }
}

#[test]
fn a_chart_that_does_not_show_what_it_reads_keeps_its_key() {
    for reads in [
        "a: {{ if .Values.verbose }}{{ .Values.loglevel }}{{ end }}",
        "a: {{ fail \"no\" }}{{ toJson .Values }}",
        "a: {{ toJson .Values }} ]",
    ] {
        assert!(!is_renamed(reads, (".helmloupe.yaml", BOTH)), "{reads}");
    }
    let unknown =
        "releases:\n- {name: a, chart: 'oci://charts.example/a', values: [shared.yaml]}\n";
    assert!(!is_renamed("a: b", ("helmfile.yaml", unknown)));
}

#[test]
fn a_helmfile_that_does_not_parse_keeps_the_files_that_it_names() {
    let broken = |file| format!("releases:\n- {{name: worker, chart: ./worker, values: [{file}\n");
    assert!(!is_renamed("a: b", ("helmfile.yaml", &broken("shared.yaml"))));
    assert!(is_renamed("a: b", ("helmfile.yaml", &broken("other.yaml"))));
}

#[test]
fn a_key_for_another_chart_does_not_hinder_a_fix_above_it() {
    let files = [("shared.yaml", "tag: 1.10\nloglevel: error\n"), (".helmloupe.yaml", BOTH)];
    let fixed = edited(&repository(READS_OLD_KEY, &files), SHARED.0, &["api"]);
    assert_eq!(fixed.as_deref(), Some("tag: \"1.10\"\nloglevel: error\n"));
}

#[test]
fn values_inside_a_helmfile_are_fixed_unless_another_release_has_them() {
    let helmfile = |values: &str| {
        format!(
            "releases:\n- name: api\n  chart: ./api\n  values:\n  - &own\n    loglevel: error # why\n\
             - {{name: worker, chart: ./worker, values: [{values}]}}\n"
        )
    };
    let fixed = |text: &str| {
        let sandbox = repository(READS_OLD_KEY, &[("helmfile.yaml", text)]);
        edited(&sandbox, "helmfile.yaml", &["--only", "api"])
    };
    assert_eq!(fixed(&helmfile("*own")), None);
    let apart = helmfile("{loglevel: a}");
    assert_eq!(fixed(&apart), Some(apart.replacen("loglevel", "logLevel", 1)));
}

#[test]
fn values_inside_an_application_are_fixed() {
    for helm in ["{valuesObject: {loglevel: error}}", "\n      values: |\n        loglevel: error"]
    {
        let apps = application("api", "api", helm) + &application("worker", "worker", helm);
        let fixed = edited(&repository(READS_OLD_KEY, &[("apps.yaml", &apps)]), "apps.yaml", &[]);
        assert_eq!(fixed, Some(apps.replacen("loglevel", "logLevel", 1)));
    }
}

#[test]
fn an_environment_that_nothing_declares_keeps_its_number() {
    for (prod, staging) in [
        ("api/values-prod.yaml", "api/values-staging.yaml"),
        ("envs/prod.yaml", "envs/staging.yaml"),
        ("envs/prod/api.yaml", "envs/staging/api.yaml"),
    ] {
        let is_quoted = |values| {
            let sandbox = repository("a: b", &[(prod, "limit: 'a #1'"), (staging, values)]);
            edited(&sandbox, TEMPLATE, &["api", "-f", prod]).is_some()
        };
        assert!(!is_quoted("limit: 5"), "{staging}");
        assert!(is_quoted("limit: five") && is_quoted("limit: 'b #2'"), "{staging}");
        assert!(is_quoted("limit: [") && is_quoted("{limit: 5, a: 1, b: 2}"), "{staging}");
    }
}

#[test]
fn an_environment_is_also_asked_without_the_flags_of_the_run() {
    let files = [("shared.yaml", "limit: 5"), (".helmloupe.yaml", BOTH)];
    let flags = ["api", "-e", "prod", "--set", "limit=a #1"];
    assert_eq!(edited(&repository("a: b", &files), TEMPLATE, &flags), None);
}

#[test]
fn a_copy_of_another_chart_is_not_edited() {
    let template = "top/charts/api/templates/a.yaml";
    let is_edited = |repository: &str| {
        let metadata = format!(
            "apiVersion: v2\nname: top\nversion: 1.0.0\n\
             dependencies: [{{name: api, version: 1.0.0, repository: '{repository}'}}]\n"
        );
        let sandbox = Sandbox::with(&[
            ("top/Chart.yaml", &metadata),
            ("top/charts/api/Chart.yaml", "apiVersion: v2\nname: api\nversion: 1.0.0\n"),
            (template, &format!("{HEAD}limit: {{{{ .Values.limit }}}}\n")),
        ]);
        edited(&sandbox, template, &["top", "--set", "api.limit=a #1"]).is_some()
    };
    assert!(!is_edited("https://charts.example") && is_edited(""));
}

#[test]
fn for_a_fetched_chart_the_value_is_quoted_in_its_place() {
    let helmfile = "releases:\n- name: a\n  chart: oci://charts.example/api\n  version: 1.0.0\n  \
                    values:\n  - limit: 'a #1'\n";
    let sandbox = repository("a: b", &[("deploy/helmfile.yaml", helmfile)]);
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    archive.append_dir_all("api", sandbox.path("api")).unwrap();
    sandbox.write("store/api-1.0.0.tgz", archive.into_inner().unwrap().finish().unwrap());
    assert_eq!(edited(&sandbox, TEMPLATE, &["deploy", "--chart-dir", "store"]), None);
    let fixed = fs::read_to_string(sandbox.path("deploy/helmfile.yaml")).unwrap();
    assert_eq!(fixed, helmfile.replace("'a #1'", "'\"a #1\"'"));
}

#[test]
fn a_generated_file_is_not_edited() {
    let values = "# Written by `make envs`. DO NOT EDIT.\nloglevel: error\n";
    let sandbox = repository("a: b", &[("prod.yaml", values)]);
    assert_eq!(edited(&sandbox, "prod.yaml", &["api", "-f", "prod.yaml"]), None);
}

#[test]
fn a_release_of_the_same_kustomization_has_a_say_only_if_the_edit_reaches_it() {
    let release = |name: &str, values: &str| {
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\nspec:\n  interval: 1h\n  \
             chart: {{spec: {{chart: ./{name}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}\n  values: {values}\n"
        )
    };
    let root = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\n\
                spec: {interval: 1h, prune: true, path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}}\n";
    let copy = "replacements:\n- source: {name: api, fieldPath: spec.values}\n  \
                targets: [{select: {name: worker}, fieldPaths: [spec.values]}]\n";
    for (more, worker_reads, is_renamed) in [
        ("", READS_OLD_KEY, true),
        ("", "a: {{ fail \"no\" }}", true),
        (copy, READS_OLD_KEY, false),
    ] {
        let files = [
            (".git/HEAD", ""),
            ("root.yaml", root),
            ("apps/api.yaml", &release("api", "{loglevel: error}")),
            ("apps/worker.yaml", &release("worker", "{loglevel: info}")),
            ("apps/kustomization.yaml", &format!("resources: [api.yaml, worker.yaml]\n{more}")),
        ];
        for narrowing in [&[][..], &["--only", "api"]] {
            let after = edited(&repository(worker_reads, &files), "apps/api.yaml", narrowing);
            let renamed = is_renamed.then(|| release("api", "{logLevel: error}"));
            assert_eq!(after, renamed, "{more} {worker_reads} {narrowing:?}");
        }
    }
}
