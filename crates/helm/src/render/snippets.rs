//! Compares with what both Helms made of the snippets in `tests/data/templates`, or in the folder
//! that `TEMPLATE_SAMPLES` names. The README there has the format.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use data_encoding::{BASE64, HEXLOWER};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{ErrorKind, Options, Purpose, render};
use crate::chart::{Chart, Helm, Links, UserValues};
use helmloupe_text::SourceFile;
use helmloupe_text::cores::STACK_SIZE;

#[derive(Debug, PartialEq)]
enum Answer {
    Text(String),
    Bytes(Vec<u8>),
    Error,
    ParseError,
}

impl Answer {
    fn recorded(line: &str) -> Self {
        match line.split_once(": ") {
            Some(("hex", digits)) => Self::Bytes(HEXLOWER.decode(digits.as_bytes()).unwrap()),
            Some(("error", _)) => Self::Error,
            Some(("parse error", _)) => Self::ParseError,
            _ => Self::Text(serde_json::from_str(line).unwrap()),
        }
    }
}

struct Snippet<'a> {
    line: usize,
    source: String,
    answers: Vec<(Helm, &'a str)>,
}

fn snippets(sheet: &str) -> Vec<Snippet<'_>> {
    let mut all: Vec<Snippet> = Vec::new();
    for (line, text) in (1..).zip(sheet.split('\n')) {
        match (all.last_mut(), text.split_once("> "), text.strip_prefix('|')) {
            (Some(last), _, Some(more)) => {
                last.source.extend(["\n", more.strip_prefix(' ').unwrap_or(more)]);
            }
            (Some(last), Some(("=", both)), _) => {
                last.answers.extend([(Helm::V3, both), (Helm::V4, both)]);
            }
            (Some(last), Some(("3", answer)), _) => last.answers.push((Helm::V3, answer)),
            (Some(last), Some(("4", answer)), _) => last.answers.push((Helm::V4, answer)),
            _ if text.is_empty() || text.starts_with('#') => {}
            _ => all.push(Snippet { line, source: text.into(), answers: Vec::new() }),
        }
    }
    all
}

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/templates")
}

fn sheets(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sheets: Vec<_> = files.filter(|it| it.extension().is_some_and(|it| it == "txt")).collect();
    assert!(!sheets.is_empty(), "no snippets in {}", folder.display());
    sheets
}

fn holding(chart: &Chart, source: &str) -> Arc<Chart> {
    let place = chart.template_files().find(|file| file.name().ends_with("_snippet.tpl")).unwrap();
    chart.with_file(SourceFile::new(place.name(), source)).unwrap()
}

/// Our answer, and the message if it is an error.
fn answer(chart: &Arc<Chart>, values: &UserValues, options: &Options) -> (Answer, String) {
    let rendered = render(chart, values, options);
    if let Some(error) = rendered.errors.first() {
        let is_parse_error = error.kind == ErrorKind::Parse && error.includes.is_empty();
        let answer = if is_parse_error { Answer::ParseError } else { Answer::Error };
        return (answer, error.message.to_str().into());
    }
    let bytes = BASE64.decode(rendered.notes.unwrap().as_bytes()).unwrap();
    let answer = String::from_utf8(bytes).map_err(|error| Answer::Bytes(error.into_bytes()));
    (answer.map_or_else(|bytes| bytes, Answer::Text), String::new())
}

/// Helm 4 is tried with and without origins, which must change nothing.
fn difference(chart: &Chart, values: &UserValues, snippet: &Snippet) -> Option<String> {
    let [three, four] = snippet.answers[..] else { return Some("it is not recorded".into()) };
    let chart = holding(chart, &snippet.source);
    let runs = [(four, Purpose::Apply), (four, Purpose::Analyse), (three, Purpose::Apply)];
    runs.into_iter().find_map(|((helm, recorded), purpose)| {
        let options = Options { helm, purpose, ..Options::default() };
        let (ours, message) = answer(&chart, values, &options);
        (ours != Answer::recorded(recorded))
            .then(|| format!("Helm {helm:?}: {recorded}\n{purpose:?}: {ours:?} {message}"))
    })
}

fn differences(chart: &Chart, sheet: &Path) -> Vec<String> {
    let own_values = Some(sheet.with_extension("yaml")).filter(|path| path.exists());
    let values = SourceFile::read(&own_values.unwrap_or_else(|| cases().join("values.yaml")));
    let values = UserValues::default().with_file(values.unwrap()).unwrap();
    let text = fs::read_to_string(sheet).unwrap();
    let described = |snippet: Snippet| {
        let difference = difference(chart, &values, &snippet)?;
        Some(format!("{}:{}\n{}\n{difference}", sheet.display(), snippet.line, snippet.source))
    };
    snippets(&text).into_par_iter().filter_map(described).collect()
}

#[test]
fn every_snippet_gives_what_both_helms_gave() {
    let folder = env::var_os("TEMPLATE_SAMPLES").map_or_else(cases, PathBuf::from);
    let chart = Chart::load(&cases().join("chart"), Links::default()).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().unwrap();
    let all: Vec<_> = pool
        .install(|| sheets(&folder).iter().flat_map(|sheet| differences(&chart, sheet)).collect());
    assert!(all.is_empty(), "{} differ:\n\n{}", all.len(), all.join("\n\n"));
}

#[test]
fn no_function_lacks_a_case() {
    fn words<'a>(snippet: &'a Snippet) -> impl Iterator<Item = &'a str> {
        snippet.source.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '.')
    }
    let (list, generated) = (cases().join("functions.txt"), cases().join("generated.txt"));
    let written = sheets(&cases()).into_iter().filter(|it| ![&list, &generated].contains(&it));
    let written: String = written.map(|sheet| fs::read_to_string(sheet).unwrap()).collect();
    let (written, list) = (snippets(&written), fs::read_to_string(&list).unwrap());
    let tried: FxHashSet<_> = written.iter().flat_map(words).collect();
    let listed = snippets(&list);
    let is_defined = |it: &Snippet| it.answers[1].1.starts_with('"');
    assert!(listed.iter().all(is_defined), "Helm 4 lacks one of the listed functions");
    let untried: Vec<_> = listed.iter().flat_map(words).filter(|it| !tried.contains(it)).collect();
    assert_eq!(untried, [""; 0]);
}
