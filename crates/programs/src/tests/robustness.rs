//! No config makes a check panic.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::marked::{faults, reader};

fn cases() -> Vec<String> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")).unwrap();
    let mut files: Vec<_> =
        folder.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    files.sort();
    files.iter().flat_map(|file| file.split("=== ").skip(1).map(String::from)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_config_gives_faults_within_its_text(
        case in prop::sample::select(cases()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[é٣`\\\\(){}\\[\\]$:,. 0a-]{0,2}"), 1..3),
    ) {
        let (title, body) = case.split_once('\n').unwrap();
        let mut source = body.split(">>> ").next().unwrap().to_owned();
        for (index, length, new) in edits {
            let start = source.floor_char_boundary(index.index(source.len()));
            source.replace_range(start..source.floor_char_boundary(start + length), &new);
        }
        let by = reader(title.split(' ').next().unwrap());
        for fault in faults(&by, &source).unwrap_or_default() {
            prop_assert!(fault.range.start <= fault.range.end && fault.range.end <= source.len());
        }
    }
}
