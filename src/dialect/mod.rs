//! One parser for each family of consumers. There is no generic parse: each agrees with a real one.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](crate::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

mod backslash;
mod decoded;
mod dotenv;
pub mod go_syntax;
mod haproxy;
mod hcl;
mod ini;
pub mod json;
mod kubelet;
mod listing;
mod moved;
mod nginx;
mod properties;
mod reading;
mod redis;
mod registry;
mod sections;
mod shell;
mod statements;
mod stretch;
#[cfg(test)]
mod tests;
pub mod toml;
mod url;
mod writing;
mod xml;
pub mod yaml;

pub use dotenv::DOTENV;
pub use haproxy::HAPROXY;
pub use hcl::{HCL, HCL1};
pub use ini::{CONFIGPARSER, CONFIGPARSER_RAW, GCFG, GO_INI, GRAFANA_INI, INI, MYSQL};
pub use json::JSON;
pub use kubelet::KUBELET;
pub use listing::Setting;
pub use nginx::NGINX;
pub use properties::PROPERTIES;
pub use reading::{Expansion, ParseError, Reading};
pub use redis::REDIS;
pub use registry::{Dialect, Shape};
pub use shell::SHELL;
pub use toml::TOML;
pub use url::URL;
pub use writing::{LONGEST_OUTPUT, MOST_RUNS};
pub use xml::XML;
pub use yaml::{GO_YAML, GO_YAML_V3, KUBERNETES_YAML, SERDE_YAML};
