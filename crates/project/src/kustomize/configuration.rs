//! The fields that each transformer works on: kustomize's own, and those of `configurations`.

use std::sync::LazyLock;

use super::fields::{Field, kind_in};
use super::object::Kind;
use super::settings::Settings;
use crate::problem::Problem;
use helmloupe_text::data::Node;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Prefix,
    Suffix,
    Namespace,
    /// With selectors.
    CommonLabels,
    Labels,
    TemplateLabels,
    ClaimLabels,
    Annotations,
    Images,
    Replicas,
    /// Holds the name of an object of this kind.
    Reference(Kind),
}

/// What a build has added to kustomize's own fields.
#[derive(Clone, Debug, Default)]
pub struct Configuration(Vec<(Purpose, Field)>);

impl Configuration {
    pub fn read(document: &Node) -> Result<Self, Problem> {
        let known = "namePrefix nameSuffix namespace commonLabels labels templateLabels \
            volumeClaimTemplateLabels commonAnnotations images replicas nameReference varReference";
        let (file, mut all) = (Settings::of(document, known)?, Vec::new());
        let mut add = |purpose: Purpose, list| {
            all.extend(Field::read_all(list)?.into_iter().map(|it| (purpose.clone(), it)));
            Ok::<_, Problem>(())
        };
        for (key, purpose) in [
            ("namePrefix", Purpose::Prefix),
            ("nameSuffix", Purpose::Suffix),
            ("namespace", Purpose::Namespace),
            ("commonLabels", Purpose::CommonLabels),
            ("labels", Purpose::Labels),
            ("templateLabels", Purpose::TemplateLabels),
            ("volumeClaimTemplateLabels", Purpose::ClaimLabels),
            ("commonAnnotations", Purpose::Annotations),
            ("images", Purpose::Images),
            ("replicas", Purpose::Replicas),
        ] {
            add(purpose, file.list(key)?)?;
        }
        for reference in file.list("nameReference")? {
            let reference = Settings::of(reference, "group version kind fieldSpecs")?;
            add(Purpose::Reference(kind_in(reference)), reference.list("fieldSpecs")?)?;
        }
        Ok(Self(all))
    }

    pub fn extend(&mut self, other: &Self) {
        for row in &other.0 {
            if !self.all().any(|known| known == row) {
                self.0.push(row.clone());
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &(Purpose, Field)> {
        BUILT_IN.0.iter().chain(&self.0)
    }
}

/// The group, the kind, and the way to the pod.
const WORKLOADS: &[(&str, &str, &str)] = &[
    ("", "Pod", ""),
    ("", "PodTemplate", "template/"),
    ("", "ReplicationController", "spec/template/"),
    ("", "Deployment", "spec/template/"),
    ("", "ReplicaSet", "spec/template/"),
    ("", "DaemonSet", "spec/template/"),
    ("apps", "StatefulSet", "spec/template/"),
    ("batch", "Job", "spec/template/"),
    ("batch", "CronJob", "spec/jobTemplate/spec/template/"),
];

static BUILT_IN: LazyLock<Configuration> = LazyLock::new(|| {
    let mut table = Configuration::default();
    table.add_names();
    table.add_metadata();
    table.add_selectors();
    table.add_references_in_pods();
    table.add_other_references();
    table
});

const RBAC: &str = "rbac.authorization.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";

impl Configuration {
    /// `kinds` has spaces between them, and is empty for every kind.
    fn add(&mut self, purpose: &Purpose, group: &str, kinds: &str, path: &str, creates: bool) {
        for kind in kinds.split(' ') {
            self.0.push((purpose.clone(), Field::new(Kind::new(group, "", kind), path, creates)));
        }
    }

    fn add_names(&mut self) {
        self.add(&Purpose::Prefix, "", "", "metadata/name", false);
        self.add(&Purpose::Suffix, "", "", "metadata/name", false);
        let (namespace, webhook) = (Purpose::Namespace, "spec/conversion/webhook/clientConfig");
        self.add(&namespace, "", "Namespace", "metadata/name", true);
        self.add(
            &namespace,
            "apiregistration.k8s.io",
            "APIService",
            "spec/service/namespace",
            true,
        );
        let path = format!("{webhook}/service/namespace");
        self.add(&namespace, "apiextensions.k8s.io", "CustomResourceDefinition", &path, false);
        let scaled = "Deployment ReplicationController ReplicaSet StatefulSet";
        self.add(&Purpose::Replicas, "", scaled, "spec/replicas", true);
        for pod in ["spec", "spec/template/spec"] {
            for at in ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"]
            {
                self.add(&Purpose::Images, "", "", &format!("{pod}/{at}"), false);
            }
        }
    }

    fn add_metadata(&mut self) {
        for (purpose, key) in [
            (Purpose::CommonLabels, "labels"),
            (Purpose::TemplateLabels, "labels"),
            (Purpose::Annotations, "annotations"),
        ] {
            let job = ("batch", "CronJob", "spec/jobTemplate/");
            for (group, kind, way) in [("", "", ""), job].iter().chain(&WORKLOADS[2..]) {
                let is_any_group = purpose == Purpose::Annotations && *group == "apps";
                let group = if is_any_group { "" } else { group };
                self.add(&purpose, group, kind, &format!("{way}metadata/{key}"), true);
            }
        }
        for purpose in [Purpose::CommonLabels, Purpose::TemplateLabels, Purpose::ClaimLabels] {
            let path = "spec/volumeClaimTemplates[]/metadata/labels";
            self.add(&purpose, "apps", "StatefulSet", path, true);
        }
    }

    fn add_selectors(&mut self) {
        let purpose = Purpose::CommonLabels;
        for kind in ["Service", "ReplicationController"] {
            let field = Field::new(Kind::new("", "v1", kind), "spec/selector", true);
            self.0.push((purpose.clone(), field));
        }
        let mut add = |group, kinds, path: &str, creates| {
            self.add(&purpose, group, kinds, &format!("spec/{path}/matchLabels"), creates);
        };
        add("", "Deployment ReplicaSet DaemonSet", "selector", true);
        add("apps", "StatefulSet", "selector", true);
        add("batch", "Job", "selector", false);
        add("batch", "CronJob", "jobTemplate/spec/selector", false);
        add("policy", "PodDisruptionBudget", "selector", false);
        for path in ["podSelector", "ingress/from/podSelector", "egress/to/podSelector"] {
            add("networking.k8s.io", "NetworkPolicy", path, false);
        }
        let terms = ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|it| {
            let when = "DuringSchedulingIgnoredDuringExecution";
            let preferred = format!("affinity/{it}/preferred{when}/podAffinityTerm");
            [preferred, format!("affinity/{it}/required{when}")]
        });
        for term in terms.chain(["topologySpreadConstraints".into()]) {
            let path = format!("template/spec/{term}/labelSelector");
            add("apps", "Deployment StatefulSet", &path, false);
        }
    }

    fn add_references_in_pods(&mut self) {
        let core = |kind| Purpose::Reference(Kind::new("", "v1", kind));
        let priority = Purpose::Reference(Kind::new("scheduling.k8s.io", "v1", "PriorityClass"));
        for (_, kind, way) in WORKLOADS {
            let mut add = |purpose: &Purpose, path: &str| {
                self.add(purpose, "", kind, &format!("{way}spec/{path}"), false);
            };
            if *kind != "ReplicationController" {
                for (target, key, name) in
                    [("ConfigMap", "configMap", "name"), ("Secret", "secret", "secretName")]
                {
                    add(&core(target), &format!("volumes/{key}/{name}"));
                    add(&core(target), &format!("volumes/projected/sources/{key}/name"));
                    for list in ["containers", "initContainers"] {
                        add(&core(target), &format!("{list}/env/valueFrom/{key}KeyRef/name"));
                        add(&core(target), &format!("{list}/envFrom/{key}Ref/name"));
                    }
                }
                add(&core("Secret"), "imagePullSecrets/name");
            }
            if !["PodTemplate", "ReplicaSet"].contains(kind) {
                add(&core("ServiceAccount"), "serviceAccountName");
                add(&core("PersistentVolumeClaim"), "volumes/persistentVolumeClaim/claimName");
                add(&priority, "priorityClassName");
            }
        }
    }

    fn add_other_references(&mut self) {
        let mut add = |target: &Kind, group, kinds, paths: &[&str]| {
            for path in paths {
                self.add(&Purpose::Reference(target.clone()), group, kinds, path, false);
            }
        };
        for kind in ["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"] {
            let target = Kind::new("", "", kind);
            add(&target, "", "HorizontalPodAutoscaler", &["spec/scaleTargetRef/name"]);
        }
        let core = |kind| Kind::new("", "v1", kind);
        let nginx = |name| format!("metadata/annotations/nginx.ingress.kubernetes.io\\/{name}");
        let (config_map, secret, service) = (core("ConfigMap"), core("Secret"), core("Service"));
        add(&config_map, "", "Node", &["spec/configSource/configMap"]);
        add(&config_map, "", "Role ClusterRole", &["rules/resourceNames"]);
        add(&config_map, "", "Ingress", &[&nginx("fastcgi-params-configmap")]);

        add(&secret, "", "Ingress", &["spec/tls/secretName", &nginx("auth-secret")]);
        add(&secret, "", "Ingress", &[&nginx("auth-tls-secret")]);
        add(&secret, "", "Ingress", &["metadata/annotations/ingress.kubernetes.io\\/auth-secret"]);
        add(&secret, "", "ServiceAccount", &["imagePullSecrets/name"]);
        for key in ["secretName", "adminSecretName", "userSecretName", "secretRef"] {
            add(&secret, "", "StorageClass", &[&format!("parameters/{key}")]);
        }
        add(&secret, "", "Role ClusterRole", &["rules/resourceNames"]);
        let from_secret = "spec/template/spec/containers/env/valueFrom/secretKeyRef/name";
        add(&secret, "serving.knative.dev", "Service", &[from_secret]);
        add(&secret, "", "PersistentVolume", &["spec/azureFile/secretName"]);

        add(&service, "apps", "StatefulSet", &["spec/serviceName"]);
        add(&service, "", "Ingress", &["spec/backend/serviceName"]);
        add(&service, "", "Ingress", &["spec/defaultBackend/service/name"]);
        add(&service, "", "Ingress", &["spec/rules/http/paths/backend/serviceName"]);
        add(&service, "", "Ingress", &["spec/rules/http/paths/backend/service/name"]);
        add(&service, "apiregistration.k8s.io", "APIService", &["spec/service/name"]);
        let webhooks = "ValidatingWebhookConfiguration MutatingWebhookConfiguration";
        add(&service, ADMISSION, webhooks, &["webhooks/clientConfig/service"]);

        let bindings = "RoleBinding ClusterRoleBinding";
        add(&Kind::new(RBAC, "", "Role"), RBAC, "RoleBinding", &["roleRef/name"]);
        add(&Kind::new(RBAC, "", "ClusterRole"), RBAC, bindings, &["roleRef/name"]);
        add(&core("ServiceAccount"), RBAC, bindings, &["subjects"]);

        add(&core("PersistentVolume"), "", "PersistentVolumeClaim", &["spec/volumeName"]);
        add(&core("PersistentVolume"), "", "ClusterRole", &["rules/resourceNames"]);
        let class = Kind::new("storage.k8s.io", "v1", "StorageClass");
        add(&class, "", "PersistentVolume PersistentVolumeClaim", &["spec/storageClassName"]);
        add(&class, "", "StatefulSet", &["spec/volumeClaimTemplates/spec/storageClassName"]);
        let policy = Kind::new(ADMISSION, "", "ValidatingAdmissionPolicy");
        add(&policy, ADMISSION, "ValidatingAdmissionPolicyBinding", &["spec/policyName"]);
    }
}
