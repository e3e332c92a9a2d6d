//! The kinds that keep pods running.

use super::defaults::is_beta;
use super::{metadata, pod, storage};
use crate::Syntax::{DnsLabel, Percentage};
use crate::field::Field;
use crate::refusal::{Certainty, Reason};

/// A pod's label holds the StatefulSet's name, a `-` and a hash of ten characters.
const LONGEST_STATEFUL_SET: usize = 52;

/// Checks what they all have, and returns the spec.
pub fn spec_of(object: Field<'_>) -> Field<'_> {
    let spec = object.get("spec").required();
    let selector = spec.get("selector");
    metadata::selector(selector);
    let is_empty = selector.all("matchLabels matchExpressions").all(|it| it.count() == 0);
    if is_empty && !is_beta(object) {
        selector.refuse(Reason::Empty);
    }
    running(spec);
    spec
}

fn running(spec: Field<'_>) {
    spec.all("replicas minReadySeconds").for_each(|it| _ = it.at_least(0));
    let template = spec.get("template").required();
    pod::template(template);
    template.at("spec.restartPolicy").one_of("Always");
    template.at("spec.activeDeadlineSeconds").must(false, "is allowed only in a Pod or a Job");
}

pub fn replication_controller(object: Field<'_>) {
    running(object.get("spec").required());
}

/// Checks a number of pods or a percentage, and returns its number.
pub fn share(field: Field<'_>) -> Option<f64> {
    match field.is_string() {
        true => field.filled().is(Percentage).text().strip_suffix('%')?.parse().ok(),
        false => field.at_least(0).number(),
    }
}

/// As [`share`], for one that cannot be more than all.
pub fn part(field: Field<'_>) -> Option<f64> {
    let number = share(field);
    field.must(!field.is_string() || number <= Some(100.0), "must not be more than 100%");
    number
}

pub fn deployment(object: Field<'_>) {
    let spec = spec_of(object);
    spec.get("revisionHistoryLimit").at_least(0);
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    let is_later = deadline.number().unwrap_or(600.0) > ready.number().unwrap_or_default();
    match deadline.is_set() {
        true => deadline.agrees(ready, is_later, "must be more than `minReadySeconds`"),
        false => ready.must(is_later, "must be less than `progressDeadlineSeconds`, which is 600"),
    };
    let kind = spec.at("strategy.type").one_of("RollingUpdate Recreate");
    let rolling = spec.at("strategy.rollingUpdate");
    rolling.only_if(kind.text() == "Recreate").excluded_by(kind);
    let (down, up) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
    let can_move = [part(down), share(up)] != [Some(0.0); 2];
    down.agrees(up, can_move, "cannot be 0 when `maxSurge` is 0");
}

pub fn daemon_set(object: Field<'_>) {
    let spec = spec_of(object);
    spec.get("revisionHistoryLimit").at_least(0);
    let kind = spec.at("updateStrategy.type").one_of("RollingUpdate OnDelete");
    let rolling = spec.at("updateStrategy.rollingUpdate").only_if(kind.text() != "OnDelete");
    let (down, up) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
    match (part(down).unwrap_or(1.0) > 0.0, part(up).unwrap_or_default() > 0.0) {
        (true, true) => _ = up.agrees(down, false, "needs `maxUnavailable: 0`"),
        (false, false) => _ = down.agrees(up, false, "cannot be 0 when `maxSurge` is 0"),
        _ => {}
    }
}

pub fn stateful_set(object: Field<'_>) {
    let name = object.at("metadata.name").with_certainty(Certainty::Later);
    let fits = !(LONGEST_STATEFUL_SET + 1..=63).contains(&name.text().len());
    name.must(
        fits,
        "must have at most 52 characters, or the label of its pods' revision is too long",
    );
    let spec = spec_of(object);
    spec.get("serviceName").is(DnsLabel);
    spec.get("podManagementPolicy").one_of("OrderedReady Parallel");
    spec.at("ordinals.start").at_least(0);
    let kind = spec.at("updateStrategy.type").one_of("RollingUpdate OnDelete");
    let rolling = spec.at("updateStrategy.rollingUpdate");
    rolling.only_if(kind.text() == "OnDelete").excluded_by(kind);
    rolling.get("partition").at_least(0);
    let retention = spec.get("persistentVolumeClaimRetentionPolicy");
    retention.all("whenDeleted whenScaled").for_each(|it| _ = it.one_of("Retain Delete"));
    for claim in spec.each("volumeClaimTemplates") {
        storage::claim(claim.get("spec").required());
        let metadata = claim.with_certainty(Certainty::Later).get("metadata").required();
        metadata.get("name").required().is(DnsLabel);
        metadata::labels_and_annotations(metadata);
    }
}
