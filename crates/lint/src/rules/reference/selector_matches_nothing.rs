use super::{labels, sources};
use crate::finding::{Draft, Report, Severity};
use crate::rules::{Rule, manifest};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Objects, Requirement, Resource, Selector};
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

rule! {
    /// A selector matches none of the pods, or Services, that it was meant for.
    ///
    /// A Service then has no endpoints, a budget or a policy guards nothing, and a monitor scrapes
    /// nothing. A workload whose selector misses its own pods is refused.
    ///
    /// It is at most a note where the pods may come from elsewhere: another namespace, a workload
    /// that is switched off, an operator, or one more label that is set at run time.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: docs
    ///   labels:
    ///     app: docs
    ///     tier: {{ .Values.tier }}
    /// spec:
    ///   containers:
    ///     - name: docs
    ///       image: nginx:1.27
    /// ```
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: docs
    /// spec:
    ///   ports: [{port: 80}]
    ///   selector:
    ///     app: docs
    ///     tier: web
    /// ```
    ///
    /// ```yaml prod.yaml
    /// tier: public
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: docs
    /// spec:
    ///   ports: [{port: 80}]
    ///   selector:
    ///     app: docs
    ///     tier: {{ .Values.tier }}
    /// ```
    pub struct SelectorMatchesNothing = "reference/selector-matches-nothing";
}

/// Words in the labels that controllers and leader elections put on running pods.
const SET_AT_RUN_TIME: [&str; 14] = [
    "pod-name",
    "pod-index",
    "hash",
    "job-name",
    "controller-uid",
    "leader",
    "role",
    "master",
    "primary",
    "active",
    "ready",
    "status",
    "state",
    "mode",
];

fn is_set_at_run_time(requirement: &Requirement<'_>) -> bool {
    let label = labels::wanted(requirement).to_str().to_lowercase();
    SET_AT_RUN_TIME.iter().any(|word| label.contains(word))
}

impl Rule for SelectorMatchesNothing {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() || analysis.input.neighbours.has_gaps {
            return;
        }
        let objects = analysis.objects();
        let mut misses = Vec::new();
        for resource in &analysis.resources {
            for (entry, target) in
                main_selector(resource).into_iter().chain(peer_selectors(resource))
            {
                let selector = Selector::of(&entry.value);
                let search = Search {
                    analysis,
                    objects: &objects,
                    resource,
                    key: &entry.key,
                    selector,
                    target,
                };
                misses.extend(
                    search.nearest_miss().map(|miss| (search.severity(&miss), search, miss)),
                );
            }
        }
        // A label that changed on the pods is one fault, however many selectors miss it.
        misses.sort_by_key(|(severity, ..)| std::cmp::Reverse(*severity));
        for (at, (severity, search, miss)) in misses.iter().enumerate() {
            if misses[..at].iter().all(|(.., earlier)| !earlier.is_same(miss)) {
                let others = misses[at + 1..].iter().filter(|(.., later)| later.is_same(miss));
                others.fold(
                    search.report(*severity, miss, report),
                    |finding, (_, search, miss)| {
                        finding.related(
                            search.resource.span_of(labels::place(&miss.unmet[0])),
                            "also asked for here",
                        )
                    },
                );
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    OwnPods,
    Pods,
    /// Pods that it talks to or keeps apart from, which other releases may well supply.
    Peers,
    /// Peers that the scheduler only weighs.
    Preferred,
    Services,
}

fn main_selector(resource: &Resource) -> Option<(&Entry, Target)> {
    let spec = resource.node.get("spec")?;
    let looks_elsewhere = spec.at(&["namespaceSelector", "any"]).is_some();
    let (field, target) = match (resource.kind(), resource.is_built_in()) {
        ("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet", true) => {
            ("selector", Target::OwnPods)
        }
        ("Service" | "PodDisruptionBudget", true) => ("selector", Target::Pods),
        ("NetworkPolicy", true) => ("podSelector", Target::Pods),
        ("PodMonitor", _) if !looks_elsewhere => ("selector", Target::Pods),
        ("ServiceMonitor", _) if !looks_elsewhere => ("selector", Target::Services),
        _ => return None,
    };
    let is_alias = spec.get("type").and_then(Node::as_str) == Some("ExternalName");
    (!is_alias).then_some((spec.entry(field)?, target))
}

/// Those of a NetworkPolicy's rules, and of a pod's affinities and spread constraints.
fn peer_selectors(resource: &Resource) -> Vec<(&Entry, Target)> {
    let pod = resource
        .pod()
        .map(|pod| ["affinity", "topologySpreadConstraints"].map(|it| pod.spec.get(it)));
    let policy = (resource.kind() == "NetworkPolicy")
        .then(|| ["ingress", "egress"].map(|it| resource.node.at(&["spec", it])));
    let mut selectors = Vec::new();
    for holder in pod.or(policy).into_iter().flatten().flatten() {
        holder.walk(&mut |key, node| {
            let is_preferred = key.is_some_and(|key| key.text() == "podAffinityTerm");
            let target = if is_preferred { Target::Preferred } else { Target::Peers };
            let is_local =
                node.get("namespaceSelector").or_else(|| node.get("namespaces")).is_none();
            let entry = node.entry("labelSelector").or_else(|| node.entry("podSelector"));
            selectors.extend(entry.filter(|_| is_local).map(|entry| (entry, target)));
        });
    }
    selectors
}

struct Search<'a> {
    analysis: &'a Analysis,
    objects: &'a Objects<'a>,
    resource: &'a Resource,
    key: &'a Node,
    selector: Selector<'a>,
    target: Target,
}

/// What the selector comes nearest to matching.
struct Miss<'a> {
    candidate: &'a Resource,
    labels: Option<&'a Node>,
    /// Not empty, once the search is over.
    unmet: Vec<Requirement<'a>>,
}

impl Miss<'_> {
    fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.candidate, other.candidate)
            && labels::wanted(&self.unmet[0]) == labels::wanted(&other.unmet[0])
    }
}

impl<'a> Search<'a> {
    /// `None` if it is not a thing of the kind that the selector picks.
    fn against(&self, candidate: &'a Resource) -> Option<Miss<'a>> {
        let labels = match self.target {
            Target::Services => candidate.is_core("Service").then(|| candidate.labels())?,
            _ => candidate.pod()?.labels(),
        };
        Some(Miss { candidate, labels, unmet: self.selector.unmet(labels) })
    }

    /// `None` if something matches, or if nothing is near enough to have been meant.
    fn nearest_miss(&self) -> Option<Miss<'a>> {
        if self.target == Target::OwnPods {
            return self.against(self.resource).filter(|miss| !miss.unmet.is_empty());
        }
        let live = self.objects.in_cluster_beside(self.resource);
        let matches = |it: &'a Resource| self.against(it).is_some_and(|miss| miss.unmet.is_empty());
        let rendered = self.objects.candidates(&self.selector, self.resource);
        if rendered.into_iter().chain(live).any(matches) {
            return None;
        }
        let lasting = self
            .objects
            .watched_by(self.resource)
            .filter(|it| it.annotation("helm.sh/hook").is_none());
        let misses = lasting.filter_map(|candidate| self.against(candidate));
        let likeness =
            |miss: &Miss<'_>| labels::likeness(miss.candidate.name(), self.resource.name());
        let misses = misses.filter(|miss| !self.is_for_peers() || self.differs_in_one_value(miss));
        misses
            .min_by_key(|miss| (!self.has_same_name(miss), miss.unmet.len(), 100 - likeness(miss)))
    }

    fn is_for_peers(&self) -> bool {
        matches!(self.target, Target::Peers | Target::Preferred)
    }

    /// Whether the nearest pods have an object of this kind already, so that this one is for pods
    /// from elsewhere. They may well have several Services, which then share a label.
    fn is_taken(&self, miss: &Miss<'_>) -> bool {
        let covers = |other: &Resource| {
            main_selector(other).is_some_and(|(entry, _)| {
                let selector = Selector::of(&entry.value);
                !selector.0.is_empty() && selector.matches(miss.labels)
            })
        };
        let mut others =
            self.objects.beside(self.resource).filter(|it| it.kind() == self.resource.kind());
        (self.resource.kind() != "Service" || !self.shares_a_label(miss)) && others.any(covers)
    }

    fn shares_a_label(&self, miss: &Miss<'_>) -> bool {
        miss.unmet.len() < self.selector.0.len()
    }

    /// `k8s-app=kube-dns`, `component=kube-scheduler`.
    fn is_for_control_plane(&self) -> bool {
        let mut values = self.selector.0.iter().flat_map(|it| it.values).filter_map(Node::as_str);
        values.any(|value| {
            value.starts_with("kube-") || matches!(value, "coredns" | "etcd" | "kubelet")
        })
    }

    fn differs_in_one_value(&self, miss: &Miss<'_>) -> bool {
        self.selector.0.len() > 1
            && matches!(&miss.unmet[..], [only] if only.found_in(miss.labels).is_some())
    }

    fn has_same_name(&self, miss: &Miss<'_>) -> bool {
        miss.candidate.name() == self.resource.name()
    }

    fn severity(&self, miss: &Miss<'_>) -> Severity {
        let lacks_live_label = matches!(&miss.unmet[..], [only] if only.found_in(miss.labels).is_none()
            && is_set_at_run_time(only));
        let is_near = self.shares_a_label(miss)
            || (self.analysis.rendered.is_some() && !self.is_for_control_plane());
        let has_no_excuse = || match self.target {
            Target::Services => {
                !sources::has_unrendered(self.analysis, self.resource, &["Service"])
            }
            _ => !sources::may_have_other_pods(self.analysis, self.resource),
        };
        match self.target {
            Target::OwnPods => Severity::Error,
            Target::Pods if lacks_live_label => Severity::Note,
            Target::Preferred => Severity::Note,
            Target::Peers if self.resource.pod().is_some() && has_no_excuse() => Severity::Warning,
            Target::Peers => Severity::Note,
            _ if self.has_same_name(miss)
                || (is_near && has_no_excuse() && !self.is_taken(miss)) =>
            {
                Severity::Warning
            }
            _ => Severity::Note,
        }
    }

    fn report<'r>(
        &self,
        severity: Severity,
        miss: &Miss<'_>,
        report: &'r mut Report<'_>,
    ) -> Draft<'r> {
        let (resource, first) = (self.resource, &miss.unmet[0]);
        let (wanted, found) = (labels::wanted(first), first.found_in(miss.labels));
        let (what, holder) = match self.target {
            Target::OwnPods => ("its own pods", "they have".into()),
            Target::Pods | Target::Peers | Target::Preferred => {
                ("any pod", format!("those of {} have", miss.candidate.title()))
            }
            Target::Services => ("any Service", format!("{} has", miss.candidate.title())),
        };
        let has = found.map_or_else(
            || "no such label".into(),
            |it| text!["`", labels::label(first.key, it), "`"],
        );
        let field = if self.is_for_peers() {
            format!("a `{}` of ", self.key.text().to_str())
        } else {
            String::new()
        };
        let start = format!("{field}{} does not select {what}: it asks for `", resource.title());
        let message = text![start, &wanted, format!("`, and {holder} "), has];
        let place = labels::place(first);
        let mut finding = manifest::report_at(report, severity, resource, place, message)
            .label("matches nothing")
            .related(resource.span_of(self.key), "the selector")
            .help("write both from one named template, so that they cannot differ");
        if let Some(theirs) = found.or_else(|| Some(&miss.labels?.entries().first()?.key)) {
            finding = manifest::with_other_end(
                finding,
                (resource, place),
                (miss.candidate, theirs),
                "labelled here",
            );
        }
        finding
    }
}
