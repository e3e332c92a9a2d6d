//! Our verdicts beside those of the real programs, which `scripts/compare_programs.py` records.

use std::path::PathBuf;
use std::{env, fs};

use serde::Deserialize;

use super::marked::faults;
use crate::{Certainty, Outcome, Versions, named};

#[derive(Deserialize)]
struct Samples {
    config: String,
    version: String,
    lines: Vec<String>,
    /// A line, what replaces it, and the program's complaint.
    edits: Vec<(usize, String, Option<String>)>,
}

#[test]
fn nine_in_ten_refusals_are_found_and_nothing_accepted_is_said_to_be_refused() {
    let own = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("recorded");
    let folder = env::var_os("PROGRAM_SAMPLES").map_or_else(own, PathBuf::from);
    let mut totals = std::collections::BTreeMap::<_, [usize; 5]>::new();
    for file in fs::read_dir(folder).unwrap() {
        let samples: Samples =
            serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        let mut by = named(&samples.config).unwrap();
        by.version = Versions::of_tag(&samples.version);
        let [found, refused, alarms, accepted, unparsed] =
            totals.entry((samples.config, samples.version)).or_default();
        for (at, line, complaint) in samples.edits {
            let mut lines = samples.lines.clone();
            lines[at] = line;
            let faults = faults(&by, &(lines.join("\n") + "\n"));
            let refusal = |it: &&crate::Fault| {
                it.certainty > Certainty::Possible
                    && matches!(it.outcome, Outcome::Refused | Outcome::Dropped)
            };
            let ours = faults.as_ref().map_or(Some(None), |all| all.iter().find(refusal).map(Some));
            let edit = format!("{}: {:?} -> {:?}", by.reader.name, samples.lines[at], lines[at]);
            match (&complaint, ours) {
                (Some(_), Some(fault)) => {
                    *found += 1;
                    *unparsed += usize::from(fault.is_none());
                }
                (Some(complaint), None) => println!("missed: {edit}: {complaint}"),
                (None, Some(fault)) => {
                    *alarms += 1;
                    println!("false alarm: {edit}: {:?}", fault.map(|it| &it.problem));
                }
                (None, None) => {}
            }
            *if complaint.is_some() { &mut *refused } else { &mut *accepted } += 1;
        }
    }
    for ((config, version), [found, refused, alarms, accepted, unparsed]) in &totals {
        println!(
            "{config} {version}: {found} of {refused} refusals ({unparsed} by syntax), {alarms} alarms in {accepted} accepted"
        );
    }
    let holds = |[found, refused, alarms, ..]: &[usize; 5]| {
        *refused > 0 && 10 * found >= 9 * refused && *alarms == 0
    };
    assert!(!totals.is_empty() && totals.values().all(holds));
}
