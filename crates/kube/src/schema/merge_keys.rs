//! The fields by which Kubernetes tells the items of a list apart.

use super::Schema;
use helmloupe_text::data::Node;

/// By the type of the items. k8s-openapi's schemas leave out `x-kubernetes-list-map-keys` and
/// `x-kubernetes-patch-merge-key`, so these are kept here.
const KEYS: &[(&[&str], &[&str])] = &[
    (
        &["name"],
        &[
            "CSINodeDriver",
            "Container",
            "EnvVar",
            "EphemeralContainer",
            "LocalObjectReference",
            "MatchCondition",
            "MutatingWebhook",
            "ObjectReference",
            "PodResourceClaim",
            "PodSchedulingGate",
            "ResourceClaim",
            "ValidatingWebhook",
            "Variable",
            "Volume",
        ],
    ),
    (&["containerPort", "protocol"], &["ContainerPort"]),
    (&["devicePath"], &["VolumeDevice"]),
    (&["ip"], &["HostAlias"]),
    (&["mountPath"], &["VolumeMount"]),
    (&["port", "protocol"], &["ServicePort"]),
    (&["rule"], &["ValidationRule"]),
    (&["topologyKey", "whenUnsatisfiable"], &["TopologySpreadConstraint"]),
    (&["uid"], &["OwnerReference"]),
];

impl<'a> Schema<'a> {
    /// The fields that together identify an item of this list; none if only its position does.
    /// An item may leave out any but the first, which is the key of a strategic merge patch.
    pub fn merge_keys(self) -> Vec<&'a str> {
        if let Self::Custom(node) = self {
            let keys = node.get("x-kubernetes-list-map-keys").map_or(&[][..], Node::items);
            return keys.iter().filter_map(Node::as_str).collect();
        }
        let row = self.item().name().and_then(|item| KEYS.iter().find(|row| row.1.contains(&item)));
        row.map(|row| row.0.to_vec()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::super::definition::{DEFINITIONS, Definition};
    use super::*;

    #[test]
    fn each_listed_type_is_an_item_with_those_fields() {
        let lists = || {
            DEFINITIONS.iter().filter(|it| matches!(it, Definition::List(_))).map(Schema::BuiltIn)
        };
        for (keys, types) in KEYS {
            for name in *types {
                let list = lists().find(|list| list.item().name() == Some(name)).expect(name);
                assert_eq!(list.merge_keys(), *keys);
                assert!(keys.iter().all(|key| list.item().declares(key)), "{name}");
            }
        }
    }
}
