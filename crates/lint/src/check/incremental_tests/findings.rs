//! The rules pass over what they have seen before, and must find the same for all that.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::analysis::{next_input, start};
use crate::check::check;
use crate::finding::Finding;
use helmloupe_analysis::Analysis;

fn describe(it: &Finding) -> String {
    let related: Vec<_> = it.related.iter().map(|related| &related.span).collect();
    let marks: Vec<_> = it.marks.iter().map(|mark| (mark.config, &mark.range)).collect();
    format!("{:?}", (it.rule(), it.severity, &it.message, &it.span, &it.value, related, marks))
}

#[test]
fn a_chain_of_edits_gives_the_findings_that_starting_afresh_gives() {
    let mut rules = BTreeSet::new();
    for seed in 0..12 {
        let (mut rng, mut analysis) = (StdRng::seed_from_u64(seed), start());
        for step in 0..25 {
            let input = next_input(&analysis.input, &mut rng);
            analysis = analysis.again(input.clone());
            let [ours, fresh] = [check(&analysis), check(&Analysis::of(input))];
            rules.extend(fresh.iter().map(Finding::rule));
            let [ours, fresh] = [ours, fresh].map(|all| Vec::from_iter(all.iter().map(describe)));
            assert_eq!(ours, fresh, "seed {seed}, step {step}");
        }
    }
    let remembering = [
        "comment/value-cut-short",
        "fallback/duplicate-key",
        "syntax/invalid-config",
        "type/wrong-type",
    ];
    assert!(remembering.iter().all(|rule| rules.contains(rule)), "{rules:?}");
}
