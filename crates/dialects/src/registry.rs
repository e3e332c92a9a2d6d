//! The list of dialects.

use helmloupe_formats::{Dialect, json, toml, yaml};

pub const ALL: &[&Dialect] = &[
    // Trees
    &yaml::GO_YAML,
    &yaml::GO_YAML_V3,
    &yaml::KUBERNETES_YAML,
    &yaml::SERDE_YAML,
    &yaml::GRAFANA_YAML,
    &json::JSON,
    &toml::TOML,
    &crate::XML,
    &crate::HCL,
    &crate::HCL1,
    &crate::NATS,
    // Settings
    &crate::GCFG,
    &crate::GO_INI,
    &crate::GRAFANA_INI,
    &crate::CONFIGPARSER,
    &crate::CONFIGPARSER_RAW,
    &crate::MYSQL,
    &crate::INI,
    &crate::PROPERTIES,
    &crate::DOTENV,
    &crate::dotenv::MINIO_ENV,
    &crate::FLUENT_BIT,
    &crate::RABBITMQ,
    &crate::POSTGRESQL,
    // Statements
    &crate::SHELL,
    &crate::NGINX,
    &crate::REDIS,
    &crate::HAPROXY,
    &crate::COREFILE,
    &crate::PG_HBA,
    // Inline
    &crate::URL,
    &crate::KUBELET,
];

pub fn named(name: &str) -> Option<&'static Dialect> {
    ALL.iter().copied().find(|dialect| dialect.name == name)
}
