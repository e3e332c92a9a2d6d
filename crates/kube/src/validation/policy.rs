//! Small kinds that steer the cluster: budgets, priorities, runtimes, leases and flow control.

use super::workloads::part;
use super::{metadata, scheduling};
use crate::Syntax::{DnsLabel, DnsName};
use crate::field::Field;

pub fn budget(budget: Field<'_>) {
    let spec = budget.get("spec").at_most_one("minAvailable maxUnavailable");
    spec.all("minAvailable maxUnavailable").for_each(|it| _ = part(it));
    metadata::selector(spec.get("selector"));
    spec.get("unhealthyPodEvictionPolicy").filled().one_of("IfHealthyBudget AlwaysAllow");
}

pub fn priority_class(class: Field<'_>) {
    let name = class.at("metadata.name");
    if !matches!(name.text(), "system-cluster-critical" | "system-node-critical") {
        name.must(!name.text().starts_with("system-"), "must not start with `system-`");
        class.get("value").within(i32::MIN..=1_000_000_000);
    }
    class.get("preemptionPolicy").filled().one_of("PreemptLowerPriority Never");
}

pub fn runtime_class(class: Field<'_>) {
    class.get("handler").required().is(DnsLabel);
    metadata::labels(class.at("scheduling.nodeSelector"));
    class.each("scheduling.tolerations").for_each(scheduling::toleration);
}

pub fn lease(lease: Field<'_>) {
    lease.at("spec.leaseDurationSeconds").at_least(1);
    lease.at("spec.leaseTransitions").at_least(0);
}

pub fn flow_schema(schema: Field<'_>) {
    let spec = schema.get("spec").required();
    spec.get("priorityLevelConfiguration").required().get("name").required().is(DnsName);
    spec.get("matchingPrecedence").unless_zero().within(1..=10000);
    spec.at("distinguisherMethod.type").required().one_of("ByUser ByNamespace");
    for rule in spec.each("rules") {
        rule.at_least_one("resourceRules nonResourceRules");
        rule.each("resourceRules").for_each(|it| _ = it.needs("verbs apiGroups resources"));
        rule.each("nonResourceRules").for_each(|it| _ = it.needs("verbs nonResourceURLs"));
        for subject in rule.get("subjects").required().items() {
            match subject.get("kind").required().one_of("ServiceAccount User Group").text() {
                "ServiceAccount" => {
                    subject.get("serviceAccount").required().needs("name namespace")
                }
                "User" => subject.get("user").required().needs("name"),
                "Group" => subject.get("group").required().needs("name"),
                _ => subject,
            };
        }
    }
}

pub fn priority_level(level: Field<'_>) {
    let spec = level.get("spec").required();
    let kind = spec.get("type").required().one_of("Limited Exempt");
    let limited = spec.get("limited").only_if(kind.text() == "Limited").required();
    limited.get("nominalConcurrencyShares").at_least(0);
    limited.get("lendablePercent").within(0..=100);
    limited.get("limitResponse").required().get("type").required().one_of("Queue Reject");
}
