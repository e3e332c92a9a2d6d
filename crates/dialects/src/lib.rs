//! One parser for each family of consumers. There is no generic parse: each agrees with a real one.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](helmloupe_text::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

mod corefile;
mod dotenv;
mod fluent_bit;
mod haproxy;
mod hcl;
mod ini;
mod kubelet;
mod listing;
mod nats;
mod nginx;
mod postgresql;
mod properties;
mod rabbitmq;
mod redis;
mod registry;
mod sections;
mod shell;
#[cfg(test)]
mod tests;
mod url;
mod variables;
mod xml;

pub use corefile::COREFILE;
pub use dotenv::DOTENV;
pub use fluent_bit::FLUENT_BIT;
pub use haproxy::HAPROXY;
pub use hcl::{HCL, HCL1};
pub use helmloupe_formats::json::JSON;
pub use helmloupe_formats::toml::TOML;
pub use helmloupe_formats::yaml::{GO_YAML, GO_YAML_V3, GRAFANA_YAML, KUBERNETES_YAML, SERDE_YAML};
pub use ini::{CONFIGPARSER, CONFIGPARSER_RAW, GCFG, GO_INI, GRAFANA_INI, INI, MYSQL};
pub use kubelet::KUBELET;
pub use listing::{Setting, settings};
pub use nats::NATS;
pub use nginx::NGINX;
pub use postgresql::{PG_HBA, POSTGRESQL};
pub use properties::PROPERTIES;
pub use rabbitmq::RABBITMQ;
pub use redis::REDIS;
pub use registry::{ALL, named};
pub use shell::SHELL;
pub use url::URL;
pub use xml::XML;
