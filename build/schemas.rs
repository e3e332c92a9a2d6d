//! Turns the newest schemas of k8s-openapi into the static tables of `src/kube/schema`.

use std::collections::BTreeMap;

use k8s_openapi::api::{
    admissionregistration, apps, autoscaling, batch, certificates, coordination, core, discovery,
    flowcontrol, networking, node, policy, rbac, resource, scheduling, storage,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;

#[derive(Default)]
struct Tables {
    generator: SchemaGenerator,
    /// Rust expressions of type `Definition`.
    definitions: Vec<String>,
    /// The position of each definition, by its reference or else by its expression.
    positions: BTreeMap<String, usize>,
    kinds: Vec<String>,
}

impl Tables {
    fn add_kind<T: k8s_openapi::Resource + JsonSchema>(&mut self) {
        let schema = self.generator.subschema_for::<T>();
        let position = self.position(schema.as_value());
        self.kinds.push(format!("({:?}, {:?}, {position})", T::API_VERSION, T::KIND));
    }

    fn position(&mut self, schema: &Value) -> usize {
        let reference = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next());
        let key = reference.map_or_else(|| self.definition("", schema), String::from);
        if let Some(position) = self.positions.get(&key) {
            return *position;
        }
        // The place is taken first, because a type may contain itself.
        let position = self.definitions.len();
        self.positions.insert(key.clone(), position);
        self.definitions.push(key.clone());
        if reference.is_some() {
            let target = self.generator.definitions()[&key].clone();
            let name = key.rsplit('.').next().unwrap_or_default();
            self.definitions[position] = self.definition(name, &target);
        }
        position
    }

    fn definition(&mut self, name: &str, schema: &Value) -> String {
        if let Some(properties) = schema["properties"].as_object() {
            let fields = properties.iter().map(|(field, of)| (field, self.position(of)));
            return format!("Object({name:?}, &{:?})", fields.collect::<Vec<_>>());
        }
        let scalar = match (schema["type"].as_str(), schema["format"].as_str()) {
            (Some("array"), _) => return format!("List({})", self.position(&schema["items"])),
            _ if schema["additionalProperties"].is_object() => {
                return format!("Map({})", self.position(&schema["additionalProperties"]));
            }
            _ if name == "Quantity" => "Quantity",
            _ if name == "IntOrString" => "IntegerOrString",
            (Some("string"), Some("byte")) => "Base64",
            (Some("string"), _) => "String",
            (Some("integer"), Some("int32")) => "SmallInteger",
            (Some("integer"), _) => "Integer",
            (Some("number"), _) => "Number",
            (Some("boolean"), _) => "Bool",
            _ => "Anything",
        };
        format!("Scalar(Expected::{scalar})")
    }
}

macro_rules! add_kinds {
    ($tables:ident: $($group:ident::$version:ident { $($kind:ident)* })*) => {
        $($($tables.add_kind::<$group::$version::$kind>();)*)*
    };
}

pub fn source() -> String {
    let mut tables = Tables::default();
    add_kinds! { tables:
        admissionregistration::v1 {
            MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
            ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
        }
        apiextensions::v1 { CustomResourceDefinition }
        apiregistration::v1 { APIService }
        apps::v1 { DaemonSet Deployment ReplicaSet StatefulSet }
        autoscaling::v1 { HorizontalPodAutoscaler }
        autoscaling::v2 { HorizontalPodAutoscaler }
        batch::v1 { CronJob Job }
        certificates::v1 { CertificateSigningRequest ClusterTrustBundle }
        coordination::v1 { Lease }
        core::v1 {
            ConfigMap Endpoints LimitRange Namespace Node PersistentVolume PersistentVolumeClaim Pod
            PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount
        }
        discovery::v1 { EndpointSlice }
        flowcontrol::v1 { FlowSchema PriorityLevelConfiguration }
        networking::v1 { IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR }
        node::v1 { RuntimeClass }
        policy::v1 { PodDisruptionBudget }
        rbac::v1 { ClusterRole ClusterRoleBinding Role RoleBinding }
        resource::v1 { DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice }
        scheduling::v1 { PriorityClass }
        storage::v1 { CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttributesClass }
    }
    format!(
        "pub const VERSION: &str = {:?};\n\
         const METADATA: u16 = {};\n\
         static KINDS: &[(&str, &str, u16)] = &[{}];\n\
         static DEFINITIONS: &[Definition] = &[Definition::{}];\n",
        version(),
        tables.positions["io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"],
        tables.kinds.join(",\n"),
        tables.definitions.join(",\nDefinition::"),
    )
}

/// The types live in a module that is named after the version: `k8s_openapi::v1_37::api::…`.
fn version() -> String {
    let module = std::any::type_name::<core::v1::Pod>().split("::").nth(1).unwrap_or_default();
    module.trim_start_matches('v').replace('_', ".")
}
