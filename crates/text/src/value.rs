//! What is remembered about one key, scalar, list or map of the values.

use super::{Span, Text, ValuePath};

/// Who supplied a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// A chart's own `values.yaml`, a parent chart's included.
    Default,
    /// `-f`, `--set` and their kin.
    User,
}

/// What kind of thing was written in the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Key,
    Null,
    Bool,
    Number,
    String,
    List,
    Map,
}

#[derive(Clone, Debug)]
pub struct ValueOrigin {
    /// For a key, the path of the value that it names.
    pub path: ValuePath,
    pub layer: Layer,
    pub role: Role,
    /// Where it was written, quotes included.
    pub span: Option<Span>,
    /// Where its key was written. List items have none.
    pub key_span: Option<Span>,
    /// A scalar or key as it was typed (`1.10`, `yes`), less YAML's quoting. Its runs lead to the
    /// file, so a line inside a block scalar can be found again.
    pub typed: Text,
    /// Password-like by its path, or by the `name` beside it in an env entry.
    pub password_like: bool,
}

impl ValueOrigin {
    /// Whether it is null or an empty string.
    pub fn is_blank(&self) -> bool {
        self.role == Role::Null || (self.role == Role::String && self.typed.is_empty())
    }
}
