//! A container: its ports, environment, mounts and probes.

use super::defaults::protocol;
use super::{resources, security};
use crate::Syntax::{
    AnnotationKey, DataKey, DnsLabel, DnsName, HeaderName, LabelKey, PathWithoutParent, PortName,
    RelativePath, RelaxedVariableName, VariableName,
};
use crate::field::Field;
use crate::quantity;
use crate::refusal::Reason;

pub const PROBES: &str = "livenessProbe readinessProbe startupProbe";
const POD_FIELDS: &str = "metadata.name metadata.namespace metadata.uid spec.nodeName \
    spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs";
const RESOURCES: &str = "limits.cpu limits.memory limits.ephemeral-storage requests.cpu \
    requests.memory requests.ephemeral-storage";
const SIZES: &str = "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei";
/// From this version on, any container may have a restart policy of its own.
const OWN_RESTART_POLICY: u64 = 35;

pub fn check(container: Field<'_>, spec: Field<'_>) {
    container.needs("image").get("name").required().is(DnsLabel);
    container.get("imagePullPolicy").one_of("Always IfNotPresent Never");
    container.get("terminationMessagePolicy").one_of("File FallbackToLogsOnError");
    for port in container.get("ports").unique("name").items() {
        port.get("name").is(PortName);
        port.get("containerPort").required().port();
        port.get("hostPort").unless_zero().port();
        protocol(port);
    }
    environment(container);
    mounts(container, spec);
    probes(container);
    for hook in container.get("lifecycle").all("postStart preStop") {
        handler(hook.exactly_one("exec httpGet tcpSocket sleep"));
        let grace = spec.get("terminationGracePeriodSeconds");
        let seconds = hook.at("sleep.seconds").at_least(i32::from(hook.minor() < 33));
        let is_in_time = seconds.number() <= grace.number().or(Some(30.0));
        seconds.agrees(grace, is_in_time, "must not exceed the pod's grace period");
    }
    for policy in container.get("resizePolicy").unique("resourceName").items() {
        policy.get("resourceName").required().one_of("cpu memory");
        policy.get("restartPolicy").required().one_of("NotRequired RestartContainer");
    }
    resources::requirements(container.get("resources"));
    for claim in container.at("resources.claims").items() {
        let name = claim.get("name").required();
        let is_known = spec.each("resourceClaims").any(|it| it.get("name").text() == name.text());
        name.agrees(
            spec.get("resourceClaims"),
            is_known,
            "must be one of the pod's `resourceClaims`",
        );
    }
    security::container(container.get("securityContext"), spec);
}

pub fn init(container: Field<'_>) {
    let policy = container.get("restartPolicy").filled();
    policy.one_of(if policy.minor() < OWN_RESTART_POLICY {
        "Always"
    } else {
        "Always OnFailure Never"
    });
    for field in container.all(PROBES).chain([container.get("lifecycle")]) {
        let demand = "is allowed in an init container only with `restartPolicy: Always`";
        field.agrees(policy, policy.text() == "Always", demand);
    }
}

pub fn main(container: Field<'_>) {
    let policy = container.get("restartPolicy").filled();
    match policy.minor() < OWN_RESTART_POLICY {
        true => policy.must(false, "is allowed only in an init container before Kubernetes 1.35"),
        false => policy.one_of("Always OnFailure Never"),
    };
}

fn environment(container: Field<'_>) {
    let name = if container.minor() < 32 { VariableName } else { RelaxedVariableName };
    for variable in container.each("env") {
        variable.get("name").required().is(name);
        let from = variable.get("valueFrom");
        from.excluded_by(variable.get("value"));
        from.exactly_one("secretKeyRef configMapKeyRef fieldRef resourceFieldRef fileKeyRef");
        for reference in from.all("secretKeyRef configMapKeyRef") {
            reference.get("name").required().is(DnsName);
            reference.get("key").required().is(DataKey);
        }
        from.get("fileKeyRef").needs("volumeName path key");
        pod_field(from.get("fieldRef"), POD_FIELDS);
        resource_field(from.get("resourceFieldRef"));
    }
    for source in container.each("envFrom") {
        source.exactly_one("configMapRef secretRef").get("prefix").is(name);
        for name in source.all("configMapRef.name secretRef.name") {
            // These two are checked as the start of a name, which may end in `-`.
            let is_start = name.text().strip_suffix('-').is_some_and(|it| DnsName.accepts(it));
            name.required().only_if(!is_start).is(DnsName);
        }
    }
}

pub fn pod_field(reference: Field<'_>, allowed: &str) {
    reference.get("apiVersion").one_of("v1");
    let path = reference.get("fieldPath").required();
    let subscript = path.text().strip_suffix("']").and_then(|it| it.split_once("['"));
    match subscript {
        Some(("metadata.labels", key)) => path.must(LabelKey.accepts(key), "must name a label"),
        Some(("metadata.annotations", key)) => {
            path.must(AnnotationKey.accepts(key), "must name an annotation")
        }
        // An old name of `spec.nodeName`.
        _ if path.text() == "spec.host" && allowed == POD_FIELDS => path,
        _ => path.one_of(allowed),
    };
}

pub fn resource_field(reference: Field<'_>) {
    let resource = reference.get("resource").required();
    let is_pages =
        ["limits.hugepages-", "requests.hugepages-"].map(|it| resource.text().starts_with(it));
    resource.only_if(is_pages == [false; 2]).one_of(RESOURCES);
    let allowed = if resource.text().ends_with(".cpu") { "1m 1" } else { SIZES };
    let divisor = reference.get("divisor");
    let is_allowed =
        allowed.split(' ').chain(["0"]).any(|it| quantity::parse(it) == divisor.quantity());
    divisor.only_if(!is_allowed).one_of(allowed);
}

fn mounts(container: Field<'_>, spec: Field<'_>) {
    for mount in container.get("volumeMounts").unique("mountPath").items() {
        mount.needs("name mountPath").get("subPath").is(RelativePath);
        mount.get("subPathExpr").is(RelativePath).excluded_by(mount.get("subPath"));
        let propagation = mount.get("mountPropagation").filled();
        propagation.one_of("None HostToContainer Bidirectional");
        let privileged = container.at("securityContext.privileged");
        let may_share = propagation.text() != "Bidirectional" || privileged.is_true();
        propagation.agrees(
            privileged,
            may_share,
            "can be `Bidirectional` only in a privileged container",
        );
        let recursive =
            mount.get("recursiveReadOnly").filled().one_of("Disabled IfPossible Enabled");
        let is_possible = mount.get("readOnly").is_true() && propagation.text_or("None") == "None";
        let demand = "needs `readOnly: true` and no `mountPropagation`";
        recursive.agrees(propagation, is_possible || recursive.text() == "Disabled", demand);
    }
    for device in container.get("volumeDevices").unique("name").unique("devicePath").items() {
        device.get("devicePath").required().is(PathWithoutParent);
        let name = device.get("name").required();
        // A StatefulSet adds its claims to the volumes, so one that is not listed may be there.
        if let Some(volume) = spec.each("volumes").find(|it| it.get("name").text() == name.text()) {
            let is_claim = volume.all("persistentVolumeClaim ephemeral").any(Field::is_set);
            name.agrees(volume, is_claim, "must name a volume that is a claim");
        }
    }
}

fn probes(container: Field<'_>) {
    for probe in container.all(PROBES) {
        handler(probe.exactly_one("exec httpGet tcpSocket grpc"));
        let numbers =
            "initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold";
        probe.all(numbers).for_each(|it| _ = it.at_least(0));
        let grace = probe.get("terminationGracePeriodSeconds").at_least(1);
        let successes = probe.get("successThreshold");
        match probe.name {
            "readinessProbe" => grace.must(false, "is not allowed in a readiness probe"),
            _ => successes.check(successes.number() <= Some(1.0), || {
                Reason::Invalid("must be 1 in a liveness or startup probe")
            }),
        };
    }
}

fn handler(handler: Field<'_>) {
    handler.get("exec").needs("command");
    handler
        .all("httpGet.port tcpSocket.port grpc.port")
        .for_each(|it| _ = it.required().named_port());
    handler.at("httpGet.scheme").one_of("HTTP HTTPS");
    handler.each("httpGet.httpHeaders").for_each(|it| _ = it.get("name").required().is(HeaderName));
}
