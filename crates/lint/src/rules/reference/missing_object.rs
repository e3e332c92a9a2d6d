use super::labels;
use crate::edits::{Fault, Proposal, names};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Objects, Resource, Selector};
use helmloupe_text::Layer;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// A manifest names an object that the release makes under another name.
    ///
    /// The two names agree with the chart's defaults, and part when a name or the release's name
    /// is changed. Objects may be made outside a chart, so a name that leads nowhere is reported
    /// only if the release has an object of that kind, with a similar name, that nothing refers to.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       envFrom:
    ///         - configMapRef: {name: api-settings}
    /// ```
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: {{ .Release.Name }}-api-settings
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api-settings
    /// ```
    pub struct MissingObject = "reference/missing-object";
}

/// How alike two names must be, in percent, for one to be meant by the other.
const ALIKE: u32 = 50;

impl Rule for MissingObject {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() || analysis.input.neighbours.has_gaps {
            return;
        }
        let objects = analysis.objects();
        let links: Vec<_> = analysis.resources.iter().flat_map(links_of).collect();
        for link in links.iter().filter(|link| link.is_dead(&objects) && !link.is_supplied()) {
            let Some(meant) = link.meant(&objects, &links) else { continue };
            let Link { from, kind, name, .. } = link;
            let message =
                text![format!("the release has no {kind} "), wording::quoted(name.text())];
            let their_name = meant.node.at(&["metadata", "name"]).unwrap_or(name);
            let finding = manifest::report_at(report, Severity::Warning, from, name, message);
            manifest::with_other_end(finding, (from, name), (meant, their_name), "named here")
                .compared(their_name.text().clone(), name.text().clone())
                .help(text!["nothing refers to its ", wording::quoted(their_name.text())]);
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        names::as_other_end(fault)
    }
}

/// One object naming another in its namespace.
struct Link<'a> {
    from: &'a Resource,
    kind: &'a str,
    name: &'a Node,
    is_optional: bool,
}

fn links_of<'a>(from: &'a Resource) -> Vec<Link<'a>> {
    let link = |kind, name| Link { from, kind, name, is_optional: false };
    // To AWS's load balancer controller, a backend with this port names an annotation.
    let is_service = |port: Option<&Node>| port.is_none_or(|it| it.text() != "use-annotation");
    let backends = from.backends().into_iter().filter(|(_, port)| is_service(*port));
    let mut links: Vec<_> = backends.map(|(name, _)| link("Service", name)).collect();
    if let Some(pod) = from.pod() {
        links.extend(
            pod.references()
                .iter()
                .map(|it| Link { is_optional: it.is_optional(), ..link(it.kind, it.name) }),
        );
        links.extend(pod.spec.get("serviceAccountName").map(|name| link("ServiceAccount", name)));
        let claims =
            pod.volumes().iter().filter_map(|it| it.at(&["persistentVolumeClaim", "claimName"]));
        links.extend(claims.map(|name| link("PersistentVolumeClaim", name)));
    }
    if from.kind() == "StatefulSet" {
        links.extend(from.node.at(&["spec", "serviceName"]).map(|name| link("Service", name)));
    }
    for target in
        [from.node.at(&["spec", "scaleTargetRef"]), from.node.get("roleRef")].into_iter().flatten()
    {
        let kind = target.get("kind").and_then(Node::as_str).filter(|kind| *kind != "ClusterRole");
        links.extend(kind.zip(target.get("name")).map(|(kind, name)| link(kind, name)));
    }
    links
}

/// Whether any scalar of `resource` is this name.
fn mentions(resource: &Resource, name: &str) -> bool {
    let mut found = false;
    if memchr::memmem::find(resource.text.as_bytes(), name.as_bytes()).is_some() {
        resource.node.walk(&mut |_, node| found |= node.text() == name);
    }
    found
}

impl<'a> Link<'a> {
    fn is_dead(&self, objects: &Objects<'_>) -> bool {
        let name = self.name.text().to_str();
        // A Certificate, an ExternalSecret or a Job's script may make it.
        let may_make_it = |it: &Resource| {
            !std::ptr::eq(it, self.from)
                && (!it.is_built_in() || it.kind() == "Job")
                && it.backends().is_empty()
                && it.node.at(&["spec", "scaleTargetRef"]).is_none()
                && memchr::memmem::find(it.text.as_bytes(), name.as_bytes()).is_some()
        };
        !self.is_optional
            && !matches!(&*name, "" | "default")
            && objects.named(self.kind, &name, self.from).is_empty()
            && !objects.rendered.iter().any(may_make_it)
    }

    /// A name that comes whole from the values is how charts refer to what exists already.
    fn is_supplied(&self) -> bool {
        let name = self.name.text();
        let is_for_existing = name.placements().any(|it| it.range().len() == name.len());
        is_for_existing && name.origins().all(|origin| origin.carries_value())
    }

    /// `shop-env` and `demo-app-env`: the user's value starts only one name, and both end alike.
    fn differs_by_override(&self, other: &Resource) -> bool {
        let Some(theirs) = other.node.at(&["metadata", "name"]) else { return false };
        let ends_like = |renamed: &Node, kept: &Node| {
            let start = renamed.text().placements().next().filter(|it| {
                it.range().start == 0 && it.origin().value().is_some_and(|v| v.layer == Layer::User)
            });
            start.is_some_and(|start| {
                let ending = &renamed.text().as_bytes()[start.range().end..];
                !ending.is_empty() && kept.text().as_bytes().ends_with(ending)
            })
        };
        ends_like(theirs, self.name) || ends_like(self.name, theirs)
    }

    fn meant<'b>(&self, objects: &Objects<'b>, links: &[Link<'_>]) -> Option<&'b Resource> {
        let likeness = |it: &Resource| labels::likeness(it.name(), &self.name.text().to_str());
        let is_used = |it: &Resource| {
            let is_data = matches!(self.kind, "Secret" | "ConfigMap");
            let is_named_by =
                |other: &Resource| other.name() != it.name() && mentions(other, it.name());
            links.iter().any(|link| link.kind == self.kind && link.name.text() == it.name())
                || (is_data && objects.rendered.iter().any(is_named_by))
        };
        let is_alike = |it: &Resource| likeness(it) >= ALIKE || self.differs_by_override(it);
        let alike = objects.beside(self.from).filter(|it| it.kind() == self.kind && is_alike(it));
        // Most StatefulSets never use their Service, so only one that is made for it counts.
        let is_for_pods = |it: &Resource| {
            let is_headless =
                it.node.at(&["spec", "clusterIP"]).and_then(Node::as_str) == Some("None");
            let selector = it.node.at(&["spec", "selector"]).map(Selector::of);
            is_headless
                && selector
                    .zip(self.from.pod())
                    .is_some_and(|(selector, pod)| selector.matches(pod.labels()))
        };
        let is_governing = self.kind == "Service" && self.from.pod().is_some();
        alike
            .filter(|it| !is_used(it) && (!is_governing || is_for_pods(it)))
            .max_by_key(|it| likeness(it))
    }
}
