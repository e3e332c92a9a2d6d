//! TOML 1.1: read by toml_edit, and written as BurntSushi/toml does for Helm.
//!
//! Dates and times are strings without quotes.

mod emitter;
mod reader;
mod strings;

pub use emitter::{Floats, emit};
pub use reader::read;

use super::{Dialect, Escaping, Notation, Shape};

pub static TOML: Dialect = Dialect {
    name: "toml",
    shape: Shape::Tree,
    notation: Notation::Toml,
    keys_repeat: false,
    escaping: Escaping {
        advice: "pass it through `toJson`, with no quotes around it, or write the table with `toToml`",
        ..Escaping::JSON_STRINGS
    },
    read,
};
