//! Amounts of CPU, memory and the like: a container's, and the limits of a namespace.

use super::metadata;
use crate::Syntax::LabelKey;
use crate::field::Field;
use crate::quantity::exceeds;
use crate::refusal::Reason;

pub const OF_CONTAINERS: &str = "cpu memory ephemeral-storage";
const MEASURED: &str = "cpu memory ephemeral-storage storage requests.cpu requests.memory \
    requests.storage requests.ephemeral-storage limits.cpu limits.memory limits.ephemeral-storage";
const COUNTED: &str = "pods services services.nodeports services.loadbalancers \
    replicationcontrollers resourcequotas secrets configmaps persistentvolumeclaims";
const SCOPES: &str = "Terminating NotTerminating BestEffort NotBestEffort PriorityClass \
    CrossNamespacePodAffinity VolumeAttributesClass";

/// Whether a device plugin or the like offers it.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.")
}

/// A name without a domain must be one of `standard`.
pub fn resource_name(name: Field<'_>, standard: &str) {
    match name.text() {
        text if text.contains('/') || text.contains("hugepages-") => name.is(LabelKey),
        _ => name.required().one_of(standard),
    };
}

fn amounts(map: Field<'_>, standard: &str) {
    for (name, amount) in map.entries() {
        resource_name(name, standard);
        let is_whole = amount.at_least(0).quantity().is_none_or(|it| it.fract() == 0.0);
        let is_counted =
            COUNTED.split_whitespace().any(|it| it == name.text()) || is_extended(name.text());
        amount.must(is_whole || !is_counted, "must be a whole number");
    }
}

/// No amount in `lower` may be more than that of the same name in `upper`.
fn in_order(lower: Field<'_>, upper: Field<'_>, demand: &'static str) {
    for (name, amount) in lower.entries() {
        let bound = upper.get(name.text());
        // A null is the amount zero.
        let most = bound.written().map(|_| bound.quantity().unwrap_or_default());
        let is_over = amount.quantity().zip(most).is_some_and(|(it, most)| exceeds(it, most));
        amount.agrees(bound, !is_over, demand);
    }
}

pub fn requirements(resources: Field<'_>) {
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    [requests, limits].into_iter().for_each(|map| amounts(map, OF_CONTAINERS));
    in_order(requests, limits, "must not be more than its limit");
    for (name, request) in requests.entries() {
        let limit = limits.get(name.text());
        let is_exact = is_extended(name.text()) || name.text().starts_with("hugepages-");
        let amount = |it: Field<'_>| it.written().map(|_| it.quantity().unwrap_or_default());
        if is_exact && amount(limit).zip(amount(request)).is_none_or(|(it, less)| exceeds(it, less))
        {
            let demand = "needs an equal limit, as it cannot be overcommitted";
            request.because(limit).refuse(Reason::Conflict(demand));
        }
    }
    let names = || requests.entries().chain(limits.entries()).map(|(name, _)| name);
    let has_basics = names().any(|name| matches!(name.text(), "cpu" | "memory"));
    for pages in names().filter(|name| name.text().starts_with("hugepages-")) {
        pages.must(has_basics, "needs `cpu` or `memory` beside it");
    }
}

pub fn limit_range(object: Field<'_>) {
    for limit in object.at("spec.limits").unique("type").items() {
        let kind = limit.get("type").required();
        kind.only_if(!kind.text().contains('/')).one_of("Container Pod PersistentVolumeClaim");
        let standard =
            if matches!(kind.text(), "Container" | "Pod") { OF_CONTAINERS } else { MEASURED };
        let rising = ["min", "defaultRequest", "default", "max"].map(|name| limit.get(name));
        for (at, lower) in rising.into_iter().enumerate() {
            lower.entries().for_each(|(name, _)| resource_name(name, standard));
            let demand = "must keep the order `min`, `defaultRequest`, `default`, `max`";
            rising[at + 1..].iter().for_each(|upper| in_order(lower, *upper, demand));
        }
        limit.get("maxLimitRequestRatio").entries().for_each(|(_, ratio)| _ = ratio.at_least(1));
        let defaults = limit.all("default defaultRequest").filter(|it| it.count() > 0);
        defaults.filter(|_| kind.text() == "Pod").for_each(|it| it.excluded_by(kind));
        let has_size = limit.all("min.storage max.storage").any(|it| it.written().is_some());
        let demand = "needs `storage` under `min` or `max`";
        kind.must(kind.text() != "PersistentVolumeClaim" || has_size, demand);
    }
}

pub fn quota(object: Field<'_>) {
    let spec = object.get("spec");
    amounts(spec.get("hard"), &format!("{MEASURED} {COUNTED}"));
    spec.each("scopes").for_each(|scope| _ = scope.required().one_of(SCOPES));
    for expression in spec.each("scopeSelector.matchExpressions") {
        expression.get("scopeName").required().one_of(SCOPES);
        metadata::operation(expression, "In NotIn Exists DoesNotExist");
    }
}
