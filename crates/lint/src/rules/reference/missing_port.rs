use memchr::memmem;

use super::ports::{self, Wish, is_port, target_of};
use super::{labels, sources};
use crate::edits::{Fault, Proposal, names};
use crate::finding::{Draft, Report, Severity};
use crate::rules::fallback::chart_default;
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_kube::Resource;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, text};

rule! {
    /// A Service, probe, Ingress, policy or monitor names a port that its target does not have.
    ///
    /// Traffic to it goes nowhere, or the probe never passes. A port name that the template declares
    /// under a switch that is off is a note, unless a probe, a hook or a route needs it. A container
    /// need not declare the ports that it listens on, so a number counts only if it appears nowhere
    /// in the pod or its configs, and the pod declares a port that nothing leads to.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    ///   labels: {app: api}
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       ports:
    ///         - {name: web, containerPort: 8080}
    /// ```
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: api
    /// spec:
    ///   selector: {app: api}
    ///   ports:
    ///     - {port: 80, targetPort: http}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/service.yaml
    /// apiVersion: v1
    /// kind: Service
    /// metadata:
    ///   name: api
    /// spec:
    ///   selector: {app: api}
    ///   ports:
    ///     - {port: 80, targetPort: web}
    /// ```
    pub struct MissingPort = "reference/missing-port";
}

impl Rule for MissingPort {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        if !analysis.is_whole() {
            return;
        }
        let objects = analysis.objects();
        let mut findings = Vec::new();
        for resource in &analysis.resources {
            for wish in ports::wishes(&objects, resource).into_iter().filter(Wish::is_unmet) {
                findings.extend(
                    severity(analysis, resource, &wish).map(|severity| (severity, resource, wish)),
                );
            }
        }
        // A port that was renamed is one fault, however many ask for it.
        let is_same = |a: &Wish<'_>, b: &Wish<'_>| {
            a.port.text() == b.port.text() && std::ptr::eq(a.targets[0], b.targets[0])
        };
        findings.sort_by_key(|(severity, ..)| std::cmp::Reverse(*severity));
        for (at, (severity, resource, wish)) in findings.iter().enumerate() {
            if findings[..at].iter().all(|(.., earlier)| !is_same(earlier, wish)) {
                let others = findings[at + 1..].iter().filter(|(.., later)| is_same(later, wish));
                others.fold(
                    describe(report, *severity, resource, wish),
                    |finding, (_, resource, wish)| {
                        finding.related(resource.span_of(wish.port), "also asked for here")
                    },
                );
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        names::as_other_end(fault)
    }
}

fn severity(analysis: &Analysis, resource: &Resource, wish: &Wish<'_>) -> Option<Severity> {
    let name = wish.port.text().to_str();
    if wish.is_by_name() {
        let is_needed = resource.pod().is_some() || !resource.backends().is_empty();
        let is_switched_off = !is_needed
            && wish.targets.iter().any(|it| sources::has_unrendered_port(analysis, it, &name));
        return Some(if is_switched_off { Severity::Note } else { Severity::Warning });
    }
    if wish.targets.iter().all(|target| target.pod().is_none()) {
        return Some(Severity::Warning);
    }
    let services = analysis.resources.iter().filter(|it| it.is_core("Service"));
    let mut service_ports = services.flat_map(|it| it.spec_list("ports"));
    let is_sure = match resource.kind() {
        // A policy applies after the Service has translated the port.
        "NetworkPolicy" => service_ports.any(|it| {
            let is_closed =
                |declared: &&Node| !ports::opened_by(resource).any(|port| is_port(declared, port));
            let mut behind = wish
                .declared
                .iter()
                .filter(|declared| target_of(it).is_some_and(|port| is_port(declared, port)));
            is_port(it, wish.port) && behind.any(is_closed)
        }),
        // The pod's only port, or the one of the same name, is meant if no Service leads to it.
        "Service" => {
            let used: Vec<_> = service_ports.filter_map(target_of).collect();
            let own = resource.spec_list("ports");
            let entry = own.iter().find(|it| target_of(it).is_some_and(|port| port.is(wish.port)));
            let name = entry.and_then(|it| it.get("name"));
            let is_meant = |declared: &Node| {
                own.len() + wish.declared.len() == 2
                    || name.is_some_and(|name| is_port(declared, name))
            };
            wish.declared.iter().any(|declared| {
                is_meant(declared) && !used.iter().any(|port| is_port(declared, port))
            })
        }
        // Health endpoints often have a port of their own that nobody declares.
        _ => {
            let is_translated = |it: &Node| {
                is_port(it, wish.port)
                    && target_of(it).is_some_and(|target| target.text() != wish.port.text())
            };
            !wish.declared.is_empty()
                && (service_ports.any(is_translated) || follows_user(analysis, wish))
        }
    };
    (is_sure && !is_mentioned(analysis, wish)).then_some(Severity::Warning)
}

/// Whether the user moved a declared port, and this one stayed where it was. If the chart's own
/// defaults have the two apart, they are meant to be.
fn follows_user(analysis: &Analysis, wish: &Wish<'_>) -> bool {
    let users_path = |node: &Node| {
        let mut values = node.text().origins().filter_map(Origin::value);
        values.find(|it| it.layer == Layer::User).map(|it| it.path.clone())
    };
    let declared = wish.declared.iter().filter_map(|it| it.get("containerPort"));
    let Some(paths) = declared.map(users_path).collect::<Option<Vec<_>>>() else { return false };
    let defaults = paths.iter().filter_map(|path| chart_default(analysis, path));
    let defaults: Vec<_> = defaults.filter(|it| !it.is_null() && !it.text().is_empty()).collect();
    users_path(wish.port).is_none()
        && (defaults.is_empty() || defaults.iter().any(|it| it.text() == wish.port.text()))
}

/// Whether the number is in a command, a variable or a config, where it may be listened on.
fn is_mentioned(analysis: &Analysis, wish: &Wish<'_>) -> bool {
    let number = wish.port.text().as_bytes();
    let has_number = |text: &[u8]| {
        let is_digit =
            |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_digit);
        memmem::find_iter(text, number)
            .any(|at| !is_digit(at.checked_sub(1)) && !is_digit(Some(at + number.len())))
    };
    let containers = wish.targets.iter().filter_map(|it| it.pod()).flat_map(|pod| pod.containers());
    let mut words = containers.flat_map(|it| {
        it.command_line().chain(it.list("env").iter().filter_map(|it| it.get("value")))
    });
    words.any(|word| has_number(word.text().as_bytes()))
        || analysis
            .configs
            .iter()
            .any(|it| it.slot == Slot::Entry && has_number(it.text.as_bytes()))
}

fn describe<'r>(
    report: &'r mut Report<'_>,
    severity: Severity,
    resource: &Resource,
    wish: &Wish<'_>,
) -> Draft<'r> {
    let (port, target) = (wish.port, wish.targets[0]);
    let keys: &[_] = if wish.is_by_name() { &["name"] } else { &["containerPort", "port"] };
    let existing: Vec<_> =
        wish.declared.iter().flat_map(|it| keys.iter().filter_map(|key| it.get(key))).collect();
    let message = text![format!("{} has no port ", target.title()), wording::quoted(port.text())];
    let help = text![
        "its ports: ",
        labels::nearest(port.text(), existing.iter().map(|it| it.text().clone()))
    ];
    let mut finding = manifest::report_at(report, severity, resource, port, message).help(help);
    if let ([only], true) = (&existing[..], wish.is_by_name() && wish.declared.len() == 1) {
        finding = finding.compared(only.text().clone(), port.text().clone());
    }
    let nearest = existing
        .iter()
        .rev()
        .max_by_key(|it| labels::likeness(&it.text().to_str(), &port.text().to_str()));
    match nearest.filter(|_| wish.targets.len() == 1) {
        Some(theirs) => manifest::with_other_end(
            finding,
            (resource, port),
            (target, theirs),
            "a port that it has",
        ),
        None => finding,
    }
}
