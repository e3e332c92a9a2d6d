//! The fields and types that the API server accepts.
//!
//! Built-in kinds come from a table that `scripts/kubernetes_tables.py` makes. Custom
//! kinds come from their CustomResourceDefinition, which is consulted as it stands.

mod cause;
mod definition;
mod expected;
mod merge_keys;
mod validate;

pub use cause::Cause;
pub use definition::{Definition, NEWEST, Schema, Unserved, versions_of};
pub(crate) use definition::{kinds, lifetime_of, outside};
pub use expected::Expected;
pub use validate::{Misfit, Problem, validate};
