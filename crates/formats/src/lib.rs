//! YAML, JSON and TOML as Go reads and writes them, and what every [`Dialect`]'s parser builds on.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](helmloupe_text::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

pub mod backslash;
pub mod decoded;
mod dialect;
mod escaping;
pub mod go_syntax;
pub mod json;
mod moved;
mod reading;
pub mod statements;
pub mod stretch;
pub mod toml;
pub mod url;
mod writing;
pub mod yaml;

pub use dialect::{Dialect, Notation, Shape};
pub use escaping::{Escaping, Respelling, Spelling};
pub use json::JSON;
pub use reading::{Expansion, ParseError, Reading};
pub use toml::TOML;
pub use writing::{LONGEST_OUTPUT, MOST_RUNS};
pub use yaml::{GO_YAML, GO_YAML_V3, KUBERNETES_YAML, SERDE_YAML};
