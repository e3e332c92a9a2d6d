//! Runs the examples on the pages of the family `snapshot`.

use std::collections::BTreeMap;

use super::Store;
use helmloupe_analysis::Analysis;
use helmloupe_lint::finding::examples;
use helmloupe_lint::rules::snapshot::PAGES;
use helmloupe_project::{Aim, Configuration, Project, Request};

fn rules_reported(files: &BTreeMap<String, String>) -> Vec<&'static str> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, content) in files {
        helmloupe_text::write_atomically(&root.join(name), content.as_bytes()).unwrap();
    }
    let project =
        Project::open(Request { configuration: Configuration::None, ..Request::default() })
            .unwrap();
    let release = project.releases_of(&root).unwrap().swap_remove(0);
    let analysis = Analysis::of(project.load(&release, Aim::Template).into_input().unwrap());
    let store = Store::new(&root, None).unwrap();
    let mut findings =
        store.compare(&analysis, &store.header(&release, &analysis)).unwrap().findings;
    let releases_of = |chart: &std::path::Path| project.releases_of(chart).unwrap_or_default();
    findings
        .extend(store.all().unwrap().iter().filter_map(|it| store.staleness(it, releases_of, &[])));
    findings.iter().map(|finding| finding.rule()).collect()
}

#[test]
fn each_rule_reports_its_bad_example_and_not_its_good_one() {
    for page in PAGES {
        let (bad, good) = examples(page);
        assert_eq!(rules_reported(&bad), [page.name]);
        assert_eq!(rules_reported(&good), [""; 0], "{}", page.name);
    }
}
