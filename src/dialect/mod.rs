//! One parser for each family of consumers. There is no generic parse: each agrees with a real one.
//!
//! No parser panics, hangs or recurses deeper than [`DEEPEST_NESTING`](crate::data::DEEPEST_NESTING),
//! whatever the bytes, and each takes time in proportion to its input.

pub mod go_syntax;
mod reading;
mod registry;
pub mod yaml;

pub use reading::{Expansion, ParseError, Reading};
pub use registry::{Dialect, Shape};
pub use yaml::{GO_YAML, GO_YAML_V3, KUBERNETES_YAML};
