//! `render` against what both Helms printed for the cases in `tests/data/charts`.
//!
//! A case is a TOML file: `files` are laid out in a folder, and each of `runs` lists the flags that
//! follow `demo c`. `scripts/recorders/charts.py` writes the answers beside it; `null` is a refusal.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::program::{Sandbox, project};

fn differences(case: &Path) -> Vec<String> {
    let toml: DocumentMut = fs::read_to_string(case).unwrap().parse().unwrap();
    let files = toml["files"].as_table().unwrap().iter();
    let sandbox =
        Sandbox::with(&files.map(|(path, it)| (path, it.as_str().unwrap())).collect::<Vec<_>>());
    let answers: Vec<Value> =
        serde_json::from_slice(&fs::read(case.with_extension("json")).unwrap()).unwrap();
    let runs = toml["runs"].as_array().unwrap();
    assert_eq!(runs.len(), answers.len(), "{} was not recorded again", case.display());
    let mut differences = Vec::new();
    for (flags, answer) in runs.iter().zip(&answers) {
        for helm in ["3", "4"] {
            let mut arguments = vec!["render", "demo", "c", "--helm", helm];
            arguments.extend(flags.as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()));
            let ours = sandbox.run(&arguments);
            let expected = answer.get(helm).unwrap_or(&answer["both"]);
            let agrees = match expected.as_str() {
                Some(printed) => ours.status == 0 && ours.stdout == printed,
                None => {
                    matches!(ours.status, 1 | 2)
                        && ours.stdout.is_empty()
                        && ours.stderr.starts_with("error")
                }
            };
            if !agrees {
                differences.push(format!(
                    "{} {arguments:?}\nHelm: {expected}\nours: {ours:?}",
                    case.display()
                ));
            }
        }
    }
    differences
}

#[test]
fn every_case_renders_as_in_both_helms() {
    let files = fs::read_dir(project("tests/data/charts")).unwrap().map(|it| it.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(!cases.is_empty());
    let differences: Vec<_> = cases.par_iter().flat_map(|case| differences(case)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
