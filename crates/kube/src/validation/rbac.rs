//! Roles and their bindings.

use super::metadata;
use crate::Syntax::{DnsName, PathSegment};
use crate::field::Field;

const GROUP: &str = "rbac.authorization.k8s.io";

fn is_namespaced(object: Field<'_>) -> bool {
    !object.get("kind").text().starts_with("Cluster")
}

pub fn role(role: Field<'_>) {
    for rule in role.each("rules") {
        let urls = rule.needs("verbs").get("nonResourceURLs");
        urls.must(!is_namespaced(role), "is allowed only in a ClusterRole");
        rule.only_if(!urls.is_set()).needs("apiGroups resources");
        rule.all("apiGroups resources resourceNames").for_each(|it| it.excluded_by(urls));
    }
    role.at("aggregationRule.clusterRoleSelectors").required().items().for_each(metadata::selector);
}

pub fn binding(binding: Field<'_>) {
    let role = binding.get("roleRef").required();
    role.get("apiGroup").one_of(GROUP);
    role.get("kind").required().one_of(if is_namespaced(binding) {
        "Role ClusterRole"
    } else {
        "ClusterRole"
    });
    role.get("name").required().is(PathSegment);
    for subject in binding.each("subjects") {
        let kind = subject.get("kind").required().one_of("ServiceAccount User Group");
        let (name, group) = (subject.get("name").required(), subject.get("apiGroup"));
        if kind.text() == "ServiceAccount" {
            name.is(DnsName);
            group.excluded_by(kind);
            subject.get("namespace").only_if(!is_namespaced(binding)).required();
        } else {
            group.one_of(GROUP);
        }
    }
}
