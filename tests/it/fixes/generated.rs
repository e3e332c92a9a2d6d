//! After `--fix`, every other value and comment of a generated file is as it was, and every other
//! release reads what it read. serde_yaml, which the proof does not use, is the judge.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::others::application;
use super::values_file::Generator;
use crate::program::Sandbox;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::{Chart, Links, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_text::SourceFile;

const SEEDS: u64 = 60;

const HEAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  app.yaml: |\n";
const DEFAULTS: &str =
    "{logLevel: info, tag: '1', db: {}, cache: {size: 1}, secure: true, title: a, extra: {}}";
const SETTINGS: &[&str] = &[
    "level: {{ .Values.logLevel | quote }}",
    "image: app:{{ .Values.tag }}",
    "db: {{ toJson .Values.db }}",
    "size: {{ .Values.cache.size }}",
    "secure: {{ .Values.secure }}",
    "title: {{ .Values.title }}",
    "extra: {{ toJson .Values.extra }}",
];
/// What the other chart may read of the same file.
const OTHER_SETTINGS: &[&str] = &[
    "level: {{ .Values.loglevel | toJson }}",
    "tag: {{ .Values.tag | toJson }}",
    "db: {{ .Values.db | toJson }}",
    "size: {{ index .Values \"cache.size\" | toJson }}",
    "all: {{ .Values | toJson }}",
];

/// Three releases: `prod` is the one that is fixed, `worker` has its values, and `staging` its chart.
const RELEASES: [(&str, &str, &str); 3] = [
    ("prod", "api", "shared.yaml"),
    ("worker", "worker", "shared.yaml"),
    ("staging", "api", "staging.yaml"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Configuration,
    Helmfile,
    ArgoCd,
}

impl Tool {
    /// Declares the releases, and gives the flags that narrow a run to the first.
    fn declare(self, sandbox: &Sandbox) -> [&'static str; 2] {
        let entry = |(name, chart, file)| match self {
            Self::Configuration => {
                format!("- {{path: {chart}, environments: {{{name}: {{values: [{file}]}}}}}}\n")
            }
            Self::Helmfile => format!("- {{name: {name}, chart: ./{chart}, values: [{file}]}}\n"),
            Self::ArgoCd => application(name, chart, &format!("{{valueFiles: [../{file}]}}")),
        };
        let (file, head, flag) = match self {
            Self::Configuration => (".helmloupe.yaml", "charts:\n", "-e"),
            Self::Helmfile => ("helmfile.yaml", "releases:\n", "--only"),
            Self::ArgoCd => ("apps.yaml", "", "--only"),
        };
        sandbox.write(file, head.to_owned() + &RELEASES.map(entry).concat());
        [flag, "prod"]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Plain,
    Json,
    Crlf,
    HelmRelease,
    Application,
}

impl Form {
    fn write(self, values: &str) -> String {
        let indented = |width| {
            let line = |line: &str| {
                if line.is_empty() { "\n".into() } else { " ".repeat(width) + line + "\n" }
            };
            values.lines().map(line).collect::<String>()
        };
        let other = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: a} # note last\n";
        match self {
            Self::Plain => values.into(),
            Self::Json => format!("{:#}\n", documents(values)[0]),
            Self::Crlf => format!("\u{feff}{}", values.replace('\n', "\r\n")),
            Self::HelmRelease => format!(
                "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: a}}\n\
                 spec:\n  values:\n{}  interval: 1m\n{other}",
                indented(4)
            ),
            Self::Application => format!(
                "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\n\
                 spec:\n  source:\n    helm:\n      values: |\n{}    chart: api\n{other}",
                indented(8)
            ),
        }
    }

    /// The values, and all that is around them.
    fn read(self, file: &str) -> (Map<String, Value>, Vec<Value>) {
        let mut all = documents(file.trim_start_matches('\u{feff}'));
        let values = match self {
            Self::HelmRelease => all[0]["spec"]["values"].take(),
            Self::Application => {
                let text = all[0]["spec"]["source"]["helm"]["values"].take();
                documents(text.as_str().unwrap()).remove(0)
            }
            _ => all[0].take(),
        };
        (values.as_object().unwrap().clone(), all)
    }
}

fn documents(text: &str) -> Vec<Value> {
    let read = |document| Value::deserialize(document).unwrap_or_else(|it| panic!("{it}\n{text}"));
    serde_yaml::Deserializer::from_str(text).map(read).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let mut all = Vec::from_iter(text.lines().filter_map(|it| Some(it.split_once("# note")?.1)));
    all.sort_unstable();
    all
}

fn repository(generator: &mut Generator, shared: &str) -> Sandbox {
    let template = |lines: &[&str]| format!("{HEAD}    {}\n", lines.join("\n    "));
    let staging = generator.pick(&["title: Blue", "title: Blue", "title: '5'", "title: 'B #2'"]);
    Sandbox::with(&[
        ("api/Chart.yaml", "apiVersion: v2\nname: api\nversion: 1.0.0\n"),
        ("api/values.yaml", DEFAULTS),
        ("api/templates/a.yaml", &template(SETTINGS)),
        ("worker/Chart.yaml", "apiVersion: v2\nname: worker\nversion: 1.0.0\n"),
        ("worker/templates/a.yaml", &template(&[generator.pick(OTHER_SETTINGS)])),
        ("shared.yaml", shared),
        ("staging.yaml", staging),
    ])
}

/// Asserts that each difference between two versions of a file is a fix, and names those.
fn fixes_between(form: Form, before: &str, after: &str) -> Vec<&'static str> {
    let context = format!("before:\n{before}\nafter:\n{after}");
    assert_eq!(comments(before), comments(after), "{context}");
    match form {
        Form::Json => assert!(serde_json::from_str::<Value>(after).is_ok(), "{context}"),
        Form::Crlf => assert!(
            after.starts_with('\u{feff}') && !after.replace("\r\n", "").contains(['\r', '\n']),
            "{context}"
        ),
        _ => {}
    }
    let ((mut old, old_rest), (mut new, new_rest)) = (form.read(before), form.read(after));
    assert_eq!(old_rest, new_rest, "{context}");
    let mut made = Vec::new();
    for (fix, (old_key, was), (new_key, is)) in [
        ("renamed", ("loglevel", json!("debug")), ("logLevel", json!("debug"))),
        ("quoted", ("tag", json!(1.1)), ("tag", json!("1.10"))),
        ("nested", ("cache.size", json!(5)), ("cache", json!({"size": 5}))),
        ("respelt", ("title", json!("Team #1")), ("title", json!("\"Team #1\""))),
    ] {
        if old.get(old_key) == Some(&was) && new.get(new_key) == Some(&is) {
            old.remove(old_key);
            new.remove(new_key);
            made.push(fix);
        }
    }
    if old.get("db") != new.get("db") {
        // Under another name the lost block counts too.
        let (mut apart, _) = form.read(&before.replacen("db:", "lost:", 1));
        let mut both = apart["lost"].take();
        both.as_object_mut().unwrap().append(apart["db"].as_object_mut().unwrap());
        old.insert("db".into(), both);
        made.push("merged");
    }
    assert_eq!(old, new, "{context}");
    made
}

/// What a chart's program reads under some values.
fn config(sandbox: &Sandbox, chart: &str, values: Map<String, Value>) -> Value {
    let chart = Chart::load(&sandbox.path(chart), Links::default()).unwrap();
    let file = SourceFile::new("values", Value::Object(values).to_string());
    let values = UserValues::default().with_file(file).unwrap();
    let analysis = Analysis::of(Input::new(Subject::Chart { chart, values }, Options::default()));
    let manifest = &documents(&analysis.configs[0].text.to_str())[0];
    documents(manifest["data"]["app.yaml"].as_str().unwrap()).remove(0)
}

/// Runs a trial for each seed, and makes sure that the trials are not idle.
fn assert_each_happens(wanted: &[&str], trial: impl Fn(Generator) -> Vec<&'static str> + Sync) {
    let events: Vec<_> =
        (0..SEEDS).into_par_iter().flat_map(|it| trial(Generator::new(it))).collect();
    let counts: BTreeMap<_, _> =
        wanted.iter().map(|name| (name, events.iter().filter(|it| *it == name).count())).collect();
    assert!(counts.values().all(|count| *count >= 3), "{counts:?}");
}

#[test]
fn only_the_fault_changes_in_a_file() {
    assert_each_happens(&["renamed", "quoted", "nested", "merged"], |mut generator| {
        let forms = [Form::Plain, Form::Json, Form::Crlf, Form::HelmRelease, Form::Application];
        let form = generator.pick(&forms);
        let before = form.write(&generator.file());
        let sandbox = repository(&mut generator, &before);
        let outcome = sandbox.run(&["--check", "api", "-f", "shared.yaml", "--fix"]);
        assert!(outcome.status < 2 && !outcome.stdout.contains("render/failed"), "{outcome:?}");
        fixes_between(form, &before, &fs::read_to_string(sandbox.path("shared.yaml")).unwrap())
    });
}

#[test]
fn releases_outside_the_run_read_what_they_read() {
    let wanted = ["renamed", "quoted", "nested", "merged", "respelt", "template", "blocked"];
    assert_each_happens(&wanted, |mut generator| {
        let tool = generator.pick(&[Tool::Configuration, Tool::Helmfile, Tool::ArgoCd]);
        let forms = [Form::Plain, Form::Json, Form::Crlf, Form::HelmRelease, Form::Application];
        let form = generator.pick(if tool == Tool::Configuration { &forms } else { &forms[..3] });
        let before = form.write(&generator.file());
        let sandbox = repository(&mut generator, &before);
        let read = |path| fs::read_to_string(sandbox.path(path)).unwrap();
        let others = || {
            let worker = config(&sandbox, "worker", form.read(&read("shared.yaml")).0);
            [worker, config(&sandbox, "api", Form::Plain.read(&read("staging.yaml")).0)]
        };
        let (read_before, template) = (others(), read("api/templates/a.yaml"));

        let outcome = sandbox.run(&[&["--check", "--fix"][..], &tool.declare(&sandbox)].concat());

        let after = read("shared.yaml");
        assert!(outcome.status < 2 && !outcome.stdout.contains("[render/"), "{outcome:?}");
        assert_eq!(others(), read_before, "{tool:?}\nbefore:\n{before}\nafter:\n{after}");
        let mut events = fixes_between(form, &before, &after);
        events.extend((read("api/templates/a.yaml") != template).then_some("template"));
        events.extend(outcome.stderr.contains("is not fixed").then_some("blocked"));
        events
    });
}
