//! The list of dialects.

use helmloupe_formats::{Dialect, json, toml, yaml};

pub const ALL: &[&Dialect] = &[
    // Trees
    &yaml::GO_YAML,
    &yaml::GO_YAML_V3,
    &yaml::KUBERNETES_YAML,
    &yaml::SERDE_YAML,
    &crate::GRAFANA_YAML,
    &json::JSON,
    &toml::TOML,
    &crate::XML,
    &crate::HCL,
    &crate::HCL1,
    &crate::NATS,
    &crate::ALLOY,
    &crate::HOCON,
    &crate::FLUENTD,
    &crate::LOGSTASH,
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
    &crate::PGBOUNCER,
    &crate::PGBOUNCER_USERS,
    &crate::OSLO,
    &crate::BEEGO,
    // Statements
    &crate::SHELL,
    &crate::NGINX,
    &crate::REDIS,
    &crate::HAPROXY,
    &crate::COREFILE,
    &crate::PG_HBA,
    &crate::APACHE,
    &crate::SSH_CONFIG,
    &crate::PYTHON,
    &crate::PHP,
    &crate::SQL,
    // Inline
    &crate::URL,
    &crate::KUBELET,
];

/// Parsers with other options than their usual ones. Each keeps its dialect's name in reports.
pub const VARIANTS: &[(&str, &Dialect)] = &[
    ("go-ini+gitea", &crate::ini::GITEA_INI),
    ("go-ini+bare-keys", &crate::ini::GO_INI_WITH_BARE_KEYS),
    ("go-ini+no-inline-comments", &crate::ini::GO_INI_WITHOUT_COMMENTS),
    ("go-ini+frp", &crate::ini::FRP_INI),
    ("go-ini+mysqld-exporter", &crate::ini::MYSQLD_EXPORTER_INI),
    ("configparser+supervisor", &crate::ini::SUPERVISOR),
    ("properties+latin-1", &crate::properties::LATIN_1_PROPERTIES),
    ("sql+mysql", &crate::code::MYSQL_SQL),
];

pub fn named(name: &str) -> Option<&'static Dialect> {
    let variant = || VARIANTS.iter().find(|(own, _)| *own == name).map(|(_, dialect)| *dialect);
    ALL.iter().copied().find(|dialect| dialect.name == name).or_else(variant)
}
