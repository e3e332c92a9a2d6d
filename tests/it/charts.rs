//! `render` against what both Helms printed for the cases in `tests/data/charts`.
//!
//! `CHART_SAMPLES` names another folder of cases. A case is a TOML file: `files` are laid out in a folder, and each of `runs` lists the flags that
//! follow `demo c`. `scripts/recorders/charts.py` writes the answers beside it; `null` is a refusal.

mod gitops;
mod limits;
mod saved_files;
mod templates;
mod unlike_helm;
mod without_helm;

use std::path::{Path, PathBuf};
use std::{env, fs};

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
            let agrees = match expected {
                Value::String(printed) => ours.status == 0 && ours.stdout == *printed,
                Value::Object(files) => {
                    ours.stdout.lines().count() == files.len()
                        && files.iter().all(|(path, content)| {
                            fs::read_to_string(sandbox.path(path)).is_ok_and(|it| *content == it)
                        })
                }
                _ => {
                    matches!(ours.status, 1 | 2)
                        && ours.stdout.is_empty()
                        && ours.stderr.lines().any(|line| line.starts_with("error"))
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
    let folder = env::var_os("CHART_SAMPLES").map_or(project("tests/data/charts"), PathBuf::from);
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(!cases.is_empty());
    let differences: Vec<_> = cases.par_iter().flat_map(|case| differences(case)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
