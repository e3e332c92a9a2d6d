//! The list of dialects, and what rules need to know about each.

use super::Reading;
use crate::text::Text;

/// What the trees of a dialect look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Nested maps and lists: YAML, JSON, TOML, XML, HCL.
    Tree,
    /// Keys and values, perhaps in sections: INI, properties, dotenv.
    Settings,
    /// Statements made of words: shell, nginx, redis, haproxy.
    Statements,
    /// One string, or its parts: URLs, the kubelet's expansion.
    Inline,
}

/// A way of reading a config. Dialects are equal when their names are.
#[derive(Debug)]
pub struct Dialect {
    /// As users spell it in `--as`, annotations and configuration.
    pub name: &'static str,
    pub shape: Shape,
    /// Whether a key may appear several times, with every appearance counting.
    pub keys_repeat: bool,
    /// How to spell an arbitrary value for it, as the start of a `help:` line.
    pub advice: &'static str,
    pub read: fn(&Text) -> Reading,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Dialect {}

impl Dialect {
    pub const ALL: &[&Self] = &[
        // Trees
        &super::GO_YAML,
        &super::GO_YAML_V3,
        &super::KUBERNETES_YAML,
        &super::SERDE_YAML,
        &super::yaml::GRAFANA_YAML,
        &super::JSON,
        &super::TOML,
        &super::XML,
        &super::HCL,
        &super::HCL1,
        // Settings
        &super::GCFG,
        &super::GO_INI,
        &super::GRAFANA_INI,
        &super::CONFIGPARSER,
        &super::CONFIGPARSER_RAW,
        &super::MYSQL,
        &super::INI,
        &super::PROPERTIES,
        &super::DOTENV,
        &super::dotenv::MINIO_ENV,
        // Statements
        &super::SHELL,
        &super::NGINX,
        &super::REDIS,
        &super::HAPROXY,
        // Inline
        &super::URL,
        &super::KUBELET,
    ];

    pub fn is_yaml(&self) -> bool {
        self.name.contains("yaml")
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().copied().find(|dialect| dialect.name == name)
    }
}
