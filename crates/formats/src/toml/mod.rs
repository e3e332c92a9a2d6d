//! TOML 1.1: read by toml_edit, and written as BurntSushi/toml does for Helm.
//!
//! Dates and times are strings without quotes.

mod emitter;
mod reader;
mod strings;

pub use emitter::{Floats, emit};
pub use reader::read;

use super::{Dialect, Shape};

pub static TOML: Dialect = Dialect {
    name: "toml",
    shape: Shape::Tree,
    keys_repeat: false,
    advice: "pass it through `toJson`, with no quotes around it, or write the table with `toToml`",
    read,
};
