//! What programs replace in a config on top of its format: `$NAME`, `${NAME}`, `$$`.
//!
//! An escape is undone. A variable is listed as an expansion and keeps its spelling, since its
//! value is not known.

mod expander;
mod known;
mod scope;

pub use expander::Expander;
pub use known::{GRAFANA_YAML, OSLO_NAME, OSLO_TEMPLATE, expander_named, expander_of};
pub use scope::Scope;
