use rustc_hash::FxHashSet;

use super::labels;
use super::links::{Link, Made};
use crate::edits::{Fault, Proposal, names};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Objects, Resource, Selector};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Text, text};

rule! {
    /// A manifest refers to an object that the release creates under a different name.
    ///
    /// The two names match under the chart's defaults, and differ when a name or the release's name
    /// is changed. Objects may be made outside a chart, so a name that leads nowhere is reported
    /// only if the release has an object of that kind, with a similar name, that nothing refers to.
    /// The Secret that a Certificate, an ExternalSecret or a SealedSecret makes counts as the
    /// release's. A binding or a webhook is also reported if it looks in the wrong namespace.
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
        let links: Vec<_> = analysis.resources.iter().flat_map(Link::all_from).collect();
        let made: Vec<_> = analysis.resources.iter().flat_map(Made::all_by).collect();
        let present = made.iter().copied().chain(objects.cluster.iter().flat_map(Made::all_by));
        let present = present.map(|it| (it.kind, objects.namespace_of(it.by), it.name.text()));
        let present: FxHashSet<_> = present.collect();
        let search = Search { objects: &objects, links: &links, made: &made };
        for link in &links {
            let namespace = search.namespace_of(link);
            if link.is_optional
                || matches!(link.name.as_bytes(), b"" | b"default")
                || present.contains(&(link.kind, namespace, &link.name))
                || objects
                    .in_cluster(namespace, &link.name.to_str())
                    .any(|it| it.kind() == link.kind)
            {
                continue;
            }
            let Some(meant) = search.misplaced(link).or_else(|| search.renamed(link)) else {
                continue;
            };
            let Link { from, kind, node, name, .. } = link;
            let theirs = meant.name.text();
            let missing = text![format!("the release has no {kind} "), wording::quoted(name)];
            let (message, help) = match link.namespace.as_ref().filter(|_| theirs == name) {
                Some(wrong) => (
                    text![missing, " in the namespace ", wording::quoted(wrong)],
                    text![format!("it is in `{}`", objects.namespace_of(meant.by))],
                ),
                None if meant.by.kind() == *kind => {
                    (missing, text!["nothing refers to its ", wording::quoted(theirs)])
                }
                None => (missing, text![meant.by.title(), " makes ", wording::quoted(theirs)]),
            };
            let finding = manifest::report_at(report, Severity::Warning, from, node, message);
            let other_end = (meant.by, meant.name);
            let finding =
                manifest::with_other_end(finding, (from, node), other_end, "named here").help(help);
            if theirs != name && name == node.text() {
                finding.compared(theirs.clone(), name.clone());
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        names::as_other_end(fault)
    }
}

/// Whether any scalar of `resource` is this name.
fn mentions(resource: &Resource, name: &str) -> bool {
    let mut found = false;
    if memchr::memmem::find(resource.text.as_bytes(), name.as_bytes()).is_some() {
        resource.node.walk(&mut |_, node| found |= node.text() == name);
    }
    found
}

/// A name that comes whole from the values is how charts refer to what exists already.
fn is_supplied(name: &Text) -> bool {
    let is_for_existing = name.placements().any(|it| it.range().len() == name.len());
    is_for_existing && name.origins().all(|origin| origin.carries_value())
}

/// `shop-env` and `demo-app-env`: the user's value starts only one name, and both end alike.
fn differ_by_override(one: &Text, other: &Text) -> bool {
    let ends_like = |renamed: &Text, kept: &Text| {
        let start = renamed.placements().next().filter(|it| {
            it.range().start == 0 && it.origin().value().is_some_and(|v| v.layer == Layer::User)
        });
        start.is_some_and(|start| {
            let ending = &renamed.as_bytes()[start.range().end..];
            !ending.is_empty() && kept.as_bytes().ends_with(ending)
        })
    };
    ends_like(one, other) || ends_like(other, one)
}

/// Looks for the object that a dead link was meant to lead to.
struct Search<'a> {
    objects: &'a Objects<'a>,
    links: &'a [Link<'a>],
    made: &'a [Made<'a>],
}

impl<'a> Search<'a> {
    fn namespace_of(&self, link: &'a Link<'a>) -> &'a str {
        let given = link.namespace.as_ref().and_then(Text::as_str).filter(|it| !it.is_empty());
        given.unwrap_or_else(|| self.objects.namespace_of(link.from))
    }

    /// The object of that name in another namespace, if no link of this sort gets there.
    fn misplaced(&self, link: &'a Link<'a>) -> Option<Made<'a>> {
        let wanted = link.namespace.as_ref().filter(|_| !is_supplied(&link.name))?;
        let namesake =
            self.made.iter().find(|it| it.kind == link.kind && *it.name.text() == link.name)?;
        // A namespace from the values says where a chart that has none yet will be installed.
        if self.objects.namespace_of(namesake.by) == "default" && is_supplied(wanted) {
            return None;
        }
        let gets_there = |other: &'a Link<'a>| {
            std::ptr::eq(other.from, link.from)
                && other.name == link.name
                && self.namespace_of(other) == self.objects.namespace_of(namesake.by)
        };
        (!self.links.iter().any(gets_there)).then_some(*namesake)
    }

    fn renamed(&self, link: &'a Link<'a>) -> Option<Made<'a>> {
        if is_supplied(&link.name) || self.may_be_made_later(link) {
            return None;
        }
        let likeness =
            |it: &Made<'_>| labels::likeness(&it.name.text().to_str(), &link.name.to_str());
        let may_be_meant = |it: &Made<'a>| {
            it.kind == link.kind
                && self.objects.namespace_of(it.by) == self.namespace_of(link)
                && link.secret_type.is_none_or(|wanted| it.secret_type == Some(wanted))
                && (likeness(it) >= ALIKE || differ_by_override(it.name.text(), &link.name))
                && !self.is_used(it, link)
                && is_fit_to_govern(it.by, link)
        };
        self.made.iter().copied().filter(may_be_meant).max_by_key(likeness)
    }

    /// By an operator, or by a Job's script.
    fn may_be_made_later(&self, link: &Link<'_>) -> bool {
        let has_name =
            |text: &Text| memchr::memmem::find(text.as_bytes(), link.name.as_bytes()).is_some();
        let is_understood = |it: &Resource| {
            Made::all_by(it).count() > 1
                || it.kind() == "Issuer"
                || it.kind() == "VerticalPodAutoscaler"
                || !it.backends().is_empty()
                || it.node.at(&["spec", "scaleTargetRef"]).is_some()
        };
        self.objects.rendered.iter().any(|it| {
            !std::ptr::eq(it, link.from)
                && (!it.is_built_in() || it.kind() == "Job")
                && !is_understood(it)
                && has_name(&it.text)
        })
    }

    /// A binding that names an account does not show that the pods run as it, nor the reverse.
    fn is_used(&self, made: &Made<'_>, like: &Link<'_>) -> bool {
        let name = made.name.text();
        let leads_to_it = |link: &Link<'_>| {
            link.kind == made.kind
                && link.name == *name
                && link.from.kind().ends_with("Binding") == like.from.kind().ends_with("Binding")
        };
        let names_it = |other: &Resource| {
            !std::ptr::eq(other, made.by) && name != other.name() && mentions(other, &name.to_str())
        };
        self.links.iter().any(leads_to_it)
            || (matches!(made.kind, "Secret" | "ConfigMap")
                && self.objects.rendered.iter().any(names_it))
    }
}

/// Most StatefulSets never use their Service, so only one that is made for them counts.
fn is_fit_to_govern(service: &Resource, link: &Link<'_>) -> bool {
    let Some(pod) = link.from.pod().filter(|_| link.kind == "Service") else { return true };
    let selector = service.node.at(&["spec", "selector"]).map(Selector::of);
    service.node.at(&["spec", "clusterIP"]).and_then(Node::as_str) == Some("None")
        && selector.is_some_and(|selector| selector.matches(pod.labels()))
}
