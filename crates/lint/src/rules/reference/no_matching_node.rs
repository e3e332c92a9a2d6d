use super::labels;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Resource, Selector};
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A node selector, or a required node affinity, matches no node of the `--cluster` file.
    ///
    /// The pods stay pending. Selectors in custom resources are checked too. Nothing is said if the
    /// file holds no nodes.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: router
    /// spec:
    ///   nodeSelector:
    ///     zone: {{ .Values.zone }}
    ///   containers:
    ///     - name: router
    ///       image: haproxy:3.0
    /// ```
    ///
    /// ```yaml prod.yaml
    /// zone: external
    /// ```
    ///
    /// ```yaml cluster.yaml
    /// apiVersion: v1
    /// kind: Node
    /// metadata:
    ///   name: worker-0
    ///   labels:
    ///     zone: edge
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// zone: edge
    /// ```
    pub struct NoMatchingNode = "reference/no-matching-node";
}

impl Rule for NoMatchingNode {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let objects = analysis.objects();
        let nodes: Vec<_> =
            objects.cluster.iter().filter(|it| it.is_core("Node")).map(Resource::labels).collect();
        if nodes.is_empty() {
            return;
        }
        for resource in
            analysis.resources.iter().filter(|it| it.kind() != "CustomResourceDefinition")
        {
            resource.node.walk(&mut |key, node| {
                let alternatives = match key.and_then(Node::as_str) {
                    Some("nodeSelector") => vec![Selector::of(node)],
                    Some("nodeSelectorTerms") => node.items().iter().map(Selector::of).collect(),
                    _ => return,
                };
                check_selector(resource, &alternatives, &nodes, report);
            });
        }
    }
}

fn check_selector(
    resource: &Resource,
    alternatives: &[Selector<'_>],
    nodes: &[Option<&Node>],
    report: &mut Report<'_>,
) {
    let misses =
        alternatives.iter().flat_map(|selector| nodes.iter().map(|node| selector.unmet(*node)));
    let Some(first) = misses.min_by_key(Vec::len).and_then(|unmet| unmet.first().copied()) else {
        return;
    };
    let (wanted, place) = (labels::wanted(&first), labels::place(&first));
    let message = match nodes.iter().any(|node| first.holds(*node)) {
        true => text!["no node has `", &wanted, "` together with the rest of this selector"],
        false if first.is_equality() => text!["no node has the label `", &wanted, "`"],
        false => text!["no node meets the condition on `", &wanted, "`"],
    };
    // Charts ship an agent for each operating system, and mean the others to idle.
    let is_for_other_systems =
        resource.kind() == "DaemonSet" && first.name().ends_with("kubernetes.io/os");
    let existing = nodes.iter().flatten().flat_map(|node| node.entries());
    let existing = labels::nearest(&wanted, existing.map(|it| labels::label(&it.key, &it.value)));
    let severity = if is_for_other_systems { Severity::Note } else { Severity::Warning };
    manifest::report_at(report, severity, resource, place, message)
        .help(text!["the nearest labels that nodes have: ", existing]);
}
