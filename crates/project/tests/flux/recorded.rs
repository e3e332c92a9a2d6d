//! Against what the real programs built; see scripts/recorders/kustomize.py.

use std::fs;
use std::path::Path;

use crate::repository::Repository;
use helmloupe_formats::{toml, yaml};
use helmloupe_project::kustomize::Build;
use helmloupe_project::{ChartRef, Problem, ProblemKind, documents_in};
use helmloupe_text::data::Node;

/// Each object as YAML, in order, without the labels by which Flux knows its own.
fn spelt(objects: &[Node]) -> String {
    let one = |object: &Node| {
        let text = yaml::emit(object).to_str().into_owned();
        let lines =
            text.lines().filter(|it| !it.starts_with("    kustomize.toolkit.fluxcd.io/name"));
        lines.filter(|it| *it != "  labels:").map(|it| format!("{it}\n")).collect::<String>()
    };
    let mut all: Vec<_> = objects.iter().map(one).collect();
    all.sort();
    all.join("---\n")
}

fn compare(tool: &str, build: impl Fn(&Repository, &str) -> (Vec<Node>, Vec<Problem>)) {
    let (mut wrong, mut count) = (Vec::new(), 0);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(tool);
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for path in paths.filter(|it| it.extension().is_some_and(|it| it == "toml")) {
        let case = toml::read(&fs::read_to_string(&path).unwrap().into());
        let files = case.root().unwrap().get("files").unwrap().entries().iter();
        let repository = Repository::with(
            files.map(|it| (it.key.as_str().unwrap(), it.value.as_str().unwrap())),
        );
        for answer in fs::read_to_string(path.with_extension("txt")).unwrap().split("=== ").skip(1)
        {
            let (name, output) = answer.split_once('\n').unwrap();
            let (objects, problems) = build(&repository, name);
            let ours = match problems.iter().find(|it| it.stops()) {
                Some(it) if it.kind == ProblemKind::Refused && it.span.is_some() => {
                    "refused\n".into()
                }
                Some(problem) => problem.to_string(),
                None => spelt(&objects),
            };
            let theirs = match output {
                "refused\n" => output.into(),
                _ => spelt(&documents_in(&output.into()).unwrap()),
            };
            count += 1;
            if ours != theirs {
                let (line, pair) = ours
                    .lines()
                    .zip(theirs.lines())
                    .enumerate()
                    .find(|(_, it)| it.0 != it.1)
                    .unzip();
                wrong.push(format!("{name}: line {line:?}: {pair:?} {problems:?}"));
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn builds_as_kustomize_does() {
    compare("kustomize", |repository, name| {
        let build = Build::of(&repository.reader.at_top(name), None, &repository.reader);
        (build.objects, build.problems)
    });
}

#[test]
fn builds_as_flux_does() {
    compare("flux", |repository, name| {
        let (mut all, mut problems) = (Vec::new(), Vec::new());
        for release in repository.releases().into_iter().filter(|it| it.name == name) {
            problems.extend(release.problems);
            if let ChartRef::Objects { objects, .. } = release.chart {
                all.extend_from_slice(&objects);
            }
        }
        (all, problems)
    });
}
