use super::ports::{is_port, ports_of, selector_of, target_of};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Objects, Resource};
use helmloupe_text::data::{Node, Type};

rule! {
    /// The pods of one workload also match a selector that is meant for another's.
    ///
    /// Usually a Job or a worker has the labels of the main Deployment. It is a warning if an
    /// autoscaler then counts them, or if a Service sends them traffic for a port that they do not
    /// have. Otherwise it is a note. Tests, and hooks that end before the release is installed, are
    /// left alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pods.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: web
    ///   labels: {app: shop}
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: shop:1.4
    ///       ports:
    ///         - containerPort: 8080
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: worker
    ///   labels: {app: {{ .Values.workerLabel }}}
    /// spec:
    ///   containers:
    ///     - name: worker
    ///       image: shop:1.4
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: web
    /// spec:
    ///   selector: {app: shop}
    ///   ports:
    ///     - {port: 80, targetPort: 8080}
    /// ```
    ///
    /// ```yaml values.yaml
    /// workerLabel: shop
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// workerLabel: shop-worker
    /// ```
    pub struct SelectorMatchesOthers = "reference/selector-matches-others";
}

impl Rule for SelectorMatchesOthers {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() {
            return;
        }
        let objects = analysis.objects();
        for owner in analysis.resources.iter().filter(|it| it.is_built_in()) {
            let selects =
                matches!(owner.kind(), "Deployment" | "StatefulSet" | "DaemonSet" | "Service");
            let Some(selector) = selector_of(owner).filter(|_| selects) else { continue };
            let mut selected = objects.selected(&selector, owner);
            selected.retain(|it| it.title() != owner.title() && runs_beside_the_rest(it));
            for other in &selected {
                let harm = match owner.kind() {
                    "Service" => misled_traffic(owner, other, &selected),
                    _ => Some(shared_pods(&objects, owner)),
                };
                let Some((severity, effect)) = harm else { continue };
                let labels = other.pod().and_then(|pod| pod.metadata?.entry("labels"));
                let Some(labels) = labels else { continue };
                let message = format!(
                    "the pods of {} match the selector of {}{effect}",
                    other.title(),
                    owner.title()
                );
                let theirs = owner.node.get("spec").and_then(|spec| spec.entry("selector"));
                report
                    .in_resource(severity, other, &labels.key, message)
                    .related(theirs.and_then(|it| owner.span_of(&it.key)), "the selector")
                    .help("tell them apart by a label, such as `app.kubernetes.io/component`");
            }
        }
    }
}

fn runs_beside_the_rest(workload: &Resource) -> bool {
    workload
        .annotation("helm.sh/hook")
        .is_none_or(|it| it.contains("upgrade") || it.contains("post-install"))
}

/// A port that is targeted by name leaves out the pods that lack it, but a number does not.
fn misled_traffic(
    service: &Resource,
    other: &Resource,
    selected: &[&Resource],
) -> Option<(Severity, String)> {
    let has =
        |workload: &Resource, port: &Node| ports_of(workload).iter().any(|it| is_port(it, port));
    let targets = || service.spec_list("ports").iter().filter_map(target_of);
    let is_headless =
        service.node.at(&["spec", "clusterIP"]).and_then(Node::as_str) == Some("None");
    if is_headless || targets().any(|port| has(other, port)) {
        return None;
    }
    let mut numbers = targets().filter(|port| port.kind() != Some(Type::String));
    let port = numbers.find(|port| selected.iter().any(|it| has(it, port)))?;
    // A hook is over in a moment.
    let severity =
        if other.annotation("helm.sh/hook").is_some() { Severity::Note } else { Severity::Warning };
    Some((
        severity,
        format!(", and get its traffic though they have no port {}", port.text().to_str()),
    ))
}

fn shared_pods(objects: &Objects<'_>, owner: &Resource) -> (Severity, String) {
    let scales_it = |it: &&Resource| {
        let target = |key| it.node.at(&["spec", "scaleTargetRef", key]).and_then(Node::as_str);
        it.kind() == "HorizontalPodAutoscaler"
            && (target("kind"), target("name")) == (Some(owner.kind()), Some(owner.name()))
    };
    match objects.beside(owner).find(scales_it) {
        Some(scaler) => (Severity::Warning, format!(", so {} counts them too", scaler.title())),
        None => (Severity::Note, String::new()),
    }
}
