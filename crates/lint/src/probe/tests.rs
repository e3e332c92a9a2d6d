use super::{Probed, Settings, run};
use crate::check::examples::analyse;
use crate::finding::examples;
use crate::rules::pages;
use helmloupe_analysis::Analysis;
use helmloupe_text::ValuePath;

fn probe(analysis: &Analysis) -> Probed {
    run(analysis, &[], &Settings::default())
}

/// Thirty passwords, of which those in `broken` are spelt wrongly, each in a config of its own.
fn chart_of_passwords(broken: &[usize]) -> Analysis {
    let entry = |n: usize| {
        let escape = if broken.contains(&n) { "" } else { r#"| replace "\\" "\\\\""# };
        format!("  {n}.properties: |\n    password={{{{ .Values.app{n}.password {escape} }}}}\n")
    };
    let start = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n".to_owned();
    let files = [
        ("Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n".to_owned()),
        ("values.yaml", (0..30).map(|n| format!("app{n}: {{password: plain}}\n")).collect()),
        ("templates/all.yaml", start + &(0..30).map(entry).collect::<String>()),
    ];
    analyse(&files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect())
}

fn values_named(outcome: &Probed) -> Vec<String> {
    outcome.findings.iter().flat_map(|finding| &finding.value).map(ToString::to_string).collect()
}

#[test]
fn each_page_reports_its_bad_example_and_not_its_good_one() {
    let latent: Vec<_> = pages().into_iter().filter(|page| page.family() == "latent").collect();
    assert!(!latent.is_empty());
    for page in latent {
        let (bad, good) = examples(page);
        let rules = |files| probe(&analyse(files)).findings.iter().map(|it| it.rule()).collect();
        let [bad, good]: [Vec<_>; 2] = [&bad, &good].map(rules);
        assert_eq!((bad, good), (vec![page.name], Vec::new()));
    }
}

#[test]
fn values_share_a_render_until_one_is_hit() {
    let clean = probe(&chart_of_passwords(&[]));
    assert_eq!((clean.coverage.probed, clean.coverage.renders), (30, 1));
    let faulty = probe(&chart_of_passwords(&[4, 20]));
    assert_eq!(values_named(&faulty), ["app4.password", "app20.password"]);
    assert_eq!(faulty.coverage.renders, 3);
}

#[test]
fn one_value_can_be_probed_alone() {
    let only = Some(ValuePath::default().key("app20"));
    let outcome =
        run(&chart_of_passwords(&[4, 20]), &[], &Settings { only, ..Settings::default() });
    assert_eq!(values_named(&outcome), ["app20.password"]);
    assert_eq!(outcome.coverage.values, 1);
}

#[test]
fn a_budget_ends_at_the_same_place_on_any_number_of_cores() {
    let chart = chart_of_passwords(&(0..30).collect::<Vec<_>>());
    let [one, many] = [1, 5].map(|cores| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        pool.install(|| run(&chart, &[], &Settings { budget: 12, ..Settings::default() }))
    });
    assert_eq!(values_named(&one), values_named(&many));
    assert_eq!(
        (many.coverage.renders, many.findings.len(), many.coverage.unconfirmed),
        (12, 11, 19)
    );
}
