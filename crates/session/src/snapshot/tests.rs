//! Runs the examples on the pages of the family `snapshot`.

use std::collections::BTreeMap;

use super::Store;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::{Chart, Links, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_lint::finding::examples;
use helmloupe_lint::rules::snapshot::PAGES;

fn rules_reported(files: &BTreeMap<String, String>) -> Vec<&'static str> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, content) in files {
        helmloupe_text::write_atomically(&root.join(name), content.as_bytes()).unwrap();
    }
    let chart = Chart::load(&root, Links::default()).unwrap();
    let subject = Subject::Chart { chart, values: UserValues::default() };
    let analysis = Analysis::of(Input::new(subject, Options::default()));
    let store = Store::new(&root, None).unwrap();
    let mut findings =
        store.compare(&analysis, &store.header(&root, None, &analysis)).unwrap().findings;
    findings
        .extend(store.all().unwrap().iter().filter_map(|it| store.staleness(it, |_| vec![None])));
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
