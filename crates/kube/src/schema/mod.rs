//! The fields and types that the API server accepts.
//!
//! Built-in kinds come from a table that `tests/table.rs` makes of k8s-openapi's newest schemas. Custom
//! kinds come from their CustomResourceDefinition, which is consulted as it stands.

mod cause;
mod definition;
mod expected;
mod merge_keys;
mod validate;

pub use cause::Cause;
pub use definition::{Definition, Schema, VERSION, is_known_version, kinds, versions_of};
pub use expected::Expected;
pub use validate::{Misfit, Problem, validate};
