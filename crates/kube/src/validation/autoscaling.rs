//! HorizontalPodAutoscalers.

use super::resources::{OF_CONTAINERS, resource_name};
use crate::Syntax::{DnsLabel, PathSegment};
use crate::field::Field;
use crate::refusal::{Bound, Certainty, Measure};

/// Each type of metric, and the field that describes it.
const SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub fn check(object: Field<'_>) {
    let spec = object.get("spec").required();
    let target = reference(spec.get("scaleTargetRef"));
    let version = target.get("apiVersion");
    if spec.minor() >= 34 && target.get("kind").text() != "ReplicationController" {
        let has_group = version
            .text()
            .split_once('/')
            .is_some_and(|it| !it.0.is_empty() && !it.1.contains('/'));
        version.required().must(has_group, "must have a group, as `apps/v1` has");
    }
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas").required().at_least(1));
    let is_outer = |it: Field<'_>| matches!(it.get("type").text(), "Object" | "External");
    let may_be_zero = least.number() == Some(0.0) && spec.each("metrics").any(is_outer);
    least
        .with_certainty(if may_be_zero { Certainty::ByDefault } else { Certainty::Always })
        .at_least(1);
    let is_in_order = most.number().is_none_or(|most| least.number() <= Some(most));
    least.agrees(most, is_in_order, "must not be more than `maxReplicas`");
    spec.get("targetCPUUtilizationPercentage").at_least(1);
    let has_targets = object.get("apiVersion").text() != "autoscaling/v2beta1";
    spec.each("metrics").for_each(|it| metric(it, has_targets));
    for rules in spec.all("behavior.scaleUp behavior.scaleDown") {
        rules.get("stabilizationWindowSeconds").within(0..=3600);
        rules.get("selectPolicy").filled().one_of("Max Min Disabled");
        for policy in rules.get("policies").filled().items() {
            policy.get("type").required().one_of("Pods Percent");
            policy.get("value").required().at_least(1);
            policy.get("periodSeconds").required().within(1..=1800);
        }
    }
}

fn reference(reference: Field<'_>) -> Field<'_> {
    reference.required().all("kind name").for_each(|it| _ = it.required().is(PathSegment));
    reference
}

fn metric(metric: Field<'_>, has_targets: bool) {
    let kind =
        metric.get("type").required().one_of("Resource ContainerResource Pods Object External");
    metric.at_most_one("resource containerResource pods object external");
    let Some((_, name)) = SOURCES.iter().find(|it| it.0 == kind.text()) else { return };
    metric.get(name).because(kind).required();
    let source = metric.get(name).only_if(has_targets);
    let target = source.get("target").required();
    target.get("type").required().one_of("Utilization Value AverageValue");
    target.get("averageUtilization").at_least(1);
    for amount in target.all("value averageValue") {
        amount.bounded(Measure::Value, amount.quantity(), Bound::Above(0.0));
    }
    if kind.text().ends_with("Resource") {
        let of_container = source.needs("name").only_if(kind.text() != "Resource");
        of_container.get("container").required().is(DnsLabel);
        resource_name(of_container.get("name"), OF_CONTAINERS);
        target.exactly_one("averageUtilization averageValue");
        return;
    }
    source.get("metric").required().get("name").required().is(PathSegment);
    match kind.text() {
        "Pods" => target.needs("averageValue"),
        "External" => target.exactly_one("value averageValue"),
        _ => {
            reference(source.get("describedObject"));
            target.at_least_one("value averageValue")
        }
    };
}
