//! What rules need to know about a way of reading a config.

use helmloupe_text::Text;

use crate::{Escaping, Reading};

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

/// Which of Helm's encoders, such as `toYaml`, writes text for a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Yaml,
    Json,
    Toml,
    /// None of them.
    Own,
}

/// A way of reading a config. Dialects are equal when their names are.
#[derive(Debug)]
pub struct Dialect {
    /// As users spell it in `--as`, annotations and configuration.
    pub name: &'static str,
    pub shape: Shape,
    pub notation: Notation,
    /// Whether a key may appear several times, with every appearance counting.
    pub keys_repeat: bool,
    pub escaping: Escaping,
    pub read: fn(&Text) -> Reading,
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Dialect {}

impl Dialect {
    pub fn is_yaml(&self) -> bool {
        self.notation == Notation::Yaml
    }
}
