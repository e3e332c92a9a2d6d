//! An analysis that builds on an earlier one equals a fresh one, down to every origin.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Chart, Helm, Links, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text, ValuePath};

/// Paths of the values in `tests/data/incremental`, and what an edit may put there.
const SETTINGS: &[(&str, &[&str])] = &[
    ("name", &["app", "other", "''", "7", "null", "'a: b'"]),
    ("port", &["8080", "8080.0", "'8080'", "81", "null"]),
    ("password", &["plain", "'a;b'", "''"]),
    ("greeting", &["hi", "'{{ .Values.port }}'", "'{{ if .Values.no }}x{{ end }}'", "'{{ end'"]),
    ("writes", &["true", "false"]),
    ("missing", &["special", "ordinary"]),
    ("labels", &["{tier: db}", "{tier: web, b: 1}", "{}"]),
    ("extra", &["{}", "{tier: merged}", "{more: 1}"]),
    ("hosts", &["[]", "[{name: a.example}]", "[{name: c.example, tls: false}, {name: d}]"]),
    ("global", &["{domain: example.net}", "{domain: example.org}"]),
    ("sizeType", &["string", "integer", "null"]),
    ("note", &["plain", "'a #b'", "null"]),
    ("key", &["note", "third"]),
    ("inner", &["3", "'['"]),
    ("choice", &["script in app.yaml=shell", "app.yaml=json", "null"]),
    ("sub", &["{enabled: false}", "{size: 2}", "{global: {domain: own.example}}"]),
];

pub fn start() -> Analysis {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/incremental");
    let chart = Chart::load(&folder, Links::default()).unwrap();
    let subject = Subject::Chart { chart, values: UserValues::default() };
    Analysis::of(Input::new(subject, Options::default()))
}

/// A file with one setting in place of any line that had it, and perhaps a comment above.
fn edited(file: &SourceFile, rng: &mut StdRng) -> Arc<SourceFile> {
    let (key, choices) = SETTINGS.choose(rng).unwrap();
    let old = String::from_utf8_lossy(file.bytes());
    let mut new = if rng.random() { "# moved\n".to_owned() } else { String::new() };
    let mut is_dropped = false;
    for line in old.lines() {
        is_dropped = line.starts_with(&format!("{key}:")) || (is_dropped && line.starts_with(' '));
        new.extend([line, "\n"].into_iter().filter(|_| !is_dropped));
    }
    if rng.random_ratio(4, 5) {
        writeln!(new, "{key}: {}", choices.choose(rng).unwrap()).unwrap();
    }
    file.edited(new)
}

fn change(rng: &mut StdRng) -> (ValuePath, Node) {
    let (key, choices) = SETTINGS.choose(rng).unwrap();
    let value = yaml::read(&Text::from(*choices.choose(rng).unwrap())).documents.remove(0);
    (ValuePath::default().key(key), value)
}

pub fn next_input(input: &Input, rng: &mut StdRng) -> Input {
    let (mut chart, mut values) = (input.chart().unwrap().clone(), input.values().unwrap().clone());
    let mut options = input.options.clone();
    match rng.random_range(0..20) {
        0..8 => {
            let own = values.layers().first().map(|layer| Arc::clone(layer.file()));
            let file = edited(&own.unwrap_or_else(|| SourceFile::new("prod.yaml", "")), rng);
            values = values.with_file(file).unwrap();
        }
        8..14 => chart = chart.with_file(edited(&chart.values_file().unwrap().file, rng)).unwrap(),
        14 => {
            let (path, value) = change(rng);
            values = values.with_values(&[(path, value)]);
        }
        15 | 16 => {
            let file = &chart.templates().choose(rng).unwrap().file;
            chart = chart.with_file(file.edited([b"{{/*\n*/}}", file.bytes()].concat())).unwrap();
        }
        17 => options.release.push('x'),
        18 => options.kube_version = format!("1.{}", rng.random_range(30..33)).parse().ok(),
        _ => options.helm = if options.helm == Helm::V3 { Helm::V4 } else { Helm::V3 },
    }
    Input { options, ..input.with_subject(Subject::Chart { chart, values }) }
}

fn describe_text(text: &Text) -> String {
    let run = |run: &helmloupe_text::Run| {
        let (range, writers) = (run.range(), run.origin.writers());
        let calls = writers.filter_map(|site| site.span()).chain(run.origin.calls());
        let (spelt, calls) = (text.spelt_at(range.clone()), calls.collect::<Vec<_>>());
        let passed_over = run.origin.passed_over().map(|it| (it.path(), it.value()));
        let steps: Vec<_> = run.origin.steps().collect();
        let history = (run.origin.values(), passed_over.collect::<Vec<_>>(), steps);
        format!("\n  {range:?} {spelt:?} {calls:?} {history:?}")
    };
    format!("{text:?}{}", text.runs().iter().map(run).collect::<String>())
}

/// One line for each thing that a rule can see.
fn describe(analysis: &Analysis) -> Vec<String> {
    let rendered = analysis.rendered.as_ref().unwrap();
    let mut lines = vec![format!("{:?}", rendered.errors)];
    for config in &analysis.configs {
        lines.push(format!("{} {}", config.name, describe_text(&config.text)));
        for document in &config.reading.documents {
            document.walk(&mut |key, node| {
                lines.extend(key.into_iter().chain([node]).map(|it| describe_text(it.text())));
            });
        }
    }
    let trace = &rendered.trace;
    lines.extend(trace.reads().iter().map(|it| format!("{:?} {:?}", it.site.span(), it.origin)));
    lines.extend(trace.misses().iter().map(|it| format!("{:?} {:?}", it.site.span(), it.key)));
    for it in trace.passed_over() {
        lines.push(format!("{:?} {:?} {:?}", it.site.span(), it.origin, it.stand_in));
    }
    for it in trace.branches() {
        let taken = (it.site.span(), it.entered, it.skipped);
        lines.push(format!("{taken:?} {:?} {:?}", it.depends_on, it.comparisons));
    }
    lines
}

#[test]
fn a_chain_of_edits_gives_what_starting_afresh_gives() {
    for seed in 0..12 {
        let (mut rng, mut analysis) = (StdRng::seed_from_u64(seed), start());
        for step in 0..20 {
            let input = next_input(&analysis.input, &mut rng);
            analysis = analysis.again(input.clone());
            let (ours, fresh) = (describe(&analysis), describe(&Analysis::of(input)));
            for (ours, fresh) in ours.iter().zip(&fresh) {
                assert_eq!(ours, fresh, "seed {seed}, step {step}");
            }
            assert_eq!(ours.len(), fresh.len(), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn experiments_that_share_their_runs_give_what_starting_afresh_gives() {
    for seed in 0..6 {
        let (mut rng, given) = (StdRng::seed_from_u64(seed), start());
        let changes = Vec::from_iter((0..5).map(|_| change(&mut rng)));
        let mut near = given.with_values(&[]).unwrap();
        for step in 0..20 {
            let some = Vec::from_iter(changes.iter().filter(|_| rng.random()).cloned());
            near =
                given.with_values_after(if rng.random() { &near } else { &given }, &some).unwrap();
            let fresh = Analysis::of(near.input.clone());
            assert_eq!(describe(&near), describe(&fresh), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn an_experiment_takes_over_what_another_has_run() {
    let (given, number) = (start(), |it: &str| yaml::read(&it.into()).documents.remove(0));
    let size = [(ValuePath::default().key("sub").key("size"), number("2"))];
    let larger = given.with_values(&size).unwrap();
    // Without the change, the subchart's template differs from its last run and is as it was first.
    let other = [(ValuePath::default().key("unread"), number("1"))];
    let back = given.with_values_after(&larger, &other).unwrap();
    assert_eq!(renewed(&larger, &back), ["edits/charts/sub/templates/config.yaml"]);
    assert_eq!(renewed(&given, &back), [""; 0]);
}

/// The templates whose manifests were made anew.
fn renewed<'a>(earlier: &Analysis, later: &'a Analysis) -> Vec<&'a str> {
    let is_kept = |text: &Text| earlier.manifests().any(|(_, it)| it.text.id() == text.id());
    let renewed = later.manifests().filter(|(_, it)| !is_kept(&it.text));
    renewed.map(|(_, it)| it.name.as_str()).collect()
}

#[test]
fn only_the_templates_that_read_a_changed_value_run_again() {
    let earlier = start();
    let size = yaml::read(&"2".into()).documents.remove(0);
    let path = ValuePath::default().key("sub").key("size");
    let later = earlier.with_values(&[(path, size)]).unwrap();
    assert_eq!(renewed(&earlier, &later), ["edits/charts/sub/templates/config.yaml"]);
}

#[test]
fn only_the_templates_that_call_a_changed_one_run_again() {
    let earlier = start();
    let chart = earlier.input.chart().unwrap();
    let file = chart.template_files().find(|it| it.name().ends_with("config.yaml")).unwrap();
    let chart = chart.with_file(file.edited([file.bytes(), b"  more: x\n"].concat())).unwrap();
    let subject = Subject::Chart { chart, values: UserValues::default() };
    let later = earlier.again(earlier.input.with_subject(subject));
    let changed = ["edits/templates/config.yaml", "edits/templates/service.yaml"];
    assert_eq!(renewed(&earlier, &later), changed);
}

#[test]
fn an_analysis_keeps_no_earlier_version_of_a_file_alive() {
    let mut analysis = start();
    let mut versions = Vec::new();
    for port in 0..5 {
        let file = SourceFile::new("prod.yaml", format!("name: web\nport: {port}\n"));
        versions.push(Arc::downgrade(&file));
        let (chart, values) = (analysis.input.chart().unwrap(), analysis.input.values().unwrap());
        let subject =
            Subject::Chart { chart: Arc::clone(chart), values: values.with_file(file).unwrap() };
        analysis = analysis.again(analysis.input.with_subject(subject));
    }
    let alive: Vec<_> = versions.iter().map(|file| file.strong_count() > 0).collect();
    assert_eq!(alive, [false, false, false, false, true]);
}
