//! The security contexts of a pod and of its containers.

use crate::Reason;
use crate::Syntax::{DnsName, RelativePath, Sysctl};
use crate::field::Field;

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const LINUX_ONLY: &str = "appArmorProfile seLinuxOptions seccompProfile fsGroup fsGroupChangePolicy \
    sysctls runAsUser runAsGroup supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy \
    capabilities readOnlyRootFilesystem privileged allowPrivilegeEscalation procMount";

pub fn pod(pod: Field<'_>) {
    let spec = pod.get("spec");
    let context = spec.get("securityContext");
    shared(context, spec);
    context.get("fsGroup").within(0..=i32::MAX);
    context.each("supplementalGroups").for_each(|group| _ = group.within(0..=i32::MAX));
    context.get("fsGroupChangePolicy").filled().one_of("OnRootMismatch Always");
    context.get("supplementalGroupsPolicy").filled().one_of("Merge Strict");
    context.get("seLinuxChangePolicy").filled().one_of("Recursive MountOption");
    let if_true = |name| spec.get(name).only_if(spec.get(name).is_true());
    for sysctl in context.get("sysctls").unique("name").items() {
        let name = sysctl.get("name").required().is(Sysctl);
        name.only_if(name.text().starts_with("net.")).excluded_by(if_true("hostNetwork"));
    }
    if_true("shareProcessNamespace").excluded_by(if_true("hostPID"));
    let users = spec.get("hostUsers");
    for shared in ["hostNetwork", "hostPID", "hostIPC"].map(if_true) {
        shared.only_if(users.is_false()).excluded_by(users);
    }
    for (key, profile) in pod.at("metadata.annotations").entries() {
        if let Some(name) = key.text().strip_prefix(APP_ARMOR) {
            let has_it = containers(spec).any(|it| it.get("name").text() == name);
            key.must(has_it, "must end in the name of one of the pod's containers");
            profile
                .only_if(!profile.text().starts_with("localhost/"))
                .one_of("runtime/default unconfined");
        }
    }
}

pub fn container(context: Field<'_>, spec: Field<'_>) {
    shared(context, spec);
    let (mount, users) = (context.get("procMount"), spec.get("hostUsers"));
    mount.filled().one_of("Default Unmasked");
    if mount.text() == "Unmasked" && mount.minor() >= 33 && !users.is_false() {
        users.because(mount).refuse(Reason::Excluded);
    }
    let escalation = context.get("allowPrivilegeEscalation");
    let admin = context.each("capabilities.add").filter(|it| it.text() == "CAP_SYS_ADMIN");
    let privileged = [context.get("privileged")].into_iter().filter(|it| it.is_true());
    for right in admin.chain(privileged) {
        right.only_if(escalation.is_false()).excluded_by(escalation);
    }
}

fn shared(context: Field<'_>, spec: Field<'_>) {
    context.all("runAsUser runAsGroup").for_each(|id| _ = id.within(0..=i32::MAX));
    for profile in context.all("seccompProfile appArmorProfile") {
        let kind = profile.get("type").required().one_of("RuntimeDefault Localhost Unconfined");
        let file = profile.get("localhostProfile").because(kind);
        match kind.text() {
            "Localhost" if profile.name == "appArmorProfile" => _ = file.required(),
            "Localhost" => _ = file.is(RelativePath).only_if(!file.is_given()).required(),
            _ if file.is_given() && kind.is_set() => file.refuse(crate::Reason::Excluded),
            _ => {}
        }
    }
    let windows = context.get("windowsOptions");
    windows.get("gmsaCredentialSpecName").filled().is(DnsName);
    windows.get("runAsUserName").filled();
    let system = spec.at("os.name");
    match system.text() {
        "linux" => windows.excluded_by(system),
        "windows" => context.all(LINUX_ONLY).for_each(|it| it.excluded_by(system)),
        _ => {}
    }
}

/// Init containers first.
pub fn containers(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    spec.each("initContainers").chain(spec.each("containers"))
}
