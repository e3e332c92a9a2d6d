//! Names, labels, annotations and selectors.

use crate::Syntax::{self, AnnotationKey, DnsLabel, LabelKey, LabelValue};
use crate::field::Field;
use crate::refusal::{Bound, Measure};

pub const MOST_ANNOTATION_BYTES: usize = 256 << 10;

pub fn of_object(object: Field<'_>, name: Syntax) {
    let metadata = object.get("metadata").required();
    metadata.get("name").only_if(!metadata.get("generateName").is_set()).required();
    metadata.get("name").is(name);
    metadata.get("namespace").is(DnsLabel);
    labels_and_annotations(metadata);
    for owner in metadata.each("ownerReferences") {
        owner.needs("apiVersion kind name uid");
    }
    let api = object.get("apiVersion").text();
    let is_core = !api.contains('.') || api.starts_with("networking.k8s.io/");
    for finalizer in metadata.each("finalizers") {
        finalizer.required().is(LabelKey);
        let is_standard =
            ["kubernetes", "orphan", "foregroundDeletion"].contains(&finalizer.text());
        finalizer.must(
            !is_core || is_standard || finalizer.text().contains('/'),
            "must start with a domain, as `example.com/name` does",
        );
    }
}

pub fn labels_and_annotations(metadata: Field<'_>) {
    labels(metadata.get("labels"));
    let annotations = metadata.get("annotations");
    let mut bytes = 0;
    for (key, value) in annotations.entries() {
        bytes += key.required().is(AnnotationKey).text().len() + value.text().len();
    }
    annotations.bounded(
        Measure::Bytes,
        Some(bytes as f64),
        Bound::AtMost(MOST_ANNOTATION_BYTES as f64),
    );
}

pub fn labels(map: Field<'_>) {
    for (key, value) in map.entries() {
        key.required().is(LabelKey);
        value.is(LabelValue);
    }
}

pub fn selector(selector: Field<'_>) {
    labels(selector.get("matchLabels"));
    for expression in selector.each("matchExpressions") {
        requirement(expression, "In NotIn Exists DoesNotExist");
        expression.each("values").for_each(|value| _ = value.is(LabelValue));
    }
}

/// A `key`, an `operator` and its `values`.
pub fn requirement(expression: Field<'_>, operators: &str) {
    expression.get("key").required().is(LabelKey);
    operation(expression, operators);
}

pub fn operation(expression: Field<'_>, operators: &str) {
    let operator = expression.get("operator").required().one_of(operators);
    let values = expression.get("values").because(operator);
    match operator.text() {
        "In" | "NotIn" => _ = values.required(),
        "Gt" | "Lt" => _ = values.required().most_items(1),
        "Exists" | "DoesNotExist" => values.excluded_by(operator),
        _ => {}
    }
}
