//! One parser for each family of consumers. There is no generic parse: each agrees with a real one.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](helmloupe_text::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

mod dotenv;
mod haproxy;
mod hcl;
mod ini;
mod kubelet;
mod listing;
mod nginx;
mod properties;
mod redis;
mod registry;
mod sections;
mod shell;
#[cfg(test)]
mod tests;
mod url;
mod xml;

pub use dotenv::DOTENV;
pub use haproxy::HAPROXY;
pub use hcl::{HCL, HCL1};
pub use helmloupe_formats::json::JSON;
pub use helmloupe_formats::toml::TOML;
pub use helmloupe_formats::yaml::{GO_YAML, GO_YAML_V3, GRAFANA_YAML, KUBERNETES_YAML, SERDE_YAML};
pub use ini::{CONFIGPARSER, CONFIGPARSER_RAW, GCFG, GO_INI, GRAFANA_INI, INI, MYSQL};
pub use kubelet::KUBELET;
pub use listing::{Setting, settings};
pub use nginx::NGINX;
pub use properties::PROPERTIES;
pub use redis::REDIS;
pub use registry::{ALL, named};
pub use shell::SHELL;
pub use url::URL;
pub use xml::XML;
