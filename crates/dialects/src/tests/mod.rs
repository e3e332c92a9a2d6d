//! Tests that cover every dialect.

mod marked;
mod recorded;
mod robustness;
