//! Fields that a HelmRelease does not have. Values under one never reach the chart.

use crate::kustomize::tree::items;
use crate::problem::{Problem, ProblemKind};
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

/// Those of every version of the API, by the map that they are in.
const FIELDS: [(&[&str], &str); 4] = [
    (&[], "apiVersion kind metadata spec status"),
    (
        &["spec"],
        "chart chartRef commonMetadata dependsOn driftDetection healthCheckExprs install interval \
         kubeConfig maxHistory persistentClient postRenderStrategy postRenderers releaseName \
         rollback serviceAccountName storageNamespace suspend targetNamespace test timeout \
         uninstall upgrade values valuesFrom waitStrategy",
    ),
    (
        &["spec", "chart", "spec"],
        "chart ignoreMissingValuesFiles interval reconcileStrategy sourceRef valuesFile \
         valuesFiles verify version",
    ),
    (&["spec", "chart"], "metadata spec"),
];
const OF_REFERENCE: &str = "kind literal name optional targetPath valuesKey";

pub fn problems(release: &Node) -> Vec<Problem> {
    let maps = FIELDS.iter().filter_map(|(keys, known)| Some((release.at(keys)?, *known)));
    let references = items(release, &["spec", "valuesFrom"]).iter().map(|it| (it, OF_REFERENCE));
    let unknown = maps.chain(references).flat_map(|(map, known)| {
        let is_unknown = move |it: &&Entry| !has(known, it) && !it.value.is_null();
        map.entries().iter().filter(is_unknown).map(move |it| problem(it, known))
    });
    unknown.collect()
}

fn has(known: &str, entry: &Entry) -> bool {
    known.split(' ').any(|it| entry.name() == it)
}

/// A field that is in no other place either may be one that a later Flux has.
fn problem(entry: &Entry, known: &str) -> Problem {
    let start = text!["a HelmRelease has no field `", entry.name(), "` here"];
    match FIELDS[1..].iter().find(|(_, known)| has(known, entry)) {
        Some((keys, _)) => Problem::refused(start, entry.key.place())
            .with_help(format!("move it under `{}`", keys.join("."))),
        None => {
            let hint = did_you_mean(&entry.name().to_str(), known.split(' ')).unwrap_or_default();
            let message = text![start, ", so it was not read", hint];
            Problem::new(ProblemKind::Unread, message, entry.key.place())
        }
    }
}
