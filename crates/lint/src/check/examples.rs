//! Runs the bad and the good example on each rule's page.

use std::fs;

use crate::finding::{Files, Finding, examples};
use crate::rules::RULES;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Chart, Links, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_kube::Resource;
use helmloupe_text::{SourceFile, Text};

/// Analyses a chart made of `files`, with `prod.yaml` as the user's values.
pub fn analyse(files: &Files) -> Analysis {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let source = |name: &str| SourceFile::new(name, files.get(name).cloned().unwrap_or_default());
    let values = UserValues::default().with_file(source("prod.yaml")).unwrap();
    let text = Text::of_file(&source("cluster.yaml"));
    let documents = yaml::read_kubernetes(&text).documents;
    let cluster =
        documents.iter().flat_map(|node| Resource::all_in(node, &text)).map(|r| r.node).collect();
    let chart = Chart::load(folder.path(), Links::default()).unwrap();
    Analysis::of(Input::new(
        Subject::Chart { chart, values },
        Options { cluster, ..Options::default() },
    ))
}

#[test]
fn each_rule_reports_its_bad_example_and_not_its_good_one() {
    let mut failures = Vec::new();
    for (page, _) in RULES {
        let (bad, good) = examples(page);
        let [bad, good] = [bad, good].map(|files| super::check(&analyse(&files)));
        let list = |findings: &[Finding]| {
            findings.iter().map(|f| format!("{} {:?}", f.rule(), f.message)).collect::<Vec<_>>()
        };
        if bad.iter().all(|finding| finding.rule() != page.name) {
            failures.push(format!("{}: the bad example gave {:?}", page.name, list(&bad)));
        }
        if good.iter().any(|finding| finding.is_loud() || finding.rule() == page.name) {
            failures.push(format!("{}: the good example gave {:?}", page.name, list(&good)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
