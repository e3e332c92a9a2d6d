//! Where a pod may run.

use super::metadata::{labels, requirement, selector};
use crate::Syntax::{DnsLabel, DnsName, LabelKey, LabelValue};
use crate::field::{Field, distinct_by};
use crate::refusal::Reason;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub fn check(spec: Field<'_>) {
    labels(spec.get("nodeSelector"));
    spec.each("tolerations").for_each(toleration);
    spec.get("preemptionPolicy").filled().one_of("PreemptLowerPriority Never");
    for gate in spec.get("schedulingGates").unique("name").items() {
        gate.get("name").required().is(LabelKey);
    }
    let nodes = spec.at("affinity.nodeAffinity");
    node_selector(nodes.get(REQUIRED));
    for preferred in nodes.each(PREFERRED) {
        preferred.get("weight").required().within(1..=100);
        node_term(preferred.get("preference"));
    }
    for pods in spec.all("affinity.podAffinity affinity.podAntiAffinity") {
        pods.each(REQUIRED).for_each(pod_term);
        for preferred in pods.each(PREFERRED) {
            preferred.get("weight").required().within(1..=100);
            pod_term(preferred.get("podAffinityTerm").required());
        }
    }
    spread(spec.get("topologySpreadConstraints"));
}

pub fn toleration(toleration: Field<'_>) {
    let (key, value) = (toleration.get("key").is(LabelKey), toleration.get("value"));
    let operator = toleration.get("operator");
    operator.one_of(if operator.minor() < 35 { "Equal Exists" } else { "Equal Exists Lt Gt" });
    match operator.text_or("Equal") {
        "Exists" => value.excluded_by(operator),
        "Equal" => {
            key.because(operator).required();
            value.is(LabelValue);
        }
        _ => {}
    }
    let effect = toleration.get("effect").one_of("NoSchedule PreferNoSchedule NoExecute");
    let seconds = toleration.get("tolerationSeconds");
    seconds.agrees(effect, effect.text() == "NoExecute", "needs `effect: NoExecute`");
}

pub fn node_selector(selector: Field<'_>) {
    for term in selector.get("nodeSelectorTerms").required().items() {
        node_term(term);
        let values = term.each("matchExpressions").flat_map(|it| it.each("values"));
        values.filter(|it| it.minor() >= 33).for_each(|value| _ = value.is(LabelValue));
    }
}

fn node_term(term: Field<'_>) {
    term.each("matchExpressions")
        .for_each(|it| requirement(it, "In NotIn Exists DoesNotExist Gt Lt"));
    for field in term.each("matchFields") {
        field.get("key").required().one_of("metadata.name");
        field.get("operator").required().one_of("In NotIn");
        field
            .get("values")
            .required()
            .most_items(1)
            .items()
            .for_each(|it| _ = it.required().is(DnsName));
    }
}

fn pod_term(term: Field<'_>) {
    term.get("topologyKey").required().is(LabelKey);
    term.all("labelSelector namespaceSelector").for_each(selector);
    term.each("namespaces").for_each(|namespace| _ = namespace.required().is(DnsLabel));
    term.all("matchLabelKeys mismatchLabelKeys").for_each(|keys| label_keys(keys, term));
}

fn label_keys(keys: Field<'_>, holder: Field<'_>) {
    holder.get("labelSelector").only_if(keys.is_set()).because(keys).required();
    keys.items().for_each(|key| _ = key.required().is(LabelKey));
}

fn spread(constraints: Field<'_>) {
    let keyed = constraints.items().map(|constraint| {
        constraint.get("maxSkew").required().at_least(1);
        let action = constraint.get("whenUnsatisfiable").required();
        action.one_of("DoNotSchedule ScheduleAnyway");
        constraint
            .get("minDomains")
            .at_least(1)
            .only_if(action.text() == "ScheduleAnyway")
            .excluded_by(action);
        for policy in constraint.all("nodeAffinityPolicy nodeTaintsPolicy") {
            policy.filled().one_of("Honor Ignore");
        }
        selector(constraint.get("labelSelector"));
        label_keys(constraint.get("matchLabelKeys"), constraint);
        let key = constraint.get("topologyKey").required();
        (key, (key.text(), action.text()))
    });
    distinct_by(keyed, &Reason::Duplicate);
}
