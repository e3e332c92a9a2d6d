//! One parser for each family of consumers. There is no generic parse: each agrees with a real one.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](helmloupe_text::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

mod apache;
mod code;
mod continued;
mod corefile;
mod dotenv;
mod expansion;
mod fluent_bit;
mod fluentd;
mod haproxy;
mod hcl;
mod hocon;
mod ini;
mod kubelet;
mod listing;
mod logstash;
mod nats;
mod nginx;
mod postgresql;
mod properties;
mod rabbitmq;
mod redis;
mod registry;
mod sections;
mod shell;
mod ssh;
#[cfg(test)]
mod tests;
mod url;
mod variables;
mod xml;

pub use apache::APACHE;
pub use code::{PHP, PYTHON, SQL, is_source_code};
pub use corefile::COREFILE;
pub use dotenv::DOTENV;
pub use expansion::{Expander, GRAFANA_YAML, Scope, expander_named, expander_of};
pub use fluent_bit::FLUENT_BIT;
pub use fluentd::FLUENTD;
pub use haproxy::HAPROXY;
pub use hcl::{ALLOY, HCL, HCL1};
pub use helmloupe_formats::json::JSON;
pub use helmloupe_formats::toml::TOML;
pub use helmloupe_formats::yaml::{GO_YAML, GO_YAML_V3, KUBERNETES_YAML, SERDE_YAML};
pub use hocon::HOCON;
pub use ini::{
    BEEGO, CONFIGPARSER, CONFIGPARSER_RAW, GCFG, GO_INI, GRAFANA_INI, INI, MYSQL, OSLO, PGBOUNCER,
    PGBOUNCER_USERS,
};
pub use kubelet::KUBELET;
pub use listing::{Setting, settings};
pub use logstash::LOGSTASH;
pub use nats::NATS;
pub use nginx::NGINX;
pub use postgresql::{PG_HBA, POSTGRESQL};
pub use properties::PROPERTIES;
pub use rabbitmq::RABBITMQ;
pub use redis::REDIS;
pub use registry::{ALL, VARIANTS, named};
pub use shell::SHELL;
pub use ssh::SSH_CONFIG;
pub use url::URL;
pub use xml::XML;
