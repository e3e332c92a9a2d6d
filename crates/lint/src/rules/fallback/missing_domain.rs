use super::domain;
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;

rule! {
    /// One container is told the cluster's domain, and another of the same image is not.
    ///
    /// The program evidently reads that variable, so without it it falls back to `cluster.local`.
    /// A container that takes variables in bulk with `envFrom` is left alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: store
    /// spec:
    ///   initContainers:
    ///     - name: validate
    ///       image: operator:5.0
    ///   containers:
    ///     - name: operator
    ///       image: operator:5.0
    ///       env: [{name: CLUSTER_DOMAIN, value: k8s.corp.internal}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: store
    /// spec:
    ///   initContainers:
    ///     - name: validate
    ///       image: operator:5.0
    ///       env: [{name: CLUSTER_DOMAIN, value: k8s.corp.internal}]
    ///   containers:
    ///     - name: operator
    ///       image: operator:5.0
    ///       env: [{name: CLUSTER_DOMAIN, value: k8s.corp.internal}]
    /// ```
    pub struct MissingDomain = "fallback/domain-not-passed";
}

impl Rule for MissingDomain {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for told in domain::variables(analysis) {
            for (resource, container) in analysis.containers() {
                let has_it = container
                    .list("env")
                    .iter()
                    .any(|v| v.get("name").and_then(Node::as_str) == Some(told.name));
                if has_it
                    || container.image() != told.container.image()
                    || !container.list("envFrom").is_empty()
                {
                    continue;
                }
                let message = format!(
                    "container {} lacks `{}`, which container {} of the same image has",
                    container.name(),
                    told.name,
                    told.container.name(),
                );
                let finding = report
                    .in_resource(
                        Severity::Warning,
                        resource,
                        container.node.entry("name").map_or(container.node, |entry| &entry.key),
                        message,
                    )
                    .related(told.resource.span_of(told.value), "given here")
                    .help(format!(
                        "give it the variable too, or it assumes `{}`",
                        domain::DEFAULT_DOMAIN
                    ));
                if let Some(value) = told.value.text().origins().find_map(|origin| origin.value()) {
                    finding.value(value);
                }
            }
        }
    }
}
