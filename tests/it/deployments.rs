//! The small repositories in `tests/data/argocd`, `tests/data/flux` and `tests/data/helmfile`.
//!
//! A case is a TOML file. Its `files` lie beside a chart that prints what it is given. It may name
//! an `input`, `values` and an `environment` for the command line, and says what must come of it:
//!
//! - `renders`: each object, by its name or by what the chart was given;
//! - `findings`: each error and warning, as `FILE:LINE RULE`;
//! - `targets`: each release's name and label.
//!
//! A JSON file of the same name holds what helmfile printed in each environment, or `null` where
//! it refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::program::{Sandbox, project};
use helmloupe_analysis::Analysis;
use helmloupe_formats::yaml;
use helmloupe_project::{Aim, Configuration, Project, Release, Request, fetch};

struct Case {
    facts: DocumentMut,
    sandbox: Sandbox,
}

impl Case {
    fn at(path: &Path) -> Self {
        let facts: DocumentMut = fs::read_to_string(path).unwrap().parse().unwrap();
        let sandbox = Sandbox::with(&[]);
        for name in ["chart/Chart.yaml", "chart/templates/given.yaml"] {
            sandbox.write(name, fs::read(project("tests/data/helmfile").join(name)).unwrap());
        }
        for (name, content) in facts["files"].as_table().unwrap() {
            sandbox.write(name, content.as_str().unwrap());
        }
        Self { facts, sandbox }
    }

    fn list(&self, key: &str) -> Option<Vec<String>> {
        let items = self.facts.get(key)?.as_array().unwrap().iter();
        Some(items.map(|item| item.as_str().unwrap().into()).collect())
    }

    fn input(&self) -> &str {
        self.facts.get("input").map_or(".", |input| input.as_str().unwrap())
    }

    fn environment(&self) -> Option<&str> {
        self.facts.get("environment")?.as_str()
    }

    /// Each release that is deployed or given values, with its objects unless it does not render.
    fn releases(&self) -> Vec<(Release, Option<Vec<Value>>)> {
        let values = self.list("values").unwrap_or_default();
        let request = Request {
            values: values.iter().map(|name| self.sandbox.path(name)).collect(),
            environment: self.environment().map(Into::into),
            configuration: Configuration::None,
            fetch: fetch::Options { offline: true, ..fetch::Options::default() },
            ..Request::default()
        };
        let project = Project::open(request).unwrap();
        let survey = helmloupe_session::select(&project, &[self.sandbox.path(self.input())]);
        let releases = survey.unwrap().releases.into_iter();
        let releases = releases.filter(|it| it.is_deployed() || !values.is_empty());
        let objects = |release: &Release| {
            let analysis: Analysis =
                release.analyse(project.load(release, Aim::Template).input?, None).analysis;
            let objects = analysis.resources.iter().map(|it| yaml::emit(&it.node));
            let objects = objects.map(|it| serde_yaml::from_slice(it.as_bytes()).unwrap());
            analysis.rendered.iter().all(|it| it.errors.is_empty()).then(|| objects.collect())
        };
        releases.map(|release| (release.clone(), objects(&release))).collect()
    }

    fn findings(&self) -> Vec<String> {
        let values = self.list("values").unwrap_or_default();
        let mut arguments = vec!["--check", self.input(), "--offline", "--format", "json"];
        arguments.extend(values.iter().flat_map(|name| ["-f", name]));
        arguments.extend(self.environment().into_iter().flat_map(|name| ["-e", name]));
        let outcome = self.sandbox.run(&arguments);
        let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        let loud = report["findings"].as_array().unwrap().iter();
        let loud = loud.filter(|finding| finding["severity"] != "note");
        let line =
            |it: &Value| format!("{}:{} {}", word(&it["file"]), it["line"], word(&it["rule"]));
        let mut lines: Vec<_> = loud.map(line).collect();
        assert_eq!(outcome.status, i32::from(!lines.is_empty()), "{outcome:?}");
        lines.sort();
        lines
    }
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `shop/web old api {"a":1}` for the chart's ConfigMap, and the name of any other object.
fn summary(object: &Value) -> String {
    let (name, data) = (word(&object["metadata"]["name"]), &object["data"]);
    let Some(values) = data["values"].as_str() else { return name.into() };
    let switches = ["old", "api"].into_iter().filter(|it| data[it] == "true");
    let switches: String = switches.flat_map(|it| [it, " "]).collect();
    format!("{}/{name} {switches}{values}", word(&data["namespace"]))
}

fn sorted(mut objects: Vec<Value>) -> Vec<Value> {
    objects.sort_by_key(|object| word(&object["metadata"]["name"]).to_owned());
    objects
}

fn shortfalls(path: &Path) -> Vec<String> {
    let (case, mut shortfalls, mut comparisons) = (Case::at(path), Vec::new(), 0);
    let releases = case.releases();
    let mut compare = |what: &str, got: Value, wanted: Value| {
        comparisons += 1;
        if got != wanted {
            shortfalls.push(format!("{}: {what}\n   got {got}\nwanted {wanted}", path.display()));
        }
    };
    if let Some(wanted) = case.list("renders") {
        let objects = releases.iter().flat_map(|(_, objects)| objects).flatten();
        compare("renders", objects.map(summary).collect(), wanted.into());
    }
    if let Some(wanted) = case.list("targets") {
        let title =
            |it: &Release| format!("{} {}", it.declared.name, it.label().unwrap_or_default());
        let titles = releases.iter().map(|(release, _)| title(release).trim_end().to_owned());
        compare("targets", titles.collect(), wanted.into());
    }
    if let Some(wanted) = case.list("findings") {
        compare("findings", case.findings().into(), wanted.into());
    }
    let recorded = fs::read(path.with_extension("json")).unwrap_or_else(|_| "{}".into());
    let recorded: BTreeMap<String, Option<String>> = serde_json::from_slice(&recorded).unwrap();
    for (environment, printed) in recorded {
        let is_in = |it: &Release| it.environment.as_deref().unwrap_or("default") == environment;
        let ours = releases.iter().filter(|(release, _)| is_in(release));
        let ours: Option<Vec<_>> = ours.map(|(_, objects)| objects.clone()).collect();
        let theirs = printed.map(|printed| {
            let documents = printed.split("\n---\n").map(|it| serde_yaml::from_str(it).unwrap());
            documents.filter(Value::is_object).collect()
        });
        compare(&environment, ours.map(|it| sorted(it.concat())).into(), theirs.map(sorted).into());
    }
    assert!(comparisons > 0, "{} expects nothing", path.display());
    shortfalls
}

fn run_cases_in(folder: &str) {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(!cases.is_empty());
    let shortfalls: Vec<_> = cases.par_iter().flat_map(|case| shortfalls(case)).collect();
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n\n"));
}

#[test]
fn applications_deploy_what_argo_cd_would() {
    run_cases_in("tests/data/argocd");
}

#[test]
fn helm_releases_deploy_what_flux_would() {
    run_cases_in("tests/data/flux");
}

#[test]
fn state_files_deploy_what_helmfile_does() {
    run_cases_in("tests/data/helmfile");
}
